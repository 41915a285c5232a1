package core

import (
	"time"
)

func init() {
	declare(
		Providers{},
		FindKey{},
		SetKey{},
		Models{},
		ChatContext{},
		Chats{},
		OpenChat{},
		AskChat{},
		StopChat{},
		DeleteChat{},
	)
}

// MaxQuestion is the longest message in a chat, in bytes.
const MaxQuestion = 32_000

// ChatFormat names the API of a model server.
type ChatFormat string

// The formats.
const (
	AnthropicFormat ChatFormat = "anthropic"
	OpenAIFormat    ChatFormat = "openai"
	GoogleFormat    ChatFormat = "google"
)

// Errors of a chat API whose reply has not come to its end.
var (
	ErrCutShort  = NewMessage("chat.cutShort")
	ErrLongReply = NewMessage("chat.longReply")
)

// A Provider is one that a chat can use.
type Provider struct {
	Name    string `json:"name"`
	Label   string `json:"label"`
	Address string `json:"address,omitempty"` // none for an agent's own program
	// Variable is the one that its key may come from.
	Variable string `json:"variable,omitempty"`
	NeedsKey bool   `json:"needs_key,omitempty"`
	// Custom says that its address is the user's setting.
	Custom bool `json:"custom,omitempty"`
}

// Providers asks for them all. The first is the default.
type Providers struct{ answer[[]Provider] }

// QueryName implements [Query].
func (Providers) QueryName() string { return "providers" }

// KeyPlace says where a provider's key is, if anywhere.
type KeyPlace string

// The places.
const (
	InKeyring     KeyPlace = "keyring"
	InEnvironment KeyPlace = "environment"
)

// FindKey asks where a provider's key is. It never gives the key.
type FindKey struct {
	answer[KeyPlace]
	Provider string `json:"provider"`
}

// QueryName implements [Query].
func (FindKey) QueryName() string { return "find-key" }

// SetKey puts a provider's key in the system's keyring, or with none takes it out.
type SetKey struct {
	Provider string `json:"provider"`
	Key      string `json:"key"`
}

// ActionName implements [Action].
func (SetKey) ActionName() string { return "set-key" }

// Models asks a provider for its models.
type Models struct {
	answer[[]string]
	Provider string `json:"provider"`
}

// QueryName implements [Query].
func (Models) QueryName() string { return "models" }

// A Topic is what a chat is about: a session, a project's folder, a day, or with none of them nothing.
type Topic struct {
	Session string    `json:"session,omitempty"`
	Project string    `json:"project,omitempty"`
	Day     time.Time `json:"day,omitzero"`
	Name    string    `json:"name,omitempty"` // for people
}

// ChatContext asks what a model would be told of a topic now.
type ChatContext struct {
	answer[Briefing]
	Topic Topic `json:"topic"`
}

// QueryName implements [Query].
func (ChatContext) QueryName() string { return "chat-context" }

// TargetID implements [Targeted].
func (q ChatContext) TargetID() string { return q.Topic.Session }

// DeviceAccess lets a device ask about one session, but not about a whole project.
func (q ChatContext) DeviceAccess() DeviceAccess {
	if q.Topic.Session == "" {
		return NoDevice
	}
	return AnyDevice
}

// A Chat is a saved conversation with a model.
type Chat struct {
	ID        string     `json:"id"`
	Title     string     `json:"title"`
	Topic     Topic      `json:"topic"`
	At        time.Time  `json:"at"`
	Exchanges []Exchange `json:"exchanges,omitempty"`
}

// Answering reports whether a reply is still coming.
func (c *Chat) Answering() bool { return len(c.Exchanges) > 0 && c.Exchanges[len(c.Exchanges)-1].Open }

// An Exchange is a question and as much of its reply as has come.
type Exchange struct {
	Question string   `json:"question"`
	Reply    string   `json:"reply,omitempty"`
	By       string   `json:"by"` // the provider and the model
	Open     bool     `json:"open,omitempty"`
	Stopped  bool     `json:"stopped,omitempty"`
	Failure  *Message `json:"failure,omitempty"`
}

// Chats asks for the saved ones, latest first and without their exchanges.
type Chats struct{ answer[[]Chat] }

// QueryName implements [Query].
func (Chats) QueryName() string { return "chats" }

// OpenChat asks for the whole of one.
type OpenChat struct {
	answer[Chat]
	Chat string `json:"chat"`
}

// QueryName implements [Query].
func (OpenChat) QueryName() string { return "open-chat" }

// AskChat sends a question to the provider in the settings. A new id starts a chat.
type AskChat struct {
	Chat     string `json:"chat"`
	Topic    Topic  `json:"topic"`
	Question string `json:"question"`
	// Context is the topic's, if the user has it before them.
	Context string `json:"context,omitempty"`
}

// ActionName implements [Action].
func (AskChat) ActionName() string { return "ask-chat" }

// StopChat ends a reply, and keeps what has come of it.
type StopChat struct {
	Chat string `json:"chat"`
}

// ActionName implements [Action].
func (StopChat) ActionName() string { return "stop-chat" }

// DeleteChat removes one for good.
type DeleteChat struct {
	Chat string `json:"chat"`
}

// ActionName implements [Action].
func (DeleteChat) ActionName() string { return "delete-chat" }
