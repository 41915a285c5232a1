package window

import (
	"skerry/core"
	"skerry/ui/widgets"
)

// A parcelFollower keeps a frame's parcels as they are. The zero one has seen none.
type parcelFollower struct {
	seen  int // one more than the version
	fetch widgets.Fetch[[]core.OutboxItem]
}

func (p *parcelFollower) follow(f *frame, changed func()) {
	if p.seen != f.snapshot.OutboxVersion+1 {
		p.seen = f.snapshot.OutboxVersion + 1
		p.fetch.Ask(f.env, core.OutboxItems{}, func(parcels []core.OutboxItem, _ error) {
			f.parcels = parcels
			changed()
		})
	}
}

func (p *parcelFollower) stop() {
	p.fetch.Stop()
	p.seen = 0
}
