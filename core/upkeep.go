package core

import "time"

func init() {
	declare(
		CheckForUpdate{},
		InstallUpdate{},
		Quit{},
		Erase{},
		CheckVitals{},
	)
}

// Releases is the address of the published releases. It is given to the linker, and without it there is no check for updates.
var Releases string

// An Update is what is known of newer releases.
type Update struct {
	Possible  bool      `json:"possible,omitempty"` // this build has an address to ask
	CheckedAt time.Time `json:"checked_at,omitzero"`
	Version   string    `json:"version,omitempty"` // of a newer one
	Page      string    `json:"page,omitempty"`
	// Installs says that [InstallUpdate] works here. Otherwise the user downloads it from the page.
	Installs bool `json:"installs,omitempty"`
}

// CheckForUpdate asks now.
type CheckForUpdate struct{}

// ActionName implements [Action].
func (CheckForUpdate) ActionName() string { return "check-for-update" }

// InstallUpdate downloads the newer release, verifies it, and starts its installer.
type InstallUpdate struct{}

// ActionName implements [Action].
func (InstallUpdate) ActionName() string { return "install-update" }

// Quit stops the core, and any app that shows it.
type Quit struct{}

// ActionName implements [Action].
func (Quit) ActionName() string { return "quit" }

// A DataKind is one kind of thing that Skerry keeps.
type DataKind string

// The hoards.
const (
	ChatData      DataKind = "chats"
	HistoryData   DataKind = "history"
	RecordingData DataKind = "recordings"
	ContextData   DataKind = "context"
)

// DataKinds lists them.
func DataKinds() []DataKind { return []DataKind{HistoryData, ChatData, RecordingData, ContextData} }

// Erase removes all of a hoard, and leaves none of it in Skerry's files.
type Erase struct {
	Kind DataKind `json:"hoard"`
}

// ActionName implements [Action].
func (Erase) ActionName() string { return "erase" }

// Retention is for how many days things are kept. Zero is for good.
type Retention struct {
	History     int `json:"history"`
	Chats       int `json:"chats"`
	Recordings  int `json:"recordings"`
	Checkpoints int `json:"checkpoints"`
}

// Cutoff gives the time before which things go, for a number of days. For zero it is the zero time.
func Cutoff(now time.Time, days int) time.Time {
	if days == 0 {
		return time.Time{}
	}
	return now.AddDate(0, 0, -days)
}

// CheckVitals asks for the core's [Vitals].
type CheckVitals struct{ answer[Vitals] }

// QueryName implements [Query].
func (CheckVitals) QueryName() string { return "examine" }

// Vitals would show a leak.
type Vitals struct {
	Goroutines int    `json:"goroutines"`
	LiveHeap   uint64 `json:"live_heap"` // in bytes, at the last collection
}
