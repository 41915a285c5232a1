//go:build linux

package undo_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"skerry/core"
	"skerry/platform/files"
	"skerry/test/soak"
)

func TestNoRestoreDestroysBytesLeavesHalfAFileOrClaimsAFileThatItDidNotPutBack(t *testing.T) {
	counts := map[string]int{}
	for round := range soak.Rounds(2, 60) {
		t.Run(fmt.Sprint(round), func(t *testing.T) {
			w := newWorld(t, soak.Random(round), counts)
			for n := range 9 {
				a := pick(w, w.agents)
				for range 1 + w.random.IntN(7) {
					w.act()
				}
				w.run(a, pick(w, []string{w.fileCommand(), fmt.Sprintf("for f in bulk/*; do echo %d >> $f; done", n)}))
				w.restore(a, []disturbance{undisturbed, saving, killing}[n%3])
			}
		})
	}
	t.Log(counts)
	for _, kind := range []string{"restores", "files", "saves", "kills"} {
		if counts[kind] == 0 {
			t.Errorf("there were no %s, so that was not tested", kind)
		}
	}
}

type disturbance string

const (
	undisturbed disturbance = "alone"
	saving      disturbance = "while the editor saves"
	killing     disturbance = "until it is killed"
)

// restore puts back some of what an agent has changed, takes that back, and checks the promises.
func (w *world) restore(a *agent, how disturbance) {
	w.finish(a)
	turns := w.turns(a)
	scope := core.Scope{
		Session: a.session,
		Turn:    pick(w, []int{len(turns), len(turns), 1 + w.random.IntN(len(turns)), 0}),
	}
	set := w.changed(scope)
	o := outcome{before: w.FolderState(top), chosen: map[string][]string{}, twins: map[string]bool{}}
	wanted := w.choose(a, scope, set, &o)
	if set.Obstacle != nil || len(wanted) == 0 {
		return
	}
	for path := range o.before {
		o.twins[path] = files.TiesOf(w.Path(top+"/"+path)).Names > 1
	}
	action := core.NewRestore(scope, set.Files, func(f core.ChangedFile) bool { return wanted[f.ID] })
	err := w.disturb(action, how, &o)
	w.note("%d files of %s's turn %d are restored %s: %v", len(wanted), a.name, scope.Turn, how, err)
	o.succeeded = err == nil
	if left := w.changed(core.Scope{Session: a.session}).Left; left > 0 {
		w.counts["kills half way"]++
		if w.random.IntN(2) == 0 {
			err = w.force(core.Scope{Session: a.session, Rest: true})
			w.note("the restore is finished: %v", err)
			o.succeeded = err == nil && len(w.turns(a)) == len(turns)+1 && w.isComplete(scope, wanted)
		}
	}
	o.after = w.FolderState(top)
	o.takenBack = o.after
	if number := len(turns) + 1; len(w.turns(a)) == number {
		w.takeBack(a, number, how, &o)
	}
	w.counts["restores"]++
	w.counts["files"] += len(wanted)
	if !o.succeeded && how == saving {
		w.counts["restores that met a save"]++
	}
	if faults := o.broken(); len(faults) > 0 {
		w.T.Fatal(strings.Join(faults, "\n"))
	}
}

// choose picks some of a set's files at random, and returns their ids. It fills in o.chosen for them.
func (w *world) choose(a *agent, scope core.Scope, set core.ChangeSet, o *outcome) (wanted map[string]bool) {
	all := w.random.IntN(3) > 0
	withDoubts := w.random.IntN(4) > 0
	wanted = map[string]bool{}
	for _, f := range set.Files {
		paths := w.pathsOf(set, f)
		passedOver := f.Doubt != "" && !withDoubts || !all && w.random.IntN(2) == 0
		if passedOver || !f.Restorable() || !a.isModelled(scope, paths) {
			continue
		}
		wanted[f.ID] = true
		for _, path := range paths {
			o.chosen[path] = a.targets(scope, path)
			// The file may be listed only for its change to git's index.
			if f.Staged && f.Kind == core.FileEdited && f.Added+f.Removed == 0 {
				o.chosen[path] = append(o.chosen[path], o.before[path])
			}
		}
	}
	return wanted
}

// takeBack undoes the restore that is the turn with this number, and sometimes makes the restore again.
func (w *world) takeBack(a *agent, number int, how disturbance, o *outcome) {
	err := w.force(core.Scope{Session: a.session, Turn: number})
	w.note("the restore is taken back: %v", err)
	o.takenBack = w.FolderState(top)
	hasTwins := slices.Contains(slices.Collect(maps.Values(o.twins)), true)
	if how != saving && !hasTwins {
		a.starts[number] = o.before
		a.starts[number+1] = o.after
	}
	if len(w.turns(a)) > number && w.random.IntN(2) == 0 {
		err := w.force(core.Scope{Session: a.session, Turn: number + 1})
		w.note("and made again: %v", err)
	}
}

