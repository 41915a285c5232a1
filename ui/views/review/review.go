// Package review shows the files that a session has changed, and puts them back.
package review

import (
	"reflect"
	"slices"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/textview"
	"skerry/ui/widgets/theme"
)

const (
	side = 16
	// While a session works, its files are listed again no more often than this.
	restTime = 2 * time.Second
	// Others change files too, and nothing tells of that.
	lookEvery = 6 * time.Second
)

// The ways to look at changes.
const (
	wholeSession = "session"
	byTurn       = "turn"
	inGit        = "git"
)

// A Pane is the column of changed files, with the diff of one.
type Pane struct {
	Content *fyne.Container
	Diff    *textview.View
	// Corner is a row at the pane's upper right, for the window's own buttons.
	Corner *fyne.Container

	restorer

	ways                       *widgets.Choices
	column, turnRow, fileRow   *fyne.Container
	listRoom, remarks, gaps    *fyne.Container
	warnings                   *fyne.Container
	finish                     widgets.Button
	list                       *textview.View
	turnName, fileName         *widgets.Text
	undo, restore, back, forth widgets.Button

	session       core.Session
	scope         core.Scope
	set           core.ChangeSet
	failure       error
	selected      string
	firstFollowed string // the file that has their heading above it
	shown         core.Comparison
	language      func() textview.Language
	stale         bool
	rest, idle    widgets.Alarm
	sets          widgets.Fetch[core.ChangeSet]
	diffs         widgets.Fetch[core.Comparison]
}

// New makes a pane of no session.
func New(env widgets.Env, p *theme.Palette, dialogs *widgets.Dialogs) *Pane {
	v := &Pane{
		Corner:   widgets.Row(0),
		list:     textview.New(p, side),
		Diff:     textview.New(p, 10),
		turnName: widgets.NewText("", widgets.Body, p.Text),
		fileName: widgets.NewText("", widgets.Strong, p.Text),
		remarks:  widgets.Column(2),
		gaps:     widgets.Column(0),
	}
	v.restorer = restorer{env: env, palette: p, dialogs: dialogs, changed: v.Reload}
	v.ways = widgets.NewChoices(p, []widgets.Choice{
		{
			Value: wholeSession,
			Label: translations.T("review.session"),
		},
		{Value: byTurn, Label: translations.T("review.turn")},
		{Value: inGit, Label: translations.T("review.git")},
	}, v.chooseWay)
	v.undo = widgets.NewButton(p, translations.T("review.undo"), widgets.Ordinary, func() { v.confirm(v.scope, "") })
	v.restore = widgets.NewButton(p, translations.T("review.restore"), widgets.Ordinary, func() {
		v.confirm(v.scope, v.selected)
	})
	v.finish = widgets.NewButton(p, translations.T("review.finish"), widgets.Ordinary, func() {
		v.confirm(core.Scope{Session: v.session.ID, Rest: true}, "")
	})
	v.warnings = widgets.Column(0)
	v.back = widgets.NewIconButton(p, translations.T("review.earlier"), widgets.Left, widgets.Quiet, func() {
		v.turnTo(v.neighbour(-1))
	})
	v.forth = widgets.NewIconButton(p, translations.T("review.later"), widgets.Right, widgets.Quiet, func() {
		v.turnTo(v.neighbour(1))
	})
	v.turnRow = widgets.Pad(0, 8, widgets.Row(4, v.back.Tile, widgets.Grow(v.turnName), v.forth.Tile))
	v.fileRow = widgets.Pad(4, side, widgets.Column(4,
		widgets.AtLeast(0, widgets.ButtonHeight, widgets.Row(8, widgets.Grow(v.fileName), v.restore.Tile)),
		v.remarks,
	))
	v.listRoom = container.New(listLayout{v}, v.list)
	ways := widgets.Row(4, v.ways.Container, widgets.Space(), v.undo.Tile, v.Corner)
	v.column = widgets.Column(4,
		widgets.Pad(8, 10, widgets.AtLeast(0, widgets.ButtonHeight, ways)),
		v.turnRow,
		v.warnings,
		v.listRoom,
		v.fileRow,
		widgets.Grow(v.Diff),
		v.gaps,
	)
	v.Content = widgets.Panel(p.Panel, 0, widgets.Yielding(v.column))
	return v
}

// Follow shows a session's changes, and lists them again when they may have changed.
func (v *Pane) Follow(session core.Session) {
	before := v.session
	v.session = session
	switch {
	case session.ID != before.ID:
		v.set = core.ChangeSet{}
		v.look(core.Scope{Session: session.ID, Git: v.scope.Git})
	case session.State != before.State || !v.rest.Pending() && session.Revision != before.Revision:
		v.Reload()
	case session.Revision != before.Revision:
		v.stale = true
	}
}

// Commands gives what can be done with the changes, for the command palette.
func (v *Pane) Commands() []widgets.Command { return nil }

// Focus gives the list of files the keyboard.
func (v *Pane) Focus() { widgets.Focus(v.list) }

