package sendfiles

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const browserHeight = 260

// A Browser picks a file or a folder. It only lists names, away from the loop, since opening a file can block.
type Browser struct {
	Content fyne.CanvasObject
	// Path holds the folder that is shown, or whatever the user types.
	Path *widgets.Field

	env     widgets.Env
	palette *theme.Palette
	list    *textview.View
	picked  func(Attachment)
}

// NewBrowser shows a folder.
func NewBrowser(env widgets.Env, p *theme.Palette, folder string, picked func(Attachment)) *Browser {
	b := &Browser{
		Path:    widgets.NewField(translations.T("gift.path")),
		env:     env,
		palette: p,
		list:    textview.New(p, 10),
		picked:  picked,
	}
	b.Content = widgets.Column(8, b.Path, widgets.AtLeast(0, browserHeight, b.list))
	b.Path.OnSubmitted = b.open
	b.open(folder)
	return b
}

// Pick takes what the path names.
func (b *Browser) Pick() { b.picked(Attachment{Paths: []string{b.Path.Text}}) }

// open shows a folder, or picks a file.
func (b *Browser) open(path string) {
	b.Path.SetText(path)
	go func() {
		info, err := os.Stat(path)
		var entries []fs.DirEntry
		if err == nil && info.IsDir() {
			entries, err = os.ReadDir(path)
		}
		b.env.Do(func() {
			switch {
			case b.Path.Text != path:
			case err != nil:
				b.list.Open(&textview.List[error]{Items: []error{err}, Draw: func(err error) []textview.Line {
					return []textview.Line{textview.Text(present.Problem(err), widgets.Body, b.palette.Dim)}
				}})
			case !info.IsDir():
				b.Pick()
			default:
				b.show(path, entries)
			}
		})
	}()
}

func (b *Browser) show(folder string, entries []fs.DirEntry) {
	rank := func(e fs.DirEntry) int {
		order := 0
		if strings.HasPrefix(e.Name(), ".") {
			order += 2
		}
		if !e.IsDir() {
			order++
		}
		return order
	}
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(rank(a), rank(b)) })
	draw := func(entry fs.DirEntry) []textview.Line {
		name := ".."
		mark := widgets.Left
		if entry != nil {
			name = entry.Name()
			mark = widgets.Page
			if entry.IsDir() {
				mark = widgets.Folder
			}
		}
		line := textview.Text(present.SafeLine(name), widgets.Body, b.palette.Text)
		line.Indent = 20
		line.Mark = mark
		line.MarkInk = b.palette.Dim
		line.OneRow = true
		line.Roomy = true
		line.Tap = func() { b.open(filepath.Join(folder, name)) }
		return []textview.Line{line}
	}
	b.list.Open(&textview.List[fs.DirEntry]{Items: slices.Insert(entries, 0, nil), Draw: draw})
}
