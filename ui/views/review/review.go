// Package review shows the files that a session has changed, as a tree and one continuous diff, and puts them back.
package review

import (
	"reflect"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/present/changes"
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

// A Pane is a session's changed files and their diffs.
type Pane struct {
	Content *fyne.Container
	// Diff shows all files' diffs or, side by side, their new halves.
	Diff *textview.View
	// Corner is a row at the pane's upper right, for the window's own buttons.
	Corner *fyne.Container
	// Forms has to be set before the pane is shown.
	Forms Forms

	restorer
	column, body *fyne.Container
	bar          *bar
	notes        *notes
	tree         *tree
	diffs        *diffs

	session core.Session
	review  changes.Review
	turn    int // the number of the turn shown, or 0
	failure error
	listed  []core.ChangedFile
	current string // the id of the file that keys act on

	sideBySide *bool
	rearranged func()

	stale      bool
	marking    int // how many marks are on their way to the core
	rest, idle widgets.Alarm
	sets       widgets.Fetch[core.ChangeSet]

	comments     []core.Comment
	commentFetch widgets.Fetch[[]core.Comment]
}

// New makes a pane of no session.
func New(env widgets.Env, p *theme.Palette, dialogs *widgets.Dialogs) *Pane {
	v := &Pane{Corner: widgets.Row(0), sideBySide: new(bool), rearranged: func() {}}
	v.restorer = restorer{env: env, palette: p, dialogs: dialogs, changed: v.Reload}
	v.review.Way = changes.WholeSession
	v.diffs = newDiffs(v)
	v.Diff = v.diffs.view
	v.bar = newBar(v)
	v.notes = newNotes(v)
	v.tree = newTree(v)
	v.body = container.New(bodyLayout{v}, v.tree.content, v.diffs.content)
	v.column = widgets.Column(0, v.bar.content, v.notes.warnings, widgets.Grow(v.body), v.notes.gaps)
	v.Content = widgets.Panel(p.Panel, 0, widgets.Yielding(v.column))
	return v
}

// Remember has the pane keep the choice of a diff side by side in this place, and call changed when the user makes it.
func (v *Pane) Remember(sideBySide *bool, changed func()) {
	v.sideBySide = sideBySide
	v.rearranged = changed
}

// Follow shows a session's changes, and lists them again when they may have changed.
func (v *Pane) Follow(session core.Session) {
	before := v.session
	v.session = session
	switch {
	case session.ID != before.ID:
		v.review = changes.Review{Way: v.review.Way}
		v.comments = nil
		v.tree.reset()
		v.chooseWay(v.review.Way)
	case session.State != before.State || !v.rest.Pending() && session.Revision != before.Revision:
		v.Reload()
	case session.Evidence.Undone != before.Evidence.Undone:
		v.Reload()
	case session.Revision != before.Revision:
		v.stale = true
	}
}

// Focus gives the diff the keyboard.
func (v *Pane) Focus() {
	if !theme.Touch { // on a phone, any focus brings up the keyboard
		widgets.Focus(v.Diff)
	}
}

// Leave stops all fetching, until the next [Pane.Follow].
func (v *Pane) Leave() {
	v.rest.Stop()
	v.idle.Stop()
	v.sets.Stop()
	v.commentFetch.Stop()
	v.session.State = ""
}

func (v *Pane) following() bool { return v.session.State != "" }

func (v *Pane) scope() core.Scope {
	scope := v.review.Way.ScopeOf(v.session.ID)
	scope.Turn = v.turn
	return scope
}

// Reload lists the files again.
func (v *Pane) Reload() {
	if !v.following() {
		return
	}
	v.stale = false
	v.rest.Set(v.env, restTime, func() {
		if v.stale {
			v.Reload()
		} else {
			v.idle.Set(v.env, lookEvery, v.Reload)
		}
	})
	v.idle.Stop()
	v.sets.Ask(v.env, core.ChangedFiles{Scope: v.scope()}, v.loaded)
	v.loadComments()
}

func (v *Pane) loaded(set core.ChangeSet, err error) {
	if v.marking > 0 { // the list may not have those marks yet, and is asked for again after them
		return
	}
	if err != nil {
		set.Turns = v.review.Turns
	}
	v.diffs.tryAgain()
	same := reflect.DeepEqual(set, v.review.ChangeSet)
	v.review.ChangeSet = set
	v.failure = err
	if !same || len(v.listed) == 0 && v.whyEmpty() != v.diffs.reason {
		v.draw()
	}
}

// chooseWay shows the session's changes in a way. By turn, it starts at the latest turn.
func (v *Pane) chooseWay(way changes.Way) {
	latest := changes.LatestTurn(v.review.Turns)
	switch {
	case way != changes.ByTurn:
		v.look(way, 0)
	case latest != 0:
		v.look(way, latest)
	default:
		v.look(changes.WholeSession, 0)
	}
}

func (v *Pane) look(way changes.Way, turn int) {
	v.review.Way = way
	v.review.ChangeSet = core.ChangeSet{Turns: v.review.Turns}
	v.turn = turn
	v.failure = nil
	v.current = ""
	v.diffs.reset()
	v.Reload()
	v.draw()
}

// neighbour gives the turn that is a step away from the one shown, or the zero Turn.
func (v *Pane) neighbour(step int) core.Turn {
	turns := changes.Turns(v.review.Turns, v.turn)
	at := slices.IndexFunc(turns, func(t core.Turn) bool { return t.Number == v.turn })
	if at < 0 || at+step < 0 || at+step >= len(turns) {
		return core.Turn{}
	}
	return turns[at+step]
}

func (v *Pane) stepTurn(step int) {
	if turn := v.neighbour(step); turn.Number != 0 {
		v.look(changes.ByTurn, turn.Number)
	}
}

// place gives the index of a file among those listed, or -1.
func (v *Pane) place(id string) int {
	return slices.IndexFunc(v.listed, func(f core.ChangedFile) bool { return f.ID == id })
}

// choose makes a file the one that keys act on.
func (v *Pane) choose(id string) {
	if id != v.current {
		v.current = id
		v.tree.showCurrent()
	}
}

// goTo chooses a file, and brings its diff to the top.
func (v *Pane) goTo(id string) {
	v.choose(id)
	v.diffs.scrollTo(id)
}

func (v *Pane) stepFile(step int) {
	if at := v.place(v.current) + step; at >= 0 && at < len(v.listed) {
		v.goTo(v.listed[at].ID)
	}
}

func (v *Pane) whyEmpty() string {
	if v.failure != nil {
		return present.Problem(v.failure)
	}
	return v.review.WhyEmpty(&v.session)
}

func (v *Pane) draw() {
	v.listed = v.review.Listed()
	if v.place(v.current) < 0 && len(v.listed) > 0 {
		v.current = v.listed[0].ID
	}
	v.bar.draw()
	v.notes.draw()
	v.tree.draw()
	v.diffs.draw()
	widgets.Arrange(v.column)
	widgets.Arrange(v.body)
}

// The measures of the tree.
const (
	treeBesideFrom = 760 // the pane's width from which the tree stands beside the diff
	leastTreeWidth = 220
	mostTreeWidth  = 340
	treeWidthShare = 0.22
	// Above the diff, the tree takes at most this share of the height.
	treeHeightShare = 0.3
)

// bodyLayout puts the tree beside the diff where there is room, and otherwise above it.
type bodyLayout struct{ pane *Pane }

func (bodyLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (l bodyLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	v := l.pane
	var corner fyne.Position // of the diff
	switch {
	case !v.tree.content.Visible():
	case size.Width >= treeBesideFrom:
		corner.X = float32(int(min(max(size.Width*treeWidthShare, leastTreeWidth), mostTreeWidth)))
		widgets.Place(v.tree.content, fyne.Position{}, fyne.NewSize(corner.X, size.Height))
	default:
		corner.Y = v.tree.heightWithin(size.Height * treeHeightShare)
		widgets.Place(v.tree.content, fyne.Position{}, fyne.NewSize(size.Width, corner.Y))
	}
	widgets.Place(v.diffs.content, corner, size.SubtractWidthHeight(corner.X, corner.Y))
	v.bar.fit()
	v.notes.fit(size.Width)
}
