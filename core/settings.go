package core

import "runtime"

// IslandMode says when the island is on screen.
type IslandMode string

// The island's modes.
const (
	IslandAlways   IslandMode = "always"
	IslandTrayOnly IslandMode = "tray-only" // only while something needs the user
	IslandHidden   IslandMode = "hidden"
)

// Sounds says what makes one.
type Sounds string

// The choices.
const (
	NoSounds      Sounds = "off"
	RequestSounds Sounds = "requests"
	AllSounds     Sounds = "all"
)

// Key is the purpose of a global shortcut.
type Key string

// The global shortcuts.
const (
	ToggleKey Key = "toggle"
	AllowKey  Key = "allow"
	DenyKey   Key = "deny"
	LaunchKey Key = "launch"
)

// Keys lists the global shortcuts.
func Keys() []Key { return []Key{ToggleKey, AllowKey, DenyKey, LaunchKey} }

// Shortcuts holds each global shortcut as text, such as "Ctrl+Alt+Y". An empty one is off.
type Shortcuts struct {
	Toggle string `json:"toggle"`
	Allow  string `json:"allow"`
	Deny   string `json:"deny"`
	Launch string `json:"launch"`
}

// Of gives the shortcut for a purpose.
func (s *Shortcuts) Of(key Key) *string {
	return map[Key]*string{ToggleKey: &s.Toggle, AllowKey: &s.Allow, DenyKey: &s.Deny, LaunchKey: &s.Launch}[key]
}

// Settings is the content of config.toml, less the rules.
type Settings struct {
	Island          IslandMode        `json:"island"`
	IslandScreen    int               `json:"island_screen"`
	IslandPosition  float64           `json:"island_position"`
	Notifications   bool              `json:"notifications"`
	Theme           string            `json:"theme"`
	Language        string            `json:"language"`
	Sounds          Sounds            `json:"sounds"`
	StartAtLogin    bool              `json:"start_at_login"`
	CheckUpdates    bool              `json:"check_updates"`
	Keep            Retention         `json:"keep"`
	WaitSeconds     int               `json:"wait_seconds"`
	NoteWindowTitle bool              `json:"note_window_title"`
	ProjectFolders  string            `json:"project_folders"` // with commas between them
	SetupDone       bool              `json:"setup_done"`
	ShareContext    bool              `json:"share_context"`
	ShareAsked      bool              `json:"share_asked"` // the file has that setting, either way
	ChatProvider    string            `json:"chat_provider"`
	ChatAddress     string            `json:"chat_address"`
	MachineName     string            `json:"machine_name"`
	Relay           string            `json:"relay"`
	DirectListen    string            `json:"direct_listen"`
	DirectAddress   string            `json:"direct_address"`
	KeepAwake       bool              `json:"keep_awake"`
	AwayAfter       int               `json:"away_after_seconds"`
	AlertAfter      int               `json:"alert_after_seconds"`
	QuietHours      QuietHours        `json:"quiet_hours"`
	Models          map[string]string `json:"models,omitempty"` // by provider
	Shortcuts       Shortcuts         `json:"shortcuts"`
	Approvals       map[string]bool   `json:"approvals,omitempty"` // by agent, where they are an option
	Programs        map[string]string `json:"programs,omitempty"`
}

// DefaultSettings gives the settings of a new installation.
func DefaultSettings() Settings {
	held := "Ctrl+Alt+"
	launch := "Ctrl+Alt+Space"
	if runtime.GOOS == "darwin" {
		held = "Cmd+Option+"
		launch = "Cmd+Shift+Space"
	}
	return Settings{
		Shortcuts:      Shortcuts{Toggle: held + "K", Allow: held + "Y", Deny: held + "N", Launch: launch},
		ProjectFolders: "~/code, ~/src, ~/projects, ~/dev, ~/work, ~/repos, ~/Developer",
		Island:         IslandAlways, IslandScreen: 1, IslandPosition: 0.5,
		Notifications: true, Theme: "system", WaitSeconds: 60, AwayAfter: 120, AlertAfter: 60,
		Language: "system", Sounds: NoSounds, CheckUpdates: true, Keep: Retention{Recordings: 7, Checkpoints: 14},
	}
}
