package agenttest

import (
	"fmt"
	"image"
	"image/color"
	"io"
	"strings"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

// IslandTitle is the title of the island's window.
const IslandTitle = "Skerry island"

// Where a card's buttons are, from its bottom right corner.
var (
	AllowButton     = image.Pt(-80, -44) // above its words
	AllowMoreButton = image.Pt(-30, -32)
	DenyButton      = image.Pt(-240, -32)
	DenyMoreButton  = image.Pt(-204, -32)
	// A question's last option, without and with a field for text below it.
	LastOption          = image.Pt(-280, -76)
	LastOptionAboveText = image.Pt(-280, -118)
	TerminalButton      = image.Pt(-480, -32)
)

// A Desktop is an X server with a window manager, for one box.
type Desktop struct {
	*Box
	conn *xgb.Conn
}

// StartDesktop gives the box a display.
func (b *Box) StartDesktop() *Desktop { return b.StartScreen(1280, 800) }

// StartScreen is [Box.StartDesktop] at another size.
func (b *Box) StartScreen(width, height int) *Desktop {
	b.T.Helper()
	server := b.Start(
		b.Command(
			"Xvfb",
			"-displayfd",
			"1",
			"-screen",
			"0",
			fmt.Sprintf("%dx%dx24", width, height),
			"-nolisten",
			"tcp",
			"-noreset",
		),
	)
	Eventually(b.T, "Xvfb has a display", func() bool { return strings.HasSuffix(server.Output(), "\n") })
	display := ":" + strings.TrimSpace(server.Output())
	b.Env = append(b.Env, "DISPLAY="+display)
	xgb.Logger.SetOutput(io.Discard)
	conn, err := xgb.NewConnDisplay(display)
	Must(b.T, err)
	b.T.Cleanup(conn.Close)
	b.Start(b.Command("openbox", "--startup", "touch .openbox-is-up"))
	Eventually(b.T, "openbox is up", func() bool { return b.Has(".openbox-is-up") })
	d := &Desktop{Box: b, conn: conn}
	d.MoveTo(image.Pt(20, 700))
	return d
}

// Find gives the id of the visible window with this title, or "".
func (d *Desktop) Find(title string) string {
	return strings.TrimSpace(d.Run("xdotool", "search", "--onlyvisible", "--name", "^"+title+"$").Out)
}

// Window waits for the window with this title.
func (d *Desktop) Window(title string) (id string) {
	d.T.Helper()
	Eventually(d.T, title+" is on screen", func() bool { id = d.Find(title); return id != "" })
	return id
}

// Frame gives where a window's content is, or nothing if it is not on screen.
func (d *Desktop) Frame(title string) image.Rectangle {
	var id xproto.Window
	if _, err := fmt.Sscan(d.Find(title), &id); err != nil {
		return image.Rectangle{}
	}
	size, err := xproto.GetGeometry(d.conn, xproto.Drawable(id)).Reply()
	if err != nil {
		return image.Rectangle{}
	}
	at, err := xproto.TranslateCoordinates(d.conn, id, size.Root, 0, 0).Reply()
	if err != nil {
		return image.Rectangle{}
	}
	return image.Rect(0, 0, int(size.Width), int(size.Height)).Add(image.Pt(int(at.DstX), int(at.DstY)))
}

// Island waits until the island has come to rest at this width, and gives its frame.
func (d *Desktop) Island(width int) (frame image.Rectangle) {
	d.T.Helper()
	Eventually(d.T, fmt.Sprint("the island is ", width, " wide"), func() bool {
		before := d.Frame(IslandTitle)
		time.Sleep(100 * time.Millisecond)
		frame = d.Frame(IslandTitle)
		return frame.Dx() == width && frame == before
	})
	return frame
}

// Capture gives a part of the screen.
func (d *Desktop) Capture(part image.Rectangle) *image.RGBA {
	d.T.Helper()
	root := xproto.Setup(d.conn).DefaultScreen(d.conn).Root
	reply, err := xproto.GetImage(d.conn, xproto.ImageFormatZPixmap, xproto.Drawable(root),
		int16(part.Min.X), int16(part.Min.Y), uint16(part.Dx()), uint16(part.Dy()), ^uint32(0)).Reply()
	Must(d.T, err)
	picture := image.NewRGBA(part)
	for i := 0; i < len(picture.Pix); i += 4 {
		copy(picture.Pix[i:], []byte{reply.Data[i+2], reply.Data[i+1], reply.Data[i], 0xff})
	}
	return picture
}

// Pixel gives the colour at a place on the screen.
func (d *Desktop) Pixel(at image.Point) color.RGBA {
	return d.Capture(image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))}).RGBAAt(at.X, at.Y)
}

// Card waits for a card that takes clicks, which shows in its Allow button turning white.
func (d *Desktop) Card() (frame image.Rectangle) {
	d.T.Helper()
	Eventually(d.T, "a card takes clicks", func() bool {
		frame = d.Island(560)
		return d.Pixel(frame.Max.Add(AllowButton)).G > 200
	})
	return frame
}

// Press clicks one of the card's buttons with the mouse.
func (d *Desktop) Press(button image.Point) {
	d.T.Helper()
	d.Click(d.Card().Max.Add(button))
}

