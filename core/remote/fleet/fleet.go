// Package fleet is the [core.Client] for several machines at once: this machine, if it has a hub, and
// the machines that it has joined.
package fleet

import (
	"context"
	"slices"
	"strings"
	"sync"

	"skerry/core"
	"skerry/core/remote/pairings"
)

// Deps is what a fleet works with.
type Deps struct {
	// Local is this machine's hub. It is nil on a phone.
	Local    core.Client
	Pairings *pairings.Store
	// Environ returns the environment in which to run the user's ssh.
	Environ func() []string
	// Name returns what workstations are to call this device.
	Name func() string
	// ReadFile reads the files to upload, on a device that has no disk. It is nil elsewhere.
	ReadFile func(path string) ([]byte, error)
}

// A Fleet shows the sessions of all machines as one list, and sends each call where it belongs.
type Fleet struct {
	Deps

	ctx     context.Context
	working sync.WaitGroup
	joining sync.Mutex
	retries retries

	mu       sync.Mutex
	machines []*machine
	// subscription and presence are the latest of those actions, which each new connection is sent.
	subscription, presence core.Action
	watchers               map[chan struct{}]bool // true if a person sees that watcher's snapshots
	// versionOffset is added to the merged versions, so that they rise when a machine connects or leaves.
	versionOffset int
}

// New returns a fleet that has no connections until [Fleet.Start].
func New(deps Deps) *Fleet {
	return &Fleet{Deps: deps, watchers: map[chan struct{}]bool{}}
}

// Start connects to the machines that were joined, for as long as ctx lasts.
func (f *Fleet) Start(ctx context.Context) error {
	f.ctx = ctx
	records, err := f.Pairings.Read()
	for _, record := range records.Machines {
		f.add(record)
	}
	return err
}

// Wait returns when every connection has ended.
func (f *Fleet) Wait() { f.working.Wait() }

func (f *Fleet) all() []*machine {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.machines)
}

func (f *Fleet) connectedMachines() []*machine {
	return slices.DeleteFunc(f.all(), func(m *machine) bool { return !m.connected() })
}

// change makes an edit under the lock, and wakes the watchers.
func (f *Fleet) change(edit func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	edit()
	for watcher := range f.watchers {
		wake(watcher)
	}
}

// wake signals on a channel without blocking.
func wake(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// named finds a machine by its name. The empty name means this machine, for which named returns nil. On
// a phone it means the first machine that is connected, or else the first of all.
func (f *Fleet) named(name string) (*machine, error) {
	if name == "" && f.Local != nil {
		return nil, nil
	}
	all := f.all()
	for _, m := range all {
		if strings.EqualFold(m.name, name) || name == "" && m.connected() {
			return m, nil
		}
	}
	if name == "" && len(all) > 0 {
		return all[0], nil
	}
	return nil, core.NewMessage("fleet.unknown", "Name", name)
}

// mayChange refuses a caller that is one of this machine's agents, so that agents cannot act on other machines.
func (f *Fleet) mayChange(ctx context.Context) error {
	if f.Local == nil {
		return nil
	}
	may, err := core.Ask(ctx, f.Local, core.MayChange{})
	if err == nil && !may {
		return core.ErrFromAgent
	}
	return err
}

// Watch implements [core.Client].
func (f *Fleet) Watch(ctx context.Context, as core.Audience) (<-chan core.Snapshot, error) {
	var own <-chan core.Snapshot
	var local core.Snapshot
	if f.Local != nil {
		var err error
		own, err = f.Local.Watch(ctx, as)
		if err != nil || core.CallerOf(ctx).LocalOnly {
			return own, err
		}
		local = <-own
	}
	changed := make(chan struct{}, 1)
	merged := make(chan core.Snapshot, 1)
	isPerson := as == core.Person && f.mayChange(ctx) == nil
	f.addWatcher(changed, isPerson)
	merged <- f.merge(local)
	go func() {
		defer close(merged)
		defer f.removeWatcher(changed)
		for {
			select {
			case <-ctx.Done():
				return
			case <-changed:
			case newer, open := <-own:
				if !open {
					return
				}
				local = newer
			}
			core.SendLatest(merged, f.merge(local))
		}
	}()
	return merged, nil
}

// addWatcher has a channel woken at every change of the machines.
func (f *Fleet) addWatcher(watcher chan struct{}, isPerson bool) {
	f.editWatchers(func() { f.watchers[watcher] = isPerson })
}

func (f *Fleet) removeWatcher(watcher chan struct{}) {
	f.editWatchers(func() { delete(f.watchers, watcher) })
}

// editWatchers makes an edit under the lock, and has each machine check its audience.
func (f *Fleet) editWatchers(edit func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	edit()
	for _, m := range f.machines {
		wake(m.audienceChanged)
	}
}

// audience returns [core.Person] if a person sees any watcher's snapshots.
func (f *Fleet) audience() core.Audience {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, person := range f.watchers {
		if person {
			return core.Person
		}
	}
	return core.Program
}
