package core

import "time"

func init() {
	declare(
		CheckForUpdate{},
		InstallUpdate{},
		Quit{},
		Erase{},
		ReadRuntimeStats{},
	)
}

// Releases is the address of the published releases. The linker sets it. Without it, Skerry does not check for
// updates.
var Releases string

// An Update is what is known of newer releases.
type Update struct {
	Possible  bool      `json:"possible,omitempty"` // this build has an address to ask
	CheckedAt time.Time `json:"checked_at,omitzero"`
	Version   string    `json:"version,omitempty"` // of the newer release; empty if there is none
	Page      string    `json:"page,omitempty"`    // the address of that release's page
	// Installs says that [InstallUpdate] works here. Otherwise the user downloads the release from Page.
	Installs bool `json:"installs,omitempty"`
}

// CheckForUpdate looks for a newer release at once.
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

// A DataKind is one kind of data that Skerry keeps, and that the user can erase.
type DataKind string

// The kinds of data.
const (
	ChatData      DataKind = "chats"
	HistoryData   DataKind = "history"    // the log, past sessions and checkpoints
	RecordingData DataKind = "recordings" // recordings of terminals
	ContextData   DataKind = "context"    // the messages, files and briefs that were sent to sessions
)

// DataKinds lists the kinds of data.
func DataKinds() []DataKind { return []DataKind{HistoryData, ChatData, RecordingData, ContextData} }

// Erase removes all data of one kind, and leaves no trace of it in Skerry's files.
type Erase struct {
	Kind DataKind `json:"hoard"`
}

// ActionName implements [Action].
func (Erase) ActionName() string { return "erase" }

// Retention says for how many days each kind of data is kept. Zero means forever.
type Retention struct {
	History     int `json:"history"`
	Chats       int `json:"chats"`
	Recordings  int `json:"recordings"`
	Checkpoints int `json:"checkpoints"`
}

// Cutoff returns the time before which data that is kept for this many days is removed. For zero days, which means
// forever, it returns the zero time.
func Cutoff(now time.Time, days int) time.Time {
	if days == 0 {
		return time.Time{}
	}
	return now.AddDate(0, 0, -days)
}

// ReadRuntimeStats asks for the core's [RuntimeStats].
type ReadRuntimeStats struct{ answer[RuntimeStats] }

// QueryName implements [Query].
func (ReadRuntimeStats) QueryName() string { return "examine" }

// RuntimeStats are figures about the core's process that would show a leak.
type RuntimeStats struct {
	Goroutines int    `json:"goroutines"`
	LiveHeap   uint64 `json:"live_heap"` // in bytes, at the last collection
}
