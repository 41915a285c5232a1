package review

import (
	"slices"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// marksAtOnce keeps one action far below the limit on its size.
const marksAtOnce = 5000

func (v *Pane) report(err error) {
	if err != nil {
		v.dialogs.Fail(present.Problem(err))
	}
}

func (v *Pane) undo() { v.confirm(v.scope(), "") }

func (v *Pane) canRestore(s *section) bool { return v.review.CanRestore() && s.Restorable() }

// canEdit reports whether the file is on this machine, and still exists.
func (v *Pane) canEdit(s *section) bool {
	return !theme.Touch && v.session.Machine == "" && (s.Kind != core.FileDeleted || s.Restored)
}

// edit opens a file at a line or, for 0, at the change that is in view.
func (v *Pane) edit(s *section, line int) {
	if line == 0 {
		line = v.diffs.lineInView(s)
	}
	v.env.Send(core.OpenInEditor{Scope: v.scope(), File: s.ID, Line: line}, v.report)
}

func (v *Pane) toggleSideBySide() {
	*v.sideBySide = !*v.sideBySide
	v.draw()
	v.Focus()
	v.rearranged()
}

// toggleSeen marks a file as seen and chooses the next one that is not, or takes the mark back.
// It marks the version whose diff is on screen, which may be older than the one listed.
func (v *Pane) toggleSeen(s *section) {
	shown := s.ChangedFile
	if s.fetched.ID != "" && !s.folded {
		shown = s.fetched
	}
	next := s.ID
	later := v.listed[v.place(s.ID)+1:]
	if n := slices.IndexFunc(later, func(f core.ChangedFile) bool { return !f.Seen }); n >= 0 && !s.Seen {
		next = later[n].ID
	}
	v.choose(next)
	v.mark([]core.ChangedFile{shown}, !s.Seen)
}

// markListed marks all the files that pass the filter as seen, or takes their marks back.
func (v *Pane) markListed(seen bool) {
	for files := range slices.Chunk(v.listed, marksAtOnce) {
		v.mark(files, seen)
	}
}

// mark shows the marks at once, so that the next key press need not wait for the core.
func (v *Pane) mark(files []core.ChangedFile, seen bool) {
	action := core.MarkSeen{Scope: v.scope(), Files: map[string]string{}, Unseen: !seen}
	for _, f := range files {
		action.Files[f.ID] = f.Version
	}
	for i := range v.review.Files {
		f := &v.review.Files[i]
		if _, chosen := action.Files[f.ID]; chosen {
			f.Seen = seen
			f.SinceSeen = nil
		}
	}
	v.draw()
	v.marking++
	v.env.Send(action, func(err error) {
		v.marking--
		v.report(err)
		if v.marking == 0 {
			v.sets.Stop()
			v.Reload()
		}
	})
}

func (v *Pane) showMenu(anchor widgets.Area, commands []widgets.Command) {
	if theme.Touch {
		for i := range commands {
			commands[i].Keys = ""
		}
	}
	if surface := fyne.CurrentApp().Driver().CanvasForObject(v.Diff); surface != nil {
		widgets.ShowMenu(v.palette, surface, anchor, commands)
	}
}
