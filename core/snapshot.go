package core

import (
	"slices"
	"time"
)

// A Snapshot is the live state. Its receivers share it, and must not change it.
type Snapshot struct {
	Sessions []Session  `json:"sessions"` // oldest first
	Requests []Request  `json:"requests"` // oldest first
	Problems []Problem  `json:"problems,omitempty"`
	Limits   []Limit    `json:"limits,omitempty"`
	Metered  []Identity `json:"metered,omitempty"` // the agents that can report limits
	Import   Progress   `json:"import,omitzero"`
	// HistoryVersion changes with the past sessions, and ParcelsVersion with the parcels.
	HistoryVersion int            `json:"history_version,omitempty"`
	OutboxVersion  int            `json:"parcels_version,omitempty"`
	ChatsVersion   int            `json:"chats_version,omitempty"`
	SharedCheckout SharedCheckout `json:"meeting,omitzero"` // to be asked about, until the settings have an answer
	Settings       Settings       `json:"settings"`
	Demo           bool           `json:"demo,omitempty"`
	Folder         string         `json:"folder,omitempty"` // Skerry's own
	Update         Update         `json:"update,omitzero"`
	// Service says that the system has started this core, and Quitting that it has been told to stop.
	Service  bool `json:"service,omitempty"`
	Quitting bool `json:"quitting,omitempty"`
	// ShowCount counts the [Show] commands so far.
	ShowCount int `json:"summons,omitempty"`
	// Presses counts the [Press] commands so far, and Pressed is the latest.
	Presses int `json:"presses,omitempty"`
	Pressed Key `json:"pressed,omitempty"`
	// Copies counts the times that there was a [TaskToCopy].
	Copies int           `json:"copies,omitempty"`
	Lost   []LostSession `json:"lost,omitempty"`
	// RulesVersion changes with the rules.
	RulesVersion string   `json:"rules_version,omitempty"`
	Notices      []Notice `json:"notices,omitempty"`

	// Behind is how far the clock of a hub at the end of a connection is behind this one.
	Behind time.Duration `json:"-"`

	Workstation Workstation `json:"station,omitzero"`
	Routes      []Route     `json:"routes,omitempty"`
	Devices     []Device    `json:"devices,omitempty"`
	Machines    []Machine   `json:"machines,omitempty"`
}

// Session finds a session by its id, or gives nil.
func (s *Snapshot) Session(id string) *Session {
	for i := range s.Sessions {
		if s.Sessions[i].ID == id {
			return &s.Sessions[i]
		}
	}
	return nil
}

// AsksToShare reports whether two agents have met, and the user has yet to say whether they may share context.
func (s *Snapshot) AsksToShare() bool {
	return s.SharedCheckout != SharedCheckout{} && !s.Settings.ShareAsked
}

// RequestIndex gives the place of a request in the queue, or -1.
func (s *Snapshot) RequestIndex(id string) int {
	return slices.IndexFunc(s.Requests, func(r Request) bool { return r.ID == id })
}

// StartedByAgent reports whether caller may descend from a live session's agent.
func (s *Snapshot) StartedByAgent(caller Caller) bool {
	return caller.Unidentified || slices.ContainsFunc(s.Sessions, func(session Session) bool {
		return session.Live() && session.Runner.Recognised && slices.Contains(caller.Lineage, session.Runner.ID)
	})
}

// SendLatest puts newest in a one-place channel, in place of any value that has
// not been taken yet. Only that channel's one sender may call it.
func SendLatest[T any](latest chan T, newest T) {
	select {
	case <-latest:
	default:
	}
	latest <- newest
}

// HasProblem reports whether there is one on a topic.
func (s *Snapshot) HasProblem(topic string) bool {
	return slices.ContainsFunc(s.Problems, func(p Problem) bool { return p.Topic == topic })
}

// ConfigTopic is that of a settings file which cannot be used.
const ConfigTopic = "config"

// SavingTopic is that of a database which takes no changes.
const SavingTopic = "saving"

// ShortcutTopic starts the topic of every problem with a global shortcut.
const ShortcutTopic = "shortcut-"

// A Problem is something wrong with Skerry itself.
type Problem struct {
	Topic   string   `json:"topic"` // a newer problem replaces one on the same topic
	Message *Message `json:"message"`
	// Past marks a single mishap or a mere caution, which needs no alarm.
	Past bool `json:"past,omitempty"`
}
