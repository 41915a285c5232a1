package island

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/ui/views/card"
	"skerry/ui/widgets"
)

// OfferTime is how long an offer stays on the island. After that it waits in the window.
const OfferTime = 15 * time.Second

// noticeView is the notice that the island shows.
type noticeView struct {
	notice  core.Notice
	content fyne.CanvasObject
	expiry  widgets.Alarm
}

// dueNotice gives the first notice that is still to be shown, or nil.
func (i *Island) dueNotice() *core.Notice {
	notices := slices.Clone(i.snapshot.Notices)
	for _, s := range i.snapshot.Sessions {
		if s.State == core.Failed && s.AtLimit && !s.Dismissed && !s.Muted {
			notices = append(notices, core.Notice{Kind: core.LimitHit, Session: s.ID})
		}
	}
	if i.snapshot.AsksToShare() {
		notices = append(notices, core.Notice{Kind: core.CheckoutShared})
	}
	for notice := range i.expired {
		if !slices.Contains(notices, notice) {
			delete(i.expired, notice)
		}
	}
	for n, notice := range notices {
		if !i.expired[notice] {
			return &notices[n]
		}
	}
	return nil
}

func (i *Island) drawNotice() (fyne.CanvasObject, fyne.Size) {
	notice := *i.dueNotice()
	if i.notice.content == nil || notice != i.notice.notice {
		i.showNotice(notice)
	}
	return i.notice.content, fyne.NewSize(previewWidth, i.notice.content.MinSize().Height)
}

func (i *Island) showNotice(notice core.Notice) {
	i.notice.clear()
	host := card.Host{Env: i.env, Palette: palette, Width: previewWidth - 2*requestMargin}
	expire := func() {
		i.expired[notice] = true
		i.draw()
	}
	var content fyne.CanvasObject
	switch notice.Kind {
	case core.CheckoutShared:
		content = card.NewMeeting(host, i.snapshot.SharedCheckout)
	case core.LimitHit:
		content = card.NewLimitHit(host, i.snapshot.Session(notice.Session), expire, func() {
			expire()
			i.HandOff(notice.Session)
		})
	default:
		content = card.NewNotice(host, notice)
	}
	i.notice.notice = notice
	i.notice.content = widgets.Pad(requestMargin, requestMargin, content)
	if notice.Kind != core.RuleAppeared {
		i.notice.expiry.Set(i.env, OfferTime, expire)
	}
}

func (v *noticeView) clear() {
	v.expiry.Stop()
	v.content = nil
}
