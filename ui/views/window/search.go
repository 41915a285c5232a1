package window

import (
	"context"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
)

const (
	// A search starts once typing has paused. A text of one or two letters is slow to find, and seldom meant.
	typingPause = 30 * time.Millisecond
	shortPause  = 150 * time.Millisecond
	shortText   = 2
	// It says that it is searching only after this long.
	noticeTime = 150 * time.Millisecond
	mostHits   = 100
)

// search takes the place of the list of sessions while its field holds a text.
type search struct {
	*frame
	field   *widgets.Field
	results *textview.View

	hits    []core.SearchHit
	picked  core.SearchHit
	entered bool // before the hits had come
	pause   widgets.Alarm
	fetch   widgets.Fetch[[]core.SearchHit]
}

func newSearch(f *frame, toggled func()) *search {
	s := &search{
		frame:   f,
		field:   widgets.NewField(translations.T("search.placeholder")),
		results: textview.New(f.palette, 16),
	}
	s.field.OnEscape = func() { s.field.SetText("") }
	s.field.OnChanged = func(string) {
		s.fetch.Stop()
		s.hits = nil
		s.entered = false
		s.pause.Stop()
		if s.active() {
			s.pause.Set(f.env, s.pauseTime(), s.run)
		} else {
			s.say("")
		}
		toggled()
	}
	s.field.OnSubmitted = func(string) { s.enter() }
	return s
}

func (s *search) pauseTime() time.Duration {
	if utf8.RuneCountInString(strings.TrimSpace(s.field.Text)) <= shortText {
		return shortPause
	}
	return typingPause
}

func (s *search) enter() {
	s.entered = len(s.hits) == 0
	if !s.entered {
		s.pick(s.hits[0])
		s.canvas.Focus(s.results)
	}
}

func (s *search) active() bool { return strings.TrimSpace(s.field.Text) != "" }

func (s *search) say(text string) {
	s.hits = nil
	line := textview.Text(text, widgets.Body, s.palette.Dim)
	line.Gap = 8
	s.results.Open(textview.Lazy([]func() []textview.Line{func() []textview.Line { return []textview.Line{line} }}))
}

func (s *search) run() {
	s.pause.Set(s.env, noticeTime, func() { s.say(translations.T("search.running")) })
	s.fetch.Ask(
		s.env,
		core.Search{Text: s.field.Text, Limit: mostHits, Titles: true},
		func(hits []core.SearchHit, err error) {
			s.pause.Stop()
			switch {
			case errors.Is(err, context.Canceled):
			case err != nil:
				s.say(present.Problem(err))
			case len(hits) == 0:
				s.say(translations.T("search.none"))
			default:
				s.hits = hits
				s.results.Open(&textview.List[core.SearchHit]{Items: hits, Draw: s.lines})
				if s.entered {
					s.enter()
				}
			}
		},
	)
}

func (s *search) pick(hit core.SearchHit) {
	s.picked = hit
	s.results.Update(&textview.List[core.SearchHit]{Items: s.hits, Draw: s.lines}, 0)
	s.open(Place{Tab: Sessions, Session: hit.Session, Entry: hit.Seq, Found: s.field.Text})
}

func (s *search) lines(hit core.SearchHit) []textview.Line {
	p := s.palette
	title := textview.Text(present.TitleOrUntitled(hit.Title), widgets.Body, p.Text)
	title.Gap = 12
	title.OneRow = true
	where := textview.Text(present.Join(hit.Chip, hit.Project), widgets.Detail, p.Dim)
	where.OneRow = true
	where.Trail = present.When(hit.At, s.env.Now())
	found := textview.Line{Spans: s.highlighted(present.Join(core.Clip(hit.Excerpt, 100)))}
	lines := []textview.Line{title, where}
	if hit.Excerpt != "" { // a session that was found by its title has none
		lines = append(lines, found)
	}
	for i := range lines {
		lines[i].Tap = func() { s.pick(hit) }
		if hit == s.picked {
			lines[i].Ground = p.Raised
		}
	}
	return lines
}

func (s *search) highlighted(text string) (spans []textview.Span) {
	from := 0
	for _, match := range present.NewWords(s.field.Text).In(text) {
		spans = append(spans,
			textview.Span{Text: text[from:match.From], Face: widgets.Body, Ink: s.palette.Dim},
			textview.Span{Text: text[match.From:match.To], Face: widgets.Strong, Ink: s.palette.Text},
		)
		from = match.To
	}
	return append(spans, textview.Span{Text: text[from:], Face: widgets.Body, Ink: s.palette.Dim})
}
