package fleet

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/remote/link"
	"skerry/core/remote/pairings"
)

const joinTime = 45 * time.Second

// join pairs with a machine, and returns once the machine is connected. Joining a machine again replaces its old entry.
func (f *Fleet) join(ctx context.Context, a core.Join) error {
	f.joining.Lock()
	defer f.joining.Unlock()
	ctx, cancel := context.WithTimeout(ctx, joinTime)
	defer cancel()
	if _, err := f.Pairings.Read(); err != nil { // an unreadable file must fail before the code is used up
		return err
	}
	var record pairings.Machine
	var run string
	var err error
	if strings.HasPrefix(a.Link, "ssh://") {
		record, run, err = f.identifyOverSSH(ctx, a.Link)
	} else {
		record, run, err = f.pair(ctx, a)
	}
	if err != nil {
		return err
	}
	var replaced []*machine
	record.Name, replaced = f.placeFor(record, run, a.Name)
	record.SeenAt = time.Now()
	if err := f.replace(replaced, record); err != nil {
		return err
	}
	// The machine is joined even if it does not connect now, and its state then says why.
	_, _ = f.add(record).await(ctx, false)
	return nil
}

// placeFor returns a free name for a machine that is being joined, and the earlier entries for that same
// machine. It prefers the chosen name, then an earlier entry's, and then the machine's own.
func (f *Fleet) placeFor(record pairings.Machine, run, chosen string) (name string, replaced []*machine) {
	f.mu.Lock()
	defer f.mu.Unlock()
	name = record.Name
	for _, m := range f.machines {
		sameKey := record.Key != nil && bytes.Equal(m.record.Key, record.Key)
		sameSSH := record.SSH != "" && m.record.SSH == record.SSH
		sameRun := run != "" && m.latest.Workstation.Run == run
		if sameKey || sameSSH || sameRun {
			replaced = append(replaced, m)
			name = m.name
		}
	}
	taken := func(name string) bool {
		return slices.ContainsFunc(f.machines, func(m *machine) bool {
			return strings.EqualFold(m.name, name) && !slices.Contains(replaced, m)
		})
	}
	return pairings.Unique(cmp.Or(chosen, name), taken), replaced
}

// pair uses a pairing link, and returns the workstation's record and its run of Skerry.
func (f *Fleet) pair(ctx context.Context, a core.Join) (_ pairings.Machine, run string, _ error) {
	address, code, err := link.ParseLink(a.Link)
	if err != nil {
		return pairings.Machine{}, "", err
	}
	key, err := f.Pairings.Key()
	if err != nil {
		return pairings.Machine{}, "", err
	}
	name := core.FirstLine(cmp.Or(a.As, f.Name()))
	caller := link.Caller{Key: key, Code: code, Hello: link.Hello{Name: name}}
	route := link.Route{Address: address, Channel: link.ChannelOf(code.ChannelSecret())}
	channel, host, welcome, err := caller.Dial(ctx, route)
	if errors.Is(err, link.Nobody) {
		return pairings.Machine{}, "", core.NewMessage("link.wrongCode")
	}
	if err != nil {
		return pairings.Machine{}, "", err
	}
	record := pairings.Machine{Name: welcome.Name, Key: host, Routes: welcome.Routes(address, nil)}
	return record, welcome.Run, channel.Close()
}

// identifyOverSSH connects once, to learn the machine's name and its run of Skerry.
func (f *Fleet) identifyOverSSH(ctx context.Context, address string) (record pairings.Machine, run string, err error) {
	conn, err := f.overSSH(ctx, address)
	if err != nil {
		return record, "", err
	}
	defer func() { _ = conn.end() }()
	client, err := conn.client()
	if err != nil {
		return record, "", err
	}
	there, err := core.Ask(ctx, client, core.CurrentSnapshot{})
	here, _ := core.Ask(ctx, f, core.CurrentSnapshot{})
	if err == nil && here.Workstation.Run == there.Workstation.Run {
		err = core.NewMessage("link.self")
	}
	return pairings.Machine{Name: there.Workstation.Name, SSH: address}, there.Workstation.Run, err
}

func (f *Fleet) leaveNamed(name string) error {
	f.joining.Lock()
	defer f.joining.Unlock()
	m, err := f.named(name)
	if err != nil || name == "" {
		return core.NewMessage("fleet.unknown", "Name", name)
	}
	// A phone first ends its subscription, or the machine would go on sending it alerts.
	if f.Local == nil && m.connected() {
		ctx, cancel := context.WithTimeout(m.ctx, 2*time.Second)
		defer cancel()
		_ = m.send(ctx, core.Command{ID: core.NewID(), Action: core.Subscribe{}})
	}
	return f.replace([]*machine{m})
}

// replace stores the added records in place of the old machines' records, and then leaves the old machines.
func (f *Fleet) replace(old []*machine, added ...pairings.Machine) error {
	isOld := func(name string) bool {
		return slices.ContainsFunc(old, func(m *machine) bool { return m.name == name })
	}
	edit := func(records *pairings.Records) {
		kept := slices.DeleteFunc(records.Machines, func(r pairings.Machine) bool { return isOld(r.Name) })
		records.Machines = slices.Concat(kept, added)
	}
	leave := func() {
		for _, m := range old {
			m.leave()
			m.keepVersionsRising()
		}
		f.machines = slices.DeleteFunc(f.machines, func(m *machine) bool { return isOld(m.name) })
	}
	return f.Pairings.ChangeThen(edit, func() { f.change(leave) })
}
