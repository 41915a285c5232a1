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

// join returns once the machine is connected. Joining one again takes the place of its old entry.
func (f *Fleet) join(ctx context.Context, a core.Join) error {
	f.joining.Lock()
	defer f.joining.Unlock()
	ctx, cancel := context.WithTimeout(ctx, joinTime)
	defer cancel()
	if _, err := f.Pairings.Read(); err != nil { // before the code is used up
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
	f.mu.Lock()
	for _, m := range f.machines {
		if record.Key != nil && bytes.Equal(m.record.Key, record.Key) || record.SSH != "" && m.record.SSH == record.SSH ||
			run != "" && m.latest.Workstation.Run == run {
			replaced = append(replaced, m)
			record.Name = m.name
		}
	}
	record.Name = pairings.Unique(cmp.Or(a.Name, record.Name), func(name string) bool {
		return slices.ContainsFunc(
			f.machines,
			func(m *machine) bool { return strings.EqualFold(m.name, name) && !slices.Contains(replaced, m) },
		)
	})
	record.SeenAt = time.Now()
	f.mu.Unlock()
	if err := f.replace(replaced, record); err != nil {
		return err
	}
	_, _ = f.add(record).await(ctx, false) // it is joined all the same, and its state says the rest
	return nil
}

func (f *Fleet) pair(ctx context.Context, a core.Join) (_ pairings.Machine, run string, _ error) {
	address, code, err := link.ParseLink(a.Link)
	if err != nil {
		return pairings.Machine{}, "", err
	}
	key, err := f.Pairings.Key()
	if err != nil {
		return pairings.Machine{}, "", err
	}
	caller := link.Caller{Key: key, Code: code, Hello: link.Hello{Name: core.Headline(cmp.Or(a.As, f.Name()))}}
	channel, host, welcome, err := caller.Dial(ctx, link.Route{Address: address, Channel: link.ChannelOf(code.ChannelSecret())})
	if errors.Is(err, link.Nobody) {
		return pairings.Machine{}, "", core.NewMessage("link.wrongCode")
	} else if err != nil {
		return pairings.Machine{}, "", err
	}
	return pairings.Machine{
		Name:   welcome.Name,
		Key:    host,
		Routes: welcome.Routes(address, nil),
	}, welcome.Run, channel.Close()
}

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
	there, err := core.Ask(ctx, client, core.Current{})
	if here, _ := core.Ask(ctx, f, core.Current{}); err == nil && here.Workstation.Run == there.Workstation.Run {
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
	if f.Local == nil && m.connected() { // or it would go on alerting this phone
		ctx, cancel := context.WithTimeout(m.ctx, 2*time.Second)
		defer cancel()
		_ = m.send(ctx, core.Command{ID: core.NewID(), Action: core.Subscribe{}})
	}
	return f.replace([]*machine{m})
}

func (f *Fleet) replace(old []*machine, added ...pairings.Machine) error {
	isOld := func(name string) bool {
		return slices.ContainsFunc(old, func(m *machine) bool { return m.name == name })
	}
	return f.Pairings.ChangeThen(func(records *pairings.Records) {
		records.Machines = append(
			slices.DeleteFunc(records.Machines, func(r pairings.Machine) bool { return isOld(r.Name) }),
			added...)
	}, func() {
		f.change(func() {
			for _, m := range old {
				m.leave()
				f.versionOffset += 1 + m.latest.HistoryVersion + m.latest.OutboxVersion
			}
			f.machines = slices.DeleteFunc(f.machines, func(m *machine) bool { return isOld(m.name) })
		})
	})
}
