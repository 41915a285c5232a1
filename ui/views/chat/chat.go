// Package chat is the Chat tab.
package chat

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const (
	sideWidth = 240
	margin    = 24
	maxListed = 200
)

// Host is what the page needs of its window.
type Host struct {
	widgets.Env
	Palette      *theme.Palette
	Dialogs      *widgets.Dialogs
	OpenLink     func(address string)
	OpenSettings func()
}

// A Page has the saved chats, and one of them to go on with.
type Page struct {
	Content *fyne.Container

	Host
	list                      *widgets.List
	main, entry, foot, bare   *fyne.Container
	noChats                   *fyne.Container
	topic                     *topicBar
	transcript                *textview.View
	field                     *widgets.Field
	send, stop, retry, remove widgets.Button
	provider                  *widgets.Tile
	providerName              *widgets.Text

	snapshot  *core.Snapshot
	providers []core.Provider
	chat      core.Chat
	chats     map[string]core.Chat // those in the list
	rows      []widgets.RowKey
	drafts    map[string]string
	seen      int
	sending   bool
	listing   widgets.Fetch[[]core.Chat]
	fetch     widgets.Fetch[core.Chat]
}

// New makes the page.
func New(host Host) *Page {
	p := host.Palette
	page := &Page{
		Host: host, transcript: textview.New(p, margin), field: widgets.NewArea(translations.T("chat.placeholder"), 3),
		seen: -1, drafts: map[string]string{},
		providerName: widgets.NewText("", widgets.Detail, p.Dim).AtMost(360).Whole(), chat: core.Chat{ID: core.NewID()},
	}
	page.list = widgets.NewList(2, 8, page.buildRow)
	page.topic = newTopicBar(host, func() *core.Snapshot { return page.snapshot }, page.draw)
	page.transcript.Follows = true
	page.transcript.OnLink = host.OpenLink
	page.field.OnSubmitted = page.ask
	page.field.OnChanged = func(string) { page.drawButtons() }
	page.field.OnPaste = func(text string) bool {
		if len(text) > core.MaxQuestion {
			page.report(core.NewMessage("talk.tooLong", "Size", len(text), "Limit", core.MaxQuestion))
		}
		return len(text) > core.MaxQuestion
	}
	page.send = widgets.NewButton(p, translations.T("composer.send"), widgets.Primary, func() {
		page.ask(page.field.Text)
	})
	page.stop = widgets.NewButton(p, translations.T("session.stop"), widgets.Ordinary, func() {
		page.Send(core.StopChat{Chat: page.chat.ID}, page.report)
	})
	page.retry = widgets.NewButton(p, translations.T("chat.retry"), widgets.Ordinary, func() {
		page.ask(page.chat.Exchanges[len(page.chat.Exchanges)-1].Question)
	})
	page.remove = widgets.NewButton(p, translations.T("chat.delete"), widgets.Quiet, page.confirmDelete)
	provider := widgets.Row(4, page.providerName, widgets.NewIcon(widgets.Down, p.Dim))
	page.provider = widgets.NewTile(p, widgets.Pad(4, 6, provider), host.OpenSettings)
	page.provider.Name = translations.T("chat.provider")
	page.entry = widgets.Row(8, widgets.Grow(page.field), page.retry.Tile, page.stop.Tile, page.send.Tile)
	page.foot = widgets.Row(8,
		widgets.Grow(widgets.NewText(translations.T("composer.keys"), widgets.Detail, p.Dim)),
		page.provider,
	)
	page.bare = widgets.Empty(p, translations.T("chat.emptyTitle"), translations.T("chat.emptyHint"))
	page.topic.row.Add(page.remove.Tile)
	page.main = widgets.Column(0,
		widgets.Panel(theme.Mix(p.Background, p.Panel, 0.5), 0, widgets.Pad(10, margin, page.topic.row)),
		widgets.Grow(widgets.Stack(page.transcript, page.bare, page.topic.preview)),
		widgets.Pad(8, margin, widgets.Column(4, page.entry, page.foot)),
	)
	start := widgets.NewButton(p, translations.T("chat.new"), widgets.Ordinary, func() { page.Start(page.topic.topic) })
	page.noChats = widgets.Pad(4, 16, widgets.Prose(translations.T("chat.none"), widgets.Detail, p.Dim, sideWidth-32))
	page.noChats.Hide()
	side := widgets.Column(
		0,
		widgets.Pad(10, 12, start.Tile),
		widgets.Grow(widgets.Stack(page.list.Content, page.noChats)),
	)
	page.Content = widgets.Sidebar(sideWidth, widgets.Panel(p.Panel, 0, side), page.main)
	return page
}

func (page *Page) report(err error) {
	if err != nil {
		page.Dialogs.Fail(present.Problem(err))
	}
}

// Open is for when the page comes into view. It contacts no provider.
func (page *Page) Open() {
	page.seen = -1
	page.topic.refresh()
	widgets.Ask(page.Env, core.Providers{}, func(providers []core.Provider, _ error) {
		page.providers = providers
		page.draw()
	})
	page.Dialogs.Canvas.Focus(page.field)
}

// Start begins a new chat.
func (page *Page) Start(topic core.Topic) { page.turnTo(core.Chat{ID: core.NewID(), Topic: topic}) }

