package core

// An Action is what a command asks for. Its name identifies it on the wire.
type Action interface{ ActionName() string }

// Actions lists every action, for transports to decode into.
func Actions() []Action {
	return []Action{
		Allow{},
		Deny{},
		Always{},
		Answer{},
		Dismiss{},
		Extend{},
		ChangeRules{},
		DismissNotice{},
		SetSetting{},
		EditAgent{},
		SendTestRequest{},
		Show{},
		Press{},
		ReportShortcuts{},
		PauseImport{},
		Restore{},
		CloseTurn{},
		SendMessage{},
		RunCommand{},
		SendFiles{},
		EditMessage{},
		Withdraw{},
		Stop{},
		Rename{},
		Mute{},
		Launch{},
		Resume{},
		End{},
		ForgetLost{},
		HandOff{},
		ReturnFindings{},
		SetKey{},
		AskChat{},
		StopChat{},
		DeleteChat{},
		ChangeDevice{},
		Revoke{},
		Join{},
		Leave{},
		Reconnect{},
		Upload{},
		Subscribe{},
		Presence{},
		Seen{},
		TestAlert{},
		CheckForUpdate{},
		InstallUpdate{},
		Erase{},
		Quit{},
	}
}

// Allow lets an agent make the call that it asked about.
type Allow struct {
	Request string `json:"request"` // an id, or a unique prefix of one
	// ForSession also allows that exact call in that folder, or edits to those
	// files, until the session ends.
	ForSession bool `json:"for_session,omitempty"`
}

// Deny refuses a call. The model reads the reason and goes on.
type Deny struct {
	Request string `json:"request"`
	Reason  string `json:"reason,omitempty"`
}

// Always saves rules, and settles a request as they say.
type Always struct {
	Request string `json:"request"`
	Rules   []Rule `json:"rules"` // as they were shown
	Reason  string `json:"reason,omitempty"`
}

// Answer answers a request's questions, in order. On a plan, it sends the plan back with these words.
type Answer struct {
	Request string   `json:"request"`
	Answers []string `json:"answers"`
}

// Dismiss takes an item out of the inbox. A request goes back to the agent's own prompt.
type Dismiss struct {
	Item string `json:"item"`
}

// ChangeRules edits the rules in one step.
type ChangeRules struct {
	Add    []Rule   `json:"add,omitempty"`
	Remove []string `json:"remove,omitempty"` // ids
}

// DismissNotice keeps a rule that appeared, or declines one that is offered.
type DismissNotice struct {
	Notice string `json:"notice"`
}

// Press does what a global shortcut does, on the desktop that shows the island.
type Press struct {
	Key Key `json:"key"`
}

// ReportShortcuts says what stands in the way of a desktop's shortcuts.
type ReportShortcuts struct {
	Problems []Problem `json:"problems"`
}

// Extend starts a request's countdown again, because the user is busy answering it.
type Extend struct {
	Request string `json:"request"`
}

// SetSetting changes one line of config.toml.
type SetSetting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// EditAgent changes an agent's settings.
type EditAgent struct {
	Agent string `json:"agent"`
	Edit  Edit   `json:"edit"`
}

// SendTestRequest asks through the installed hook. It succeeds when a verdict comes back that way.
type SendTestRequest struct{}

// Show brings up the full window, wherever Skerry has one.
type Show struct{}

// ActionName implements [Action].
func (Allow) ActionName() string { return "allow" }

// ActionName implements [Action].
func (Deny) ActionName() string { return "deny" }

// ActionName implements [Action].
func (Dismiss) ActionName() string { return "dismiss" }

// ActionName implements [Action].
func (Extend) ActionName() string { return "extend" }

// ActionName implements [Action].
func (SetSetting) ActionName() string { return "set-setting" }

// ActionName implements [Action].
func (EditAgent) ActionName() string { return "edit-agent" }

// ActionName implements [Action].
func (Always) ActionName() string { return "always" }

// ActionName implements [Action].
func (Answer) ActionName() string { return "answer" }

// ActionName implements [Action].
func (ChangeRules) ActionName() string { return "change-rules" }

// ActionName implements [Action].
func (DismissNotice) ActionName() string { return "dismiss-notice" }

// ActionName implements [Action].
func (Press) ActionName() string { return "press" }

// ActionName implements [Action].
func (ReportShortcuts) ActionName() string { return "report-shortcuts" }

// ActionName implements [Action].
func (SendTestRequest) ActionName() string { return "send-test-request" }

// ActionName implements [Action].
func (Show) ActionName() string { return "show" }
