// Package pairings keeps this device's key, and who it is paired with.
package pairings

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"skerry/core"
	"skerry/core/remote/link"
	"skerry/platform/files"
)

const (
	format  = 1
	maxFile = 1 << 20
)

// Records is the content of devices.json. It holds no secret that is not sealed.
type Records struct {
	Format   int       `json:"format"`
	Devices  []Device  `json:"devices,omitempty"`
	Machines []Machine `json:"machines,omitempty"`
}

// A Device is one that may connect to this workstation.
type Device struct {
	Key      []byte             `json:"key"`
	Name     string             `json:"name"`
	Terminal core.TerminalRight `json:"terminal"`
	PairedAt time.Time          `json:"paired_at"`
	SeenAt   time.Time          `json:"seen_at"`
	Alerts   []byte             `json:"alerts,omitempty"` // its subscription, sealed
}

// ID stands for its key.
func (d Device) ID() string { return core.Digest(string(d.Key))[:16] }

// A Machine is a workstation that this device connects to: by its key and routes, or with ssh.
type Machine struct {
	Name   string       `json:"name"`
	Key    []byte       `json:"key,omitempty"`
	Routes []link.Route `json:"routes,omitempty"`
	SSH    string       `json:"ssh,omitempty"`
	SeenAt time.Time    `json:"seen_at"`
}

// A Store is in one folder.
type Store struct {
	// Keyring says that the system may have one.
	Keyring bool
	Folder  string

	mu      sync.Mutex
	keyLock sync.Mutex // apart, since a keyring may wait for its password
	key     link.Key
}

func (s *Store) path() string { return filepath.Join(s.Folder, "devices.json") }

// Read gives what is stored.
func (s *Store) Read() (records Records, err error) {
	data, err := load(s.path())
	_, data = files.CutMark(data)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(data)) == 0 {
		return records, nil
	} else if err == nil {
		err = json.Unmarshal(data, &records)
	}
	if records.Format > format {
		return Records{}, core.NewMessage("link.newerFile", "File", s.path())
	} else if err != nil {
		return Records{}, core.NewMessage("file.unreadable", "File", s.path(), "Cause", err)
	}
	return records, nil
}

// Change stores an edit. A file that cannot be read is never overwritten.
func (s *Store) Change(edit func(*Records)) error { return s.ChangeThen(edit, func() {}) }

// ChangeThen also calls then, if the edit is stored, before any other is made.
func (s *Store) ChangeThen(edit func(*Records), then func()) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	records, err := s.Read()
	if err != nil {
		return err
	}
	edit(&records)
	records.Format = format
	data, _ := json.MarshalIndent(records, "", "  ")
	err = write(s.path(), append(data, '\n'))
	if err == nil {
		then()
	}
	return err
}

func write(path string, data []byte) error {
	if err := store(path, data); err != nil {
		return core.NewMessage("file.unwritable", "File", path, "Cause", err)
	}
	return nil
}

// KeyFile is where the key is if there was no keyring to take it.
func (s *Store) KeyFile() string { return filepath.Join(s.Folder, "device.key") }

// Account names its place in the keyring.
func (s *Store) Account() string { return "device key of " + s.Folder }

// Files lists all that it may have written.
func (s *Store) Files() []string { return []string{s.path(), s.KeyFile()} }

// Key gives this device's. It makes one only if nothing is paired, so a keyring that is locked for now costs no pairing.
func (s *Store) Key() (link.Key, error) {
	s.keyLock.Lock()
	defer s.keyLock.Unlock()
	if s.key.Private != nil {
		return s.key, nil
	}
	account := s.Account()
	data, err := load(s.KeyFile())
	_, data = files.CutMark(data)
	text := strings.TrimSpace(string(data))
	if errors.Is(err, fs.ErrNotExist) && s.Keyring {
		text, err = getSecret(account)
	}
	if text == "" {
		if records, unread := s.Read(); unread != nil {
			return s.key, unread
		} else if records.needsKey() {
			return s.key, core.NewMessage("link.noKey", "Cause", cmp.Or(err, fs.ErrNotExist))
		}
		made := make([]byte, 32)
		_, _ = rand.Read(made) // documented never to fail
		text = hex.EncodeToString(made)
		if !s.Keyring || setSecret(account, text) != nil {
			if err := write(s.KeyFile(), []byte(text+"\n")); err != nil {
				return s.key, err
			}
		}
	}
	private, err := hex.DecodeString(text)
	if err == nil {
		s.key, err = link.KeyOf(private)
	}
	if err != nil {
		return link.Key{}, core.NewMessage("link.noKey", "Cause", err)
	}
	return s.key, nil
}

func (r Records) needsKey() bool {
	for _, machine := range r.Machines {
		if machine.Key != nil {
			return true
		}
	}
	return len(r.Devices) > 0
}

// Unique gives a name for people that taken does not report.
func Unique(name string, taken func(string) bool) string {
	name = strings.TrimSpace(core.Clip(core.Headline(name), 40))
	for n, base := 2, name; name == "" || taken(name); n++ {
		name = strings.TrimSpace(base + " " + strconv.Itoa(n))
	}
	return name
}
