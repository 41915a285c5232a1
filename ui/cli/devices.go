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
		made, err := core.Ask(
			ctx,
			client,
			core.Invite{Relay: c.Relay, Token: os.Getenv(devices.TokenVariable), Direct: c.Direct, Listen: c.Listen},
		)
		if err != nil {
			return err
		}
		if c.JSON {
			for _, note := range made.Notes {
				printError(note)
			}
			made.Notes = nil
			return r.printJSON(made)
		}
		printInvitation(r, made)
		ctx, cancel := context.WithDeadline(r.ctx, made.Expires)
		defer cancel()
		snapshots, err := client.Watch(ctx, core.Program)
		if err != nil {
			return err
		}
		for snapshot := range snapshots {
			if at := slices.IndexFunc(snapshot.Devices, func(d core.Device) bool { return d.PairedAt.After(began) }); at >= 0 {
				r.say("pair.done", "Name", snapshot.Devices[at].Name)
				return nil
			}
		}
		if r.ctx.Err() != nil {
			return nil
		}
		return map[bool]error{true: core.NewMessage("link.expired"), false: core.ErrNotRunning}[ctx.Err() != nil]
	})
}

func printInvitation(r *run, made core.Invitation) {
	for _, note := range made.Notes {
		printError(note)
	}
	fmt.Fprint(r.out, qr.Text(made.Link))
	r.say("pair.how", "Link", made.Link, "Address", made.Address, "Code", made.Code)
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
		snapshot, err := core.Ask(ctx, client, core.Current{})
		if n := len(snapshot.Machines); n > 0 {
			r.say(
				"join.done",
				"Name",
				snapshot.Machines[n-1].Name,
				"State",
				present.Link(snapshot.Machines[n-1].Link, time.Now()),
			)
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
		append([]core.Route{}, s.Routes...),
		append([]core.Device{}, s.Devices...),
		append([]core.Machine{}, s.Machines...),
	}
}

// broken reports what needs mending here. A device or a machine that is merely off does not.
func (l linksReport) broken() bool {
	return slices.ContainsFunc(l.Routes, func(r core.Route) bool { return r.State == core.LinkDown }) ||
		slices.ContainsFunc(l.Machines, func(m core.Machine) bool { return m.State == core.LinkRefused })
}

type listDevicesCommand struct{ jsonFlag }

func (c listDevicesCommand) Run(r *run) error {
	return r.withCore(func(ctx context.Context, client core.Client) error {
		snapshot, err := core.Ask(ctx, client, core.Current{})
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
	row := func(kind, name, about string, l core.Link) {
		fmt.Fprintf(
			table,
			"%s\t%s\t%s\t%s\n",
			translations.T(kind),
			present.SafeLine(name),
			present.Link(l, now),
			present.Join(about, present.LinkError(l)),
		)
	}
	for _, route := range links.Routes {
		row("devices.route", present.Way(route.Way), route.Address, route.Link)
	}
	for _, device := range links.Devices {
		row(
			"devices.device",
			device.Name,
			present.Join(device.ID[:shortID], present.TerminalRight(device.Terminal)),
			device.Link,
		)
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
