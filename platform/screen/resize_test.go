package screen_test

import (
	"slices"
	"testing"

	"github.com/charmbracelet/x/vt"

	"skerry/platform/screen"
)

func TestAShorterScreenKeepsTheCursorsRow(t *testing.T) {
	const full = "1\r\n2\r\n3\r\n4\r\n5"
	cases := []struct {
		name, before, after, shown string
		scrolledOff                []string
	}{
		{"full", full, "!", "3\n4\n5!", []string{"1", "2"}},
		{"half empty", "1\r\n2", "!", "1\n2!\n", nil},
		{"rows below the cursor", full + "\x1b[A", "!", "2\n3\n4!", []string{"1"}},
		{"wide letters", "針針\r\na針\r\na針b\r\n針針\r\nabc", "!", "a針b\n針針\nabc!", []string{"針針", "a針"}},
		{"alternate screen", "\x1b[?1049h" + full, "!", "3\n4\n5!", nil},
		{"within an escape sequence", full + "\x1b[", "0m!", "3\n4\n5!", []string{"1", "2"}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s := screen.New(10, 5)
			defer s.Close()
			s.Feed([]byte(c.before))
			s.Resize(10, 3)
			s.Feed([]byte(c.after))
			var shown string
			var scrolledOff []string
			s.With(func(e *vt.Emulator) {
				shown = e.String()
				for y := range e.ScrollbackLen() {
					scrolledOff = append(scrolledOff, e.Scrollback().Line(y).String())
				}
			})
			if shown != c.shown || !slices.Equal(scrolledOff, c.scrolledOff) {
				t.Errorf("it shows %q below %q", shown, scrolledOff)
			}
		})
	}
}
