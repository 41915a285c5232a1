package termview

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/platform/screen"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const playEvery = 50 * time.Millisecond

// Replay plays a session's recordings.
type Replay struct {
	Content *fyne.Container
	*View
	// Slider is where it stands, in seconds of playing.
	Slider *widget.Slider

	env                         widgets.Env
	palette                     *theme.Palette
	controls                    *fyne.Container
	note, clock                 *widgets.Text
	play, pause, earlier, later widgets.Button

	session string
	all     []core.Recording
	part    int
	wanted  chan float64
	drop    context.CancelFunc
	tick    widgets.Alarm
	list    widgets.Fetch[[]core.Recording]
}

// NewReplay makes one of no session.
func NewReplay(env widgets.Env, p *theme.Palette) *Replay {
	r := &Replay{View: New(env), env: env, palette: p, Slider: widget.NewSlider(0, 1), drop: func() {}}
	r.note = widgets.NewText("", widgets.Body, theme.Island.Dim).Whole().AtMost(480)
	r.clock = widgets.NewText("", widgets.Detail, p.Dim).Whole()
	r.Margin = margin
	button := func(key string, shape widgets.Shape, action func()) widgets.Button {
		return widgets.NewIconButton(p, translations.T(key), shape, widgets.Quiet, action)
	}
	r.play = button("replay.play", widgets.Play, r.start)
	r.pause = button("replay.pause", widgets.Pause, r.stop)
	r.earlier = button("replay.earlier", widgets.Left, func() { r.load(r.part - 1) })
	r.later = button("replay.later", widgets.Right, func() { r.load(r.part + 1) })
	r.Slider.OnChanged = func(at float64) {
		if r.wanted != nil {
			core.SendLatest(r.wanted, at)
		}
	}
	r.controls = widgets.Row(4, r.play.Tile, r.pause.Tile, widgets.Grow(r.Slider), r.clock, r.earlier.Tile, r.later.Tile)
	bar := widgets.Panel(p.Background, 0, widgets.Pad(4, 12, r.controls))
	r.Content = widgets.Column(0, widgets.Grow(widgets.Stack(r.View, container.NewCenter(r.note))), bar)
	return r
}

// Follow turns to the end of a session's latest recording, unless it shows that session already.
func (r *Replay) Follow(session *core.Session) {
	if session.ID == r.session {
		return
	}
	r.Leave()
	r.session = session.ID
	r.say(translations.T("replay.loading"))
	r.list.Ask(r.env, core.Recordings{Session: session.ID}, func(all []core.Recording, err error) {
		r.all = all
		switch {
		case err != nil:
			r.say(present.Problem(err))
		case len(all) == 0:
			r.say(translations.T("replay.none"))
		default:
			r.load(len(all) - 1)
		}
	})
}

// Leave lets go of the recording.
func (r *Replay) Leave() {
	if r.session != "" {
		r.session = ""
		r.all = nil
		r.list.Stop()
		r.unload()
	}
}

func (r *Replay) unload() {
	r.stop()
	r.drop()
	if r.wanted != nil {
		core.SendLatest(r.wanted, 0) // cuts a long seek short
		close(r.wanted)
		r.wanted = nil
	}
	r.Disconnect()
}

func (r *Replay) say(note string) {
	r.note.Set(note, theme.Island.Dim)
	widgets.ShowIf(len(r.all) > 0, r.controls)
	r.Content.Refresh()
}

func (r *Replay) load(part int) {
	r.unload()
	ctx, drop := context.WithCancel(r.env.Ctx)
	r.part = part
	r.drop = drop
	r.earlier.Enable(part > 0)
	r.later.Enable(part < len(r.all)-1)
	r.say(translations.T("replay.loading"))
	session := r.session
	name := r.all[part].Name
	go func() {
		c, err := fetchCast(ctx, r.env.Client, session, name)
		r.env.Do(func() {
			switch {
			case ctx.Err() != nil:
			case err != nil:
				r.say(present.Problem(err))
			default:
				r.begin(ctx, c)
			}
		})
	}()
}

func (r *Replay) begin(ctx context.Context, c *cast) {
	wanted := make(chan float64, 1)
	r.wanted = wanted
	r.Slider.Max = max(c.length(), 0.1)
	r.Slider.Value = r.Slider.Max
	r.Slider.Step = r.Slider.Max / 200
	r.Slider.Refresh()
	wanted <- r.Slider.Max
	go c.play(wanted, func(s *screen.Screen, at time.Time) {
		r.env.Do(func() {
			if ctx.Err() != nil {
				return
			}
			r.screen = s
			r.draw()
			r.clock.Set(present.Instant(at), r.palette.Dim)
			if r.note.String() != "" {
				r.say("")
			}
			widgets.Arrange(r.controls)
		})
	})
}

func (r *Replay) start() {
	if r.wanted == nil {
		return
	}
	if r.Slider.Value >= r.Slider.Max {
		r.Slider.Value = 0
	}
	r.playing(true)
	r.advance()
}

func (r *Replay) advance() {
	r.Slider.Value = min(r.Slider.Value+playEvery.Seconds(), r.Slider.Max)
	r.Slider.Refresh()
	core.SendLatest(r.wanted, r.Slider.Value)
	if r.Slider.Value < r.Slider.Max {
		r.tick.Set(r.env, playEvery, r.advance)
	} else {
		r.stop()
	}
}

func (r *Replay) stop() {
	r.tick.Stop()
	r.playing(false)
}

func (r *Replay) playing(playing bool) {
	widgets.ShowIf(!playing, r.play.Tile)
	widgets.ShowIf(playing, r.pause.Tile)
	widgets.Arrange(r.controls)
}
