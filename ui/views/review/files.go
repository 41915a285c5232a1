package review

import (
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const (
	pointerRow = 26
	mostRows   = 7
	noteHeight = 120
	besideList = 160
)

// listLayout makes the list as tall as its files, up to a limit.
type listLayout struct{ pane *Pane }

func (l listLayout) MinSize([]fyne.CanvasObject) fyne.Size {
	if rows := len(l.pane.set.Files); rows > 0 {
		if l.pane.set.Files[rows-1].Doubt == core.ChangedByGit {
			rows++ // for their heading
		}
		fitting := int((l.pane.Content.Size().Height - besideList) / 2 / rowHeight()) // the diff gets the other half
		return fyne.NewSize(0, float32(min(rows, mostRows, max(fitting, 2)))*rowHeight()+8)
	}
	return fyne.NewSize(0, noteHeight)
}

func (listLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }

func (v *Pane) drawList() {
	v.firstFollowed = ""
	for at, f := range v.set.Files {
		if present.HeadingAt(v.set.Files, at) != "" {
			v.firstFollowed = f.ID
		}
	}
	if len(v.set.Files) > 0 {
		v.list.Update(&textview.List[core.ChangedFile]{Items: v.set.Files, Draw: v.fileLines}, 0)
		return
	}
	text := translations.T("review.none")
	switch {
	case v.failure != nil:
		text = present.Problem(v.failure)
	case v.set.Files == nil:
		text = translations.T("review.looking")
	case v.scope.Git:
		text = translations.T("review.noneInGit")
	case v.set.Obstacle != nil && (!v.session.Busy() || v.scope.Turn != 0 && !v.set.Obstacle.Is(core.ErrTurnOpen)):
		text = present.Problem(v.set.Obstacle)
	case !v.session.Live() || v.scope.Turn != 0:
		text = translations.T("changes.none")
	}
	line := textview.Text(text, widgets.Body, v.palette.Dim)
	v.list.Open(textview.Lazy([]func() []textview.Line{func() []textview.Line { return []textview.Line{line} }}))
}

var marks = map[core.ChangeKind]widgets.Shape{
	core.FileCreated: widgets.Plus,
	core.FileDeleted: widgets.Dash,
	core.FileRenamed: widgets.Right,
	core.FileEdited:  widgets.Dot,
}

func (v *Pane) fileLines(f core.ChangedFile) []textview.Line {
	p := v.palette
	folder, name := path.Split(present.FileName(core.ChangedFile{Path: f.Path}))
	line := textview.Line{
		Spans: []textview.Span{
			{
				Text:   name,
				Face:   widgets.Body,
				Ink:    p.Text,
				Struck: f.Kind == core.FileDeleted,
			},
			{Text: "  " + strings.TrimSuffix(folder, "/"), Face: widgets.Detail, Ink: p.Dim},
		},
		Indent:  20,
		Mark:    marks[f.Kind],
		MarkInk: p.Faint,
		Trail:   present.FileLines(f),
		OneRow:  true,
		Roomy:   true,
		Tap:     func() { v.choose(f.ID) },
	}
	switch {
	case f.Restored:
		line.Mark = widgets.Tick
		line.Trail = translations.T("review.restored")
	case f.Doubt == core.ChangedByGit:
		line.Spans[0].Ink = p.Dim
	case f.Doubt != "":
		line.Mark = widgets.Triangle
		line.MarkInk = p.Amber
	}
	if f.ID == v.selected {
		line.Ground = p.Raised
	}
	if f.ID == v.firstFollowed {
		heading := textview.Text(translations.T("changes.followed"), widgets.Detail, p.Dim)
		heading.OneRow = true
		heading.Roomy = true
		return []textview.Line{heading, line}
	}
	return []textview.Line{line}
}

func (v *Pane) drawWarnings() {
	column := widgets.Column(4)
	for _, warning := range present.Warnings(v.set) {
		column.Add(widgets.Prose(warning, widgets.Detail, v.palette.Amber, v.textWidth()))
	}
	if v.set.Left > 0 {
		column.Add(widgets.Row(0, v.finish.Tile, widgets.Space()))
	}
	v.warnings.Objects = []fyne.CanvasObject{widgets.Pad(4, side, column)}
	widgets.ShowIf(len(column.Objects) > 0, v.warnings)
}

func (v *Pane) textWidth() float32 { return max(v.Content.Size().Width, 340) - 2*side }

func (v *Pane) drawNotes(file core.ChangedFile) {
	p := v.palette
	remarks := []string{present.FileCaution(file)}
	if v.set.Obstacle != nil {
		remarks = append(remarks, present.Problem(v.set.Obstacle))
	}
	for _, remark := range v.shown.Remarks {
		remarks = append(remarks, present.Problem(remark))
	}
	v.remarks.Objects = nil
	for i, remark := range remarks {
		ink := p.Dim
		if i == 0 && file.Doubt != "" && !file.Restored {
			ink = p.Amber
		}
		if remark != "" && !slices.Contains(remarks[:i], remark) {
			v.remarks.Objects = append(v.remarks.Objects, widgets.Prose(remark, widgets.Detail, ink, v.textWidth()))
		}
	}
	widgets.ShowIf(len(v.remarks.Objects) > 0, v.remarks)
	notes := present.Notes(v.set)
	widgets.ShowIf(len(notes) > 0, v.gaps)
	if len(notes) > 0 {
		first := widgets.Row(6, widgets.NewIcon(widgets.Ring, p.Faint), widgets.NewText(notes[0], widgets.Detail, p.Dim))
		tile := widgets.NewTile(p, widgets.Pad(6, 8, first), func() {
			v.dialogs.Tell(translations.T("review.gaps"), noteList(notes))
		})
		tile.Name = translations.T("review.gaps")
		v.gaps.Objects = []fyne.CanvasObject{widgets.Pad(6, 8, tile)}
	}
}

const mostNotes = 8

func noteList(notes []string) *fyne.Container {
	column := widgets.Column(8)
	for _, note := range notes[:min(len(notes), mostNotes)] {
		column.Add(widgets.Paragraph(note, widget.LowImportance))
	}
	return column
}

func rowHeight() float32 {
	if theme.Touch {
		return theme.TouchTarget
	}
	return pointerRow
}
