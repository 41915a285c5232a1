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
	// A project past maxFiles or maxBytes is covered only where edit tools touch it.
	maxFiles = 200_000
	maxBytes = 1 << 30

	// Files are read and stored in batches of at most this many files, and about this many bytes.
	batchFiles = 500
	batchBytes = 4 << 20

	// namedInGap is how many names a message lists before it counts the rest.
	namedInGap = 8
)

// A sighting is a file whose stamp differs from the stamp that was known.
type sighting struct {
	*file
	stamp files.Stamp
	// wasHidden means that the file may have been there all along, without being covered.
	wasHidden bool
	// replaced means that another file has taken this file's name.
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

// sweepAmong lists the project again, and looks at the new files and at the suspects. The suspects are the known files
// that may have changed up to the time clock. Unless before is zero, all changes are dated before that time.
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
		listing = git.Listing{}
		arrivals = nil
		listErr = tooLarge()
	}
	arrivals = p.addArrivals(arrivals, listing, slices.Concat(sightings, arrivals))
	sightings = append(sightings, arrivals...)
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

// list names the files that a sweep covers. Its error is a message that says why the project is not covered.
func (p *project) list() (git.Listing, error) {
	home := files.Resolve(p.tree.Host.UserHome)
	if p.tree.Root == home {
		return git.Listing{}, core.NewMessage("gap.home")
	}
	listing, err := p.lister.List(p.manager.Lifetime, p.tree)
	switch {
	case errors.Is(err, git.ErrNoRepository):
		skerryHome := files.Resolve(filepath.Dir(p.manager.Folder))
		if !files.Within(home, p.tree.Root) && !files.Within(p.tree.Root, skerryHome) {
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

// look returns the files whose stamps have changed, and the latest change time of all the files.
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
			if f.mayDiffer(stamp) {
				changed = append(changed, sighting{file: f, stamp: stamp})
			}
		}
		mu.Lock()
		defer mu.Unlock()
		sightings = append(sightings, changed...)
		latest = max(latest, newest)
	}
	// Waking another thread costs as much as looking at some hundred files, so no part is small.
	threads := min(runtime.NumCPU(), 8)
	partSize := max(len(all)/threads+1, 4*batchFiles)
	partSize = min(partSize, len(all))
	for part := range slices.Chunk(all[partSize:], partSize) {
		parts.Go(func() { lookAt(part) })
	}
	lookAt(all[:partSize])
	parts.Wait()
	return sightings, latest
}

// mayDiffer reports whether a file with this stamp has to be read again. A stamp that was too fresh to keep is zero,
// as is the stamp of a missing file, so two zero stamps are the same only if the file is known to be absent.
func (f *file) mayDiffer(stamp files.Stamp) bool {
	return stamp != f.Stamp || stamp == (files.Stamp{}) && f.Kind != storage.Absent
}

// unknownIn marks the known files of a listing with the sweep's number, and returns the other files.
// It leaves out Skerry's own folder.
func (p *project) unknownIn(listing git.Listing, sweep int) (unknown []*file) {
	skerryHome := files.Resolve(filepath.Dir(p.manager.Folder))
	own := files.NameIn(p.tree.Root, skerryHome) + "/"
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

// addArrivals adds newly listed files to the project. It tells a file that was just made from a file that has only
// stopped being ignored, because an undo deletes the first kind.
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
		switch hidden {
		case s.Path:
			arrivals[i].wasHidden = true
		case "":
			arrivals[i].wasHidden = false
		default:
			// A folder above the file was not covered. That alone proves nothing, since git also names a folder in
			// which every file happens to be ignored.
			arrivals[i].wasHidden = rulesChanged || !untracked()[s.Path] || p.predatesListing(s)
		}
	}
	return arrivals
}

// predatesListing reports whether a file last changed before the project was last listed.
func (p *project) predatesListing(s sighting) bool {
	return s.stamp.Changed < p.lastSweep.listedAt.UnixNano()
}

// record reads and stores files, and tells the open turns of the files that differ.
// Unless before is zero, the changes are dated before that time.
func (p *project) record(sightings []sighting, before time.Time) error {
	if len(sightings) == 0 {
		return nil
	}
	p.lastSweep.rulesChanged = p.lastSweep.rulesChanged || slices.ContainsFunc(sightings, changesRules)
	p.noteDepartures(sightings)
	if slices.ContainsFunc(sightings, func(s sighting) bool { return s.linked && !s.unwatched }) {
		p.unwatch() // nothing tells which file has gained a hard link, so the next quick sweep looks at all files
	}
	for batch := range p.readInBatches(sightings) {
		if err := errors.Join(p.manager.Lifetime.Err(), p.store.Keep(p.id.Load(), batch)); err != nil {
			p.markTurnsPartial()
			return err
		}
		for i, now := range batch {
			p.tellTurns(sightings[i], now.Version, before)
			sightings[i].Version = now.Version
			sightings[i].Stamp = now.Stamp
		}
		sightings = sightings[len(batch):]
	}
	return p.saveTurns()
}

// noteDepartures records the inodes that have left their names, so that a turn can tell a covered file under a new
// name from a file that was moved in.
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

// tellTurns adds the change of one file to every open turn.
func (p *project) tellTurns(s sighting, now storage.Version, before time.Time) {
	was := s.Version
	if s.wasHidden {
		was = storage.Version{Kind: storage.Unknown}
	}
	if len(p.open) == 0 || was == now {
		return
	}
	if s.wasHidden && (now.Kind == storage.Absent || p.predatesListing(s)) {
		return
	}
	when := p.changedAt(s)
	if !before.IsZero() && !when.at.Before(before) {
		when.at = before.Add(-time.Nanosecond)
	}
	path := p.fullPath(s.Path)
	born, bornKnown := files.CreatedAt(path)
	linked := s.replaced && files.TiesOf(path).Names > 1
	for _, t := range p.open {
		if withinAny(path, t.ownFolders) {
			continue
		}
		modifiedEarlier := s.stamp.Modified < t.since.Truncate(s.stamp.TimeResolution()).UnixNano()
		bornEarlier := bornKnown && born.Before(t.since)
		appeared := was.Kind == storage.Absent && t.changes[path] == nil
		if appeared && (modifiedEarlier || bornEarlier) && !t.departed[s.stamp.Inode] {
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

// noteMadeFolders finds the folders above a new file that were made or renamed during the turn. An empty folder that
// was there before is in no listing either, so a folder's age decides.
func (p *project) noteMadeFolders(t *turn, name string) {
	for dir := filepath.Dir(name); dir != "." && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		path := p.fullPath(dir)
		name := displayName(path)
		_, judged := t.Made[name]
		wasListed := p.folders[dir] != nil && p.folders[dir].Mode != 0
		if judged || wasListed {
			return
		}
		born, known := files.CreatedAt(path)
		isNew := known && !born.Before(t.since)
		t.Made[name] = isNew || p.wasFolder(files.StampOf(path).Inode)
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

// forgetUnlisted drops the files that the last sweep did not list, such as files that only an edit tool made known.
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

// gaps returns the messages that say what a sweep has not covered.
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

// summarizeSorted sorts paths in place, and summarizes them.
func summarizeSorted(paths []string) string {
	slices.Sort(paths)
	return summarize(paths)
}

// summarize names the first few paths, and counts the rest.
func summarize(paths []string) string {
	names := displayName(strings.Join(paths[:min(len(paths), namedInGap)], ", "))
	if len(paths) > namedInGap {
		return core.NewMessage("gap.more", "Files", names, "N", len(paths)-namedInGap).Error()
	}
	return names
}
