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

// BriefMark begins the line that marks a brief as untrusted text. A brief is the account of a session's work that
// another agent is given.
const BriefMark = "[BEGIN UNTRUSTED HISTORY"

// A Relation links a session to another that its work went to or came from.
type Relation struct {
	Kind    EventKind `json:"kind"`    // such as [HandedOff] or [TookOver]
	Session string    `json:"session"` // the id of the other session
	Label   string    `json:"label"`   // the name of the other session's agent
}

const maxRelations = 8

// AddRelation records a relation as the session's latest. The session keeps its first relation,
// which says where it came from, and the latest few.
func (s *Session) AddRelation(relation Relation) {
	relations := slices.Clone(s.Relations) // snapshots share the old slice
	relations = slices.DeleteFunc(relations, func(other Relation) bool { return other == relation })
	relations = append(relations, relation)
	if excess := len(relations) - maxRelations; excess > 0 {
		relations = slices.Delete(relations, 1, 1+excess)
	}
	s.Relations = relations
}

// Relation returns the session's latest relation of a kind, or the zero Relation.
func (s *Session) Relation(kind EventKind) Relation {
	for _, relation := range slices.Backward(s.Relations) {
		if relation.Kind == kind {
			return relation
		}
	}
	return Relation{}
}

// IsReview reports whether the session reviews another's work, and so must stay read-only.
func (s *Session) IsReview() bool { return s.Mode == ReviewMode || s.Relation(Reviewing).Session != "" }

// Brief asks for the text that another agent would be given about a session, to take it over or to review it.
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

// A Briefing is text for another vendor's model, in the form that a person reads and edits. Skerry marks it as
// untrusted when it is sent.
type Briefing struct {
	Text  string `json:"text"`
	Limit int    `json:"limit"` // the longest that Text may be, in bytes
}

// HandOff starts a new session, of any agent, on a session's work, in the session's folder.
type HandOff struct {
	forDevices
	Ticket  string `json:"ticket"` // any new id, with which [Launched] finds the new session
	Session string `json:"session"`
	Agent   string `json:"agent"`
	Review  bool   `json:"review,omitempty"` // the agent reviews the work instead of continuing it
	// Text is the brief, if the user has seen it.
	Text string `json:"text,omitempty"`
	// Instruction is what the user tells the new agent. Unlike the brief, it is not marked as untrusted.
	Instruction string `json:"instruction,omitempty"`
	// Model and Mode are as in [LaunchChoices]. A review has a mode of its own.
	Model string `json:"model,omitempty"`
	Mode  string `json:"mode,omitempty"`
	// Stop ends the session's turn first.
	Stop bool `json:"stop,omitempty"`
}

// ActionName implements [Action].
func (HandOff) ActionName() string { return "hand-off" }

// TargetID implements [Targeted].
func (a HandOff) TargetID() string { return a.Session }

// ReturnFindings sends a review's latest reply to the session that was reviewed.
type ReturnFindings struct {
	forDevices
	Review string `json:"review"` // the id of the reviewing session
}

// ActionName implements [Action].
func (ReturnFindings) ActionName() string { return "return-findings" }

// TargetID implements [Targeted].
func (a ReturnFindings) TargetID() string { return a.Review }

// A SharedCheckout names two agents that work in one checkout, before the user has said whether they may share
// context.
type SharedCheckout struct {
	Project  string `json:"project"`
	Earlier  string `json:"earlier"`  // the label of the agent that was there first
	Newcomer string `json:"newcomer"` // the label of the agent that joined it
}

// SetSharing returns the action that says whether agents in one checkout may share context.
func SetSharing(on bool) Action {
	return SetSetting{Key: "share_context", Value: strconv.FormatBool(on)}
}

// Projects asks for the projects that have had sessions, latest first.
type Projects struct{ answer[[]Project] }

// QueryName implements [Query].
func (Projects) QueryName() string { return "projects" }

// A Project is a repository with all of its worktrees, or a folder that is in no repository.
type Project struct {
	Folder string    `json:"folder"`
	Name   string    `json:"name"`
	At     time.Time `json:"at"` // when it was last worked in
}

// Graph asks for a page of a project's work: the latest, or the one before the node whose Seq is Before.
type Graph struct {
	answer[GraphPage]
	Folder string `json:"folder"` // any folder in the project; empty for all projects
	Before int64  `json:"before,omitempty"`
	Limit  int    `json:"limit"`
}

// QueryName implements [Query].
func (Graph) QueryName() string { return "graph" }

// A GraphPage holds consecutive nodes, oldest first.
type GraphPage struct {
	Nodes []Node `json:"nodes"`
	More  bool   `json:"more,omitempty"` // there are older nodes
}

// A Node is one point in the graph of a project's work: a prompt with its tools, the outcome of a turn, or work
// passing between sessions.
type Node struct {
	Seq      int64     `json:"seq"` // of the log entry that the node stands for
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
	// Warning says what is wrong with a finished turn, such as failing tests.
	Warning *Message `json:"warning,omitempty"`
}

// ToolUse sums up the calls that followed a prompt.
type ToolUse struct {
	Calls    int      `json:"calls"`
	Failed   int      `json:"failed"`
	Commands []string `json:"commands,omitempty"` // the latest few
	Files    []string `json:"files,omitempty"`    // the first few files that were changed
}
