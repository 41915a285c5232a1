package theme

import (
	"sync"

	"fyne.io/fyne/v2"
	"golang.org/x/image/font/sfnt"
)

// letterTables says which letters each of Skerry's typefaces has. The typefaces are read in place, without a copy.
var letterTables = sync.OnceValue(func() map[fyne.Resource]*sfnt.Font {
	tables := map[fyne.Resource]*sfnt.Font{}
	for _, typeface := range []fyne.Resource{regular, semiBold, mono} {
		tables[typeface], _ = sfnt.Parse(typeface.Content()) // they are embedded, and a test reads them
	}
	return tables
})

// FontSource gives Skerry's own typeface for a style if that has every letter of text, and otherwise nil.
// For text without a source, Fyne loads and keeps about 10 MB of fallbacks and emoji for each style.
func FontSource(text string, style fyne.TextStyle) fyne.Resource {
	typeface := Theme{}.Font(style)
	table := letterTables()[typeface]
	if table == nil {
		return nil
	}
	var buffer *sfnt.Buffer
	for _, letter := range text {
		if ' ' <= letter && letter <= '~' {
			continue
		}
		if buffer == nil {
			buffer = new(sfnt.Buffer)
		}
		if glyph, err := table.GlyphIndex(buffer, letter); err != nil || glyph == 0 {
			return nil
		}
	}
	return typeface
}
