package settings

import (
	"fyne.io/fyne/v2"

	"skerry/translations"
	"skerry/ui/widgets"
)

// revealMargin is how much of the page stays in sight above a setting that is turned to.
const revealMargin = 32

// An Entry is a section or one of its settings, by the title under which it is shown.
type Entry struct {
	Section Section
	Title   string

	offset float32 // from the top of the section
}

// Name gives the section's title.
func (s Section) Name() string { return translations.T("settings." + string(s)) }

// Index lists the sections and their settings. It reads the titles off the page, so that it can lack none.
func (p *Page) Index() (entries []Entry) {
	for _, section := range p.order {
		entries = append(entries, Entry{Section: section, Title: section.Name()})
		entries = append(entries, titlesIn(section, p.contents[section].Content, 0)...)
	}
	return entries
}

func titlesIn(section Section, object fyne.CanvasObject, offset float32) (entries []Entry) {
	switch object := object.(type) {
	case *widgets.Text:
		if face := object.Face(); face == widgets.Strong || face == widgets.Title {
			entries = append(entries, Entry{Section: section, Title: object.String(), offset: offset})
		}
	case *fyne.Container:
		for _, child := range object.Objects {
			if child.Visible() {
				entries = append(entries, titlesIn(section, child, offset+child.Position().Y)...)
			}
		}
	}
	return entries
}

// Reveal scrolls the open section to a title.
func (p *Page) Reveal(title string) {
	scroll := p.contents[p.section]
	scroll.Refresh() // wrapped text knows its height only once it has its width
	for _, entry := range titlesIn(p.section, scroll.Content, 0) {
		if entry.Title == title {
			scroll.ScrollToOffset(fyne.NewPos(0, max(entry.offset-revealMargin, 0)))
			return
		}
	}
}
