package outbox

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/platform/files"
)

// Limits on the copies of files. An item stays on the list for as long again.
const (
	maxCopies = 256 << 20
	keepFor   = 24 * time.Hour
)

func (o *Outbox) sendFiles(ctx context.Context, a core.SendFiles) error {
	session, err := o.recipient(ctx, a.Session)
	if err != nil {
		return err
	}
	o.copying.Lock()
	defer o.copying.Unlock()
	items, err := o.copyAll(session.ID, a.Paths)
	if err != nil {
		return err
	}
	for i := 0; o.Hub.Latest().Settings.NoteWindowTitle && i < len(items); i++ {
		items[i].Window = core.Headline(a.Window)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	err = o.put(items...)
	if err != nil {
		o.dropCopies(items)
	}
	return err
}

// copyAll copies all or nothing. It needs the lock for copying.
func (o *Outbox) copyAll(session string, paths []string) (items []core.OutboxItem, err error) {
	items = make([]core.OutboxItem, len(paths))
	for i, path := range paths {
		items[i], err = o.itemFor(path)
		if err != nil {
			return nil, err
		}
		items[i].Session = session
	}
	err = o.makeRoom(session, items)
	for i := 0; err == nil && i < len(items); i++ {
		if items[i].Kind == core.OutboxFile {
			err = copyFile(paths[i], items[i].Path, items[i].Size)
		}
	}
	if err != nil {
		o.dropCopies(items)
	}
	return items, err
}

func (o *Outbox) dropCopies(items []core.OutboxItem) {
	for _, item := range items {
		o.dropCopy(item)
	}
}

// itemFor gives a folder by its path, since it may be a whole project.
func (o *Outbox) itemFor(path string) (core.OutboxItem, error) {
	item := core.OutboxItem{
		ID:    core.NewID(),
		Kind:  core.OutboxFolder,
		State: core.Queued,
		Text:  filepath.Base(path),
		Path:  filepath.Clean(path),
		At:    time.Now(),
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || !filepath.IsAbs(path):
		return item, core.NewMessage("talk.noFile", "File", path)
	case err != nil:
		return item, core.NewMessage("file.unreadable", "File", path, "Cause", err)
	case info.IsDir():
		return item, nil
	case !info.Mode().IsRegular():
		return item, core.NewMessage("talk.notAFile", "File", path)
	}
	item.Kind, item.Size = core.OutboxFile, info.Size()
	item.Path = filepath.Join(o.Uploads, item.ID, strings.ToValidUTF8(item.Text, "_"))
	return item, nil
}

// makeRoom gives up the oldest copies that have been sent, but never one that is still waiting.
func (o *Outbox) makeRoom(session string, items []core.OutboxItem) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(items) == 0 || len(items)+len(o.queued(session, core.OutboxFile, core.OutboxFolder)) > maxQueued {
		return core.NewMessage("talk.full", "Limit", maxQueued)
	}
	var needed, spare int64
	for _, item := range slices.Concat(o.items, items) {
		if item.State == core.Queued {
			needed += item.Size
		} else if o.hasCopy(item) {
			spare += item.Size
		}
	}
	if needed > maxCopies {
		return core.NewMessage("talk.noRoom", "Limit", maxCopies>>20)
	}
	for _, item := range o.items {
		if needed+spare > maxCopies && item.State != core.Queued && o.hasCopy(item) {
			o.dropCopy(item)
			spare -= item.Size
		}
	}
	return nil
}

func copyFile(from, to string, size int64) error {
	source, _, err := files.Open(from)
	if err != nil {
		return core.NewMessage("file.unreadable", "File", from, "Cause", err)
	}
	defer source.Close()
	var copied *os.File
	err = os.MkdirAll(filepath.Dir(to), 0o700)
	if err == nil {
		copied, err = os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	}
	if err == nil {
		_, err = io.Copy(copied, io.LimitReader(source, size))
		err = errors.Join(err, copied.Close())
	}
	if err != nil {
		return core.NewMessage("file.unwritable", "File", to, "Cause", err)
	}
	return nil
}

// folderOf gives the place for an item's copy. A message's id is its sender's choice, and may be no safe name.
func (o *Outbox) folderOf(item core.OutboxItem) string {
	if item.Kind == core.OutboxMessage {
		return filepath.Join(o.Uploads, core.Digest(item.ID)[:16])
	}
	return filepath.Join(o.Uploads, item.ID)
}

func (o *Outbox) hasCopy(item core.OutboxItem) bool {
	return item.Kind == core.OutboxFile && files.Exists(item.Path)
}

func (o *Outbox) dropCopy(item core.OutboxItem) {
	if item.Kind == core.OutboxFile || item.Kind == core.OutboxMessage {
		_ = os.RemoveAll(o.folderOf(item)) // what is left is tried again at the next start
	}
}

// dropStrayCopies removes what a crash has left.
func (o *Outbox) dropStrayCopies() {
	o.copying.Lock()
	defer o.copying.Unlock()
	o.mu.Lock()
	defer o.mu.Unlock()
	entries, _ := os.ReadDir(o.Uploads)
	for _, entry := range entries {
		folder := filepath.Join(o.Uploads, entry.Name())
		known := slices.ContainsFunc(o.items, func(item core.OutboxItem) bool { return o.folderOf(item) == folder })
		if !known && entry.Name() != o.incomingFolder {
			_ = os.RemoveAll(folder) // what is left is tried again at the next start
		}
	}
}

// expire needs the lock. It gives the time of the next expiry, or zero.
func (o *Outbox) expire(now time.Time) (next time.Time) {
	for _, item := range slices.Clone(o.items) {
		// A message may have waited for days, and its sender has yet to see what became of it.
		since := item.At
		if item.Kind == core.OutboxMessage {
			since = slices.MaxFunc([]time.Time{item.At, item.SentAt, item.FailedAt}, time.Time.Compare)
		}
		due := since.Round(0).Add(keepFor) // by the wall clock, which runs on while the machine sleeps
		if item.Kind == core.OutboxNote && item.State == core.Queued {
			due = due.Add(keepNotesFor)
		}
		switch {
		case item.Kind == core.OutboxMessage && item.State == core.Queued:
			continue
		case now.Before(due):
		case now.Sub(due) >= keepFor && o.forget(item) == nil:
			o.Hub.OutboxChanged()
			continue
		default:
			o.dropCopy(item)
			if item.State == core.Queued {
				o.fail(item, core.Undelivered, core.NewMessage("talk.expired"))
			}
			due = now.Add(time.Hour)
		}
		next = core.Earliest(next, due)
	}
	return next
}