func (page *Page) turnTo(chat core.Chat) {
	if page.chat.Title != "" || chat.Title != "" { // a draft follows from one new chat to the next
		page.drafts[page.draftKey()] = page.field.Text
		page.chat = chat
		page.field.SetText(page.drafts[page.draftKey()])
	}
	page.chat = chat
	page.seen = -1
	page.fetch.Stop()
	page.topic.set(chat.Topic)
	page.transcript.Open(transcript{page.Palette, nil})
	page.draw()
	page.Dialogs.Canvas.Focus(page.field)
}

func (page *Page) draftKey() string {
	if page.chat.Title == "" {
		return ""
	}
	return page.chat.ID
}

// Render draws a snapshot.
func (page *Page) Render(snapshot *core.Snapshot) {
	page.snapshot = snapshot
	page.draw()
}

func (page *Page) draw() {
	if page.snapshot == nil {
		return
	}
	if page.seen != page.snapshot.ChatsVersion {
		page.seen = page.snapshot.ChatsVersion
		page.load()
	}
	settings := page.snapshot.Settings
	isChosen := func(p core.Provider) bool { return p.Name == settings.ChatProvider || settings.ChatProvider == "" }
	if at := slices.IndexFunc(page.providers, isChosen); at >= 0 {
		provider := page.providers[at]
		page.providerName.Set(present.Join(provider.Label, settings.Models[provider.Name]), page.Palette.Dim)
	}
	page.list.Set(page.rows)
	widgets.ShowIf(!page.topic.showing, page.transcript)
	widgets.ShowIf(!page.topic.showing && len(page.chat.Exchanges) == 0, page.bare)
	widgets.ShowIf(page.chat.Title != "", page.remove.Tile)
	page.drawButtons()
	for _, c := range []*fyne.Container{page.topic.row, page.foot} {
		widgets.Arrange(c)
	}
}

func (page *Page) drawButtons() {
	n := len(page.chat.Exchanges)
	widgets.ShowIf(n > 0 && page.chat.Exchanges[n-1].Failure != nil, page.retry.Tile)
	widgets.ShowIf(page.chat.Answering(), page.stop.Tile)
	widgets.ShowIf(!page.chat.Answering(), page.send.Tile)
	page.send.Enable(!page.sending && strings.TrimSpace(page.field.Text) != "")
	widgets.Arrange(page.entry)
}

func (page *Page) load() {
	if _, listed := page.chats[page.chat.ID]; !listed || !page.chat.Answering() {
		page.listing.Ask(page.Env, core.Chats{}, page.drawList)
	}
	if page.chat.Title == "" {
		return
	}
	page.fetch.Ask(page.Env, core.OpenChat{Chat: page.chat.ID}, func(chat core.Chat, err error) {
		if err != nil { // it has been deleted
			page.Start(page.topic.topic)
			return
		}
		page.chat = chat
		page.transcript.Update(transcript{page.Palette, chat.Exchanges}, 0)
		page.draw()
	})
}

func (page *Page) drawList(chats []core.Chat, _ error) {
	page.chats = map[string]core.Chat{}
	page.rows = nil
	widgets.ShowIf(len(chats) == 0, page.noChats)
	for _, chat := range chats[:min(len(chats), maxListed)] {
		page.chats[chat.ID] = chat
		page.rows = append(page.rows, widgets.RowKey{ID: chat.ID})
	}
	page.list.Set(page.rows)
}

func (page *Page) buildRow(key widgets.RowKey) widgets.ListRow {
	p := page.Palette
	title := widgets.NewText("", widgets.Body, p.Text)
	about := widgets.NewText("", widgets.Detail, p.Dim)
	tile := widgets.NewTile(p, widgets.Pad(6, 8, widgets.Column(2, title, about)), func() {
		page.turnTo(page.chats[key.ID])
	})
	tile.OnFocused = func() { page.list.Reveal(key) }
	return widgets.ListRow{Object: tile, Update: func() {
		chat := page.chats[key.ID]
		tile.Name = chat.Title
		tile.Select(chat.ID == page.chat.ID)
		title.Set(present.Join(chat.Title), p.Text)
		about.Set(present.Join(present.When(chat.At, page.Now()), chat.Topic.Name), p.Dim)
	}}
}

// ask leaves the text in its field until the core has stored it.
func (page *Page) ask(question string) {
	if strings.TrimSpace(question) == "" || page.sending || page.chat.Answering() {
		return
	}
	id := page.chat.ID
	page.sending = true
	page.drawButtons()
	action := core.AskChat{Chat: id, Topic: page.topic.topic, Question: question, Context: page.topic.seen()}
	page.Send(action, func(err error) {
		page.sending = false
		page.report(err)
		if err == nil && id == page.chat.ID {
			page.field.SetText(strings.TrimPrefix(page.field.Text, question))
			page.chat.Title = core.FirstLine(question)
			page.seen = -1
			page.topic.show(false)
			page.transcript.Open(transcript{page.Palette, page.chat.Exchanges})
		}
		page.draw()
	})
}

func (page *Page) confirmDelete() {
	id := page.chat.ID
	title := widgets.NewText(present.Join(page.chat.Title), widgets.Body, page.Palette.Text).AtMost(widgets.DialogWidth)
	confirm := widgets.NewButton(page.Palette, translations.T("chat.deleteNow"), widgets.Primary, func() {
		page.Send(core.DeleteChat{Chat: id}, page.Dialogs.Finish(present.Problem))
	})
	page.Dialogs.Open(translations.T("chat.deleteTitle"), title, nil, confirm.Tile)
}
