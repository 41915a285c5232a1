// Package chat is the Chat tab.
package chat

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/kit"
	"skerry/ui/sheet"
	"skerry/ui/theme"
	"skerry/ui/words"
)

const (
	sideWidth = 240
	margin    = 24
	maxListed = 200
)

// Host is what the page needs of its window.
type Host struct {
	kit.Env
	Palette      *theme.Palette
	Dialogs      *kit.Dialogs
	OpenLink     func(address string)
	OpenSettings func()
}

// A Page has the saved chats, and one of them to go on with.
type Page struct {
	Content *fyne.Container

	Host
	list                      *kit.List
	main, entry, foot, bare   *fyne.Container
	topic                     *topicBar
	transcript                *sheet.Sheet
	field                     *kit.Field
	send, stop, retry, remove kit.Button
	provider                  *kit.Tile
	providerName              *kit.Text

	snapshot  *core.Snapshot
	providers []core.Provider
	chat      core.Chat
	chats     map[string]core.Chat // those in the list
	rows      []kit.RowKey
	drafts    map[string]string
	seen      int
	sending   bool
	listing   kit.Fetch[[]core.Chat]
	fetch     kit.Fetch[core.Chat]
}

// New makes the page.
func New(host Host) *Page {
	p := host.Palette
	page := &Page{
		Host: host, transcript: sheet.New(p, margin), field: kit.NewArea(translations.T("chat.placeholder"), 3),
		seen: -1, drafts: map[string]string{},
		providerName: kit.NewText("", kit.Detail, p.Dim).AtMost(360).Whole(), chat: core.Chat{ID: core.NewID()},
	}
	page.list = kit.NewList(2, 8, page.buildRow)
	page.topic = newTopicBar(host, func() *core.Snapshot { return page.snapshot }, page.draw)
	page.transcript.Follows, page.transcript.OnLink = true, host.OpenLink
	page.field.OnSubmitted, page.field.OnChanged = page.ask, func(string) { page.drawButtons() }
	page.field.OnPaste = func(text string) bool {
		if len(text) > core.MaxQuestion {
			page.report(core.Say("talk.tooLong", "Size", len(text), "Limit", core.MaxQuestion))
		}
		return len(text) > core.MaxQuestion
	}
	page.send = kit.NewButton(p, translations.T("composer.send"), kit.Primary, func() { page.ask(page.field.Text) })
	page.stop = kit.NewButton(p, translations.T("session.stop"), kit.Ordinary, func() { page.Send(core.StopChat{Chat: page.chat.ID}, page.report) })
	page.retry = kit.NewButton(p, translations.T("chat.retry"), kit.Ordinary, func() { page.ask(page.chat.Exchanges[len(page.chat.Exchanges)-1].Question) })
	page.remove = kit.NewButton(p, translations.T("chat.delete"), kit.Quiet, page.confirmDelete)
	page.provider = kit.NewTile(p, kit.Pad(4, 6, kit.Row(4, page.providerName, kit.NewIcon(kit.Down, p.Dim))), host.OpenSettings)
	page.provider.Name = translations.T("chat.provider")
	page.entry = kit.Row(8, kit.Grow(page.field), page.retry.Tile, page.stop.Tile, page.send.Tile)
	page.foot = kit.Row(8, kit.Grow(kit.NewText(translations.T("composer.keys"), kit.Detail, p.Dim)), page.provider)
	page.bare = kit.Empty(p, translations.T("chat.emptyTitle"), translations.T("chat.emptyHint"))
	page.topic.row.Add(page.remove.Tile)
	page.main = kit.Column(0, kit.Panel(theme.Mix(p.Background, p.Panel, 0.5), 0, kit.Pad(10, margin, page.topic.row)),
		kit.Grow(kit.Stack(page.transcript, page.bare, page.topic.preview)), kit.Pad(8, margin, kit.Column(4, page.entry, page.foot)))
	start := kit.NewButton(p, translations.T("chat.new"), kit.Ordinary, func() { page.Start(page.topic.topic) })
	side := kit.Column(0, kit.Pad(10, 12, start.Tile), kit.Grow(page.list.Content))
	page.Content = kit.Sidebar(sideWidth, kit.Panel(p.Panel, 0, side), page.main)
	return page
}

