package config

import (
	"context"
	"log/slog"
	"os"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// An editor may save in several steps.
	savingTime = 100 * time.Millisecond
	// A file that is gone or empty for less than this was only being saved, and its rules hold meanwhile.
	goneTime = time.Second
	// A file that is not there cannot be watched, and a link that is replaced tells of nothing.
	unwatchedEvery, watchedEvery = 800 * time.Millisecond, 30 * time.Second
)

// Watch calls changed soon after the file at path changes, until ctx ends. It watches the file
// anew each time, since editors save by renaming and a watch on the folder would wake for every write to the database.
func Watch(ctx context.Context, path string, changed func()) {
	type version struct {
		size     int64
		modified time.Time
	}
	watcher, unwatchable := fsnotify.NewWatcher()
	if unwatchable != nil {
		watcher = &fsnotify.Watcher{} // whose channels are silent
	} else {
		defer watcher.Close()
	}
	var goneSince time.Time
	for seen := (version{size: -1}); ctx.Err() == nil; { // it may have changed before the watch began
		wait := unwatchedEvery
		if info, err := os.Lstat(path); unwatchable == nil && err == nil && info.Mode().IsRegular() {
			_ = watcher.Remove(path)
			if watcher.Add(path) == nil {
				wait = watchedEvery
			}
		}
		var now version
		if info, err := os.Stat(path); err == nil {
			now = version{size: info.Size(), modified: info.ModTime()}
		}
		if now.size > 0 || seen.size <= 0 {
			goneSince = time.Time{}
		} else if goneSince.IsZero() {
			goneSince = time.Now()
		}
		if time.Since(goneSince) < goneTime {
			wait = savingTime
		} else if now != seen {
			seen = now
			changed()
		}
		select {
		case <-ctx.Done():
		case <-time.After(wait):
		case err := <-watcher.Errors:
			slog.Warn("watching the settings", "error", err)
		case <-watcher.Events:
			time.Sleep(savingTime)
		}
	}
}
