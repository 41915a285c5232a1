package window

import (
	"slices"
	"strings"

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

// drawLost offers to bring back the sessions that went down with their machine.
func (v *View) drawLost() {
	lost := v.snapshot.Lost
	p := v.palette
	if slices.Equal(lost, v.shownLost) {
		return
	}
	v.shownLost = lost
	if len(lost) == 0 {
		widgets.Fill(v.lost)
		v.Content.Refresh()
		return
	}
	titles := make([]string, len(lost))
	for i, session := range lost {
		titles[i] = session.Title
	}
	var back widgets.Button
	back = widgets.NewButton(p, translations.T("lost.resume"), widgets.Primary, func() {
		back.Enable(false)
		for _, session := range lost {
			v.resume(session.Session, func() { back.Enable(true) })
		}
	})
	text := present.SafeLine(translations.T("lost.text", "Count", len(lost), "Titles", strings.Join(titles, ", ")))
	widgets.Fill(v.lost, widgets.Panel(theme.Mix(p.Background, p.Amber, 0.14), 0, widgets.Pad(6, 16, widgets.Row(8,
		widgets.NewIcon(widgets.Diamond, p.Amber),
		widgets.Grow(widgets.NewText(text, widgets.Body, p.Text)),
		widgets.NewButton(p, translations.T("lost.forget"), widgets.Quiet, func() {
			v.env.Send(core.ForgetLost{}, v.report)
		}).Tile,
		back.Tile,
	))))
	v.Content.Refresh()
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
