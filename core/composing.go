package core

func init() {
	declare(
		Drafts{},
		SaveDraft{},
		Prompts{},
		KeepPrompt{},
		DeletePrompt{},
		ProjectFiles{},
		AgentCommands{},
	)
}

// A Draft is what the user has typed for a session, and has not sent yet.
type Draft struct {
	Session string `json:"session"`
	// Message is for the session. Reply is for the request whose id is Request, and is never mixed up with Message.
	Message Typed  `json:"message,omitzero"`
	Reply   Typed  `json:"reply,omitzero"`
	Request string `json:"request,omitempty"`
	// Pastes has each long paste, by the label that stands for it in the text.
	Pastes map[string]string `json:"pastes,omitempty"`
	// Answered is for a request with several questions.
	Answered EarlierAnswers `json:"answered,omitzero"`
	HandOff  HandOffDraft   `json:"hand_off,omitzero"`
	Review   HandOffDraft   `json:"review,omitzero"`
}

// EarlierAnswers has the answers that the user has given to the first of a request's questions.
type EarlierAnswers struct {
	Request string   `json:"request"`
	Answers []string `json:"answers"`
}

// A HandOffDraft is what the user has written for a hand-off or a review.
type HandOffDraft struct {
	Instruction string `json:"instruction,omitempty"`
	Brief       string `json:"brief,omitempty"` // empty unless the user has edited it
}

// Empty reports whether the draft has nothing to keep.
func (d Draft) Empty() bool {
	typed := d.Message.Text != "" || d.Reply.Text != "" || len(d.Answered.Answers) > 0
	return !typed && d.HandOff == HandOffDraft{} && d.Review == HandOffDraft{}
}

// Typed is the content of a field.
type Typed struct {
	Text  string `json:"text"`
	Caret int    `json:"caret"` // the number of letters before the caret
}

// Drafts asks for every draft. Drafts stay on the machine where they were typed, wherever their sessions run, so that
// a lost connection cannot lose one.
type Drafts struct{ answer[[]Draft] }

// QueryName implements [Query].
func (Drafts) QueryName() string { return "drafts" }

// SaveDraft replaces a session's draft. An empty draft is removed.
type SaveDraft struct {
	Draft Draft `json:"draft"`
}

// ActionName implements [Action].
func (SaveDraft) ActionName() string { return "save-draft" }

// A Prompt is a message that the user can send again.
type Prompt struct {
	Text string `json:"text"`
	// Saved says that the user has asked to keep the prompt.
	Saved bool `json:"saved,omitempty"`
}

// Prompts asks for the prompts that can be recalled: those of one session, and then the others, each newest first.
type Prompts struct {
	answer[[]Prompt]
	Session string `json:"session"`
}

// QueryName implements [Query].
func (Prompts) QueryName() string { return "prompts" }

// KeepPrompt adds a prompt to those that can be recalled. A prompt that is saved already stays saved.
type KeepPrompt struct {
	Prompt Prompt `json:"prompt"`
}

// ActionName implements [Action].
func (KeepPrompt) ActionName() string { return "keep-prompt" }

// DeletePrompt stops a prompt from being offered. A saved prompt only becomes an earlier one, so that a slip loses
// nothing.
type DeletePrompt struct {
	Text string `json:"text"`
}

// ActionName implements [Action].
func (DeletePrompt) ActionName() string { return "delete-prompt" }

// ProjectFiles asks for the files in a session's folder whose paths best fit what the user has typed. The paths are
// relative to that folder, with forward slashes. Files that git ignores are left out.
type ProjectFiles struct {
	forDevices
	answer[[]string]
	Session string `json:"session"`
	Typed   string `json:"typed"`
}

// QueryName implements [Query].
func (ProjectFiles) QueryName() string { return "project-files" }

// TargetID implements [Targeted].
func (q ProjectFiles) TargetID() string { return q.Session }

// A CommandSource says who has defined one of an agent's commands.
type CommandSource string

// The sources of commands.
const (
	BuiltInCommand CommandSource = "agent"
	UserCommand    CommandSource = "user"
	ProjectCommand CommandSource = "project"
)

// An AgentCommand is one of an agent's own commands or skills.
type AgentCommand struct {
	Name        string        `json:"name"` // without a slash
	Description string        `json:"description,omitempty"`
	Arguments   string        `json:"arguments,omitempty"` // a hint at what may follow the name
	Source      CommandSource `json:"source"`
	// Mention, if set, is the word by which a message calls the skill. Any other command takes [RunCommand].
	Mention string `json:"mention,omitempty"`
}

// AgentCommands asks for the commands and skills that a session's agent has.
type AgentCommands struct {
	forDevices
	answer[[]AgentCommand]
	Session string `json:"session"`
}

// QueryName implements [Query].
func (AgentCommands) QueryName() string { return "agent-commands" }

// TargetID implements [Targeted].
func (q AgentCommands) TargetID() string { return q.Session }
