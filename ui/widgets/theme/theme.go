package theme

import (
	"image/color"

	"fyne.io/fyne/v2"
	stock "fyne.io/fyne/v2/theme"

	"skerry/assets"
)

// Text sizes, in points.
const (
	DetailSize  = 11
	CodeSize    = 12
	TextSize    = 13
	TitleSize   = 14
	HeadingSize = 20
)

var (
	regular  = fyne.NewStaticResource("Inter-Regular.otf", assets.Regular)
	semiBold = fyne.NewStaticResource("Inter-SemiBold.otf", assets.SemiBold)
	mono     = fyne.NewStaticResource("NotoSansMono-Regular.ttf", assets.Mono)
)

var sizes = map[fyne.ThemeSizeName]float32{
	stock.SizeNameText:            TextSize,
	stock.SizeNameCaptionText:     DetailSize,
	stock.SizeNameLineSpacing:     4,
	stock.SizeNameInnerPadding:    8,
	stock.SizeNamePadding:         4,
	stock.SizeNameInlineIcon:      18,
	stock.SizeNameInputRadius:     8,
	stock.SizeNameSelectionRadius: 6,
	stock.SizeNameInputBorder:     1,
	stock.SizeNameScrollBar:       8,
	stock.SizeNameScrollBarSmall:  4,
	stock.SizeNameScrollBarRadius: 4,
}

// Touch says that the screen is a phone's. It is set once, before any view is made.
var Touch bool

// TouchTarget is the least height and width of anything that is pressed on a phone.
const TouchTarget = 44

// Theme gives Fyne's own widgets the colours of a palette.
type Theme struct{ *Palette }

// Color implements [fyne.Theme].
func (t Theme) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	switch name {
	case stock.ColorNameBackground:
		// This is what every window is cleared to, and the island's corners must
		// stay clear. Other windows paint their own background.
		return color.Transparent
	case stock.ColorNameForeground, stock.ColorNamePrimary:
		return t.Text
	case stock.ColorNameForegroundOnPrimary:
		return t.Background
	case stock.ColorNameDisabled, stock.ColorNamePlaceHolder:
		return t.Dim
	case stock.ColorNameInputBackground, stock.ColorNameHover:
		return t.Panel
	case stock.ColorNameButton, stock.ColorNameMenuBackground, stock.ColorNameOverlayBackground:
		return t.Raised
	case stock.ColorNameSelection, stock.ColorNameFocus, stock.ColorNamePressed, stock.ColorNameInputBorder:
		return t.Hover
	case stock.ColorNameScrollBar:
		return t.Faint
	case stock.ColorNameShadow, stock.ColorNameSeparator, stock.ColorNameScrollBarBackground:
		return color.Transparent
	case stock.ColorNameError:
		return t.Coral
	case stock.ColorNameWarning:
		return t.Amber
	case stock.ColorNameSuccess:
		return t.Green
	}
	if t.Light {
		return stock.DefaultTheme().Color(name, stock.VariantLight)
	}
	return stock.DefaultTheme().Color(name, stock.VariantDark)
}

// Font implements [fyne.Theme].
func (Theme) Font(style fyne.TextStyle) fyne.Resource {
	switch {
	case style.Monospace:
		return mono
	case style.Symbol || style.Italic:
		return stock.DefaultTheme().Font(style)
	case style.Bold:
		return semiBold
	}
	return regular
}

// Icon implements [fyne.Theme].
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return stock.DefaultTheme().Icon(name) }

// Size implements [fyne.Theme].
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	if Touch && name == stock.SizeNameInnerPadding {
		return 16 // which makes a field tall enough for a finger
	}
	if size, ok := sizes[name]; ok {
		return size
	}
	return stock.DefaultTheme().Size(name)
}

// Choose gives the palette for the theme setting, given what the system prefers.
func Choose(setting string, system fyne.ThemeVariant) *Palette {
	followsSystem := setting != "light" && setting != "dark"
	if setting == "light" || followsSystem && system == stock.VariantLight {
		return Light
	}
	return Dark
}
