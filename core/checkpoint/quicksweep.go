package checkpoint

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core/checkpoint/storage"
	"skerry/core/git"
	"skerry/platform/files"
)

// Between a turn's checkpoints, a project rests this long for each of its files before the next quick sweep.
// Looking at one file takes a few microseconds.
const (
	restBeforeCommand = 200 * time.Microsecond // short, or a command's change could hide someone else's
	restAfterCommand  = 4 * time.Millisecond   // long, since this sweep only shows the command's changes sooner
)

// beforeCommand looks for what others have changed. However large the project, no file goes unwatched for a longGap.
func (p *project) beforeCommand(session string, before time.Time) error {
	rest := min(time.Duration(len(p.known))*restBeforeCommand, longGap*9/10)
	if !p.lookIsDue(session, rest) {
		return nil
	}
	return p.quickSweep(before)
}

// afterCommand looks for what a command has changed. No agent waits for it.
//
// Even when no sweep is due, it looks in the folders whose entries have changed. Only a folder's stamp tells when a
// file was deleted from it, and the folder's next change overwrites that stamp.
func (p *project) afterCommand(session string) error {
	t := p.open[session]
	if t == nil || !t.commandWrote || !p.lastSweep.listed {
		return nil
	}
	t.commandWrote = false
	if p.lookIsDue(session, time.Duration(len(p.known))*restAfterCommand) {
		return p.quickSweep(time.Time{})
	}
	_, folders := p.suspects(p.watcher.Peek())
	changedFolders, _ := p.look(folders)
	if len(changedFolders) == 0 {
		return nil
	}
	hasChanged := map[string]bool{}
	for _, folder := range changedFolders {
		hasChanged[folder.Path] = true
	}
	var inside []*file
	for _, f := range p.allFiles() {
		if hasChanged[filepath.Dir(f.Path)] {
			inside = append(inside, f)
		}
	}
	sightings, _ := p.look(inside)
	return p.record(sightings, time.Time{})
}

// quickSweep is a sweep that does without git, as long as no folder's entries have changed.
func (p *project) quickSweep(before time.Time) (err error) {
	clock := files.Clock()
	suspects, folders := p.suspects(p.takeNews())
	defer func() {
		if err != nil {
			p.unwatch() // or the next quick sweep would skip what this sweep failed to record
		}
	}()
	changedFolders, _ := p.look(folders)
	if len(changedFolders) > 0 || p.lastSweep.rulesChanged {
		return p.sweepAmong(suspects, clock, before)
	}
	sightings, _ := p.look(suspects)
	if slices.ContainsFunc(sightings, changesRules) {
		return p.sweepAmong(suspects, clock, before)
	}
	err = p.record(sightings, before)
	p.lastSweep.at = clock
	return err
}

// changesRules reports whether a changed file holds git's ignore rules.
func changesRules(s sighting) bool { return filepath.Base(s.Path) == ".gitignore" }

// noteFolders stamps the folders that hold the listed files. A folder that changed after listedAt may hold more than
// was listed, so it gets no stamp and is looked at again.
func (p *project) noteFolders(listing git.Listing, listedAt time.Time) {
	p.folders = map[string]*file{}
	p.watcher.current = false
	last := ""
	// The extra entry stands for a file at the top, so that the root is noted even if no file is listed.
	for _, f := range append(listing.Files, git.File{Path: "root"}) {
		dir, _ := filepath.Split(f.Path)
		if dir == last && dir != "" {
			continue
		}
		last = dir
		for dir = filepath.Clean(dir); p.folders[dir] == nil; dir = filepath.Dir(dir) {
			p.folders[dir] = &file{File: storage.File{Path: strings.Clone(dir)}}
		}
	}
	stamped, _ := p.look(slices.Collect(maps.Values(p.folders)))
	for _, s := range stamped {
		s.Stamp = s.stamp
		if s.stamp.IsFolder() {
			s.Mode = s.stamp.Permissions()
			s.inode = s.stamp.Inode
		}
		if s.stamp.Changed >= listedAt.UnixNano() {
			s.Stamp = files.Stamp{}
		}
	}
}
