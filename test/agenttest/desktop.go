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

// cardWidth is the width of the island while it shows a card.
const cardWidth = 560

// The places of a card's buttons, relative to the card's bottom right corner.
var (
	AllowButton     = image.Pt(-80, -44) // above the label, where the button's own colour shows
	AllowMoreButton = image.Pt(-30, -32)
	DenyButton      = image.Pt(-240, -32)
	DenyMoreButton  = image.Pt(-204, -32)
	// LastOption is a question's last option. LastOptionAboveText is the same when a text field follows it.
	LastOption          = image.Pt(-280, -76)
	LastOptionAboveText = image.Pt(-280, -118)
	TerminalButton      = image.Pt(-480, -32)
)

// A Desktop is an X server with a window manager, for one box.
type Desktop struct {
	*Box
	conn *xgb.Conn
}

// StartDesktop gives the box a display of 1280 by 800 pixels.
func (b *Box) StartDesktop() *Desktop { return b.StartScreen(1280, 800) }

// StartScreen is [Box.StartDesktop] at another size.
func (b *Box) StartScreen(width, height int) *Desktop {
	b.T.Helper()
	screen := fmt.Sprintf("%dx%dx24", width, height)
	server := b.Start(b.Command("Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset"))
	display := ":" + server.awaitLine("Xvfb has a display")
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

// Find returns the id of the visible window with this title, or "" if there is none.
func (d *Desktop) Find(title string) string {
	return strings.TrimSpace(d.Run("xdotool", "search", "--onlyvisible", "--name", "^"+title+"$").Out)
}

// Window waits for the window with this title and returns its id.
func (d *Desktop) Window(title string) (id string) {
	d.T.Helper()
	Eventually(d.T, title+" is on screen", func() bool {
		id = d.Find(title)
		return id != ""
	})
	return id
}

// Frame returns the rectangle of a window's content, which is empty if the window is not on screen.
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
	origin := image.Pt(int(at.DstX), int(at.DstY))
	return image.Rect(0, 0, int(size.Width), int(size.Height)).Add(origin)
}

// Island waits until the island has come to rest at this width, and returns its frame.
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

// Capture returns a picture of a part of the screen.
func (d *Desktop) Capture(part image.Rectangle) *image.RGBA {
	d.T.Helper()
	const allPlanes = ^uint32(0)
	root := xproto.Drawable(d.root())
	x, y := int16(part.Min.X), int16(part.Min.Y)
	width, height := uint16(part.Dx()), uint16(part.Dy())
	reply, err := xproto.GetImage(d.conn, xproto.ImageFormatZPixmap, root, x, y, width, height, allPlanes).Reply()
	Must(d.T, err)
	picture := image.NewRGBA(part)
	for i := 0; i < len(picture.Pix); i += 4 {
		// X sends each pixel as blue, green, red and an unused byte.
		copy(picture.Pix[i:], []byte{reply.Data[i+2], reply.Data[i+1], reply.Data[i], 0xff})
	}
	return picture
}

// Pixel returns the colour at a place on the screen.
func (d *Desktop) Pixel(at image.Point) color.RGBA {
	return d.Capture(image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))}).RGBAAt(at.X, at.Y)
}

// Card waits until a card accepts clicks, and returns its frame. The Allow button turns white at that moment.
func (d *Desktop) Card() (frame image.Rectangle) {
	d.T.Helper()
	Eventually(d.T, "a card takes clicks", func() bool {
		frame = d.Island(cardWidth)
		// Until its first frame is drawn, a window that has just appeared shows the white editor below it.
		isDrawn := d.Pixel(image.Pt(frame.Min.X+4, frame.Max.Y-24)).G < 60
		return isDrawn && d.Pixel(frame.Max.Add(AllowButton)).G > 200
	})
	return frame
}

// Press clicks one of the card's buttons with the mouse.
func (d *Desktop) Press(button image.Point) {
	d.T.Helper()
	d.Click(d.Card().Max.Add(button))
}

