package core

func init() {
	declare(
		Allow{},
		Deny{},
		SaveRulesAndDecide{},
		Answer{},
		Dismiss{},
		ChangeRules{},
		DismissNotice{},
		PressShortcut{},
		ReportShortcuts{},
		ExtendRequest{},
		SetSetting{},
		EditAgent{},
		SendTestRequest{},
		Show{},
	)
}

// Allow lets an agent make the call that it asked about.
type Allow struct {
	forDevices
	Request string `json:"request"` // an id, or a unique prefix of one
	// ForSession also allows, until the session ends, the same call in the same folder, or any edit to the same files.
	ForSession bool `json:"for_session,omitempty"`
	// Mode is one of a plan's [Request.Modes], or empty to leave the choice to the agent.
	Mode string `json:"mode,omitempty"`
}

// ActionName implements [Action].
func (Allow) ActionName() string { return "allow" }

// TargetID implements [Targeted].
func (a Allow) TargetID() string { return a.Request }

// Deny refuses a call. The model reads the reason and continues its turn.
type Deny struct {
	forDevices
	Request string `json:"request"`
	Reason  string `json:"reason,omitempty"`
}

// ActionName implements [Action].
func (Deny) ActionName() string { return "deny" }

// TargetID implements [Targeted].
func (a Deny) TargetID() string { return a.Request }

// SaveRulesAndDecide saves rules, and settles a request with their verdict.
type SaveRulesAndDecide struct {
	forDevices
	Request string `json:"request"`
	Rules   []Rule `json:"rules"` // exactly as the user saw them
	Reason  string `json:"reason,omitempty"`
}

// ActionName implements [Action].
func (SaveRulesAndDecide) ActionName() string { return "always" }

// TargetID implements [Targeted].
func (a SaveRulesAndDecide) TargetID() string { return a.Request }

// Answer answers a request's questions, in order. If the request is a plan, Answer rejects the plan and gives the
// agent the answers as feedback.
type Answer struct {
	forDevices
	Request string   `json:"request"`
	Answers []string `json:"answers"`
}

// ActionName implements [Action].
func (Answer) ActionName() string { return "answer" }

// TargetID implements [Targeted].
func (a Answer) TargetID() string { return a.Request }

// Dismiss takes an item out of the inbox. A request goes back to the agent's own prompt.
type Dismiss struct {
	forDevices
	Item string `json:"item"` // the id of an [InboxItem]
}

// ActionName implements [Action].
func (Dismiss) ActionName() string { return "dismiss" }

// TargetID implements [Targeted].
func (a Dismiss) TargetID() string { return a.Item }

// ChangeRules adds and removes rules in one step.
type ChangeRules struct {
	Add    []Rule   `json:"add,omitempty"`
	Remove []string `json:"remove,omitempty"` // the ids of rules
}

// ActionName implements [Action].
func (ChangeRules) ActionName() string { return "change-rules" }

// DismissNotice closes a [Notice]. A rule that appeared in the file stays in force, and an offered rule is declined.
type DismissNotice struct {
	Notice string `json:"notice"` // the id of the notice's rule
}

// ActionName implements [Action].
func (DismissNotice) ActionName() string { return "dismiss-notice" }

// PressShortcut does what a global shortcut does, on the desktop that shows the island.
type PressShortcut struct {
	Key ShortcutKey `json:"key"`
}

// ActionName implements [Action].
func (PressShortcut) ActionName() string { return "press" }

// ReportShortcuts tells the core why a desktop's global shortcuts do not work. It replaces the previous report.
type ReportShortcuts struct {
	Problems []Problem `json:"problems"`
}

// ActionName implements [Action].
func (ReportShortcuts) ActionName() string { return "report-shortcuts" }

// ExtendRequest starts a request's countdown again, because the user is busy answering it.
type ExtendRequest struct {
	forDevices
	Request string `json:"request"`
}

// ActionName implements [Action].
func (ExtendRequest) ActionName() string { return "extend" }

// TargetID implements [Targeted].
func (a ExtendRequest) TargetID() string { return a.Request }

// SetSetting changes one line of config.toml.
type SetSetting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// ActionName implements [Action].
func (SetSetting) ActionName() string { return "set-setting" }

// EditAgent connects or disconnects an agent, by changing the agent's own settings files.
type EditAgent struct {
	Agent string `json:"agent"`
	Edit  Edit   `json:"edit"`
}

// ActionName implements [Action].
func (EditAgent) ActionName() string { return "edit-agent" }

// SendTestRequest sends a made-up request through the installed hook. It succeeds when the hook gets a verdict.
type SendTestRequest struct{}

// ActionName implements [Action].
func (SendTestRequest) ActionName() string { return "send-test-request" }

// Show brings up the full window on any desktop that shows this core.
type Show struct{}

// ActionName implements [Action].
func (Show) ActionName() string { return "show" }
