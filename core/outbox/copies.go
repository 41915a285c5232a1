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

const (
	// maxCopies is the most bytes that all copies of files may take together.
	maxCopies = 256 << 20
	// keepFor is how long a copy is kept. Its item stays on the list for as long again.
	keepFor = 24 * time.Hour
)

func (o *Outbox) sendFiles(ctx context.Context, action core.SendFiles) error {
	session, err := o.recipient(ctx, action.Session)
	if err != nil {
		return err
	}
	o.copying.Lock()
	defer o.copying.Unlock()
	items, err := o.copyAll(session.ID, action.Paths)
	if err != nil {
		return err
	}
	if o.Hub.Latest().Settings.NoteWindowTitle {
		for i := range items {
			items[i].Window = core.FirstLine(action.Window)
		}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	err = o.put(items...)
	if err != nil {
		o.dropCopies(items)
	}
	return err
}

// copyAll makes an item for each path, and copies the files among them. If one fails, no copy is left.
// The caller holds o.copying.
func (o *Outbox) copyAll(session string, paths []string) ([]core.OutboxItem, error) {
	items := make([]core.OutboxItem, len(paths))
	for i, path := range paths {
		item, err := o.itemFor(path)
		if err != nil {
			return nil, err
		}
		item.Session = session
		items[i] = item
	}
	if err := o.makeRoom(session, items); err != nil {
		return nil, err
	}
	for i, item := range items {
		if item.Kind != core.OutboxFile {
			continue
		}
		if err := copyFile(paths[i], item.Path, item.Size); err != nil {
			o.dropCopies(items)
			return nil, err
		}
	}
	return items, nil
}

func (o *Outbox) dropCopies(items []core.OutboxItem) {
	for _, item := range items {
		o.dropCopy(item)
	}
}

// itemFor makes the item for a file or a folder. A folder may be a whole project, so it is sent as a path, uncopied.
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
	item.Kind = core.OutboxFile
	item.Size = info.Size()
	item.Path = filepath.Join(o.Uploads, item.ID, strings.ToValidUTF8(item.Text, "_"))
	return item, nil
}

// makeRoom checks that new items are within the limits. To make room for them it removes the oldest copies that have
// been sent, but never a copy that is still queued.
func (o *Outbox) makeRoom(session string, items []core.OutboxItem) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	alreadyQueued := len(o.queued(session, core.OutboxFile, core.OutboxFolder))
	if len(items) == 0 || len(items)+alreadyQueued > maxQueued {
		return core.NewMessage("talk.full", "Limit", maxQueued)
	}
	var needed, removable int64
	for _, item := range slices.Concat(o.items, items) {
		if item.State == core.Queued {
			needed += item.Size
		} else if o.hasCopy(item) {
			removable += item.Size
		}
	}
	if needed > maxCopies {
		return core.NewMessage("talk.noRoom", "Limit", maxCopies>>20)
	}
	for _, item := range o.items {
		if needed+removable > maxCopies && item.State != core.Queued && o.hasCopy(item) {
			o.dropCopy(item)
			removable -= item.Size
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
	if err := writeFile(to, os.O_EXCL, io.LimitReader(source, size)); err != nil {
		return core.NewMessage("file.unwritable", "File", to, "Cause", err)
	}
	return nil
}

// writeFile writes content to a private file, which it creates along with its folder. The flag is for [os.OpenFile].
func writeFile(path string, flag int, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// folderOf returns the folder for an item's copy.
// The sender chooses a message's id, which may be unsafe as a file name, so that id is hashed.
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

// dropStrayCopies removes the copies that belong to no item, as a crash can leave them.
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

// expire removes old copies and items, and returns when to call it again, or zero. The caller holds the lock.
func (o *Outbox) expire(now time.Time) (next time.Time) {
	for _, item := range slices.Clone(o.items) {
		if item.Kind == core.OutboxMessage && item.State == core.Queued {
			continue
		}
		due := expiryOf(item)
		if now.Before(due) {
			next = core.Earliest(next, due)
			continue
		}
		if now.Sub(due) >= keepFor {
			if err := o.forget(item); err == nil {
				o.Hub.OutboxChanged()
				continue
			}
		}
		o.dropCopy(item)
		if item.State == core.Queued {
			o.fail(item, core.Undelivered, core.NewMessage("talk.expired"))
		}
		next = core.Earliest(next, now.Add(time.Hour))
	}
	return next
}

// expiryOf returns the time at which an item loses its copy and, if it is still queued, fails.
func expiryOf(item core.OutboxItem) time.Time {
	since := item.At
	// A message may have been queued for days, and its sender has yet to see what became of it.
	if item.Kind == core.OutboxMessage {
		since = slices.MaxFunc([]time.Time{item.At, item.SentAt, item.FailedAt}, time.Time.Compare)
	}
	due := since.Round(0).Add(keepFor) // by the wall clock, which keeps running while the machine sleeps
	if item.Kind == core.OutboxNote && item.State == core.Queued {
		due = due.Add(keepNotesFor)
	}
	return due
}
