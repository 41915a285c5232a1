package island

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/ui/card"
	"skerry/ui/kit"
)

// OfferTime is how long the offer of a rule stays on the island. After that it waits in Settings.
const OfferTime = 15 * time.Second

// noticeView is the notice that is up.
type noticeView struct {
	notice  core.Notice
	content fyne.CanvasObject
	lapse   kit.Alarm
}

// dueNotice gives the first notice that is still to be shown, or nil.
func (i *Island) dueNotice() *core.Notice {
	for notice := range i.lapsed {
		if !slices.Contains(i.snapshot.Notices, notice) {
			delete(i.lapsed, notice)
		}
	}
	for n, notice := range i.snapshot.Notices {
		if !i.lapsed[notice] {
			return &i.snapshot.Notices[n]
		}
	}
	return nil
}

func (i *Island) drawNotice() (fyne.CanvasObject, fyne.Size) {
	v := &i.notice
	if notice := *i.dueNotice(); v.content == nil || notice != v.notice {
		v.clear()
		host := card.Host{Env: i.env, Palette: palette, Width: previewWidth - 2*requestMargin}
		v.notice, v.content = notice, kit.Pad(requestMargin, requestMargin, card.NewNotice(host, notice))
		if notice.Kind == core.RuleOffered {
			v.lapse.Set(i.env, OfferTime, func() {
				i.lapsed[notice] = true
				i.draw()
			})
		}
	}
	return v.content, fyne.NewSize(previewWidth, v.content.MinSize().Height)
}

func (v *noticeView) clear() {
	v.lapse.Stop()
	v.content = nil
}
