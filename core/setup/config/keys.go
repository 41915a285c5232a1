package config

import (
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"skerry/core"
	"skerry/platform/hotkey"
	"skerry/platform/lazy"
	"skerry/translations"
)

// A key reads and writes one setting. Values are as TOML decodes them.
type key struct {
	name   string
	isText bool
	get    func(*core.Settings) any
	set    func(*core.Settings, any) error
}

var keys = []key{
	choice(
		"island",
		func(s *core.Settings) *core.IslandMode { return &s.Island },
		core.IslandAlways,
		core.IslandTrayOnly,
		core.IslandHidden,
	),
	number("island_screen", func(s *core.Settings) *int { return &s.IslandScreen }, 1, 64),
	number("island_position", func(s *core.Settings) *float64 { return &s.IslandPosition }, 0, 1),
	flag("notifications", func(s *core.Settings) *bool { return &s.Notifications }),
	choice("theme", func(s *core.Settings) *string { return &s.Theme }, "system", "light", "dark"),
	number("wait_seconds", func(s *core.Settings) *int { return &s.WaitSeconds }, 1, 3600),
	shortcut(core.ToggleKey),
	shortcut(core.AllowKey),
	shortcut(core.DenyKey),
	shortcut(core.LaunchKey),
	text("project_folders", func(s *core.Settings) *string { return &s.ProjectFolders }),
	flag("note_window_title", func(s *core.Settings) *bool { return &s.NoteWindowTitle }),
	shareContext(),
	address("chat_address", func(s *core.Settings) *string { return &s.ChatAddress }),
	text("chat_provider", func(s *core.Settings) *string { return &s.ChatProvider }),
	text("machine_name", func(s *core.Settings) *string { return &s.MachineName }),
	address("relay", func(s *core.Settings) *string { return &s.Relay }),
	listenAddress(),
	address("direct_address", func(s *core.Settings) *string { return &s.DirectAddress }),
	flag("keep_awake", func(s *core.Settings) *bool { return &s.KeepAwake }),
	number("away_after_seconds", func(s *core.Settings) *int { return &s.AwayAfter }, 1, 3600),
	number("alert_after_seconds", func(s *core.Settings) *int { return &s.AlertAfter }, 0, 86400),
	quietHours(),
	choice("language", func(s *core.Settings) *string { return &s.Language }, languages()...),
	choice(
		"sounds",
		func(s *core.Settings) *core.Sounds { return &s.Sounds },
		core.NoSounds,
		core.RequestSounds,
		core.AllSounds,
	),
	flag("start_at_login", func(s *core.Settings) *bool { return &s.StartAtLogin }),
	flag("check_updates", func(s *core.Settings) *bool { return &s.CheckUpdates }),
	number("keep_history_days", func(s *core.Settings) *int { return &s.Keep.History }, 0, maxDays),
	number("keep_chats_days", func(s *core.Settings) *int { return &s.Keep.Chats }, 0, maxDays),
	number("keep_recordings_days", func(s *core.Settings) *int { return &s.Keep.Recordings }, 1, maxDays),
	number("keep_checkpoints_days", func(s *core.Settings) *int { return &s.Keep.Checkpoints }, 1, maxDays),
	flag("setup_done", func(s *core.Settings) *bool { return &s.SetupDone }),
}

const maxDays = 3650

func languages() []string {
	codes := []string{translations.System}
	for _, l := range translations.Languages {
		codes = append(codes, l.Code)
	}
	return codes
}

var agentKey = lazy.Regexp(`^(programs|approvals|models)\.([a-z0-9-]+)$`)

// Names lists the settings.
func Names() []string {
	names := make([]string, 0, len(keys)+1)
	for _, k := range keys {
		names = append(names, k.name)
	}
	return append(names, "programs.AGENT", "approvals.AGENT", "models.PROVIDER")
}

// Get gives one setting's value.
func Get(settings core.Settings, name string) (any, error) {
	k, err := keyNamed(name)
	if err != nil {
		return nil, err
	}
	return k.get(&settings), nil
}

func keyNamed(name string) (key, error) {
	if match := agentKey.FindStringSubmatch(name); match != nil && match[1] == "programs" {
		return byAgent(
			name,
			match[2],
			core.NewMessage("config.wantText", "Key", name),
			func(s *core.Settings) *map[string]string { return &s.Programs },
		), nil
	} else if match != nil && match[1] == "models" {
		return byAgent(
			name,
			match[2],
			core.NewMessage("config.wantText", "Key", name),
			func(s *core.Settings) *map[string]string { return &s.Models },
		), nil
	} else if match != nil {
		return byAgent(
			name,
			match[2],
			core.NewMessage("config.wantFlag", "Key", name),
			func(s *core.Settings) *map[string]bool { return &s.Approvals },
		), nil
	}
	if i := slices.IndexFunc(keys, func(k key) bool { return k.name == name }); i >= 0 {
		return keys[i], nil
	}
	return key{}, core.NewMessage("config.unknown", "Key", name, "Keys", strings.Join(Names(), ", "))
}

