package chat

import (
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
)

const (
	pastOffered  = 30
	daysOffered  = 7
	pickerHeight = 340
)

// topicBar says what a chat is about, and shows what is sent of that.
type topicBar struct {
	Host
	row      *fyne.Container
	name     *widgets.Text
	toggle   *widgets.Tile
	size     *widgets.Text
	preview  *textview.View
	snapshot func() *core.Snapshot
	changed  func()

	topic   core.Topic
	context string
	showing bool
	fetch   widgets.Fetch[core.Briefing]
}

func newTopicBar(host Host, snapshot func() *core.Snapshot, changed func()) *topicBar {
	p := host.Palette
	b := &topicBar{
		Host:     host,
		snapshot: snapshot,
		changed:  changed,
		name:     widgets.NewText("", widgets.Strong, p.Text).AtMost(280).Whole(),
		size:     widgets.NewText("", widgets.Body, p.Dim).Whole(),
		preview:  textview.New(p, margin),
	}
	picker := widgets.NewTile(p, widgets.Pad(7, 10, widgets.Row(6, b.name, widgets.NewIcon(widgets.Down, p.Dim))), b.pick)
	b.toggle = widgets.NewTile(p, widgets.Pad(7, 10, b.size), func() { b.show(!b.showing) })
	picker.Name = translations.T("chat.pickTopic")
	b.toggle.Name = translations.T("chat.showContext")
	b.row = widgets.Row(4,
		widgets.NewText(translations.T("chat.about"), widgets.Body, p.Dim).Whole(),
		picker,
		widgets.Space(),
		b.toggle,
	)
	b.preview.Hide()
	b.topic = b.day(0)
	return b
}

func (b *topicBar) day(back int) core.Topic {
	day := core.DayOf(b.Now().AddDate(0, 0, -back)).From
	return core.Topic{Day: day, Name: translations.Date("format.date", day)}
}

func (b *topicBar) set(topic core.Topic) {
	b.topic = topic
	b.context = ""
	b.show(false)
}

func (b *topicBar) show(showing bool) {
	b.showing = showing
	b.toggle.Select(showing)
	widgets.ShowIf(showing, b.preview)
	b.refresh()
}

// seen gives the context that the user has before them, which is then the very one to send.
func (b *topicBar) seen() string {
	if b.showing && !b.fetch.Pending() {
		return b.context
	}
	return ""
}

func (b *topicBar) refresh() {
	p := b.Palette
	b.name.Set(present.Join(b.topic.Name), p.Text)
	b.fetch.Ask(b.Env, core.ChatContext{Topic: b.topic}, func(briefing core.Briefing, err error) {
		b.context = briefing.Text
		lines := textview.Language{}.Lines(p, present.WithoutMarks(briefing.Text), p.Text)
		note := textview.Text(translations.T("chat.contextHelp"), widgets.Body, p.Dim)
		if err != nil {
			note = textview.Text(present.Join(present.Problem(err)), widgets.Body, p.Coral)
		}
		note.Gap = 16
		lines = append([]textview.Line{note}, textview.Boxed(lines, p.Panel, 0, 12)...)
		b.preview.Open(&textview.List[int]{Items: []int{0}, Draw: func(int) []textview.Line { return lines }})
		b.size.Set(translations.T("chat.context", "Size", present.Size(int64(len(briefing.Text)))), p.Dim)
		b.changed()
	})
	b.changed()
}

func (b *topicBar) pick() {
	p := b.Palette
	list := widgets.Column(2)
	type option struct {
		topic  core.Topic
		detail string
		text   string
	}
	var options []option
	filter := widgets.NewField(translations.T("chat.filter"))
	choose := func(topic core.Topic) {
		b.Dialogs.Close()
		b.set(topic)
	}
	draw := func(string) {
		var rows []fyne.CanvasObject
		filter.OnSubmitted = nil
		for _, o := range options {
			if !strings.Contains(o.text, strings.ToLower(filter.Text)) {
				continue
			}
			row := widgets.Row(8,
				widgets.Grow(widgets.NewText(present.Join(o.topic.Name), widgets.Body, p.Text)),
				widgets.NewText(o.detail, widgets.Detail, p.Dim).AtMost(200),
			)
			tile := widgets.NewTile(p, widgets.Pad(6, 8, row), func() { choose(o.topic) })
			tile.Name = o.topic.Name
			rows = append(rows, tile)
			if len(rows) == 1 {
				filter.OnSubmitted = func(string) { choose(o.topic) }
			}
		}
		widgets.Fill(list, rows...)
	}
	add := func(topic core.Topic, detail string) {
		options = append(options, option{topic, detail, strings.ToLower(topic.Name + " " + detail)})
	}
	addSession := func(s *core.Session) {
		add(core.Topic{Session: s.ID, Name: present.Title(s)}, present.Join(s.Label, present.Project(s)))
	}
	filter.OnChanged = draw
	add(b.day(0), translations.T("tab.today"))
	for _, session := range present.ByUrgency(b.snapshot().Sessions) {
		if session.Live() {
			addSession(session)
		}
	}
	content := widgets.Column(8, filter, widgets.AtLeast(0, pickerHeight, container.NewVScroll(list)))
	b.Dialogs.Open(translations.T("chat.pickTopic"), content, filter)
	widgets.Ask(b.Env, core.Projects{}, func(projects []core.Project, _ error) {
		for _, project := range projects[:min(len(projects), pastOffered)] {
			add(core.Topic{Project: project.Folder, Name: project.Name}, translations.T("chat.aProject"))
		}
		for back := 1; back < daysOffered; back++ {
			add(b.day(back), b.day(back).Day.Format(time.DateOnly))
		}
		add(core.Topic{Name: translations.T("chat.nothing")}, "")
		widgets.Ask(b.Env, core.History{Limit: pastOffered}, func(past []core.Session, _ error) {
			for i := range past {
				addSession(&past[i])
			}
			draw("")
		})
	})
}
