// Package meter shows plan limits and context fill.
package meter

import (
	"fmt"
	"image/color"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/ui/kit"
	"skerry/ui/plain"
	"skerry/ui/theme"
	"skerry/ui/words"
)

// Limits shows each agent's plan limits. It is hidden while there are none to show.
type Limits struct {
	*fyne.Container
	palette *theme.Palette
	across  bool
	shown   string
}

// NewLimits puts an agent's limits side by side, or else one under the other.
func NewLimits(p *theme.Palette, across bool) *Limits {
	return &Limits{Container: kit.Column(6), palette: p, across: across}
}

// Draw builds it again only when its words change.
func (l *Limits) Draw(snapshot *core.Snapshot, now time.Time) {
	plans, said := words.Plans(snapshot, now), ""
	for _, plan := range plans {
		for _, limit := range plan.Limits {
			said += fmt.Sprintln(plan.Label, limit.Minutes, words.LimitUse(limit, now), words.LimitReset(limit, now))
		}
	}
	if kit.ShowIf(len(plans) > 0, l.Container); said == l.shown {
		return
	}
	l.shown = said
	named := slices.ContainsFunc(plans, func(plan words.Plan) bool { return plan.Account != "" })
	var rows []fyne.CanvasObject
	for _, plan := range plans {
		limits := kit.Column(2)
		if l.across {
			limits = container.NewGridWithColumns(2)
		}
		for _, limit := range plan.Limits {
			limits.Add(l.gauge(limit, now))
		}
		if named {
			rows = append(rows, kit.NewText(plain.Line(plan.Label), kit.Detail, l.palette.Dim))
		}
		rows = append(rows, kit.Row(8, kit.Chip(l.palette, plain.Line(plan.Chip)), kit.Grow(limits)))
	}
	kit.Fill(l.Container, rows...)
}

func (l *Limits) gauge(limit core.Limit, now time.Time) fyne.CanvasObject {
	p := l.palette
	name := kit.AtLeast(32, 0, kit.NewText(words.LimitName(limit), kit.Detail, p.Dim).Whole())
	if !limit.Known(now) {
		return kit.Row(6, name, kit.NewText(words.LimitUse(limit, now), kit.Detail, p.Dim))
	}
	ink := Ink(p, limit.Used/100, p.Text)
	return kit.Row(6, name, kit.Grow(kit.Bar(limit.Used/100, Ink(p, limit.Used/100, p.Dim), p.Hover)),
		kit.AtLeast(28, 0, kit.NewText(words.LimitUse(limit, now), kit.Caption, ink).Whole()),
		kit.AtLeast(96, 0, kit.NewText(words.LimitReset(limit, now), kit.Detail, p.Dim).Whole()))
}

// Ink gives the colour for a share that is used: calm until it nears its end.
func Ink(p *theme.Palette, share float64, calm color.NRGBA) color.NRGBA {
	switch {
	case share >= 1:
		return p.Coral
	case 100*share >= core.NearLimit:
		return p.Amber
	}
	return calm
}

// Ring gives the shape and colour that show how full a session's context is.
func Ring(p *theme.Palette, usage core.Usage) (kit.Shape, color.NRGBA) {
	share, known := usage.Fill()
	return kit.Dial(share, known), Ink(p, share, p.Dim)
}
