package review

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"skerry/translations"
	"skerry/ui/present/changes"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	headingGap = 4 // above each heading
	thumbRoom  = 8 // beside it, for the scroll bar
	// buttonsFrom is the width from which a heading has buttons for what is otherwise only in its menu.
	buttonsFrom = 640
)

func headingHeight() float32 {
	if theme.Touch {
		return theme.TouchTarget
	}
	return widgets.ButtonHeight
}

// headings lie over the diff, where the document leaves room for them. Only those in view exist.
type headings struct {
	diffs   *diffs
	content *fyne.Container
	all     []*heading
}

func newHeadings(d *diffs) *headings {
	return &headings{diffs: d, content: container.NewWithoutLayout()}
}

// place moves the headings to their files. That of the file at the top stays in view until the next one pushes it out.
func (h *headings) place() {
	var sections []*section
	var tops []float32
	for block, y := range h.diffs.view.Tops() {
		s := h.diffs.sectionAt(block)
		if s == nil || block != s.start && len(sections) > 0 {
			continue
		}
		top := float32(0)
		if block == s.start {
			top = max(float32(int(y+headingGap)), 0)
		}
		sections = append(sections, s)
		tops = append(tops, top)
	}
	if len(tops) > 1 {
		tops[0] = min(tops[0], tops[1]-headingGap-headingHeight())
	}
	for len(h.all) < len(sections) {
		fresh := newHeading(h.diffs.pane)
		h.all = append(h.all, fresh)
		h.content.Objects = append(h.content.Objects, fresh.content)
	}
	size := fyne.NewSize(h.diffs.content.Size().Width-thumbRoom, headingHeight())
	for i, one := range h.all {
		widgets.ShowIf(i < len(sections), one.content)
		if i < len(sections) {
			widgets.Place(one.content, fyne.NewPos(0, tops[i]), size)
			one.draw(sections[i])
		}
	}
}

// A heading names a file, and has the buttons for it.
type heading struct {
	pane                  *Pane
	section               *section
	content, row, nameRow *fyne.Container
	flag                  fyne.CanvasObject // marks the current file
	fold, mark, tick      *widgets.Icon
	name, folder, lines   *widgets.Text
	seen                  *widgets.Tile
	edit, restore, more   widgets.Button
}

func newHeading(v *Pane) *heading {
	p := v.palette
	h := &heading{
		pane:   v,
		flag:   widgets.Narrow(2, canvas.NewRectangle(p.Dim)),
		fold:   widgets.NewIcon(widgets.Down, p.Dim),
		mark:   widgets.NewIcon(widgets.Pencil, p.Faint),
		tick:   widgets.NewIcon(widgets.Box, p.Dim),
		name:   widgets.NewText("", widgets.Strong, p.Text),
		folder: widgets.NewText("", widgets.Detail, p.Dim),
		lines:  widgets.NewText("", widgets.Detail, p.Dim).Whole(),
	}
	h.nameRow = widgets.Row(6, h.fold, h.mark, h.name, h.folder, widgets.Space(), h.lines)
	title := widgets.NewTile(p, widgets.AtLeast(0, headingHeight(), widgets.Pad(0, 6, h.nameRow)), func() {
		v.diffs.toggleFold(h.section)
		v.Focus()
	})
	title.OnMenu = func(at fyne.Position) { v.showMenu(widgets.Area{At: at}, v.fileCommands(h.section.ID, 0)) }
	label := widgets.NewText(translations.T("review.seen"), widgets.Body, p.Dim).Whole()
	seenRow := widgets.AtLeast(0, headingHeight(), widgets.Pad(0, 6, widgets.Row(6, h.tick, label)))
	h.seen = widgets.NewTile(p, seenRow, func() {
		v.toggleSeen(h.section)
		v.Focus()
	})
	h.seen.Name = label.String()
	h.edit = widgets.NewButton(p, translations.T("review.edit"), widgets.Quiet, func() { v.edit(h.section, 0) })
	h.restore = widgets.NewButton(p, translations.T("review.restore"), widgets.Quiet, func() {
		v.confirm(v.scope(), h.section.ID)
	})
	h.more = widgets.NewIconButton(p, translations.T("review.moreForFile"), widgets.Dots, widgets.Quiet, func() {
		v.showMenu(widgets.AreaOf(h.more.Tile), v.fileCommands(h.section.ID, 0))
	})
	for _, tile := range []*widgets.Tile{title, h.seen, h.edit.Tile, h.restore.Tile, h.more.Tile} {
		tile.Disable() // a heading is reused for other files, so the keyboard acts through the diff
	}
	h.row = widgets.Row(0, widgets.Grow(title), h.edit.Tile, h.restore.Tile, h.seen, h.more.Tile)
	ground := canvas.NewRectangle(theme.Mix(p.Panel, p.Raised, 0.6))
	h.content = widgets.Stack(ground, h.flag, widgets.Pad(0, 4, h.row))
	return h
}

func (h *heading) draw(s *section) {
	v := h.pane
	p := v.palette
	h.section = s
	name, folder := changes.Names(s.ChangedFile)
	if s.Seen {
		h.name.Set(name, p.Dim)
		h.tick.Set(widgets.TickedBox, p.Text)
	} else {
		h.name.Set(name, p.Text)
		h.tick.Set(widgets.Box, p.Dim)
	}
	h.folder.Set(folder, p.Dim)
	h.lines.Set(changes.Lines(s.ChangedFile), p.Dim)
	h.fold.Set(foldShape(s.folded), p.Dim)
	h.mark.Set(markOf(p, s.ChangedFile))
	roomy := h.content.Size().Width >= buttonsFrom
	widgets.ShowIf(roomy && v.canEdit(s), h.edit.Tile)
	widgets.ShowIf(roomy && v.canRestore(s), h.restore.Tile)
	widgets.ShowIf(v.review.CanMark(), h.seen)
	widgets.ShowIf(s.ID == v.current && len(v.listed) > 1 && !theme.Touch, h.flag)
	widgets.Arrange(h.row)
	widgets.Arrange(h.nameRow)
}
