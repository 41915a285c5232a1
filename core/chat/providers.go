package chat

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/secret"
	"skerry/translations"
)

const (
	custom     = "custom"
	maxKey     = 2000
	modelsTime = 30 * time.Second
)

type preset struct {
	name, label, address string
	format               core.ChatFormat
	// variables may hold its key. The one called movedBy names the address which that key is for.
	variables, addressVariable string
}

// Each address is as its vendor documents it.
var presets = []preset{
	{
		"anthropic",
		"Anthropic",
		"https://api.anthropic.com",
		core.AnthropicFormat,
		"ANTHROPIC_API_KEY",
		"ANTHROPIC_BASE_URL",
	},
	{"openai", "OpenAI", "https://api.openai.com/v1", core.OpenAIFormat, "OPENAI_API_KEY", "OPENAI_BASE_URL"},
	{
		"google",
		"Google",
		"https://generativelanguage.googleapis.com",
		core.GoogleFormat,
		"GEMINI_API_KEY GOOGLE_API_KEY",
		"GOOGLE_GEMINI_BASE_URL",
	},
	{"openrouter", "OpenRouter", "https://openrouter.ai/api/v1", core.OpenAIFormat, "OPENROUTER_API_KEY", ""},
	{"mistral", "Mistral", "https://api.mistral.ai/v1", core.OpenAIFormat, "MISTRAL_API_KEY", ""},
	{"deepseek", "DeepSeek", "https://api.deepseek.com", core.OpenAIFormat, "DEEPSEEK_API_KEY", ""},
	{"groq", "Groq", "https://api.groq.com/openai/v1", core.OpenAIFormat, "GROQ_API_KEY", ""},
	{"xai", "xAI", "https://api.x.ai/v1", core.OpenAIFormat, "XAI_API_KEY", ""},
	{"together", "Together", "https://api.together.ai/v1", core.OpenAIFormat, "TOGETHER_API_KEY", ""},
	{"ollama", "Ollama", "http://localhost:11434/v1", core.OpenAIFormat, "", ""},
	{"lm-studio", "LM Studio", "http://localhost:1234/v1", core.OpenAIFormat, "", ""},
	{custom, "", "", core.OpenAIFormat, "SKERRY_CHAT_KEY", ""},
}

// A provider has the way to speak to it.
type provider struct {
	core.Provider
	preset preset
	api    adapter.ChatAPI
}

func (c *Chats) providers() (all []provider) {
	for _, agent := range c.Agents.Connectors() {
		if chatter, chats := agent.(adapter.ChatAgent); chats {
			all = append(
				all,
				provider{Provider: core.Provider{Name: agent.Identity().Name, Label: agent.Identity().Label}, api: chatter},
			)
		}
	}
	for _, p := range presets {
		variable, _, _ := strings.Cut(p.variables, " ")
		shown := core.Provider{
			Name:     p.name,
			Label:    p.label,
			Address:  p.address,
			Variable: variable,
			NeedsKey: variable != "" && p.name != custom,
			Custom:   p.name == custom,
		}
		if shown.Custom {
			shown.Label, shown.Address = translations.T("chat.custom"), c.Hub.Latest().Settings.ChatAddress
		}
		all = append(all, provider{Provider: shown, preset: p, api: c.APIs[p.format]})
	}
	return all
}

func (c *Chats) listProviders(context.Context, core.Providers) (list []core.Provider, _ error) {
	for _, p := range c.providers() {
		list = append(list, p.Provider)
	}
	return list, nil
}

func (c *Chats) provider(name string) (provider, error) {
	all := c.providers()
	at := slices.IndexFunc(all, func(p provider) bool { return p.Name == name || name == "" })
	switch {
	case at < 0:
		return provider{}, core.NewMessage("chat.noProvider", "Name", name)
	case all[at].Custom && all[at].Address == "":
		return provider{}, core.NewMessage("chat.noAddress")
	}
	return all[at], nil
}

// account names a key by its address, so that it can never go to another.
func (p provider) account() string { return accountOf(p.Address) }

func accountOf(address string) string { return "chat " + address }

// Accounts names the places in the keyring where a key may be.
func Accounts(settings core.Settings) (accounts []string) {
	for _, p := range presets {
		accounts = append(accounts, accountOf(cmp.Or(p.address, settings.ChatAddress)))
	}
	return accounts
}

// server finds a provider's key. One in the keyring comes first.
func (c *Chats) server(p provider) (server adapter.ChatServer, place core.KeyPlace, keyringErr error) {
	server = adapter.ChatServer{Address: p.Address, Host: c.Host()}
	if p.Variable == "" {
		return server, "", nil
	}
	server.Key, keyringErr = secret.Get(p.account())
	if server.Key != "" {
		return server, core.InKeyring, nil
	}
	for variable := range strings.FieldsSeq(p.preset.variables) {
		server.Key = strings.TrimSpace(server.Host.Getenv(variable))
		if server.Key != "" {
			server.Address = cmp.Or(server.Host.Getenv(p.preset.addressVariable), p.Address)
			return server, core.InEnvironment, nil
		}
	}
	return server, "", keyringErr
}

func (p provider) noKeyring(cause error) error {
	return core.NewMessage("chat.noKeyring", "Cause", cause, "Variable", p.Variable)
}

func (c *Chats) connection(name string) (provider, adapter.ChatServer, error) {
	p, err := c.provider(name)
	if err != nil {
		return p, adapter.ChatServer{}, err
	}
	server, _, keyringErr := c.server(p)
	switch {
	case server.Key != "" || !p.NeedsKey:
		return p, server, nil
	case keyringErr != nil:
		return p, server, p.noKeyring(keyringErr)
	}
	return p, server, core.NewMessage("chat.noKey", "Provider", p.Label, "Variable", p.Variable)
}

func (c *Chats) findKey(_ context.Context, q core.FindKey) (core.KeyPlace, error) {
	p, err := c.provider(q.Provider)
	if err != nil {
		return "", err
	}
	_, place, err := c.server(p)
	if err != nil {
		return "", p.noKeyring(err)
	}
	return place, nil
}

func (c *Chats) setKey(_ context.Context, a core.SetKey) error {
	p, err := c.provider(a.Provider)
	key := strings.TrimSpace(strings.TrimPrefix(a.Key, "\ufeff"))
	switch {
	case err != nil:
		return err
	case p.Variable == "" || len(key) > maxKey || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }):
		return core.NewMessage("chat.notAKey", "Provider", p.Label)
	}
	if err := secret.Set(p.account(), key); err != nil {
		return p.noKeyring(err)
	}
	return nil
}

func (c *Chats) models(ctx context.Context, q core.Models) ([]string, error) {
	if may, _ := core.Ask(ctx, c.Hub, core.MayChange{}); !may {
		return nil, core.ErrFromAgent
	}
	p, server, err := c.connection(q.Provider)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, modelsTime)
	defer cancel()
	names, err := p.api.Models(ctx, server)
	if err != nil {
		return nil, explain(err, p, server)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
