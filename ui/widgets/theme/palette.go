// Package theme holds Skerry's colours, typefaces and sizes. A colour always stands for a state.
package theme

import (
	"image/color"

	"skerry/core"
)

// A Palette is a set of colours. All are opaque: Fyne's blending would let the
// desktop show through anything translucent that is drawn on the island.
type Palette struct {
	Light bool

	Background, Panel, Raised, Hover color.NRGBA
	Text, Dim, Faint                 color.NRGBA
	Amber, Coral, Blue, Green        color.NRGBA
	// Source code has hues that no state has.
	Keyword, Literal, Name color.NRGBA
}

// The palettes. The island is near-black whatever the system prefers.
var (
	Dark = &Palette{
		Background: rgb(0x16181d), Panel: rgb(0x1d2026), Raised: rgb(0x2a2e36), Hover: rgb(0x363b45),
		Text: rgb(0xf2f3f5), Dim: rgb(0x9ca3af), Faint: rgb(0x6e7178),
		Amber: rgb(0xf5b544), Coral: rgb(0xf2695c), Blue: rgb(0x62a8ff), Green: rgb(0x5cc98a),
		Keyword: rgb(0xc5a3f5), Literal: rgb(0xe0c39a), Name: rgb(0x86d0dd),
	}
	Light = &Palette{
		Light:      true,
		Background: rgb(0xffffff), Panel: rgb(0xf4f5f7), Raised: rgb(0xe5e7eb), Hover: rgb(0xd7dae0),
		Text: rgb(0x1b1e24), Dim: rgb(0x5f6673), Faint: rgb(0x9a9da3),
		Amber: rgb(0xa86400), Coral: rgb(0xc93a2c), Blue: rgb(0x1f6fd6), Green: rgb(0x1b8249),
		Keyword: rgb(0x7a3fc4), Literal: rgb(0x85551c), Name: rgb(0x0d6b7d),
	}
	Island = func() *Palette {
		p := *Dark
		p.Background = rgb(0x0b0c0f)
		p.Panel = rgb(0x191b20)
		p.Raised = rgb(0x262930)
		p.Hover = rgb(0x343841)
		return &p
	}()
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

// Mix gives base with a share of tint in it.
func Mix(base, tint color.NRGBA, share float32) color.NRGBA {
	blend := func(a, b uint8) uint8 { return uint8(float32(a) + (float32(b)-float32(a))*share) }
	return color.NRGBA{R: blend(base.R, tint.R), G: blend(base.G, tint.G), B: blend(base.B, tint.B), A: 0xff}
}

// OnPanel gives the palette for things that sit on a panel and have a panel of their own.
func (p *Palette) OnPanel() *Palette {
	inner := *p
	inner.Panel = p.Background
	return &inner
}

// Of gives the colour of a state.
func (p *Palette) Of(state core.State) color.NRGBA {
	switch state {
	case core.Waiting, core.DoneFailing:
		return p.Amber
	case core.Failed:
		return p.Coral
	case core.Working:
		return p.Blue
	case core.Done:
		return p.Green
	default:
		return p.Faint
	}
}

// Wording gives the colour of the text that goes with a state. It is bright only where a person should look.
func (p *Palette) Wording(state core.State) color.NRGBA {
	if state == core.Waiting || state == core.Failed || state == core.Done || state == core.DoneFailing {
		return p.Of(state)
	}
	return p.Dim
}
