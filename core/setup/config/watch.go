package config

import (
	"context"
	"log/slog"
	"os"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// savingTime is how long to wait after a change, since an editor may save in several steps.
	savingTime = 100 * time.Millisecond
	// goneTime is how long a file has to be gone or empty for that to count. Until then it may only be being saved,
	// and its rules hold.
	goneTime = time.Second
	// unwatchedEvery is how often a file is looked at when it cannot be watched: when it is missing, or is a link,
	// whose replacement raises no event.
	unwatchedEvery = 800 * time.Millisecond
	// watchedEvery is how often a watched file is looked at anyway.
	watchedEvery = 30 * time.Second
)

// A version tells one state of a file from another. The zero version stands for a missing file.
type version struct {
	size     int64
	modified time.Time
}

func versionOf(path string) version {
	info, err := os.Stat(path)
	if err != nil {
		return version{}
	}
	return version{size: info.Size(), modified: info.ModTime()}
}

// Watch calls changed once at the start, and then soon after each change of the file at path, until ctx ends.
func Watch(ctx context.Context, path string, changed func()) {
	watcher, err := fsnotify.NewWatcher()
	canWatch := err == nil
	if canWatch {
		defer watcher.Close()
	} else {
		watcher = &fsnotify.Watcher{} // Its channels are nil, and so never ready.
	}
	seen := version{size: -1} // No file has this version. The file may have changed before the watch began.
	var goneSince time.Time
	for ctx.Err() == nil {
		wait := unwatchedEvery
		if canWatch && watchAnew(watcher, path) {
			wait = watchedEvery
		}
		current := versionOf(path)
		isGone := current.size <= 0 && seen.size > 0
		if !isGone {
			goneSince = time.Time{}
		} else if goneSince.IsZero() {
			goneSince = time.Now()
		}
		if time.Since(goneSince) < goneTime {
			wait = savingTime
		} else if current != seen {
			seen = current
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

// watchAnew watches the file that is at path now, and reports whether it could. The watch has to be renewed because
// editors save by renaming. A watch on the folder would wake for every write to the database.
func watchAnew(watcher *fsnotify.Watcher, path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	_ = watcher.Remove(path)
	return watcher.Add(path) == nil
}
