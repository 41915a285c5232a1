// Package branchview draws a session's Branch tab, and the forms that belong to it.
package branchview

import (
	"context"
	"reflect"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/branchpage"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	side       = 20
	touchSide  = 12
	mostWidth  = 760
	outputRows = 10
)

// A View is the Branch tab. Its methods run on the loop.
type View struct {
	Content fyne.CanvasObject

	forms  *Forms
	column *fyne.Container
	scroll *container.Scroll
	width  float32

	session core.Session
	facts   branchpage.Facts
	failure error // of loading
	drawn   []branchpage.Section
	built   []fyne.CanvasObject // one for each of those

	loading      context.CancelFunc // nil unless the facts are being loaded
	stale        bool
	reload, poll widgets.Alarm
	jobs         widgets.Fetch[core.Jobs]
}

// New makes a view of no session.
func New(forms *Forms) *View {
	v := &View{forms: forms, column: widgets.Column(20)}
	v.scroll = container.NewVScroll(widgets.Pad(12, sideRoom(), widgets.Narrow(mostWidth, v.column)))
	v.Content = container.New(fitting{v}, v.scroll)
	forms.onBusy = v.busyChanged
	return v
}

func sideRoom() float32 {
	if theme.Touch {
		return touchSide
	}
	return side
}

// Follow shows a session's branch, and loads it again when it may have changed.
func (v *View) Follow(session core.Session) {
	before := v.session
	v.session = session
	if session.ID != v.facts.Session.ID {
		v.stopLoading()
		v.facts = branchpage.Facts{Session: session}
		v.failure = nil
		v.drawn = nil
		v.show([]branchpage.Section{{Rows: []branchpage.Row{{Text: translations.T("review.looking")}}}})
		v.scroll.ScrollToTop()
	}
	hasNews := session.State != before.State || session.Setup != before.Setup || session.Pull != before.Pull
	if session.ID != before.ID || hasNews || session.Revision != before.Revision && !session.Busy() {
		v.load()
	}
}

// Leave stops all fetching, until the next [View.Follow].
func (v *View) Leave() {
	v.stopLoading()
	v.session = core.Session{}
}

func (v *View) stopLoading() {
	if v.loading != nil {
		v.loading()
	}
	v.loading = nil
	v.reload.Stop()
	v.poll.Stop()
	v.jobs.Stop()
}

func (v *View) load() {
	v.stale = v.loading != nil
	if v.stale || v.session.ID == "" {
		return
	}
	env := v.forms.Env
	ctx, cancel := context.WithCancel(env.Ctx)
	v.loading = cancel
	session := v.session
	go func() {
		facts, err := branchpage.Load(ctx, env.Client, session)
		env.Do(func() {
			if ctx.Err() == nil {
				v.loaded(facts, err)
			}
		})
	}()
}

func (v *View) loaded(facts branchpage.Facts, err error) {
	v.stopLoading()
	v.facts = facts
	v.facts.OnThisMachine = !theme.Touch && facts.Session.Machine == ""
	v.failure = err
	v.draw()
	v.reload.Set(v.forms.Env, branchpage.ReloadEvery, v.load)
	v.followJobs()
	if v.stale {
		v.load()
	}
}

// followJobs keeps a running command's output up to date.
func (v *View) followJobs() {
	if !v.facts.Running() && !v.forms.isBusy() {
		return
	}
	v.poll.Set(v.forms.Env, branchpage.JobsEvery, func() {
		v.jobs.Ask(v.forms.Env, core.JobOutput{Session: v.session.ID}, func(jobs core.Jobs, err error) {
			if err == nil {
				v.facts.Jobs = jobs
				v.draw()
			}
			v.followJobs()
		})
	})
}

// busyChanged is called when an action has begun or ended.
func (v *View) busyChanged() {
	v.drawn = nil
	if v.session.ID != "" {
		v.draw()
		v.load()
	}
}

func (v *View) draw() {
	if v.failure != nil {
		v.show([]branchpage.Section{{Rows: []branchpage.Row{{Text: present.Problem(v.failure), State: core.Failed}}}})
		return
	}
	sections := v.facts.Sections(v.forms.Env.Now())
	if label := v.forms.underWay[v.session.ID]; label != "" && len(sections) > 0 {
		sections[0].Title = present.Join(sections[0].Title, label+"…")
	}
	v.show(sections)
}

// show builds only the sections that have changed, so that a button under the pointer stays the same object.
func (v *View) show(sections []branchpage.Section) {
	if reflect.DeepEqual(sections, v.drawn) {
		return
	}
	built := make([]fyne.CanvasObject, len(sections))
	moved := false
	for i, section := range sections {
		if i < len(v.drawn) && reflect.DeepEqual(section, v.drawn[i]) {
			built[i] = v.built[i]
			continue
		}
		built[i] = v.forms.section(section, max(min(v.width, mostWidth), leastWidth), outputRows, true, v.scroll)
		moved = moved || i >= len(v.built) || built[i].MinSize().Height != v.built[i].MinSize().Height
	}
	v.drawn = sections
	v.built = built
	widgets.Fill(v.column, built...)
	v.scroll.Refresh()
	if moved {
		widgets.HoldTaps(v.forms.Dialogs.Canvas)
	}
}

// fitting wraps the page's texts again when its width changes.
type fitting struct{ view *View }

func (fitting) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (l fitting) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	v := l.view
	if width := size.Width - 2*sideRoom(); width != v.width {
		v.width = width
		sections := v.drawn
		v.drawn = nil
		v.show(sections)
	}
	widgets.Place(objects[0], fyne.Position{}, size)
}
