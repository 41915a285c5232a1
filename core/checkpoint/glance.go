package checkpoint

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core/git"
	"skerry/platform/files"
)

// Between a turn's checkpoints, looks are this far apart for each file. One takes a few microseconds.
const (
	restBeforeCommand = 200 * time.Microsecond // or its change could hide another's
	restAfterCommand  = 4 * time.Millisecond   // which only shows its changes sooner
)

// beforeCommand looks for what others have changed. However large the project, no file goes unwatched for a longGap.
func (p *project) beforeCommand(session string, before time.Time) error {
	if !p.lookIsDue(session, min(time.Duration(len(p.known))*restBeforeCommand, longGap*9/10)) {
		return nil
	}
	return p.quickSweep(before)
}

// afterCommand always looks in the folders whose entries have changed, since only its folder tells when a file went,
// and only until the next one does. No agent waits for this.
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
	moved, _ := p.look(folders)
	if len(moved) == 0 {
		return nil
	}
	hasMoved := map[string]bool{}
	for _, folder := range moved {
		hasMoved[folder.Path] = true
	}
	var inside []*file
	for _, f := range p.allFiles() {
		if hasMoved[filepath.Dir(f.Path)] {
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
			p.unwatch() // or the next glance would pass over what this one has failed to record
		}
	}()
	moved, _ := p.look(folders)
	if len(moved) > 0 || p.lastSweep.rulesChanged {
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

func changesRules(s sighting) bool { return filepath.Base(s.Path) == ".gitignore" }

// noteFolders stamps the folders that hold the listed files. One that changed after a time may hold more than was listed.
func (p *project) noteFolders(listing git.Listing, listedAt time.Time) {
	p.folders = map[string]*file{}
	p.watcher.current = false
	last := ""
	for _, f := range append(listing.Files, git.File{Path: "root"}) {
		if dir, _ := filepath.Split(f.Path); dir != last || len(p.folders) == 0 || dir == "" {
			last = dir
			for dir = filepath.Clean(dir); p.folders[dir] == nil; dir = filepath.Dir(dir) {
				p.folders[dir] = &file{}
				p.folders[dir].Path = strings.Clone(dir)
			}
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