// Choose clicks an option of a question, after giving the card time to accept clicks.
func (d *Desktop) Choose(option image.Point) {
	d.T.Helper()
	d.Island(cardWidth)
	time.Sleep(1500 * time.Millisecond)
	d.Click(d.Island(cardWidth).Max.Add(option))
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

// SetFullScreen asks the window manager to show a window in full screen.
func (d *Desktop) SetFullScreen(id string) {
	const addState = 1
	fullScreen := uint32(d.atom("_NET_WM_STATE_FULLSCREEN"))
	event := xproto.ClientMessageEvent{
		Format: 32,
		Type:   d.atom("_NET_WM_STATE"),
		Data:   xproto.ClientMessageDataUnionData32New([]uint32{addState, fullScreen, 0, 0, 0}),
	}
	_, _ = fmt.Sscan(id, &event.Window)
	const mask = xproto.EventMaskSubstructureNotify | xproto.EventMaskSubstructureRedirect
	Must(d.T, xproto.SendEventChecked(d.conn, false, d.root(), mask, string(event.Bytes())).Check())
}

// Focused returns the title of the window that has the keyboard.
func (d *Desktop) Focused() string {
	return strings.TrimSpace(d.Run("xdotool", "getwindowfocus", "getwindowname").Out)
}

// OpenTerminal runs a command in a terminal window, and waits until the window has the keyboard.
func (d *Desktop) OpenTerminal(title string, command ...string) *Process {
	d.T.Helper()
	args := []string{"-T", title, "-geometry", "200x56+0+0", "-xrm", "XTerm*allowTitleOps: false", "-e"}
	p := d.Start(d.Command("xterm", append(args, command...)...))
	d.Window(title)
	Eventually(d.T, title+" has the keyboard", func() bool { return d.Focused() == title })
	return p
}

// OpenEditor opens a window under the island. What is typed into it goes to the file "typed".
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

// keyCodes holds the X11 codes, in a US layout, of the keys that [Desktop.Strike] knows.
var keyCodes = map[string]byte{"x": 53, "Return": 36}

// Strike presses and releases a key, and returns the time just before.
// It starts no program, so it is fit for measuring latency.
func (d *Desktop) Strike(key string) time.Time {
	return d.fakeInput(keyCodes[key], image.Point{}, xproto.KeyPress, xproto.KeyRelease)
}

// StrikeButton is [Desktop.Strike] for the mouse's first button.
func (d *Desktop) StrikeButton() time.Time {
	return d.fakeInput(xproto.ButtonIndex1, image.Point{}, xproto.ButtonPress, xproto.ButtonRelease)
}

// Point is [Desktop.Strike] for moving the pointer.
func (d *Desktop) Point(to image.Point) time.Time {
	return d.fakeInput(0, to, xproto.MotionNotify)
}

// fakeInput sends input events through the XTEST extension, and returns the time just before the first.
// The detail is a key's code or a button's number.
func (d *Desktop) fakeInput(detail byte, at image.Point, events ...byte) time.Time {
	Must(d.T, xtest.Init(d.conn))
	start := time.Now()
	for _, event := range events {
		Must(d.T, xtest.FakeInputChecked(d.conn, event, detail, 0, 0, int16(at.X), int16(at.Y), 0).Check())
	}
	return start
}

// HasWindows reports whether the window manager manages any window.
func (d *Desktop) HasWindows() bool {
	clientList := d.atom("_NET_CLIENT_LIST")
	list, err := xproto.GetProperty(d.conn, false, d.root(), clientList, xproto.GetPropertyTypeAny, 0, 1).Reply()
	Must(d.T, err)
	return list.ValueLen > 0
}

func (d *Desktop) root() xproto.Window { return xproto.Setup(d.conn).DefaultScreen(d.conn).Root }

func (d *Desktop) atom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(d.conn, false, uint16(len(name)), name).Reply()
	Must(d.T, err)
	return reply.Atom
}

// StartBus gives the box a session bus of its own, and returns its address.
func (b *Box) StartBus() string {
	b.T.Helper()
	listen := "--address=unix:path=" + b.Path("../run/bus")
	bus := b.Start(b.Command("dbus-daemon", "--session", "--nofork", "--print-address", listen))
	address := bus.awaitLine("the bus is up")
	b.Env = append(b.Env, "DBUS_SESSION_BUS_ADDRESS="+address)
	return address
}
