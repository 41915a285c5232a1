package core

import "time"

// RuleKind says what a rule's pattern is matched against.
type RuleKind string

// The kinds of rule. Each is also the pattern's key in config.toml.
const (
	CommandRule RuleKind = "command"
	PathRule    RuleKind = "path" // reading and editing
	ReadRule    RuleKind = "read"
	EditRule    RuleKind = "edit"
	ToolRule    RuleKind = "tool"
)

// RuleKinds lists the kinds of rule.
func RuleKinds() []RuleKind { return []RuleKind{CommandRule, PathRule, ReadRule, EditRule, ToolRule} }

// A Rule settles requests without asking.
type Rule struct {
	Effect  Verdict  `json:"effect"`
	Kind    RuleKind `json:"kind"`
	Pattern string   `json:"pattern"`
	Project string   `json:"project,omitempty"` // a folder; empty for all
	Agent   string   `json:"agent,omitempty"`   // empty for all
}

// ID is the same for rules that say the same.
func (r Rule) ID() string {
	return Digest(string(r.Effect), string(r.Kind), r.Pattern, r.Project, r.Agent)[:2*idBytes]
}

// A Subject is a call, with all that rules need to know about it.
type Subject struct {
	Agent string `json:"agent,omitempty"`
	Root  string `json:"root"` // the project's folder
	Cwd   string `json:"cwd"`
	Call  Call   `json:"call"`
}

// A Span is a range of bytes in a command.
type Span struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// A Risk is a reason to look twice.
type Risk struct {
	Reason *Message `json:"reason"`
	Span   Span     `json:"span,omitzero"` // the offending part of the command
}

// A Ruling is what the rules make of a call. With a neutral verdict, a person is asked.
type Ruling struct {
	Verdict Verdict  `json:"verdict,omitempty"`
	Rules   []Rule   `json:"rules,omitempty"` // that gave the verdict
	Why     *Message `json:"why,omitempty"`   // none did
	Risks   []Risk   `json:"risks,omitempty"`
}

// Settlement gives the record of a request that this ruling settles.
func (r Ruling) Settlement() Settlement {
	how := Settlement{Decision: Decision{Verdict: r.Verdict}, By: ByRule, Rules: r.Rules}
	if r.Verdict == Denied {
		how.Reason = NewMessage("deny.byRule", "Pattern", r.Rules[0].Pattern).Error()
	}
	return how
}

// A Trial says what a rule would have done to the latest requests.
type Trial struct {
	Looked  int           `json:"looked"`
	Settled []PastRequest `json:"settled"`
}

// A PastRequest is an approval from the log, and how it was answered then.
type PastRequest struct {
	Subject
	At      time.Time `json:"at"`
	Verdict Verdict   `json:"verdict,omitempty"`
}

// SuggestedRules is what "always" would save for a request: literal rules, for its project.
type SuggestedRules struct {
	Allow []Rule `json:"allow,omitempty"`
	Deny  []Rule `json:"deny,omitempty"`
	// Wider is a pattern for the same command with any arguments, where that is sensible.
	Wider string `json:"wider,omitempty"`
	// WhyNot says why no rule could allow it.
	WhyNot *Message `json:"why_not,omitempty"`
}

// NoticeKind says why something is brought to the user's attention.
type NoticeKind string

// The kinds of notice.
const (
	RuleAppeared NoticeKind = "rule-appeared" // in the file, not through Skerry
	RuleOffered  NoticeKind = "rule-offered"  // because the user keeps allowing the same command
	AgentsMet    NoticeKind = "agents-met"
	LimitHit     NoticeKind = "limit-hit"
)

// A Notice is something that the user should look at. That of a rule has the rule's id.
type Notice struct {
	Kind    NoticeKind `json:"kind"`
	Rule    Rule       `json:"rule"`
	Session string     `json:"session,omitempty"`
}
