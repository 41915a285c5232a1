package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/remote/devices"
	"skerry/core/remote/fleet"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/qr"
)

type pairCommand struct {
	jsonFlag
	Relay  string `placeholder:"URL" xor:"route"`
	Direct bool   `xor:"route"`
	Listen string `placeholder:"ADDR" xor:"route"`
}

func (c pairCommand) Run(r *run) error {
	return r.withCoreLong(func(ctx context.Context, client core.Client) error {
		began := time.Now()
		invite := core.Invite{Relay: c.Relay, Token: os.Getenv(devices.TokenVariable), Direct: c.Direct, Listen: c.Listen}
		invitation, err := core.Ask(ctx, client, invite)
		if err != nil {
			return err
		}
		if c.JSON {
			for _, note := range invitation.Notes {
				printError(note)
			}
			invitation.Notes = nil
			return r.printJSON(invitation)
		}
		printInvitation(r, invitation)
		return awaitPairing(r, client, began, invitation.Expires)
	})
}

// awaitPairing waits for a device to be paired after began, until the invitation expires or the user interrupts.
func awaitPairing(r *run, client core.Client, began, expires time.Time) error {
	ctx, cancel := context.WithDeadline(r.ctx, expires)
	defer cancel()
	snapshots, err := client.Watch(ctx, core.Program)
	if err != nil {
		return err
	}
	for snapshot := range snapshots {
		for _, device := range snapshot.Devices {
			if device.PairedAt.After(began) {
				r.say("pair.done", "Name", device.Name)
				return nil
			}
		}
	}
	switch {
	case r.ctx.Err() != nil:
		return nil
	case ctx.Err() != nil:
		return core.NewMessage("link.expired")
	default:
		return core.ErrNotRunning
	}
}

func printInvitation(r *run, invitation core.Invitation) {
	for _, note := range invitation.Notes {
		printError(note)
	}
	fmt.Fprint(r.out, qr.Text(invitation.Link))
	r.say("pair.how", "Link", invitation.Link, "Address", invitation.Address, "Code", invitation.Code)
}

type joinCommand struct {
	Link []string `arg:""`
	Name string   `name:"name"`
}

func (c joinCommand) Run(r *run) error {
	return r.withCoreLong(func(ctx context.Context, client core.Client) error {
		if err := sendAction(ctx, client, core.Join{Link: strings.Join(c.Link, " "), Name: c.Name}); err != nil {
			return err
		}
		snapshot, err := core.Ask(ctx, client, core.CurrentSnapshot{})
		if n := len(snapshot.Machines); n > 0 {
			joined := snapshot.Machines[n-1]
			r.say("join.done", "Name", joined.Name, "State", present.Link(joined.Link, time.Now()))
		}
		return err
	})
}

type devicesCommand struct {
	List     listDevicesCommand   `cmd:"" default:"withargs"`
	Rename   renameDeviceCommand  `cmd:""`
	Terminal terminalRightCommand `cmd:""`
	Revoke   revokeCommand        `cmd:""`
	Leave    leaveCommand         `cmd:""`
}

type linksReport struct {
	Routes   []core.Route   `json:"routes"`
	Devices  []core.Device  `json:"devices"`
	Machines []core.Machine `json:"machines"`
}

func linksOf(s *core.Snapshot) linksReport {
	return linksReport{
		Routes:   append([]core.Route{}, s.Routes...),
		Devices:  append([]core.Device{}, s.Devices...),
		Machines: append([]core.Machine{}, s.Machines...),
	}
}

// broken reports whether a link needs repair on this machine. A device or a machine that is only switched off does not.
func (l linksReport) broken() bool {
	return slices.ContainsFunc(l.Routes, func(r core.Route) bool { return r.State == core.LinkDown }) ||
		slices.ContainsFunc(l.Machines, func(m core.Machine) bool { return m.State == core.LinkRefused })
}

type listDevicesCommand struct{ jsonFlag }

func (c listDevicesCommand) Run(r *run) error {
	return r.withCore(func(ctx context.Context, client core.Client) error {
		snapshot, err := core.Ask(ctx, client, core.CurrentSnapshot{})
		switch {
		case err != nil:
			return err
		case c.JSON:
			return r.printJSON(linksOf(&snapshot))
		case len(snapshot.Routes)+len(snapshot.Devices)+len(snapshot.Machines) == 0:
			r.say("devices.none")
		}
		return printLinks(r, linksOf(&snapshot))
	})
}

func printLinks(r *run, links linksReport) error {
	table := &table{out: r.out}
	now := time.Now()
	row := func(kind, name, about string, link core.Link) {
		details := present.Join(about, present.LinkError(link))
		table.addRow(translations.T(kind), present.SafeLine(name), present.Link(link, now), details)
	}
	for _, route := range links.Routes {
		row("devices.route", present.RouteName(route.Kind), route.Address, route.Link)
	}
	for _, device := range links.Devices {
		about := present.Join(device.ID[:shortID], present.TerminalRight(device.Terminal))
		row("devices.device", device.Name, about, device.Link)
	}
	for _, machine := range links.Machines {
		row("devices.machine", machine.Name, machine.Address, machine.Link)
	}
	return table.Flush()
}

type deviceArg struct {
	Device string `arg:""`
}

type renameDeviceCommand struct {
	deviceArg
	Name string `arg:"" name:"new-name"`
}

func (c renameDeviceCommand) Run(r *run) error {
	return r.send(core.ChangeDevice{Device: c.Device, Name: c.Name})
}

type terminalRightCommand struct {
	deviceArg
	Right core.TerminalRight `arg:"" enum:"on,off,direct"`
}

func (c terminalRightCommand) Run(r *run) error {
	return r.send(core.ChangeDevice{Device: c.Device, Terminal: c.Right})
}

type revokeCommand struct{ deviceArg }

func (c revokeCommand) Run(r *run) error { return r.send(core.Revoke{Device: c.Device}) }

type leaveCommand struct {
	Machine string `arg:""`
}

func (c leaveCommand) Run(r *run) error { return r.send(core.Leave{Machine: c.Machine}) }

type gateCommand struct{}

func (gateCommand) Run(r *run) error { return fleet.Gate(os.Stdin, os.Stdout, r.home.Socket()) }
