package widgets

import (
	"image/color"
	"math"
	"slices"
	"sort"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	stock "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/widgets/theme"
)

// A Face is a size and weight of type.
type Face struct {
	Size  float32
	Style fyne.TextStyle
}

// The faces.
var (
	Detail  = Face{Size: theme.DetailSize}
	Caption = Face{Size: theme.DetailSize, Style: fyne.TextStyle{Bold: true}}
	Body    = Face{Size: theme.TextSize}
	Strong  = Face{Size: theme.TextSize, Style: fyne.TextStyle{Bold: true}}
	Title   = Face{Size: theme.TitleSize, Style: fyne.TextStyle{Bold: true}}
	Heading = Face{Size: theme.HeadingSize, Style: fyne.TextStyle{Bold: true}}
	Code    = Face{Size: theme.CodeSize, Style: fyne.TextStyle{Monospace: true}}
)

// Width measures text.
func (f Face) Width(text string) float32 { return f.Measure(text).Width }

// Measure gives the size of text as [SetText] has it drawn.
func (f Face) Measure(text string) fyne.Size {
	size, _ := fyne.CurrentApp().Driver().RenderedTextSize(text, f.Size, f.Style, theme.FontSource(text, f.Style))
	return size
}

// SetText gives drawn its text, and the fewest typefaces that can draw that text. Set the style of drawn first.
func SetText(drawn *canvas.Text, text string) {
	drawn.Text = text
	drawn.FontSource = theme.FontSource(text, drawn.TextStyle)
}

// maxLine is more bytes than fit across any window.
const maxLine = 1000

// Text is one line, never read as markup. It ends in an ellipsis where it does not fit.
type Text struct {
	widget.BaseWidget
	face     Face
	text     string
	drawn    *canvas.Text
	whole    bool
	keepsEnd bool
	maxWidth float32
}

// NewText makes a line of text.
func NewText(text string, face Face, colour color.Color) *Text {
	t := &Text{
		face:  face,
		text:  core.Clip(text, maxLine),
		drawn: &canvas.Text{Color: colour, TextSize: face.Size, TextStyle: face.Style},
	}
	SetText(t.drawn, "")
	t.ExtendBaseWidget(t)
	return t
}

// Whole makes the text ask for its full width, so that a layout does not cut it short.
func (t *Text) Whole() *Text {
	t.whole = true
	return t
}

// KeepEnd makes the text lose its start where it does not fit. That is for a path.
func (t *Text) KeepEnd() *Text {
	t.keepsEnd = true
	return t
}

// AtMost limits how much of a row the text asks for.
func (t *Text) AtMost(width float32) *Text {
	t.maxWidth = width
	return t
}

// String gives all of the text.
func (t *Text) String() string { return t.text }

// Face gives the text's size and weight.
func (t *Text) Face() Face { return t.face }

// Set changes the text and its colour, and draws nothing if they are the same.
func (t *Text) Set(text string, colour color.Color) {
	text = core.Clip(text, maxLine)
	if text != t.text || colour != t.drawn.Color {
		t.text = text
		t.drawn.Color = colour
		t.Refresh()
	}
}

func (t *Text) naturalWidth() float32 {
	width := float32(math.Ceil(float64(t.face.Width(t.text))))
	if t.maxWidth > 0 {
		return min(width, t.maxWidth)
	}
	return width
}

// CreateRenderer implements [fyne.Widget].
func (t *Text) CreateRenderer() fyne.WidgetRenderer { return textRenderer{t} }

type textRenderer struct{ *Text }

func (r textRenderer) MinSize() fyne.Size {
	size := fyne.NewSize(0, float32(math.Ceil(float64(r.face.Size)*1.25)))
	if r.whole {
		size.Width = r.naturalWidth()
	}
	return size
}

func (r textRenderer) Layout(size fyne.Size) {
	r.drawn.Resize(size)
	if fitted := Anchored(r.fit(size.Width)); fitted != r.drawn.Text {
		SetText(r.drawn, fitted)
		r.drawn.Refresh()
	}
}

func (r textRenderer) fit(width float32) string {
	if width <= 0 {
		return ""
	}
	if r.face.Width(r.text) <= width {
		return r.text
	}
	// The sum of the letters' widths is close enough. Those widths are cached, and the widths of whole strings are not.
	letters := []rune(r.text)
	if r.keepsEnd {
		slices.Reverse(letters)
	}
	ends := make([]float32, len(letters))
	sum := r.face.Width("…")
	for i, letter := range letters {
		sum += r.face.Width(string(letter))
		ends[i] = sum
	}
	fitting := sort.Search(len(ends), func(i int) bool { return ends[i] > width })
	if r.keepsEnd {
		return present.PathEnd(r.text, fitting)
	}
	return string(letters[:fitting]) + "…"
}

func (r textRenderer) Refresh() {
	r.Layout(r.Size())
	r.drawn.Refresh()
}

func (r textRenderer) Objects() []fyne.CanvasObject { return []fyne.CanvasObject{r.drawn} }

func (textRenderer) Destroy() {}

// Paragraph is prose that wraps and can be selected. It takes its colour from the window's theme.
func Paragraph(text string, importance widget.Importance) fyne.CanvasObject {
	if strings.ContainsFunc(text, isWide) {
		return wideParagraph(text, importance)
	}
	label := &widget.Label{Text: text, Wrapping: fyne.TextWrapWord, Importance: importance, Selectable: true}
	inset := -theme.Theme{}.Size(stock.SizeNameInnerPadding)
	return Pad(inset, inset, label)
}
