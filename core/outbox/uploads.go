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

// Limits on the copies of files. A parcel stays on the list for as long again.
const (
	maxCopies = 256 << 20
	keepFor   = 24 * time.Hour
)

func (o *Outbox) give(ctx context.Context, a core.SendFiles) error {
	session, err := o.recipient(ctx, a.Session)
	if err != nil {
		return err
	}
	o.copying.Lock()
	defer o.copying.Unlock()
	parcels, err := o.copyAll(session.ID, a.Paths)
	if err != nil {
		return err
	}
	for i := 0; o.Hub.Latest().Settings.NoteWindowTitle && i < len(parcels); i++ {
		parcels[i].Window = core.Headline(a.Window)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	err = o.put(parcels...)
	if err != nil {
		o.dropCopies(parcels)
	}
	return err
}

// copyAll copies all or nothing. It needs the lock for copying.
func (o *Outbox) copyAll(session string, paths []string) (parcels []core.OutboxItem, err error) {
	parcels = make([]core.OutboxItem, len(paths))
	for i, path := range paths {
		parcels[i], err = o.parcelOf(path)
		if err != nil {
			return nil, err
		}
		parcels[i].Session = session
	}
	err = o.makeRoom(session, parcels)
	for i := 0; err == nil && i < len(parcels); i++ {
		if parcels[i].Kind == core.OutboxFile {
			err = copyFile(paths[i], parcels[i].Path, parcels[i].Size)
		}
	}
	if err != nil {
		o.dropCopies(parcels)
	}
	return parcels, err
}

func (o *Outbox) dropCopies(parcels []core.OutboxItem) {
	for _, parcel := range parcels {
		o.dropCopy(parcel)
	}
}

// parcelOf gives a folder by its path, since it may be a whole project.
func (o *Outbox) parcelOf(path string) (core.OutboxItem, error) {
	parcel := core.OutboxItem{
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
		return parcel, core.NewMessage("talk.noFile", "File", path)
	case err != nil:
		return parcel, core.NewMessage("file.unreadable", "File", path, "Cause", err)
	case info.IsDir():
		return parcel, nil
	case !info.Mode().IsRegular():
		return parcel, core.NewMessage("talk.notAFile", "File", path)
	}
	parcel.Kind, parcel.Size = core.OutboxFile, info.Size()
	parcel.Path = filepath.Join(o.Uploads, parcel.ID, strings.ToValidUTF8(parcel.Text, "_"))
	return parcel, nil
}

// makeRoom gives up the oldest copies that have been sent, but never one that is still waiting.
func (o *Outbox) makeRoom(session string, parcels []core.OutboxItem) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(parcels) == 0 || len(parcels)+len(o.queued(session, core.OutboxFile, core.OutboxFolder)) > maxQueued {
		return core.NewMessage("talk.full", "Limit", maxQueued)
	}
	var needed, spare int64
	for _, p := range slices.Concat(o.parcels, parcels) {
		if p.State == core.Queued {
			needed += p.Size
		} else if o.hasCopy(p) {
			spare += p.Size
		}
	}
	if needed > maxCopies {
		return core.NewMessage("talk.noRoom", "Limit", maxCopies>>20)
	}
	for _, p := range o.parcels {
		if needed+spare > maxCopies && p.State != core.Queued && o.hasCopy(p) {
			o.dropCopy(p)
			spare -= p.Size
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

// folderOf gives the place for a parcel's copy. A message's id is its sender's choice, and may be no safe name.
func (o *Outbox) folderOf(p core.OutboxItem) string {
	if p.Kind == core.OutboxMessage {
		return filepath.Join(o.Uploads, core.Digest(p.ID)[:16])
	}
	return filepath.Join(o.Uploads, p.ID)
}

func (o *Outbox) hasCopy(p core.OutboxItem) bool {
	return p.Kind == core.OutboxFile && files.Exists(p.Path)
}

func (o *Outbox) dropCopy(p core.OutboxItem) {
	if p.Kind == core.OutboxFile || p.Kind == core.OutboxMessage {
		_ = os.RemoveAll(o.folderOf(p)) // what is left is tried again at the next start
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
		known := slices.ContainsFunc(o.parcels, func(p core.OutboxItem) bool { return o.folderOf(p) == folder })
		if !known && entry.Name() != o.incoming {
			_ = os.RemoveAll(folder) // what is left is tried again at the next start
		}
	}
}

// expire needs the lock. It gives the time of the next expiry, or zero.
func (o *Outbox) expire(now time.Time) (next time.Time) {
	for _, p := range slices.Clone(o.parcels) {
		// A message may have waited for days, and its sender has yet to see what became of it.
		since := p.At
		if p.Kind == core.OutboxMessage {
			since = slices.MaxFunc([]time.Time{p.At, p.SentAt, p.FailedAt}, time.Time.Compare)
		}
		due := since.Round(0).Add(keepFor) // by the wall clock, which runs on while the machine sleeps
		if p.Kind == core.OutboxNote && p.State == core.Queued {
			due = due.Add(keepNotesFor)
		}
		switch {
		case p.Kind == core.OutboxMessage && p.State == core.Queued:
			continue
		case now.Before(due):
		case now.Sub(due) >= keepFor && o.forget(p) == nil:
			o.Hub.OutboxChanged()
			continue
		default:
			o.dropCopy(p)
			if p.State == core.Queued {
				o.fail(p, core.Undelivered, core.NewMessage("talk.expired"))
			}
			due = now.Add(time.Hour)
		}
		next = core.Earliest(next, due)
	}
	return next
}
