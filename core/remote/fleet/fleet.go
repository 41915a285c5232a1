// Package fleet is the [core.Client] for several machines at once: this one, if it has a hub, and those that it has joined.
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
	// Local is nil on a phone.
	Local    core.Client
	Pairings *pairings.Store
	// Environ is that of the user's ssh, and Name what workstations are to call this device.
	Environ func() []string
	Name    func() string
	// ReadFile takes the place of the disk, where there is none.
	ReadFile func(path string) ([]byte, error)
}

// A Fleet shows the sessions of all machines as one list, and sends each call where it belongs.
type Fleet struct {
	Deps

	ctx     context.Context
	working sync.WaitGroup
	joining sync.Mutex

	mu                     sync.Mutex
	machines               []*machine
	subscription, presence core.Action
	watchers               map[chan struct{}]bool // with whether a person sees it
	versionOffset          int                    // counts the connections and leavings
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

// change has the watchers look again after an edit under the lock.
func (f *Fleet) change(edit func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	edit()
	for watcher := range f.watchers {
		wake(watcher)
	}
}

func wake(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// named finds a machine. No name means this one, or on a phone the first that is connected.
func (f *Fleet) named(name string) (*machine, error) {
	all := f.all()
	at := slices.IndexFunc(
		all,
		func(m *machine) bool { return strings.EqualFold(m.name, name) || name == "" && m.connected() },
	)
	switch {
	case name == "" && f.Local != nil:
		return nil, nil
	case at >= 0:
		return all[at], nil
	case name == "" && len(all) > 0:
		return all[0], nil
	}
	return nil, core.NewMessage("fleet.unknown", "Name", name)
}

// mayChange keeps this machine's agents from acting on the others.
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
	stirred := make(chan struct{}, 1)
	merged := make(chan core.Snapshot, 1)
	f.setWatcher(stirred, true, as == core.Person && f.mayChange(ctx) == nil)
	merged <- f.merge(local)
	go func() {
		defer close(merged)
		defer f.setWatcher(stirred, false, false)
		for ; ; core.SendLatest(merged, f.merge(local)) {
			select {
			case <-ctx.Done():
				return
			case <-stirred:
			case newer, open := <-own:
				local = newer
				if !open {
					return
				}
			}
		}
	}()
	return merged, nil
}

func (f *Fleet) setWatcher(watcher chan struct{}, present, person bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.watchers[watcher] = person
	if !present {
		delete(f.watchers, watcher)
	}
	for _, m := range f.machines {
		wake(m.audienceChanged)
	}
}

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
