package triage

import (
	"time"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
)

// A Digest says what has happened while the user was away.
type Digest struct {
	// Summary counts the groups' rows, on one line.
	Summary string
	// Groups are what waits, what has failed, what has finished and what has ended. A digest with no news has none.
	Groups []Group
}

// DigestSince sums up the time since the user left. It takes the sessions that have ended from past.
func DigestSince(snapshot *core.Snapshot, past []core.Session, left time.Time) Digest {
	var waiting, failed, finished, ended []Row
	hasNews := false
	for _, row := range Rows(snapshot) {
		isNew := row.Since().After(left)
		switch state := row.Session.State; {
		case !row.NeedsUser():
			continue
		case state == core.Waiting:
			waiting = append(waiting, row) // an agent that waits is always worth a mention
		case state == core.Failed && isNew:
			failed = append(failed, row)
		case state == core.Done && isNew:
			finished = append(finished, row)
		default:
			continue
		}
		hasNews = hasNews || isNew
	}
	for i := range past {
		if s := &past[i]; s.HeardAt.After(left) && s.Task != "" {
			ended = append(ended, RowOf(snapshot, s))
		}
	}
	var d Digest
	if hasNews || len(ended) > 0 {
		d.add("waiting", waiting)
		d.add("failed", failed)
		d.add("finished", finished)
		d.add("ended", ended)
	}
	return d
}

func (d *Digest) add(key string, rows []Row) {
	if len(rows) > 0 {
		name := translations.T("digest."+key, "Count", len(rows))
		d.Groups = append(d.Groups, Group{Key: key, Name: name, Rows: rows})
		d.Summary = present.Join(d.Summary, name)
	}
}
