package sessionlist

import (
	"maps"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/translations"
	"skerry/ui/present/triage"
	"skerry/ui/widgets"
)

// bars say, above and below the rows, what the filter lets through, how many rows are ticked, and what can be undone.
type bars struct {
	list                              *List
	filtering, ticking, undoing, none *fyne.Container
	filter, ticks, done               *widgets.Text
}

func newBars(l *List) *bars {
	p := l.host.Palette
	b := &bars{
		list:   l,
		filter: widgets.NewText("", widgets.Body, p.Text),
		ticks:  widgets.NewText("", widgets.Strong, p.Text),
		none:   container.NewCenter(widgets.NewText(translations.T("list.none"), widgets.Body, p.Dim).Whole()),
	}
	b.done = widgets.NewText("", widgets.Body, p.Dim)
	bar := func(parts ...fyne.CanvasObject) *fyne.Container {
		return widgets.Pad(4, 8, widgets.Panel(p.Background, 8, widgets.Pad(2, 8, widgets.Row(4, parts...))))
	}
	cross := func(key string, action func()) fyne.CanvasObject {
		return widgets.NewIconButton(p, translations.T(key), widgets.Cross, widgets.Quiet, action).Tile
	}
	funnel := widgets.NewIcon(widgets.Funnel, p.Dim)
	b.filtering = bar(funnel, widgets.Grow(b.filter), cross("list.showAll", l.clearFilter))
	var act widgets.Button
	act = widgets.NewButton(p, translations.T("list.act"), widgets.Ordinary, func() {
		widgets.ShowMenu(p, l.host.Canvas, widgets.AreaOf(act.Tile), l.host.Commands(l.Targets()))
	})
	b.ticking = bar(widgets.Grow(b.ticks), act.Tile, cross("list.untick", l.Settle))
	undo := widgets.NewButton(p, translations.T("list.undo"), widgets.Quiet, l.Undo)
	undo.Tip = "Z"
	b.undoing = bar(widgets.Grow(b.done), undo.Tile)
	b.undoing.Hide()
	return b
}

func (b *bars) draw(empty bool) {
	l := b.list
	p := l.host.Palette
	b.filter.Set(l.filter.String(), p.Text)
	b.ticks.Set(translations.T("list.ticked", "Count", len(l.ticked)), p.Text)
	widgets.ShowIf(l.filter != triage.Filter{}, b.filtering)
	widgets.ShowIf(len(l.ticked) > 0, b.ticking)
	widgets.ShowIf(empty, b.none)
}

// stepBack clears the ticks or, with none, the filter. It reports whether there was anything to clear.
func (l *List) stepBack() bool {
	switch {
	case len(l.ticked) > 0:
		l.Settle()
	case l.filter != triage.Filter{}:
		l.clearFilter()
	default:
		return false
	}
	return true
}

func (l *List) clearFilter() {
	l.filter = triage.Filter{}
	l.rearrange()
}

// FilterCommands gives the ways to filter the list, each facet under a heading.
func (l *List) FilterCommands() (commands []widgets.Command) {
	for facet := range triage.Facet(len(l.filter)) {
		choices := l.filter.Choices(facet, l.all)
		if len(choices) > 0 {
			commands = append(commands, widgets.Command{}, widgets.Command{Label: facet.Name()})
		}
		for _, value := range choices {
			toggle := func() { l.toggleFilter(facet, value) }
			commands = append(commands, widgets.Command{Label: value, Checked: l.filter[facet] == value, Run: toggle})
		}
	}
	return commands
}

func (l *List) toggleFilter(facet triage.Facet, value string) {
	if l.filter[facet] == value {
		value = ""
	}
	l.filter[facet] = value
	l.rearrange()
	rows := l.Rows()
	isShown := func(row triage.Row) bool { return row.Session.ID == l.shown }
	if len(rows) > 0 && !slices.ContainsFunc(rows, isShown) {
		l.host.Choose(rows[0].Session.ID, false)
	}
}

// GroupingCommands gives the switch between sections and projects, and a way to open each group that is folded.
func (l *List) GroupingCommands() []widgets.Command {
	grouping := l.host.Grouping
	regroup := func() {
		grouping.ByProject = !grouping.ByProject
		l.host.Regrouped()
		l.rearrange()
	}
	commands := []widgets.Command{{Label: translations.T("list.byProject"), Checked: grouping.ByProject, Run: regroup}}
	for _, key := range slices.Sorted(maps.Keys(l.groups)) {
		if group := l.groups[key]; l.folded(group) {
			label := translations.T("list.unfold", "Name", group.Name)
			commands = append(commands, widgets.Command{Label: label, Run: func() { l.fold(key, false) }})
		}
	}
	return commands
}
