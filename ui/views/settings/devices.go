package settings

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// devicesSection lists the devices that connect here and the machines that this one has joined.
type devicesSection struct {
	env                                widgets.Env
	palette                            *theme.Palette
	dialogs                            *widgets.Dialogs
	content, routes, devices, machines *fyne.Container
	awake                              *widgets.Choices
	pairing                            *pairPanel
	shown                              *core.Snapshot
}

func newDevicesSection(env widgets.Env, p *theme.Palette, dialogs *widgets.Dialogs) *devicesSection {
	d := &devicesSection{
		env:      env,
		palette:  p,
		dialogs:  dialogs,
		routes:   widgets.Column(8),
		devices:  widgets.Column(8),
		machines: widgets.Column(8),
	}
	d.pairing = newPairPanel(env, p, dialogs)
	d.awake = widgets.NewChoices(p, onOffChoices(), func(value string) {
		d.send(core.SetSetting{Key: "keep_awake", Value: value})
	})
	link := widgets.NewField(translations.T("devices.joinHint"))
	var join widgets.Button
	link.OnSubmitted = func(text string) {
		join.Enable(false)
		env.Send(core.Join{Link: strings.TrimSpace(text)}, func(err error) {
			join.Enable(true)
			if err != nil {
				dialogs.Fail(present.Problem(err))
			} else {
				link.SetText("")
			}
		})
	}
	join = widgets.NewButton(p, translations.T("devices.join"), widgets.Ordinary, func() { link.OnSubmitted(link.Text) })
	title := func(key string) fyne.CanvasObject {
		return widgets.NewText(translations.T(key), widgets.Strong, p.Text)
	}
	d.content = widgets.Column(12,
		panel(p, title("devices.pairTitle"), d.pairing.content, d.routes),
		panel(p, title("devices.paired"), d.devices),
		panel(p,
			title("devices.machines"),
			widgets.Paragraph(translations.T("devices.joinHelp"), widget.LowImportance),
			d.machines,
			widgets.Row(8, widgets.Grow(link), join.Tile),
		),
		panel(p,
			widgets.Row(8, widgets.Grow(title("setting.keep_awake")), d.awake.Container),
			widgets.Paragraph(translations.T("setting.keep_awake.help"), widget.LowImportance),
		),
	)
	return d
}

func (d *devicesSection) send(action core.Action) {
	d.env.Send(action, func(err error) {
		if err != nil {
			d.dialogs.Fail(present.Problem(err))
		}
	})
}

func (d *devicesSection) draw(s *core.Snapshot) {
	d.awake.Set(strconv.FormatBool(s.Settings.KeepAwake))
	d.pairing.draw(s)
	if was := d.shown; was != nil && sameLinks(was.Routes, s.Routes) && sameLinks(was.Devices, s.Devices) &&
		sameLinks(was.Machines, s.Machines) {
		return
	}
	p := d.palette
	now := d.env.Now()
	d.shown = s
	button := func(key string, action core.Action) fyne.CanvasObject {
		return widgets.NewButton(p, translations.T(key), widgets.Quiet, func() { d.send(action) }).Tile
	}
	var routes, devices, machines []fyne.CanvasObject
	for _, r := range s.Routes {
		off := core.SetSetting{Key: map[core.RouteKind]string{core.Direct: "direct_listen", core.Relayed: "relay"}[r.Kind]}
		routes = append(routes, widgets.LinkRow(p,
			present.RouteName(r.Kind),
			present.Join(present.Link(r.Link, now), r.Address),
			present.LinkError(r.Link),
			r.State,
			button("devices.turnOff", off),
		))
	}
	for _, device := range s.Devices {
		devices = append(devices, d.deviceRow(device), d.rights(device))
	}
	if len(devices) == 0 {
		devices = append(devices, widgets.NewText(translations.T("devices.noneYet"), widgets.Body, p.Dim))
	}
	for _, m := range s.Machines {
		machines = append(machines, widgets.LinkRow(p,
			present.Join(m.Name),
			present.Join(present.Link(m.Link, now), m.Address),
			present.LinkError(m.Link),
			m.State,
			button("devices.leave", core.Leave{Machine: m.Name}),
		))
	}
	lists := map[*fyne.Container][]fyne.CanvasObject{d.routes: routes, d.devices: devices, d.machines: machines}
	for list, rows := range lists {
		widgets.ShowIf(len(rows) > 0, list)
		widgets.Fill(list, rows...)
	}
	d.content.Refresh()
}

// sameLinks looks into their errors, which are new values after each crossing of a socket.
func sameLinks[T any](a, b []T) bool {
	return slices.EqualFunc(a, b, func(a, b T) bool { return reflect.DeepEqual(a, b) })
}

func (d *devicesSection) deviceRow(device core.Device) fyne.CanvasObject {
	p := d.palette
	about := present.Link(device.Link, d.env.Now())
	if device.State == core.LinkUp {
		about = present.Join(about, present.RouteName(device.RouteKind))
	}
	if device.Alerts {
		about = present.Join(about, translations.T("web.alertsOn"))
	}
	rename := widgets.NewIconButton(p, translations.T("session.rename"), widgets.Pencil, widgets.Quiet, func() {
		field := widgets.NewField("")
		field.SetText(device.Name)
		field.OnSubmitted = func(name string) {
			d.env.Send(core.ChangeDevice{Device: device.ID, Name: name}, d.dialogs.Finish(present.Problem))
		}
		save := widgets.NewButton(p, translations.T("dialog.save"), widgets.Primary, func() {
			field.OnSubmitted(field.Text)
		})
		d.dialogs.Open(translations.T("session.rename"), field, field, save.Tile)
	})
	revoke := widgets.NewButton(p, translations.T("devices.revoke"), widgets.Ordinary, func() {
		d.send(core.Revoke{Device: device.ID})
	})
	return widgets.LinkRow(p,
		present.Join(device.Name),
		about,
		present.LinkError(device.Link),
		device.State,
		rename.Tile,
		revoke.Tile,
	)
}

func (d *devicesSection) rights(device core.Device) fyne.CanvasObject {
	var choices []widgets.Choice
	for _, right := range []core.TerminalRight{core.TerminalOff, core.TerminalDirect, core.TerminalOn} {
		choices = append(choices, widgets.Choice{Value: string(right), Label: translations.T("right." + string(right))})
	}
	rights := widgets.NewChoices(d.palette, choices, func(right string) {
		d.send(core.ChangeDevice{Device: device.ID, Terminal: core.TerminalRight(right)})
	})
	rights.Set(string(device.Terminal))
	return widgets.Pad(0, 22, widgets.Row(8,
		widgets.NewText(translations.T("way.terminal"), widgets.Caption, d.palette.Dim).Whole(),
		rights.Container,
	))
}
