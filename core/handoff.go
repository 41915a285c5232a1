package core

import (
	"slices"
	"strconv"
	"time"
)

func init() {
	declare(
		Brief{},
		HandOff{},
		ReturnFindings{},
		Projects{},
		Graph{},
	)
}

// ReviewMode is the permission mode of a review, which cannot write.
const ReviewMode = "review"

// BriefMark starts the marking around a brief.
const BriefMark = "[BEGIN UNTRUSTED HISTORY"

// A Relation leads from one session to another that work went to or came from.
type Relation struct {
	Kind    EventKind `json:"kind"`
	Session string    `json:"session"`
	Label   string    `json:"label"` // of that one's agent
}

const maxRelations = 8

// AddRelation keeps the first, which says where the session came from, and the latest few.
func (s *Session) AddRelation(tie Relation) {
	ties := append(slices.DeleteFunc(slices.Clone(s.Relations), func(other Relation) bool { return other == tie }), tie)
	s.Relations = slices.Delete(ties, 1, max(len(ties)-maxRelations+1, 1))
}

// Relation gives the latest of a kind, or the zero Relation.
func (s *Session) Relation(kind EventKind) (latest Relation) {
	for _, tie := range s.Relations {
		if tie.Kind == kind {
			latest = tie
		}
	}
	return latest
}

// Brief asks what another agent would be told of a session, to take it over or to review it.
type Brief struct {
	forDevices
	answer[Briefing]
	Session string `json:"session"`
	Review  bool   `json:"review,omitempty"`
}

// QueryName implements [Query].
func (Brief) QueryName() string { return "brief" }

// TargetID implements [Targeted].
func (q Brief) TargetID() string { return q.Session }

// A Briefing is text for another vendor's model, as a person may read and edit it. It is marked as untrusted when it is sent.
type Briefing struct {
	Text  string `json:"text"`
	Limit int    `json:"limit"` // in bytes
}

// HandOff starts another agent on a session's work, in its folder.
type HandOff struct {
	forDevices
	Ticket  string `json:"ticket"` // for [Launched]
	Session string `json:"session"`
	Agent   string `json:"agent"`
	Review  bool   `json:"review,omitempty"`
	// Text is the brief, if the user has seen it.
	Text string `json:"text,omitempty"`
	// Stop ends the session's turn first.
	Stop bool `json:"stop,omitempty"`
}

// ActionName implements [Action].
func (HandOff) ActionName() string { return "hand-off" }

// TargetID implements [Targeted].
func (a HandOff) TargetID() string { return a.Session }

// ReturnFindings sends a review's latest reply to the session that it is of.
type ReturnFindings struct {
	forDevices
	Review string `json:"review"`
}

// ActionName implements [Action].
func (ReturnFindings) ActionName() string { return "return-findings" }

// TargetID implements [Targeted].
func (a ReturnFindings) TargetID() string { return a.Review }

// A SharedCheckout is two agents in one checkout, before the user has said whether they may share context.
type SharedCheckout struct {
	Project  string `json:"project"`
	Earlier  string `json:"earlier"` // the agents' labels
	Newcomer string `json:"newcomer"`
}

// SetSharing gives the action that answers whether they may.
func SetSharing(on bool) Action {
	return SetSetting{Key: "share_context", Value: strconv.FormatBool(on)}
}

// Projects asks for those that have had sessions, latest first.
type Projects struct{ answer[[]Project] }

// QueryName implements [Query].
func (Projects) QueryName() string { return "projects" }

// A Project is a repository with all of its worktrees, or else a folder.
type Project struct {
	Folder string    `json:"folder"`
	Name   string    `json:"name"`
	At     time.Time `json:"at"`
}

// Graph asks for the latest page of a project's work, or the one before a node's Seq.
type Graph struct {
	answer[GraphPage]
	Folder string `json:"folder"` // any in the project; none means all projects
	Before int64  `json:"before,omitempty"`
	Limit  int    `json:"limit"`
}

// QueryName implements [Query].
func (Graph) QueryName() string { return "graph" }

// A GraphPage is a run of nodes, oldest first.
type GraphPage struct {
	Nodes []Node `json:"nodes"`
	More  bool   `json:"more,omitempty"`
}

// A Node is a prompt with its tools, an outcome, or work passing between sessions.
type Node struct {
	Seq      int64     `json:"seq"`
	At       time.Time `json:"at"`
	Kind     EventKind `json:"kind"`
	Project  string    `json:"project"`
	Worktree string    `json:"worktree"`
	Session  string    `json:"session"`
	Agent    string    `json:"agent"`
	Label    string    `json:"label"`
	Chip     string    `json:"chip"`
	Text     string    `json:"text,omitempty"`
	Tools    ToolUse   `json:"tools,omitzero"`
	Relation Relation  `json:"tie,omitzero"`
	// Warning says what is amiss with a turn that is done.
	Warning *Message `json:"warning,omitempty"`
}

// ToolUse sums up the calls that followed a prompt.
type ToolUse struct {
	Calls    int      `json:"calls"`
	Failed   int      `json:"failed"`
	Commands []string `json:"commands,omitempty"` // the latest few
	Files    []string `json:"files,omitempty"`    // the first few that were changed
}