// Leave stops all fetching, until the next [Pane.Follow].
func (v *Pane) Leave() {
	v.rest.Stop()
	v.idle.Stop()
	v.sets.Stop()
	v.session.State = ""
}

// Reload lists the files again.
func (v *Pane) Reload() {
	v.stale = false
	v.rest.Set(v.env, restTime, func() {
		if v.stale {
			v.Reload()
		} else {
			v.idle.Set(v.env, lookEvery, v.Reload)
		}
	})
	v.idle.Stop()
	v.sets.Ask(v.env, core.ChangedFiles{Scope: v.scope}, func(set core.ChangeSet, err error) {
		if err != nil {
			set.Turns = v.set.Turns
		}
		if err == nil && !v.scope.Git && reflect.DeepEqual(set, v.set) && !v.session.Busy() {
			return
		}
		v.set = set
		v.failure = err
		v.choose(v.selected)
	})
}

func (v *Pane) look(scope core.Scope) {
	v.scope = scope
	v.set = core.ChangeSet{Turns: v.set.Turns}
	v.failure = nil
	v.selected = ""
	v.list.Open(textview.Lazy(nil))
	v.Reload()
	v.choose("")
}

func (v *Pane) chooseWay(way string) {
	scope := core.Scope{Session: v.session.ID, Git: way == inGit}
	turns := v.turns()
	if len(turns) == 0 {
		turns = v.set.Turns
	}
	if way == byTurn && len(turns) > 0 {
		scope.Turn = turns[len(turns)-1].Number
	}
	v.look(scope)
}

// turns gives those that there is something to say about.
func (v *Pane) turns() []core.Turn {
	return slices.DeleteFunc(slices.Clone(v.set.Turns), func(t core.Turn) bool {
		return t.ChangedNothing() && t.Number != v.scope.Turn
	})
}

// neighbour gives the turn that is a step away from the one shown, or the zero Turn.
func (v *Pane) neighbour(step int) core.Turn {
	turns := v.turns()
	at := slices.IndexFunc(turns, func(t core.Turn) bool { return t.Number == v.scope.Turn })
	if at < 0 || at+step < 0 || at+step >= len(turns) {
		return core.Turn{}
	}
	return turns[at+step]
}

func (v *Pane) turnTo(turn core.Turn) { v.look(core.Scope{Session: v.session.ID, Turn: turn.Number}) }

func (v *Pane) file() (core.ChangedFile, bool) {
	at := slices.IndexFunc(v.set.Files, func(f core.ChangedFile) bool { return f.ID == v.selected })
	if at < 0 {
		return core.ChangedFile{}, false
	}
	return v.set.Files[at], true
}

// choose shows a file's diff or, if it is not in the set, the first one's.
func (v *Pane) choose(id string) {
	before := v.selected
	v.selected = id
	file, found := v.file()
	if !found && len(v.set.Files) > 0 {
		file = v.set.Files[0]
		found = true
	}
	v.selected = file.ID
	if v.selected != before || !found {
		v.diffs.Stop()
		v.shown = core.Comparison{}
		v.Diff.Open(textview.Lazy(nil))
	}
	if found && v.selected != before {
		v.language = sync.OnceValue(func() textview.Language { return textview.LanguageOf(file.Path) })
		go v.language() // while the diff is on its way
	}
	v.draw()
	if !found {
		return
	}
	v.diffs.Ask(v.env, core.FileDiff{Scope: v.scope, File: file.ID}, func(comparison core.Comparison, err error) {
		if err != nil {
			comparison.Remarks = []*core.Message{core.MessageOf(err)}
		}
		if comparison.Diff != v.shown.Diff {
			v.Diff.Update(textview.NewDiff(v.palette, v.language(), comparison.Diff, v.palette.Panel), 0)
		}
		v.shown = comparison
		v.draw()
	})
}

func (v *Pane) draw() {
	p := v.palette
	way := wholeSession
	if v.scope.Git {
		way = inGit
	} else if v.scope.Turn != 0 {
		way = byTurn
	}
	v.ways.Set(way)
	widgets.ShowIf(way == byTurn, v.turnRow)
	v.turnName.Set(present.Turn(v.neighbour(0)), p.Text)
	v.back.Enable(v.neighbour(-1).Number != 0)
	v.forth.Enable(v.neighbour(1).Number != 0)
	restorable := !v.scope.Git && (v.set.Obstacle == nil || v.set.Obstacle.Is(core.ErrTurnOpen))
	widgets.ShowIf(restorable && slices.ContainsFunc(v.set.Files, core.ChangedFile.Restorable), v.undo.Tile)
	v.drawWarnings()
	v.drawList()
	file, found := v.file()
	widgets.ShowIf(found, v.fileRow)
	widgets.ShowIf(restorable && file.Restorable(), v.restore.Tile)
	v.fileName.Set(present.PathTail(present.FileName(file)), p.Text)
	v.drawNotes(file)
	v.column.Refresh()
}
