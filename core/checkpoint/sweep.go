package checkpoint

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/core/git"
	"skerry/platform/files"
)

const (
	// A project past these is covered only where edit tools touch it.
	maxFiles = 200_000
	maxBytes = 1 << 30

	batchFiles = 500
	batchBytes = 4 << 20
	namedInGap = 8
)

// A sighting is a file with a stamp that it was not known to have.
type sighting struct {
	*file
	stamp files.Stamp
	// wasHidden says that it may have been there all along, out of sight.
	wasHidden bool
	// replaced says that another file has taken its name.
	replaced bool
}

// sweep brings the whole project up to date, and tells the open turns what has changed.
func (p *project) sweep() error {
	if err := p.load(); err != nil {
		return err
	}
	clock := files.Clock()
	err := p.sweepAmong(p.allFiles(), clock, time.Time{})
	p.watcher.checkedAt = clock
	return err
}

// sweepAmong lists the project anew. Of the known files it looks at those that may have changed by the clock's time.
// It takes all that it finds to have changed before a time, if one is given.
func (p *project) sweepAmong(suspects []*file, clock, before time.Time) error {
	var listing git.Listing
	var listErr error
	var both sync.WaitGroup
	both.Go(func() { listing, listErr = p.list() })
	sightings, latest := p.look(suspects)
	both.Wait()
	if err := p.manager.Lifetime.Err(); err != nil {
		return err
	}

	now := sweepResult{count: p.lastSweep.count + 1, at: clock, listedAt: clock}
	arrivals, newest := p.look(p.unknownIn(listing, now.count))
	if size := sizeOf(arrivals); size > maxBytes {
		listing, arrivals, listErr = git.Listing{}, nil, tooLarge()
	}
	sightings = append(sightings, p.addArrivals(arrivals, listing, slices.Concat(sightings, arrivals))...)
	err := p.record(sightings, before)
	now.latest = max(latest, newest)
	now.listed = listErr == nil && err == nil
	now.uncovered = map[string]bool{}
	for _, path := range slices.Concat(listing.Ignored, listing.Nested) {
		now.uncovered[path] = true
	}
	p.noteFolders(listing, clock)
	now.gaps = p.gaps(listing, listErr)
	p.lastSweep = now
	if len(p.open) == 0 && err == nil {
		return p.forgetUnlisted()
	}
	return err
}

func tooLarge() error {
	return core.NewMessage("gap.tooLarge", "Files", maxFiles, "Size", maxBytes>>30)
}

func (p *project) list() (git.Listing, error) {
	home := files.Resolve(p.tree.Host.UserHome)
	if p.tree.Root == home {
		return git.Listing{}, core.NewMessage("gap.home")
	}
	listing, err := p.lister.List(p.manager.Lifetime, p.tree)
	switch {
	case errors.Is(err, git.ErrNoRepository):
		skerrys := files.Resolve(filepath.Dir(p.manager.Folder))
		if !files.Within(home, p.tree.Root) && !files.Within(p.tree.Root, skerrys) {
			if small, whole := listOutsideGit(p.tree.Root); whole {
				return small, nil
			}
		}
		return git.Listing{}, core.NewMessage("gap.largeOutsideGit", "Files", maxUnlisted)
	case err != nil:
		return git.Listing{}, core.NewMessage("gap.git", "Cause", err)
	case len(listing.Files) > maxFiles:
		return git.Listing{}, tooLarge()
	}
	return withSmallIgnored(p.tree.Root, listing), nil
}

// look gives the files whose stamps have changed, and the latest of all stamps.
func (p *project) look(all []*file) (sightings []sighting, latest int64) {
	if len(all) == 0 {
		return nil, 0
	}
	root, _ := os.Open(p.tree.Root)
	defer root.Close()
	var mu sync.Mutex
	var parts sync.WaitGroup
	lookAt := func(part []*file) {
		var changed []sighting
		var newest int64
		disk := newDisk(p.tree.Root)
		for _, f := range part {
			var stamp files.Stamp
			if (root != nil || filepath.IsAbs(f.Path)) && disk.reaches(f.Path) {
				stamp, f.linked = files.StampIn(root, f.Path)
			}
			newest = max(newest, stamp.Changed)
			if stamp != f.Stamp || stamp == (files.Stamp{}) && f.Kind != storage.Absent {
				changed = append(changed, sighting{file: f, stamp: stamp})
			}
		}
		mu.Lock()
		defer mu.Unlock()
		sightings = append(sightings, changed...)
		latest = max(latest, newest)
	}
	// Waking another thread costs as much as looking at some hundred files.
	own := min(len(all), max(len(all)/min(runtime.NumCPU(), 8)+1, 4*batchFiles))
	for part := range slices.Chunk(all[own:], max(own, 1)) {
		parts.Go(func() { lookAt(part) })
	}
	lookAt(all[:own])
	parts.Wait()
	return sightings, latest
}

