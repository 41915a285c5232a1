// Package island draws the small pill-shaped window at the top of the screen, in all its forms. It decides which form
// is due; package desktop owns the native window.
package island

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/present/triage"
	"skerry/ui/views/card"
	"skerry/ui/widgets"
)

// Form is one of the island's shapes.
type Form string

// The forms.
const (
	Away    Form = "away"    // not on screen
	Resting Form = "resting" // the puffin, and how many results are unread
	Glance  Form = "glance"  // the most urgent session, and the counts by state
	Preview Form = "preview" // all live sessions
	Request Form = "request" // a request's card
	Notice  Form = "notice"  // a card about a rule, or an offer
	Drop    Form = "drop"    // asks which session a dropped file is for
	Result  Form = "result"  // a turn is done or has failed, or a session has a note
)

// How long things take.
const (
	HoverTime  = 300 * time.Millisecond
	LeaveTime  = 200 * time.Millisecond
	ResultTime = 5 * time.Second
	leadTime   = 4 * time.Second // the least time that one session keeps the glance
	// Every frame redraws the whole window, so steps and the spinner share a slow beat.
	busyBeat = 500 * time.Millisecond
	calmBeat = 15 * time.Second // for texts such as "quiet for 4 min"; only a change is drawn
)

// A Surface is the window that the island is drawn in.
type Surface interface {
	// Fit gives the window this size, or hides it for the zero size.
	Fit(size fyne.Size)
	// ScreenHeight gives the height of the island's screen, in points.
	ScreenHeight() float32
	card.Keyboard
	// Drag moves the window with the pointer, along the screen's edge. Drop ends that.
	Drag()
	Drop()
}

// An Island draws snapshots. Its methods run on the loop.
type Island struct {
	// HandOff opens the dialog that hands a session's work to another agent.
	HandOff func(session string)
	// OnTurned, if set, is told of the request that the user has paged to.
	OnTurned func(request string)

	env     widgets.Env
	surface Surface
	open    func(session string)

	pill    *pill
	resting *resting
	glance  *glance
	preview *preview
	queue   *queue

	snapshot *core.Snapshot
	mode     core.IslandMode
	form     Form
	notice   noticeView
	drop     dropView
	expired  map[core.Notice]bool // notices that the island no longer shows

	summoned       bool // a shortcut has called the island up, whatever the mode
	pinned         bool // a shortcut holds the preview open
	requestsHidden bool // requests wait behind the glance, with no card
	windowInFront  bool // the user works in the full window, which has the cards
	hovering       bool
	dragging       bool
	closed         bool

	result       string    // the session whose result is shown
	resultIsNote bool      // that session's note is shown, not the end of its turn
	lead         string    // the session in the glance
	leadAt       time.Time // when it became the lead

	hover, resultEnd, beat widgets.Alarm
	beatPeriod             time.Duration
}

// New makes the island. A click on the island calls open, with the id of the session that was clicked or "".
func New(env widgets.Env, surface Surface, open func(session string)) *Island {
	env.Via = core.ViaIsland
	i := &Island{
		expired: map[core.Notice]bool{},
		env:     env,
		surface: surface,
		open:    open,
		form:    Away,
		resting: newResting(),
		glance:  newGlance(),
	}
	i.preview = newPreview(i.openWindow)
	i.queue = newQueue(env, surface, i.draw, i.turnPage)
	i.pill = newPill(i.tapped, i.dragged, i.dropped)
	return i
}

// Content gives what goes in the island's window.
func (i *Island) Content() fyne.CanvasObject { return i.pill }

// Close stops all drawing. It is for an island that another one replaces.
func (i *Island) Close() {
	i.closed = true
	i.queue.clear()
	i.notice.clear()
}

// Form gives the island's present form.
func (i *Island) Form() Form { return i.form }

// Render draws a snapshot. It gives the news items that the island does not show, so that they can be notified.
func (i *Island) Render(snapshot *core.Snapshot, mode core.IslandMode, items []present.News) (unshown []present.News) {
	urgent := i.snapshot == nil || mode != i.mode || len(items) > 0 || present.Urgent(i.snapshot, snapshot)
	i.snapshot = snapshot
	i.mode = mode
	i.updateHiding(items)
	if mode == core.IslandAlways && len(snapshot.Requests) == 0 {
		for _, item := range items {
			if !item.Seen && (item.Note || item.Session.State != core.Waiting) {
				i.showResult(item)
			}
		}
	}
	if urgent || i.beatPeriod != busyBeat {
		i.draw()
	}
	return slices.DeleteFunc(slices.Clone(items), i.shows)
}

// showResult has a note or the end of a turn shown for a moment.
func (i *Island) showResult(item present.News) {
	i.result = item.Session.ID
	i.resultIsNote = item.Note
	i.resultEnd.Set(i.env, ResultTime, func() {
		i.result = ""
		i.draw()
	})
}

func (i *Island) shows(item present.News) bool {
	if i.windowInFront && item.Request != nil && i.form != Away {
		return true // it is counted here, and listed in the window
	}
	switch i.form {
	case Request:
		return item.Request != nil
	case Result:
		return item.Session.ID == i.result && item.Note == i.resultIsNote
	case Glance:
		return item.Session.ID == i.lead && !item.Note
	default:
		return i.form == Preview && !item.Note
	}
}

