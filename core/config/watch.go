package config

import (
	"context"
	"os"
	"time"
)

const lookEvery = time.Second

// Watch calls changed soon after the file at path changes, until ctx ends. It
// looks rather than subscribes: editors save by renaming, and a watch on the
// folder would wake for every write to the database.
func Watch(ctx context.Context, path string, changed func()) {
	type version struct {
		size     int64
		modified time.Time
	}
	seen := version{size: -1} // it may have changed before the watch began
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		var now version
		if info, err := os.Stat(path); err == nil {
			now = version{size: info.Size(), modified: info.ModTime()}
		}
		if now != seen {
			seen = now
			changed()
		}
	}
}