// setting makes a key whose values are those that accept lets through.
func setting[T any](name string, field func(*core.Settings) *T, refusal error, accept func(any) (T, bool)) key {
	return key{
		name: name,
		get:  func(s *core.Settings) any { return *field(s) },
		set: func(s *core.Settings, value any) error {
			accepted, ok := accept(value)
			if !ok {
				return refusal
			}
			*field(s) = accepted
			return nil
		},
	}
}

func choice[T ~string](name string, field func(*core.Settings) *T, options ...T) key {
	refusal := core.NewMessage("config.wantChoice", "Key", name, "Options", strings.Trim(fmt.Sprintf("%q", options), "[]"))
	k := setting(name, field, refusal, func(value any) (T, bool) {
		text, _ := value.(string)
		return T(text), slices.Contains(options, T(text))
	})
	k.isText = true
	return k
}

func shortcut(purpose core.Key) key {
	name := "shortcut_" + string(purpose)
	field := func(s *core.Settings) *string { return s.Shortcuts.Of(purpose) }
	k := setting(name, field, core.NewMessage("config.wantShortcut", "Key", name), func(value any) (string, bool) {
		text, ok := value.(string)
		_, err := hotkey.Parse(text)
		return text, ok && err == nil
	})
	k.isText = true
	return k
}

func text(name string, field func(*core.Settings) *string) key {
	k := setting(name, field, core.NewMessage("config.wantText", "Key", name), func(value any) (string, bool) {
		text, ok := value.(string)
		return text, ok
	})
	k.isText = true
	return k
}

func flag(name string, field func(*core.Settings) *bool) key {
	return setting(name, field, core.NewMessage("config.wantFlag", "Key", name), func(value any) (bool, bool) {
		on, ok := value.(bool)
		return on, ok
	})
}

func shareContext() key {
	k := flag("share_context", func(s *core.Settings) *bool { return &s.ShareContext })
	set := k.set
	k.set = func(s *core.Settings, value any) error {
		s.ShareAsked = true
		return set(s, value)
	}
	return k
}

func quietHours() key {
	const name = "quiet_hours"
	k := setting(
		name,
		func(s *core.Settings) *core.QuietHours { return &s.QuietHours },
		core.NewMessage("config.wantHours", "Key", name),
		func(value any) (core.QuietHours, bool) {
			text, ok := value.(string)
			return core.QuietHours(text), ok && core.QuietHours(text).Valid()
		},
	)
	k.isText = true
	return k
}

func listenAddress() key {
	const name = "direct_listen"
	k := setting(
		name,
		func(s *core.Settings) *string { return &s.DirectListen },
		core.NewMessage("config.wantListen", "Key", name),
		func(value any) (string, bool) {
			text, ok := value.(string)
			place, err := netip.ParseAddrPort(text)
			return text, ok && (text == "" || err == nil && place.Port() != 0)
		},
	)
	k.isText = true
	return k
}

// address refuses one that could hold a secret.
func address(name string, field func(*core.Settings) *string) key {
	k := setting(name, field, core.NewMessage("config.wantAddress", "Key", name), func(value any) (string, bool) {
		text, ok := value.(string)
		link, err := url.Parse(text)
		return text, ok &&
			(text == "" || err == nil && (link.Scheme == "http" || link.Scheme == "https") && link.Host != "" && link.User == nil && link.RawQuery == "")
	})
	k.isText = true
	return k
}

func number[T int | float64](name string, field func(*core.Settings) *T, least, most T) key {
	refusal := core.NewMessage("config.wantNumber", "Key", name, "Least", least, "Most", most)
	return setting(name, field, refusal, func(value any) (T, bool) {
		n, ok := value.(float64)
		if whole, isWhole := value.(int64); isWhole {
			n = float64(whole)
			ok = true
		}
		return T(n), ok && n >= float64(least) && n <= float64(most) && float64(T(n)) == n
	})
}

func byAgent[T any](name, agent string, refusal error, table func(*core.Settings) *map[string]T) key {
	_, isText := any(*new(T)).(string)
	return key{
		name: name, isText: isText,
		get: func(s *core.Settings) any { return (*table(s))[agent] },
		set: func(s *core.Settings, value any) error {
			typed, ok := value.(T)
			if !ok {
				return refusal
			}
			if *table(s) == nil {
				*table(s) = map[string]T{}
			}
			(*table(s))[agent] = typed
			return nil
		},
	}
}