func (i *Island) isCard() bool { return i.form == Request || i.form == Notice || i.form == Drop }

// Hover tells the island whether the pointer is over it.
func (i *Island) Hover(inside bool) {
	wait := LeaveTime
	if inside {
		wait = HoverTime
	}
	// A pointer that is there to answer a card is not asking for the preview.
	answering := inside && i.isCard()
	if inside == i.hovering || answering || i.dragging {
		i.hover.Stop()
		return
	}
	i.hover.Set(i.env, wait, func() {
		i.hovering = inside
		i.draw()
	})
}

func (i *Island) tapped() {
	switch {
	case i.isCard():
	case i.requestsHidden && !i.windowInFront:
		i.requestsHidden = false
		i.draw()
	case i.form == Result:
		i.openWindow(i.result)
	default:
		i.openWindow(i.lead)
	}
}

func (i *Island) openWindow(session string) {
	i.hover.Stop()
	i.hovering = false
	i.pinned = false
	i.summoned = false
	i.draw()
	i.open(session)
}

func (i *Island) dragged() {
	i.hover.Stop()
	i.dragging = true
	i.surface.Drag()
}

func (i *Island) dropped() {
	i.dragging = false
	i.surface.Drop()
}

// pickLead chooses the session for the glance and the top of the preview. It keeps the same session for a while, so
// that the glance can be read.
func (i *Island) pickLead(rows []triage.Row, now time.Time) *core.Session {
	best := triage.Lead(rows, now)
	if best == nil {
		i.lead = ""
		return nil
	}
	current := i.snapshot.Session(i.lead)
	recent := best.State == core.Working && now.Sub(i.leadAt) < leadTime
	stays := i.form == Preview || recent
	if stays && current != nil && !current.Archived && present.CompareUrgency(current, best) == 0 {
		return current
	}
	if best.ID != i.lead {
		i.lead = best.ID
		i.leadAt = now
	}
	return best
}

func (i *Island) formFor(lead, result *core.Session) Form {
	notice := i.dueNotice()
	waits := lead != nil && present.Urgency(lead) == core.Waiting
	ruleAppeared := notice != nil && notice.Kind == core.RuleAppeared
	hidden := i.mode == core.IslandHidden || i.mode == core.IslandTrayOnly && !waits && !ruleAppeared
	switch {
	case hidden && !i.summoned:
		return Away
	case len(i.snapshot.Requests) > 0 && !i.requestsHidden && (!i.windowInFront || i.summoned):
		return Request
	case i.drop.content != nil:
		return Drop
	case notice != nil && (!i.windowInFront || ruleAppeared): // an offer can wait, and a warning cannot
		return Notice
	case i.hovering || i.pinned:
		return Preview
	case result != nil && i.hasResult(result):
		return Result
	case lead != nil && (lead.Busy() || lead.State == core.Failed) && !lead.Dismissed:
		return Glance
	}
	return Resting
}

// hasResult reports whether a session still has the note or the finished turn that was to be shown.
func (i *Island) hasResult(s *core.Session) bool {
	if i.resultIsNote && s.Note().ID != "" {
		return true
	}
	return s.State == core.Done || s.State == core.Failed
}

func (i *Island) draw() {
	if i.closed {
		return
	}
	now := i.env.Now()
	rows := triage.LiveRows(i.snapshot)
	lead := i.pickLead(rows, now)
	result := i.snapshot.Session(i.result)
	i.form = i.formFor(lead, result)
	if i.form != Request {
		i.queue.clear()
	}
	if i.form != Notice {
		i.notice.clear()
	}
	if i.isCard() || i.form == Away {
		i.hover.Stop()
		i.hovering = false
		i.pinned = false
	}
	var content fyne.CanvasObject
	var size fyne.Size
	switch i.form {
	case Resting:
		content, size = i.resting.draw(i.snapshot, lead, now)
	case Glance:
		content, size = i.glance.draw(i.snapshot, lead, false, now)
	case Result:
		content, size = i.glance.draw(i.snapshot, result, i.resultIsNote, now)
	case Preview:
		content, size = i.preview.draw(i.snapshot, lead, rows, i.surface.ScreenHeight(), now)
	case Request:
		content, size = i.queue.draw(i.snapshot)
	case Notice:
		content, size = i.drawNotice()
	case Drop:
		content = i.drop.content
		size = fyne.NewSize(previewWidth, i.drop.content.MinSize().Height)
	case Away:
	}
	i.pill.setContent(content, size)
	i.surface.Fit(size)
	i.scheduleBeat(lead, now)
}

// scheduleBeat keeps a form that shows sessions up to date as time passes, and steps the spinner.
func (i *Island) scheduleBeat(lead *core.Session, now time.Time) {
	var every time.Duration
	showsSessions := i.form == Glance || i.form == Preview || i.form == Resting
	if lead != nil && showsSessions {
		every = calmBeat
		if lead.State == core.Working && !present.Quiet(lead, now) {
			every = busyBeat
		}
	}
	if every == i.beatPeriod && i.beat.Pending() {
		return
	}
	i.beat.Stop()
	i.beatPeriod = every
	if every > 0 {
		i.beat.Set(i.env, every, func() {
			i.glance.frame++
			i.draw()
		})
	}
}
