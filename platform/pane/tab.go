package pane

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strconv"

	"skerry/platform/process"
)

// A Tab is where a terminal program says that a process runs.
type Tab struct {
	Window        int    `json:"window,omitempty"` // the window's id on X11
	Kitty         int    `json:"kitty,omitempty"`
	KittySocket   string `json:"kitty_socket,omitempty"`
	WezTerm       int    `json:"wezterm,omitempty"`
	WezTermSocket string `json:"wezterm_socket,omitempty"`
}

// TabIn reads a Tab from a process's environment.
func TabIn(env map[string]string) Tab {
	number := func(name string) int {
		n, _ := strconv.Atoi(env[name])
		return n
	}
	return Tab{
		Window:        number("WINDOWID"),
		Kitty:         number("KITTY_WINDOW_ID"),
		KittySocket:   env["KITTY_LISTEN_ON"],
		WezTerm:       number("WEZTERM_PANE"),
		WezTermSocket: env["WEZTERM_UNIX_SOCKET"],
	}
}

// Controllable reports whether the tab's terminal program can be controlled.
func (t Tab) Controllable() bool { return t.KittySocket != "" || t.WezTermSocket != "" }

// control runs the remote control of kitty or WezTerm, with the arguments for whichever of them the tab is in.
func (t Tab) control(ctx context.Context, kitty, wezterm []string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, tmuxTime)
	defer cancel()
	command := process.Command(ctx, "kitty", append([]string{"@", "--to=" + t.KittySocket}, kitty...)...)
	if t.WezTermSocket != "" {
		command = process.Command(ctx, "wezterm", append([]string{"cli", "--no-auto-start"}, wezterm...)...)
		command.Env = append(os.Environ(), "WEZTERM_UNIX_SOCKET="+t.WezTermSocket)
	}
	command.WaitDelay = tmuxTime
	return command.Output()
}

// Select brings the tab to the front of its window, if its terminal program can be controlled.
func (t Tab) Select(ctx context.Context) error {
	kitty := []string{"focus-window", "--match=id:" + strconv.Itoa(t.Kitty)}
	wezterm := []string{"activate-pane", "--pane-id=" + strconv.Itoa(t.WezTerm)}
	_, err := t.control(ctx, kitty, wezterm)
	return err
}

// Selected reports whether the tab's terminal program says that the tab has the keyboard.
func (t Tab) Selected(ctx context.Context) bool {
	output, _ := t.control(ctx, []string{"ls"}, []string{"list-clients", "--format=json"})
	var entries []json.RawMessage
	_ = json.Unmarshal(output, &entries)
	return slices.ContainsFunc(entries, t.focusedIn)
}

// focusedIn reports whether the tab has the focus in one entry of such a list. An entry is a client of
// WezTerm, or one of kitty's desktop windows, tabs or windows, which nest in that order.
func (t Tab) focusedIn(raw json.RawMessage) bool {
	var entry struct {
		ID            int
		Focused       bool `json:"is_focused"`
		Pane          *int `json:"focused_pane_id"`
		Tabs, Windows []json.RawMessage
	}
	_ = json.Unmarshal(raw, &entry)
	if entry.Pane != nil {
		return *entry.Pane == t.WezTerm
	}
	if !entry.Focused {
		return false
	}
	inner := slices.Concat(entry.Tabs, entry.Windows)
	if len(inner) == 0 {
		return entry.ID == t.Kitty
	}
	return slices.ContainsFunc(inner, t.focusedIn)
}
