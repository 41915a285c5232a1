package core

// IslandMode says when the island is on screen.
type IslandMode string

// The island's modes.
const (
	IslandAlways   IslandMode = "always"
	IslandTrayOnly IslandMode = "tray-only" // only while something needs the user
	IslandHidden   IslandMode = "hidden"
)

// Settings is the content of config.toml.
type Settings struct {
	Island         IslandMode        `json:"island"`
	IslandScreen   int               `json:"island_screen"`
	IslandPosition float64           `json:"island_position"`
	Notifications  bool              `json:"notifications"`
	Theme          string            `json:"theme"`
	WaitSeconds    int               `json:"wait_seconds"`
	SetupDone      bool              `json:"setup_done"`
	Programs       map[string]string `json:"programs,omitempty"`
}

// DefaultSettings gives the settings of a new installation.
func DefaultSettings() Settings {
	return Settings{
		Island: IslandAlways, IslandScreen: 1, IslandPosition: 0.5,
		Notifications: true, Theme: "system", WaitSeconds: 60,
	}
}
