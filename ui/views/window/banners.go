package window

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

func (v *View) drawProblems() {
	var texts []string
	for _, problem := range v.snapshot.Problems {
		if !problem.Past {
			texts = append(texts, present.Problem(problem.Message))
		}
	}
	if all := core.Digest(texts...); all != v.shownProblem {
		v.shownProblem = all
		p := v.palette
		banners := make([]fyne.CanvasObject, len(texts))
		for i, text := range texts {
			banners[i] = widgets.Panel(theme.Mix(p.Background, p.Coral, 0.14), 0, widgets.Pad(8, 16, widgets.Row(8,
				widgets.NewIcon(widgets.Triangle, p.Coral),
				widgets.Grow(widgets.Paragraph(text, widget.MediumImportance)),
			)))
		}
		widgets.Fill(v.problems, banners...)
	}
}

// drawMeeting asks whether agents may share context.
func (v *View) drawMeeting() {
	meeting := v.snapshot.SharedCheckout
	p := v.palette
	if !v.snapshot.AsksToShare() {
		meeting = core.SharedCheckout{}
	}
	if meeting == v.shownMeeting {
		return
	}
	answer := func(key string, weight widgets.Weight, share bool) fyne.CanvasObject {
		return widgets.NewButton(p, translations.T(key), weight, func() { v.env.Send(core.SetSharing(share), v.report) }).Tile
	}
	v.shownMeeting = meeting
	if meeting == (core.SharedCheckout{}) {
		widgets.Fill(v.meeting)
	} else {
		widgets.Fill(v.meeting, widgets.Panel(theme.Mix(p.Background, p.Amber, 0.14), 0, widgets.Pad(6, 16, widgets.Row(8,
			widgets.NewIcon(widgets.Diamond, p.Amber),
			widgets.Grow(widgets.Paragraph(present.SharedCheckout(meeting), widget.MediumImportance)),
			answer("share.no", widgets.Quiet, false),
			answer("share.yes", widgets.Ordinary, true),
		))))
	}
	v.Content.Refresh()
}