// Choose clicks an option of a question, once the card has had time to take clicks.
func (d *Desktop) Choose(option image.Point) {
	d.T.Helper()
	d.Island(560)
	time.Sleep(1500 * time.Millisecond)
	d.Click(d.Island(560).Max.Add(option))
}

// MoveTo moves the pointer.
func (d *Desktop) MoveTo(at image.Point) {
	d.T.Helper()
	d.Succeed("xdotool", "mousemove", fmt.Sprint(at.X), fmt.Sprint(at.Y))
}

// Click clicks at a place.
func (d *Desktop) Click(at image.Point) {
	d.T.Helper()
	d.MoveTo(at)
	d.Succeed("xdotool", "sleep", "0.1", "click", "1")
}

// SetFullScreen has the window manager give a window all of its screen.
func (d *Desktop) SetFullScreen(id string) {
	event := xproto.ClientMessageEvent{
		Format: 32,
		Type:   d.atom("_NET_WM_STATE"),
		Data:   xproto.ClientMessageDataUnionData32New([]uint32{1, uint32(d.atom("_NET_WM_STATE_FULLSCREEN")), 0, 0, 0}),
	}
	_, _ = fmt.Sscan(id, &event.Window)
	root := xproto.Setup(d.conn).DefaultScreen(d.conn).Root
	Must(
		d.T,
		xproto.SendEventChecked(d.conn, false, root, xproto.EventMaskSubstructureNotify|xproto.EventMaskSubstructureRedirect, string(event.Bytes())).
			Check(),
	)
}

// Focused gives the title of the window that has the keyboard.
func (d *Desktop) Focused() string {
	return strings.TrimSpace(d.Run("xdotool", "getwindowfocus", "getwindowname").Out)
}

// OpenTerminal runs a command in a terminal window, and waits until that has the keyboard.
func (d *Desktop) OpenTerminal(title string, command ...string) *Process {
	d.T.Helper()
	args := []string{"-T", title, "-geometry", "200x56+0+0", "-xrm", "XTerm*allowTitleOps: false", "-e"}
	p := d.Start(d.Command("xterm", append(args, command...)...))
	d.Window(title)
	Eventually(d.T, title+" has the keyboard", func() bool { return d.Focused() == title })
	return p
}

// OpenEditor opens a window, under the island, that keeps what is typed into it.
func (d *Desktop) OpenEditor() {
	d.T.Helper()
	d.OpenTerminal("Editor", "sh", "-c", "cat > typed")
}

// EditorHasKeyboard checks that typing reaches the window of [Desktop.OpenEditor].
func (d *Desktop) EditorHasKeyboard() {
	d.T.Helper()
	Eventually(d.T, "the editor has the focus", func() bool { return d.Focused() == "Editor" && d.Has("typed") })
	before := d.Read("typed")
	d.Succeed("xdotool", "key", "x", "Return")
	Eventually(d.T, "the editor got the keys", func() bool { return d.Read("typed") == before+"x\n" })
}

// Strike presses a key with no program to start first, and gives the time just before. It knows the keys of a US layout by their X11 codes.
func (d *Desktop) Strike(key string) time.Time {
	Must(d.T, xtest.Init(d.conn))
	at := time.Now()
	for _, event := range []byte{xproto.KeyPress, xproto.KeyRelease} {
		Must(d.T, xtest.FakeInputChecked(d.conn, event, map[string]byte{"x": 53, "Return": 36}[key], 0, 0, 0, 0, 0).Check())
	}
	return at
}

// StrikeButton is [Desktop.Strike] for the mouse's first button.
func (d *Desktop) StrikeButton() time.Time {
	Must(d.T, xtest.Init(d.conn))
	at := time.Now()
	for _, event := range []byte{xproto.ButtonPress, xproto.ButtonRelease} {
		Must(d.T, xtest.FakeInputChecked(d.conn, event, 1, 0, 0, 0, 0, 0).Check())
	}
	return at
}

// Point is [Desktop.Strike] for moving the pointer.
func (d *Desktop) Point(to image.Point) time.Time {
	Must(d.T, xtest.Init(d.conn))
	at := time.Now()
	Must(d.T, xtest.FakeInputChecked(d.conn, xproto.MotionNotify, 0, 0, 0, int16(to.X), int16(to.Y), 0).Check())
	return at
}

// HasWindows reports whether the window manager has any.
func (d *Desktop) HasWindows() bool {
	list, err := xproto.GetProperty(d.conn, false, xproto.Setup(d.conn).DefaultScreen(d.conn).Root, d.atom("_NET_CLIENT_LIST"), xproto.GetPropertyTypeAny, 0, 1).
		Reply()
	Must(d.T, err)
	return list.ValueLen > 0
}

func (d *Desktop) atom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(d.conn, false, uint16(len(name)), name).Reply()
	Must(d.T, err)
	return reply.Atom
}

// StartBus gives the box a session bus of its own, and returns its address.
func (b *Box) StartBus() string {
	b.T.Helper()
	bus := b.Start(
		b.Command("dbus-daemon", "--session", "--nofork", "--print-address", "--address=unix:path="+b.Path("../run/bus")),
	)
	Eventually(b.T, "the bus is up", func() bool { return strings.HasSuffix(bus.Output(), "\n") })
	address := strings.TrimSpace(bus.Output())
	b.Env = append(b.Env, "DBUS_SESSION_BUS_ADDRESS="+address)
	return address
}