// isComplete reports whether Skerry lists the wanted files as restored. A file may have failed before a kill.
func (w *world) isComplete(scope core.Scope, wanted map[string]bool) bool {
	isLeft := func(f core.ChangedFile) bool { return wanted[f.ID] && !f.Restored }
	return !slices.ContainsFunc(w.changed(scope).Files, isLeft)
}

func (w *world) force(scope core.Scope) error {
	action := core.NewRestore(scope, w.changed(scope).Files, core.ChangedFile.Restorable)
	return core.Do(w.T.Context(), w.client, action)
}

// pathsOf returns the one or two files that a row stands for, from the top folder.
func (w *world) pathsOf(set core.ChangeSet, f core.ChangedFile) (paths []string) {
	for _, name := range []string{f.Path, f.From} {
		if name != "" {
			paths = append(paths, files.NameIn(w.Path(top), files.Under(set.Root, name)))
		}
	}
	return paths
}

// isModelled reports whether the model knows what these files are to become.
// It does not know that for files outside the checkouts, or for a restore that the editor disturbed.
func (a *agent) isModelled(scope core.Scope, paths []string) bool {
	isOutside := func(path string) bool {
		checkout, _, _ := strings.Cut(path, "/")
		return !slices.Contains(checkouts, checkout)
	}
	return !slices.ContainsFunc(paths, isOutside) && (scope.Turn == 0 || a.starts[scope.Turn] != nil)
}

// targets returns how a file was before a turn or, for the whole session, before each turn.
func (a *agent) targets(scope core.Scope, path string) (states []string) {
	for number, start := range a.starts {
		if scope.Turn == 0 || scope.Turn == number {
			states = append(states, start[path])
		}
	}
	return states
}

// disturb sends a restore, and steps in once it has begun to touch the project.
func (w *world) disturb(action core.Restore, how disturbance, o *outcome) error {
	chosen := slices.Sorted(maps.Keys(o.chosen))
	watched := map[string]files.Stamp{}
	for _, path := range chosen {
		folder := filepath.Dir(w.Path(top + "/" + path))
		watched[folder] = files.StampOf(folder)
	}
	delay := time.Duration(w.random.IntN(pick(w, []int{1, 500, 5000}))) * time.Microsecond
	saves := w.planSaves(chosen, o)
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = core.Do(w.T.Context(), w.client, action)
	}()
	if how != undisturbed {
		untilTouched(watched, done)
		time.Sleep(delay)
	}
	switch how {
	case saving:
		o.saves = map[string]string{}
		for _, s := range saves {
			if s.make(w.Path(top+"/"+s.path)) == nil {
				o.saves[s.path] = s.mark
				w.counts["saves"]++
			}
			time.Sleep(s.pause)
		}
	case killing:
		w.skerry.Stop(syscall.SIGKILL)
		o.killed = w.FolderState(top)
		<-done
		w.start()
		w.counts["kills"]++
		for _, a := range w.agents {
			w.finish(a)
		}
	case undisturbed:
	}
	<-done
	return err
}

func untilTouched(folders map[string]files.Stamp, done <-chan struct{}) {
	for {
		for folder, stamp := range folders {
			if files.StampOf(folder) != stamp {
				return
			}
		}
		select {
		case <-done:
			return
		case <-time.After(50 * time.Microsecond):
		}
	}
}

// A save is an editor's save of a file, in one of the ways that editors write files.
type save struct {
	path, mark string
	flag       int // for writing in place, or 0 for a new file that is renamed
	pause      time.Duration
}

// planSaves picks files so that no save replaces another, even if a link comes to join their folders.
func (w *world) planSaves(paths []string, o *outcome) (saves []save) {
	taken := map[string]bool{}
	for _, at := range w.random.Perm(len(paths)) {
		path := paths[at]
		name := filepath.Base(paths[at])
		if taken[name] || o.twins[path] || !strings.HasPrefix(o.before[path], "-") || len(saves) == 25 {
			continue
		}
		taken[name] = true
		w.made++
		saves = append(saves, save{
			path:  path,
			mark:  fmt.Sprintf("<saved %d>", w.made),
			flag:  pick(w, []int{0, os.O_TRUNC, os.O_APPEND}),
			pause: time.Duration(w.random.IntN(300)) * time.Microsecond,
		})
	}
	return saves
}

func (s save) make(path string) error {
	if s.flag == 0 {
		draft := path + ".swp"
		if err := os.WriteFile(draft, []byte(s.mark), 0o644); err != nil {
			return err
		}
		defer os.RemoveAll(draft)
		return os.Rename(draft, path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NOFOLLOW|s.flag, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	time.Sleep(s.pause) // with the file open
	_, err = file.WriteString(s.mark)
	return err
}
