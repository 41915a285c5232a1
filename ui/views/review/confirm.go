package review

import (
	"cmp"
	"errors"

	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/changes"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const mostPreview = 260

// A restorer takes the user through a restore.
type restorer struct {
	env     widgets.Env
	palette *theme.Palette
	dialogs *widgets.Dialogs
	// changed is called when the files or the turns may have changed.
	changed func()
	title   string // of the preview, in place of the usual one
}

// Redo offers to bring back the changes that the user has undone in a session.
func Redo(env widgets.Env, p *theme.Palette, dialogs *widgets.Dialogs, session core.Session) {
	r := &restorer{env: env, palette: p, dialogs: dialogs, changed: func() {}, title: translations.T("review.confirmRedo")}
	r.confirm(core.Scope{Session: session.ID, Turn: session.Evidence.Undone.Restore}, "")
}

// confirm previews a restore of one file or, with no id, of all, as they stand at this moment.
func (v *restorer) confirm(scope core.Scope, id string) {
	widgets.Ask(v.env, core.ChangedFiles{Scope: scope}, func(set core.ChangeSet, err error) {
		if err == nil && set.Obstacle != nil {
			err = set.Obstacle
		}
		if errors.Is(err, core.ErrTurnOpen) {
			v.offerToClose(scope, id)
			return
		}
		if err != nil {
			v.dialogs.Fail(present.Problem(err))
			return
		}
		(&preview{restorer: v, Restoring: changes.NewRestoring(scope, set, id)}).open()
	})
}

// offerToClose is for a turn that may only seem to go on. The preview follows once it is closed.
func (v *restorer) offerToClose(scope core.Scope, id string) {
	button := widgets.NewButton(v.palette, translations.T("review.closeTurn"), widgets.Ordinary, func() {
		finish := v.dialogs.Finish(present.Problem)
		v.env.Send(core.CloseTurn{Session: scope.Session}, func(err error) {
			finish(err)
			if err == nil {
				v.changed()
				v.confirm(scope, id)
			}
		})
	})
	help := widgets.Paragraph(translations.T("review.openTurnHelp"), widget.MediumImportance)
	v.dialogs.Open(translations.T("review.openTurn"), help, nil, button.Tile)
}

// A preview lists what a restore would do.
type preview struct {
	*restorer
	*changes.Restoring
	rows   *textview.View
	button widgets.Button
	count  *widgets.Text
}

func (c *preview) open() {
	height := float32(8)
	for _, f := range c.Files {
		height += rowHeight()
		if present.FileCaution(f) != "" {
			height += 18
		}
	}
	c.rows = textview.New(c.palette, 12)
	c.button = widgets.NewButton(c.palette, translations.T("review.restoreNow"), widgets.Primary, c.send)
	c.count = widgets.NewText("", widgets.Caption, c.palette.Dim)
	content := widgets.Column(12)
	if c.Set.Moved != nil {
		content.Add(widgets.Paragraph(present.Problem(c.Set.Moved), widget.WarningImportance))
	}
	content.Add(c.count)
	content.Add(widgets.AtLeast(0, min(height, mostPreview), c.rows))
	content.Add(widgets.Paragraph(translations.T("review.undoable"), widget.LowImportance))
	if notes := present.Notes(c.Set); len(notes) > 0 {
		content.Add(noteList(notes[:min(len(notes), 2)]))
	}
	c.dialogs.Open(cmp.Or(c.title, c.Title()), content, nil, c.button.Tile)
	c.update()
}

func (c *preview) update() {
	c.rows.Update(&textview.List[core.ChangedFile]{Items: c.Files, Draw: c.lines}, 0)
	count, some := c.Count()
	c.button.Enable(some)
	c.count.Set(count, c.palette.Dim)
}

func (c *preview) lines(f core.ChangedFile) []textview.Line {
	p := c.palette
	line := textview.Text(present.UndoneName(f), widgets.Body, p.Dim)
	line.Indent = 20
	line.Roomy = true
	line.Mark = widgets.Dash
	line.MarkInk = p.Faint
	if f.Restorable() {
		line.Mark = widgets.Box
		line.MarkInk = p.Dim
		line.Trail = present.Undoing(f)
		line.Tap = func() {
			c.Ticked[f.ID] = !c.Ticked[f.ID]
			c.update()
		}
	}
	if c.Ticked[f.ID] {
		line.Mark = widgets.TickedBox
		line.MarkInk = p.Text
		line.Spans[0].Ink = p.Text
	}
	caution := textview.Text(present.FileCaution(f), widgets.Detail, p.Dim)
	caution.Indent = line.Indent
	if caution.Spans[0].Text == "" {
		return []textview.Line{line}
	}
	if f.Restorable() && f.Doubt != "" {
		caution.Spans[0].Ink = p.Amber
	}
	return []textview.Line{line, caution}
}

func (c *preview) send() {
	finish := c.dialogs.Finish(present.Problem)
	c.button.Enable(false)
	c.env.Send(c.Action(), func(err error) {
		finish(err)
		c.update()
		c.changed()
	})
}