func (p *project) unknownIn(listing git.Listing, sweep int) (unknown []*file) {
	own := files.NameIn(p.tree.Root, files.Resolve(filepath.Dir(p.manager.Folder))) + "/"
	for _, listed := range listing.Files {
		if f := p.known[listed.Path]; f != nil {
			f.listedIn = sweep
			// A turn that edits .gitignore does not make what was ignored at its start any less private.
			f.ignored = listed.Ignored || f.ignored && len(p.open) > 0
		} else if !strings.HasPrefix(listed.Path, own) {
			arrival := &file{listedIn: sweep, ignored: listed.Ignored}
			arrival.Path = strings.Clone(listed.Path)
			unknown = append(unknown, arrival)
		}
	}
	return unknown
}

func sizeOf(sightings []sighting) (size int64) {
	for _, s := range sightings {
		if s.stamp.Size <= storage.MaxFile {
			size += s.stamp.Size
		}
	}
	return size
}

// addArrivals tells a file that was made from one that has only stopped being ignored. Undoing the first deletes it.
func (p *project) addArrivals(arrivals []sighting, listing git.Listing, changed []sighting) []sighting {
	rulesChanged := p.lastSweep.rulesChanged || slices.ContainsFunc(changed, changesRules)
	untracked := sync.OnceValue(func() map[string]bool {
		paths := map[string]bool{}
		for _, f := range listing.Files {
			if !f.Tracked && !f.Ignored {
				paths[f.Path] = true
			}
		}
		return paths
	})
	for i, s := range arrivals {
		p.add(s.file)
		hidden := p.lastSweep.uncoveredIn(s.Path)
		// git also names a folder in which every file happens to be ignored.
		arrivals[i].wasHidden = hidden == s.Path ||
			hidden != "" && (rulesChanged || !untracked()[s.Path] || s.stamp.Changed < p.lastSweep.listedAt.UnixNano())
	}
	return arrivals
}

// record reads and stores files, and tells the open turns of those that differ. Their changes came before a time, if one is given.
func (p *project) record(sightings []sighting, before time.Time) error {
	if len(sightings) == 0 {
		return nil
	}
	p.lastSweep.rulesChanged = p.lastSweep.rulesChanged || slices.ContainsFunc(sightings, changesRules)
	p.noteDepartures(sightings)
	if slices.ContainsFunc(sightings, func(s sighting) bool { return s.linked && !s.unwatched }) {
		p.unwatch() // nothing tells which file has gained a name, so the next glance looks at all
	}
	for batch := range p.readInBatches(sightings) {
		if err := errors.Join(p.manager.Lifetime.Err(), p.store.Keep(p.id.Load(), batch)); err != nil {
			p.markTurnsPartial()
			return err
		}
		for i, now := range batch {
			p.tellTurns(sightings[i], now.Version, before)
			sightings[i].Version, sightings[i].Stamp = now.Version, now.Stamp
		}
		sightings = sightings[len(batch):]
	}
	return p.saveTurns()
}

// noteDepartures lets a turn tell a covered file under a new name from one that was moved in.
func (p *project) noteDepartures(sightings []sighting) {
	for i, s := range sightings {
		inode := cmp.Or(s.inode, s.Stamp.Inode)
		s.inode = s.stamp.Inode
		if inode == 0 || inode == s.stamp.Inode {
			continue
		}
		sightings[i].replaced = true
		for _, t := range p.open {
			t.departed[inode] = true
		}
	}
}

