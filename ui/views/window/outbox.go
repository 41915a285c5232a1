package window

import (
	"skerry/core"
	"skerry/ui/widgets"
)

// An outboxFollower keeps a frame's outbox up to date. The zero outboxFollower has fetched nothing.
type outboxFollower struct {
	seen  int // one more than the version
	fetch widgets.Fetch[[]core.OutboxItem]
}

func (p *outboxFollower) follow(f *frame, changed func()) {
	if p.seen != f.snapshot.OutboxVersion+1 {
		p.seen = f.snapshot.OutboxVersion + 1
		p.fetch.Ask(f.env, core.OutboxItems{}, func(outbox []core.OutboxItem, _ error) {
			f.outbox = outbox
			changed()
		})
	}
}

func (p *outboxFollower) stop() {
	p.fetch.Stop()
	p.seen = 0
}
