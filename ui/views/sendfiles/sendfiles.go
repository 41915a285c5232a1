// Package sendfiles takes what the user drops, pastes or captures to a session of their choice.
package sendfiles

import (
	"bytes"
	"cmp"
	"errors"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"skerry/core"
	"skerry/platform/capture"
	"skerry/ui/present"
	"skerry/ui/widgets"
)

const (
	thumbnailHeight = 140
	maxPixels       = 40 << 20
)

// An Attachment is files and folders, or else a picture.
type Attachment struct {
	Paths   []string
	Picture []byte // as a PNG file, unless it has a name
	File    string // that name
	Window  string // the title of the one that the user came from
}

// Dropped gives what was dropped on a window.
func Dropped(items []fyne.URI) (a Attachment) {
	for _, item := range items {
		a.Paths = append(a.Paths, item.Path())
	}
	return a
}

// Name says what it is.
func (a Attachment) Name() string {
	names := make([]string, len(a.Paths))
	for i, path := range a.Paths {
		names[i] = filepath.Base(path)
	}
	if a.File != "" {
		return present.Join(a.File)
	} else if a.Picture != nil {
		return present.Picture(len(a.Picture))
	}
	return present.Join(strings.Join(names, ", "))
}

// Thumbnail shows a picture, so that the user sees what a model will. For anything else it is hidden.
func (a Attachment) Thumbnail() fyne.CanvasObject {
	thumbnail := &canvas.Image{FillMode: canvas.ImageFillContain}
	if size, err := png.DecodeConfig(bytes.NewReader(a.Picture)); err == nil && size.Width*size.Height <= maxPixels {
		thumbnail.Image, _ = png.Decode(bytes.NewReader(a.Picture))
	}
	thumbnail.SetMinSize(fyne.NewSize(0, thumbnailHeight))
	thumbnail.Hidden = thumbnail.Image == nil
	return thumbnail
}

// Noting gives it with the title of the frontmost other window, which is read only if the user has asked for that.
func (a Attachment) Noting(settings core.Settings) Attachment {
	if settings.NoteWindowTitle && a.Window == "" {
		if windows := capture.Windows(); len(windows) > 0 {
			a.Window = windows[0].Title
		}
	}
	return a
}

// Send hands it to a session, and calls done on the loop.
func (a Attachment) Send(env widgets.Env, session string, done func(error)) {
	go func() {
		err := a.send(env, session)
		env.Do(func() { done(err) })
	}()
}

func (a Attachment) send(env widgets.Env, session string) error {
	return AsFiles([]Attachment{a}, func(paths []string) error {
		return env.Client.Send(env.Ctx, core.Command{
			ID:     core.NewID(),
			Via:    env.Via,
			Action: core.SendFiles{Session: session, Paths: paths, Window: a.Window},
		})
	})
}

// AsFiles calls use with the attachments' paths. A picture is written to a file only for that call.
func AsFiles(attachments []Attachment, use func(paths []string) error) error {
	var paths []string
	for _, a := range attachments {
		paths = append(paths, a.Paths...)
		if a.Picture == nil {
			continue
		}
		folder, err := os.MkdirTemp("", "skerry-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		name := cmp.Or(a.File, time.Now().Format("screenshot-2006-01-02-150405.png"))
		paths = append(paths, filepath.Join(folder, filepath.Base(name)))
		if err := os.WriteFile(paths[len(paths)-1], a.Picture, 0o600); err != nil {
			return err
		}
	}
	return use(paths)
}

// Paste calls done, on the loop, with the picture on the clipboard.
func Paste(env widgets.Env, done func(Attachment, error)) {
	go func() {
		picture, err := capture.Clipboard()
		if errors.Is(err, capture.ErrNoImage) {
			err = core.NewMessage("gift.noImage")
		}
		env.Do(func() { done(Attachment{Picture: picture}, err) })
	}()
}

// Pick has the user choose a picture on a phone, and may then call done on the loop.
func Pick(env widgets.Env, done func(Attachment, error)) {
	env.Pick(func(name string, data []byte, err error) {
		// Agents go by the ending, which a phone's names may lack.
		if kind, isImage := strings.CutPrefix(http.DetectContentType(data), "image/"); isImage && filepath.Ext(name) == "" {
			name += "." + kind
		}
		done(Attachment{Picture: append([]byte{}, data...), File: name}, err)
	})
}
