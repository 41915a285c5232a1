package core

// An Action is what a command asks for. Its name identifies it on the wire.
type Action interface{ ActionName() string }

// Actions lists every action, for transports to decode into.
func Actions() []Action {
	return []Action{Allow{}, Deny{}, Dismiss{}, Extend{}, SetSetting{}, Connect{}, Disconnect{}, SendTestRequest{}, Show{}}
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

// Dismiss hands a request back to the agent's own prompt.
type Dismiss struct {
	Request string `json:"request"`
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

// Connect adds Skerry's hooks to an agent's settings.
type Connect struct {
	Agent string `json:"agent"`
}

// Disconnect takes Skerry's hooks out of an agent's settings.
type Disconnect struct {
	Agent string `json:"agent"`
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
func (Connect) ActionName() string { return "connect" }

// ActionName implements [Action].
func (Disconnect) ActionName() string { return "disconnect" }

// ActionName implements [Action].
func (SendTestRequest) ActionName() string { return "send-test-request" }

// ActionName implements [Action].
func (Show) ActionName() string { return "show" }
