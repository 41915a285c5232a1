// Package pairings stores this device's key, and the devices and machines that it is paired with.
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

// Records is the content of devices.json. Every secret in it is sealed.
type Records struct {
	Format   int       `json:"format"`
	Devices  []Device  `json:"devices,omitempty"`
	Machines []Machine `json:"machines,omitempty"`
}

// A Device is a phone or another machine that may connect to this workstation.
type Device struct {
	Key      []byte             `json:"key"`
	Name     string             `json:"name"`
	Terminal core.TerminalRight `json:"terminal"`
	PairedAt time.Time          `json:"paired_at"`
	SeenAt   time.Time          `json:"seen_at"`
	Alerts   []byte             `json:"alerts,omitempty"` // the device's subscription, sealed
}

// ID returns a short digest of the device's key.
func (d Device) ID() string { return core.Digest(string(d.Key))[:16] }

// A Machine is a workstation that this device connects to: by its key and routes, or with ssh.
type Machine struct {
	Name   string       `json:"name"`
	Key    []byte       `json:"key,omitempty"`
	Routes []link.Route `json:"routes,omitempty"`
	SSH    string       `json:"ssh,omitempty"`
	SeenAt time.Time    `json:"seen_at"`
}

// A Store keeps the key and the records in one folder.
type Store struct {
	// Keyring says that the system may have a keyring, which is then preferred for the key.
	Keyring bool
	Folder  string

	mu      sync.Mutex
	keyLock sync.Mutex // separate from mu, because a keyring may wait for its password
	key     link.Key
}

func (s *Store) path() string { return filepath.Join(s.Folder, "devices.json") }

// Read returns the stored records. A missing or empty file has none.
func (s *Store) Read() (Records, error) {
	data, err := load(s.path())
	_, data = files.CutBOM(data)
	isEmpty := err == nil && len(bytes.TrimSpace(data)) == 0
	if isEmpty || errors.Is(err, fs.ErrNotExist) {
		return Records{}, nil
	}
	var records Records
	if err == nil {
		err = json.Unmarshal(data, &records)
	}
	if records.Format > format {
		return Records{}, core.NewMessage("link.newerFile", "File", s.path())
	}
	if err != nil {
		return Records{}, core.NewMessage("file.unreadable", "File", s.path(), "Cause", err)
	}
	return records, nil
}

// Change stores an edit. A file that cannot be read is never overwritten.
func (s *Store) Change(edit func(*Records)) error { return s.ChangeThen(edit, func() {}) }

// ChangeThen is [Store.Change], and also calls then once the edit is stored, before any other edit is made.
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
	if err := write(s.path(), append(data, '\n')); err != nil {
		return err
	}
	then()
	return nil
}

func write(path string, data []byte) error {
	if err := store(path, data); err != nil {
		return core.NewMessage("file.unwritable", "File", path, "Cause", err)
	}
	return nil
}

// KeyFile returns the file that holds the key if no keyring took it.
func (s *Store) KeyFile() string { return filepath.Join(s.Folder, "device.key") }

// Account returns the name of the key's entry in the keyring.
func (s *Store) Account() string { return "device key of " + s.Folder }

// Files lists the files that the store may have written.
func (s *Store) Files() []string { return []string{s.path(), s.KeyFile()} }

// Key returns this device's key. It makes a new key only if nothing is paired, so no pairing is lost
// to a keyring that is locked for the moment.
func (s *Store) Key() (link.Key, error) {
	s.keyLock.Lock()
	defer s.keyLock.Unlock()
	if s.key.Private != nil {
		return s.key, nil
	}
	text, err := s.loadSecret()
	if text == "" {
		text, err = s.createSecret(err)
		if err != nil {
			return link.Key{}, err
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

// loadSecret returns the key's secret in hex, from the key file or, without that file, from the keyring.
func (s *Store) loadSecret() (string, error) {
	data, err := load(s.KeyFile())
	if errors.Is(err, fs.ErrNotExist) && s.Keyring {
		return getSecret(s.Account())
	}
	_, data = files.CutBOM(data)
	return strings.TrimSpace(string(data)), err
}

// createSecret stores a new secret and returns it in hex. If a pairing needs the old key, createSecret
// fails instead, with loadErr as the cause.
func (s *Store) createSecret(loadErr error) (string, error) {
	records, err := s.Read()
	if err != nil {
		return "", err
	}
	if records.needsKey() {
		return "", core.NewMessage("link.noKey", "Cause", cmp.Or(loadErr, fs.ErrNotExist))
	}
	random := make([]byte, 32)
	_, _ = rand.Read(random) // documented never to fail
	text := hex.EncodeToString(random)
	if s.Keyring && setSecret(s.Account(), text) == nil {
		return text, nil
	}
	return text, write(s.KeyFile(), []byte(text+"\n"))
}

// needsKey reports whether any pairing depends on this device's key. A machine that is reached by ssh does not.
func (r Records) needsKey() bool {
	for _, machine := range r.Machines {
		if machine.Key != nil {
			return true
		}
	}
	return len(r.Devices) > 0
}

// Unique returns name, shortened for display. If that is empty or taken, Unique adds the first number that is free.
func Unique(name string, taken func(string) bool) string {
	base := strings.TrimSpace(core.Clip(core.FirstLine(name), 40))
	name = base
	for n := 2; name == "" || taken(name); n++ {
		name = strings.TrimSpace(base + " " + strconv.Itoa(n))
	}
	return name
}
