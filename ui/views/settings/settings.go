// Package settings is the Settings page and the first-run wizard.
package settings

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	sectionsWidth = 168
	pageWidth     = 800
	agentsWidth   = 960 // for the whole table of what Skerry can do with each agent
	panelMargin   = 16
	// leastPanelWidth is the room in a panel of the narrowest window, for what wraps at a fixed width.
	leastPanelWidth = 420
)

// Section is one part of Settings.
type Section string

// The sections.
const (
	Agents        Section = "agents"
	Approvals     Section = "approvals"
	Chat          Section = "chat"
	Devices       Section = "devices"
	General       Section = "general"
	Notifications Section = "notifications"
	Privacy       Section = "privacy"
	About         Section = "about"
)

// A Page is Settings. Its methods run on the loop.
type Page struct {
	Content fyne.CanvasObject

	agents    *agentsSection
	forms     []*form
	approvals *approvalsSection
	chat      *chatSection
	devices   *devicesSection
	section   Section
	order     []Section
	tiles     map[Section]*widgets.Tile
	contents  map[Section]*container.Scroll
	shown     *fyne.Container
}

// New makes the page.
func New(env widgets.Env, p *theme.Palette, dialogs *widgets.Dialogs) *Page {
	page := &Page{
		agents:    newAgentsSection(env, p),
		approvals: newApprovalsSection(env, p),
		chat:      newChatSection(env, p),
		devices:   newDevicesSection(env, p, dialogs),
		section:   Agents,
		tiles:     map[Section]*widgets.Tile{},
		contents:  map[Section]*container.Scroll{},
		shown:     container.NewStack(),
	}
	menu := widgets.Column(2)
	add := func(section Section, content fyne.CanvasObject) {
		name := section.Name()
		page.order = append(page.order, section)
		tile := widgets.NewTile(p, widgets.Pad(8, 12, widgets.NewText(name, widgets.Body, p.Text)), func() {
			page.Open(section)
		})
		tile.Name = name
		page.tiles[section] = tile
		menu.Add(tile)
		width := float32(pageWidth)
		if section == Agents {
			width = agentsWidth
		}
		page.contents[section] = container.NewVScroll(widgets.Pad(20, 24, widgets.Narrow(width,
			widgets.Column(16, widgets.NewText(name, widgets.Heading, p.Text), content))))
	}
	addForm := func(section Section, fill func(*form)) {
		f := newForm(env, p, dialogs)
		fill(f)
		page.forms = append(page.forms, f)
		add(section, f.content)
	}
	addForm(General, fillGeneral)
	add(Agents, page.agents.content)
	add(Approvals, page.approvals.content)
	addForm(Notifications, fillNotifications)
	add(Devices, page.devices.content)
	add(Chat, page.chat.content)
	addForm(Privacy, fillPrivacy)
	addForm(About, fillAbout)
	page.Content = widgets.Sidebar(sectionsWidth, widgets.Panel(p.Panel, 0, widgets.Pad(12, 8, menu)), page.shown)
	return page
}

// Section gives the section that is open.
func (p *Page) Section() Section { return p.section }

// Open turns to a section.
func (p *Page) Open(section Section) {
	p.section = section
	for other, tile := range p.tiles {
		tile.Select(other == section)
	}
	widgets.Fill(p.shown, p.contents[section])
	if section == Agents {
		p.agents.reload()
	}
	if section == Chat {
		p.chat.reload()
	}
}

// Render shows the current settings.
func (p *Page) Render(snapshot *core.Snapshot) {
	for _, f := range p.forms {
		f.draw(snapshot)
	}
	p.agents.home = snapshot.UserHome
	p.approvals.draw(snapshot)
	p.chat.draw(snapshot.Settings)
	p.devices.draw(snapshot)
}

func panel(p *theme.Palette, objects ...fyne.CanvasObject) *fyne.Container {
	return widgets.Panel(p.Panel, 12, widgets.Pad(panelMargin, panelMargin, widgets.Column(12, objects...)))
}
