package settings

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	providersInRow = 3
	modelsInRow    = 2
	modelsShown    = 24
)

// chatSection chooses the provider and the model of the Chat tab, and takes a key.
type chatSection struct {
	env                    widgets.Env
	palette                *theme.Palette
	content, grid, details *fyne.Container
	tiles                  map[string]*widgets.Tile
	providers              []core.Provider
	settings               core.Settings
	shown                  core.Provider
}

func newChatSection(env widgets.Env, p *theme.Palette) *chatSection {
	c := &chatSection{
		env:     env,
		palette: p,
		grid:    container.NewGridWithColumns(providersInRow),
		details: widgets.Column(12),
	}
	c.content = widgets.Column(12,
		panel(p,
			widgets.NewText(translations.T("chat.provider"), widgets.Strong, p.Text),
			c.grid,
			widgets.Paragraph(translations.T("chat.providerHelp"), widget.LowImportance),
		),
		c.details,
	)
	return c
}

func (c *chatSection) reload() {
	widgets.Ask(c.env, core.Providers{}, func(providers []core.Provider, _ error) {
		c.providers = providers
		c.tiles = map[string]*widgets.Tile{}
		c.shown = core.Provider{}
		var tiles []fyne.CanvasObject
		for _, provider := range providers {
			label := widgets.NewText(provider.Label, widgets.Body, c.palette.Text)
			tile := widgets.NewTile(c.palette, widgets.Pad(7, 10, label), func() {
				// No error is shown here, since a broken file has its own banner.
				c.env.Send(core.SetSetting{Key: "chat_provider", Value: provider.Name}, nil)
			})
			tile.Name = provider.Label
			c.tiles[provider.Name] = tile
			tiles = append(tiles, tile)
		}
		widgets.Fill(c.grid, tiles...)
		c.draw(c.settings)
	})
}

func (c *chatSection) draw(settings core.Settings) {
	c.settings = settings
	at := slices.IndexFunc(c.providers, func(p core.Provider) bool {
		return p.Name == settings.ChatProvider || settings.ChatProvider == ""
	})
	if at < 0 {
		return
	}
	provider := c.providers[at]
	if provider.Custom {
		provider.Address = settings.ChatAddress
	}
	if provider == c.shown {
		return
	}
	c.shown = provider
	for name, tile := range c.tiles {
		tile.Select(name == provider.Name)
	}
	var panels []fyne.CanvasObject
	if provider.Custom {
		panels = append(panels, c.addressPanel(provider))
	}
	if provider.Variable != "" && provider.Address != "" {
		panels = append(panels, c.keyPanel(provider))
	}
	widgets.Fill(c.details, append(panels, c.modelPanel(provider))...)
	c.content.Refresh()
}

func (c *chatSection) title(key string) fyne.CanvasObject {
	return widgets.NewText(translations.T(key), widgets.Strong, c.palette.Text)
}

// outcome gives a place for an error, and what to call with one.
func (c *chatSection) outcome() (*fyne.Container, func(error)) {
	place := widgets.Column(0)
	place.Hide()
	return place, func(err error) {
		showFailure(place, err)
		c.content.Refresh()
	}
}

func (c *chatSection) saving(field *widgets.Field, save func(string), more ...fyne.CanvasObject) fyne.CanvasObject {
	field.OnSubmitted = save
	button := widgets.NewButton(c.palette, translations.T("dialog.save"), widgets.Ordinary, func() { save(field.Text) })
	return widgets.Row(8, append([]fyne.CanvasObject{widgets.Grow(field), button.Tile}, more...)...)
}

func (c *chatSection) addressPanel(provider core.Provider) fyne.CanvasObject {
	field := widgets.NewField(translations.T("chat.addressExample"))
	field.SetText(provider.Address)
	failure, done := c.outcome()
	return panel(c.palette, c.title("chat.address"), c.saving(field, func(text string) {
		c.env.Send(core.SetSetting{Key: "chat_address", Value: strings.TrimSpace(text)}, done)
	}), failure)
}

func (c *chatSection) keyPanel(provider core.Provider) fyne.CanvasObject {
	p := c.palette
	field := widgets.NewField(translations.T("chat.pasteKey"))
	field.Password = true
	failure, done := c.outcome()
	state := widgets.NewText("", widgets.Body, p.Dim)
	var remove widgets.Button
	look := func() {
		widgets.Ask(c.env, core.FindKey{Provider: provider.Name}, func(place core.KeyPlace, err error) {
			keys := map[core.KeyPlace]string{
				"":                 "chat.keyNowhere",
				core.InKeyring:     "chat.keyInKeyring",
				core.InEnvironment: "chat.keyInEnvironment",
			}
			key := keys[place]
			state.Set(translations.T(key, "Variable", provider.Variable), p.Dim)
			widgets.ShowIf(place == core.InKeyring, remove.Tile)
			done(err)
		})
	}
	set := func(key string) {
		c.env.Send(core.SetKey{Provider: provider.Name, Key: key}, func(err error) {
			done(err)
			if err == nil {
				field.SetText("")
				look()
			}
		})
	}
	remove = widgets.NewButton(p, translations.T("chat.removeKey"), widgets.Quiet, func() { set("") })
	remove.Hide()
	look()
	return panel(p, c.title("chat.key"), c.saving(field, func(key string) {
		if strings.TrimSpace(key) != "" {
			set(key)
		}
	}, remove.Tile), state, failure)
}

func (c *chatSection) modelPanel(provider core.Provider) fyne.CanvasObject {
	p := c.palette
	field := widgets.NewField(translations.T("chat.modelName"))
	list := container.NewGridWithColumns(modelsInRow)
	field.SetText(c.settings.Models[provider.Name])
	failure, done := c.outcome()
	if provider.NeedsKey { // a key from the environment may have an address of its own
		provider.Address = ""
	}
	note := widgets.NewText(present.Join(provider.Address), widgets.Detail, p.Dim)
	var models []string
	save := func(name string) {
		c.env.Send(core.SetSetting{Key: "models." + provider.Name, Value: strings.TrimSpace(name)}, func(err error) {
			models = nil
			if err == nil {
				field.SetText(name)
				list.Hide()
				note.Set(present.Join(translations.T("chat.modelSaved"), provider.Address), p.Dim)
			}
			done(err)
		})
	}
	offer := func(filter string) {
		var tiles []fyne.CanvasObject
		for _, name := range models {
			if strings.Contains(strings.ToLower(name), strings.ToLower(filter)) && len(tiles) < modelsShown {
				tile := widgets.NewTile(p, widgets.Pad(6, 10, widgets.NewText(present.Join(name), widgets.Body, p.Text)), func() {
					save(name)
				})
				tile.Name = name
				tiles = append(tiles, tile)
			}
		}
		widgets.ShowIf(len(tiles) > 0, list)
		widgets.Fill(list, tiles...)
		c.content.Refresh()
	}
	field.OnChanged = offer
	list.Hide()
	var ask widgets.Button
	ask = widgets.NewButton(p, translations.T("chat.listModels"), widgets.Ordinary, func() {
		ask.Enable(false)
		widgets.Ask(c.env, core.Models{Provider: provider.Name}, func(names []string, err error) {
			ask.Enable(true)
			models = names
			if err == nil {
				note.Set(translations.T("chat.models", "Count", len(names)), p.Dim)
			}
			offer("")
			done(err)
		})
	})
	return panel(p, c.title("chat.model"), c.saving(field, save, ask.Tile), note, list, failure)
}
