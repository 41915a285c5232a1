package launcher

import (
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	shownProjects = 4
	projectHeight = 28
)

// projects picks a folder: from a list, which typing narrows, or by its path.
type projects struct {
	content, rows *fyne.Container
	filter        *widgets.Field
	palette       *theme.Palette
	picked        func()
	moved         func() // is called when another folder may have been chosen

	home          string
	all, matching []string
	branches      map[string]string // by folder
	at, top       int
}

func newProjects(p *theme.Palette, picked, typed func()) *projects {
	l := &projects{
		palette: p,
		picked:  picked,
		moved:   func() {},
		rows:    widgets.Column(0),
		filter:  widgets.NewField(translations.T("launch.folder")),
	}
	l.filter.OnChanged = func(string) {
		l.narrow("")
		typed()
	}
	l.content = widgets.Column(4, l.filter, widgets.AtLeast(0, shownProjects*projectHeight, l.rows))
	return l
}

func (l *projects) set(menu core.LaunchMenu) {
	l.home = menu.Home
	l.all = menu.Projects
	l.branches = menu.Branches
	if len(l.all) == 0 {
		l.all = []string{menu.Home}
	}
	l.narrow(l.chosen())
}

// forget drops the folders of a machine that is no longer the chosen one.
func (l *projects) forget() {
	l.all = nil
	l.filter.SetText("")
	l.narrow("")
}

func (l *projects) short(folder string) string { return present.Path(folder, l.home) }

func (l *projects) narrow(keep string) {
	typed := strings.TrimSpace(l.filter.Text)
	l.matching = slices.DeleteFunc(slices.Clone(l.all), func(folder string) bool {
		return !strings.Contains(strings.ToLower(l.short(folder)), strings.ToLower(typed))
	})
	if at := slices.IndexFunc(l.matching, func(folder string) bool { return l.short(folder) == typed }); at >= 0 {
		keep = l.matching[at]
	} else if filepath.IsAbs(typed) || strings.HasPrefix(typed, "~") {
		l.matching = append(l.matching, typed)
	}
	l.at = max(slices.Index(l.matching, keep), 0)
	l.step(0)
}

func (l *projects) chosen() string {
	if len(l.matching) == 0 {
		return strings.TrimSpace(l.filter.Text)
	}
	return l.matching[l.at]
}

func (l *projects) step(by int) {
	p := l.palette
	l.at = max(min(l.at+by, len(l.matching)-1), 0)
	l.top = max(min(l.top, l.at), l.at-shownProjects+1)
	var rows []fyne.CanvasObject
	for i := l.top; i < min(l.top+shownProjects, len(l.matching)); i++ {
		folder := l.matching[i]
		row := widgets.Row(8,
			widgets.NewIcon(widgets.Folder, p.Dim),
			widgets.NewText(present.SafeLine(filepath.Base(folder)), widgets.Strong, p.Text).AtMost(240),
			widgets.NewText(present.SafeLine(l.branches[folder]), widgets.Body, p.Text).AtMost(180),
			widgets.Grow(widgets.NewText(l.short(folder), widgets.Detail, p.Dim).KeepEnd()),
		)
		if more := len(l.matching) - i - 1; more > 0 && i == l.top+shownProjects-1 {
			row.Add(widgets.NewText(translations.T("launch.moreProjects", "N", more), widgets.Detail, p.Dim).Whole())
		}
		tile := widgets.NewTile(p, widgets.AtLeast(0, projectHeight, widgets.Pad(0, 8, row)), func() {
			l.step(i - l.at)
			l.picked()
		})
		tile.Name = l.short(folder)
		tile.Select(i == l.at)
		rows = append(rows, tile)
	}
	if len(rows) == 0 {
		rows = append(rows, widgets.Pad(6, 8, widgets.NewText(translations.T("launch.noProject"), widgets.Body, p.Dim)))
	}
	widgets.Fill(l.rows, rows...)
	l.moved()
}
