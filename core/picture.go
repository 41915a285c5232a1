package core

// A ScreenUpdate is an update of a terminal's screen, for a client with no emulator. It is sent as a line of JSON.
type ScreenUpdate struct {
	Height int `json:"height"` // in rows
	// Rows holds the rows that differ from the previous picture, by number.
	Rows map[int][]CellRun `json:"rows,omitempty"`
	// These terminal modes change what the arrow keys, a paste and the mouse wheel send.
	CursorKeys bool `json:"cursor_keys,omitempty"`
	Paste      bool `json:"paste,omitempty"`
	Mouse      bool `json:"mouse,omitempty"`
}

// A CellRun is a stretch of cells with the same style. Each colour is #rrggbb, one of the basic colours
// 0 to 15, or empty for the default.
type CellRun struct {
	Text       string `json:"text"`
	Cells      int    `json:"cells"`            // how many columns Text takes
	Foreground string `json:"ink,omitempty"`    // the foreground colour
	Background string `json:"ground,omitempty"` // the background colour
	Bold       bool   `json:"bold,omitempty"`
	Faint      bool   `json:"faint,omitempty"`
	Italic     bool   `json:"italic,omitempty"`
	Underline  bool   `json:"underline,omitempty"`
	Reverse    bool   `json:"reverse,omitempty"`
}