func (p *project) tellTurns(s sighting, now storage.Version, before time.Time) {
	was := s.Version
	if s.wasHidden {
		was = storage.Version{Kind: storage.Unknown}
	}
	if len(p.open) == 0 || was == now ||
		s.wasHidden && (now.Kind == storage.Absent || s.stamp.Changed < p.lastSweep.listedAt.UnixNano()) {
		return
	}
	when := p.changedAt(s)
	if !before.IsZero() && !when.at.Before(before) {
		when.at = before.Add(-time.Nanosecond)
	}
	path := p.fullPath(s.Path)
	born, bornKnown := files.Born(path)
	linked := s.replaced && files.TiesOf(path).Names > 1
	for _, t := range p.open {
		if withinAny(path, t.ownFolders) {
			continue
		}
		old := s.stamp.Modified < t.since.Truncate(s.stamp.Grain()).UnixNano() || bornKnown && born.Before(t.since)
		if old && was.Kind == storage.Absent && !t.departed[s.stamp.Inode] && t.changes[path] == nil {
			t.doubts[path] = core.MovedIn
		}
		if now.Kind == storage.Absent {
			p.noteLeftFolders(t, s.Path)
		} else if was.Kind == storage.Absent {
			p.noteMadeFolders(t, s.Path)
		}
		c := t.noteChange(path, was, now, when)
		c.Ignored = c.Ignored || s.ignored
		c.Linked = c.Linked || linked
	}
}

// noteLeftFolders keeps the modes of the folders above a file that has gone, since they may have gone too.
func (p *project) noteLeftFolders(t *turn, name string) {
	for dir := filepath.Dir(name); dir != "." && p.folders[dir] != nil; dir = filepath.Dir(dir) {
		if mode := p.folders[dir].Mode; mode != 0 {
			t.Folders[displayName(p.fullPath(dir))] = mode
		}
	}
}

// noteMadeFolders finds the folders above a new file that came during the turn, made or renamed. An empty one that was
// there before is in no listing either, so their ages decide.
func (p *project) noteMadeFolders(t *turn, name string) {
	for dir := filepath.Dir(name); dir != "." && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		path := p.fullPath(dir)
		if _, judged := t.Made[displayName(path)]; judged || p.folders[dir] != nil && p.folders[dir].Mode != 0 {
			return
		}
		born, known := files.Born(path)
		t.Made[displayName(path)] = known && !born.Before(t.since) || p.wasFolder(files.StampOf(path).Inode)
	}
}

func (p *project) wasFolder(inode uint64) bool {
	for _, folder := range p.folders {
		if folder.inode == inode {
			return true
		}
	}
	return false
}

// forgetUnlisted lets go of the files that only edit tools had brought in.
func (p *project) forgetUnlisted() error {
	var gone []storage.File
	isUnlisted := func(f *file) bool { return f.listedIn != p.lastSweep.count }
	for _, f := range p.allFiles() {
		if isUnlisted(f) {
			delete(p.known, f.Path)
			gone = append(gone, storage.File{Path: f.Path})
		}
	}
	p.inOrder = slices.DeleteFunc(p.inOrder, isUnlisted)
	return p.store.Keep(p.id.Load(), gone)
}

func (p *project) gaps(listing git.Listing, listErr error) (gaps []*core.Message) {
	if listErr != nil {
		gaps = append(gaps, core.MessageOf(listErr))
	}
	var huge, unreadable []string
	for _, f := range p.allFiles() {
		switch f.Kind {
		case storage.Huge:
			huge = append(huge, f.Path)
		case storage.Unknown:
			unreadable = append(unreadable, f.Path)
		default:
		}
	}
	if len(listing.Ignored) > 0 {
		gaps = append(gaps, core.NewMessage("gap.generated", "Files", summarizeSorted(listing.Ignored)))
	}
	if len(huge) > 0 {
		gaps = append(gaps, core.NewMessage("gap.huge", "Files", summarizeSorted(huge), "Size", storage.MaxFile>>20))
	}
	if len(unreadable) > 0 {
		gaps = append(gaps, core.NewMessage("gap.unreadable", "Files", summarizeSorted(unreadable)))
	}
	if len(listing.Nested) > 0 {
		gaps = append(gaps, core.NewMessage("gap.nested", "Files", summarizeSorted(listing.Nested)))
	}
	return gaps
}

func summarizeSorted(paths []string) string {
	slices.Sort(paths)
	return summarize(paths)
}

// summarize names the first few, and counts the rest.
func summarize(paths []string) string {
	names := displayName(strings.Join(paths[:min(len(paths), namedInGap)], ", "))
	if len(paths) > namedInGap {
		return core.NewMessage("gap.more", "Files", names, "N", len(paths)-namedInGap).Error()
	}
	return names
}