func (page *Page) report(err error) {
	if err != nil {
		page.Dialogs.Fail(words.Problem(err))
	}
}

// Open is for when the page comes into view. It contacts no provider.
func (page *Page) Open() {
	page.seen = -1
	page.topic.refresh()
	kit.Ask(page.Env, core.Providers{}, func(providers []core.Provider, _ error) {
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
	page.chat, page.seen = chat, -1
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
	if at := slices.IndexFunc(page.providers, func(p core.Provider) bool { return p.Name == settings.ChatProvider || settings.ChatProvider == "" }); at >= 0 {
		page.providerName.Set(words.Join(page.providers[at].Label, settings.Models[page.providers[at].Name]), page.Palette.Dim)
	}
	page.list.Set(page.rows)
	kit.ShowIf(!page.topic.showing, page.transcript)
	kit.ShowIf(!page.topic.showing && len(page.chat.Exchanges) == 0, page.bare)
	kit.ShowIf(page.chat.Title != "", page.remove.Tile)
	page.drawButtons()
	for _, c := range []*fyne.Container{page.topic.row, page.foot} {
		kit.Arrange(c)
	}
}

func (page *Page) drawButtons() {
	n := len(page.chat.Exchanges)
	kit.ShowIf(n > 0 && page.chat.Exchanges[n-1].Failure != nil, page.retry.Tile)
	kit.ShowIf(page.chat.Answering(), page.stop.Tile)
	kit.ShowIf(!page.chat.Answering(), page.send.Tile)
	page.send.Enable(!page.sending && strings.TrimSpace(page.field.Text) != "")
	kit.Arrange(page.entry)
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
	for _, chat := range chats[:min(len(chats), maxListed)] {
		page.chats[chat.ID] = chat
		page.rows = append(page.rows, kit.RowKey{ID: chat.ID})
	}
	page.list.Set(page.rows)
}

func (page *Page) buildRow(key kit.RowKey) kit.ListRow {
	p := page.Palette
	title := kit.NewText("", kit.Body, p.Text)
	about := kit.NewText("", kit.Detail, p.Dim)
	tile := kit.NewTile(p, kit.Pad(6, 8, kit.Column(2, title, about)), func() { page.turnTo(page.chats[key.ID]) })
	tile.OnFocused = func() { page.list.Reveal(key) }
	return kit.ListRow{Object: tile, Update: func() {
		chat := page.chats[key.ID]
		tile.Name = chat.Title
		tile.Select(chat.ID == page.chat.ID)
		title.Set(words.Join(chat.Title), p.Text)
		about.Set(words.Join(words.When(chat.At, page.Now()), chat.Topic.Name), p.Dim)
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
	page.Send(core.AskChat{Chat: id, Topic: page.topic.topic, Question: question, Context: page.topic.seen()}, func(err error) {
		page.sending = false
		if page.report(err); err == nil && id == page.chat.ID {
			page.field.SetText(strings.TrimPrefix(page.field.Text, question))
			page.chat.Title, page.seen = core.Headline(question), -1
			page.topic.show(false)
			page.transcript.Open(transcript{page.Palette, page.chat.Exchanges})
		}
		page.draw()
	})
}

func (page *Page) confirmDelete() {
	id := page.chat.ID
	page.Dialogs.Open(translations.T("chat.deleteTitle"), kit.NewText(words.Join(page.chat.Title), kit.Body, page.Palette.Text).AtMost(kit.DialogWidth), nil,
		kit.NewButton(page.Palette, translations.T("chat.deleteNow"), kit.Primary, func() { page.Send(core.DeleteChat{Chat: id}, page.Dialogs.Finish(words.Problem)) }).Tile)
}
