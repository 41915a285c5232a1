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
	Window        int    `json:"window,omitempty"` // on X11
	Kitty         int    `json:"kitty,omitempty"`
	KittySocket   string `json:"kitty_socket,omitempty"`
	WezTerm       int    `json:"wezterm,omitempty"`
	WezTermSocket string `json:"wezterm_socket,omitempty"`
}

// TabIn reads one from a process's variables.
func TabIn(env map[string]string) Tab {
	number := func(name string) int {
		n, _ := strconv.Atoi(env[name])
		return n
	}
	return Tab{
		Window: number("WINDOWID"), Kitty: number("KITTY_WINDOW_ID"), KittySocket: env["KITTY_LISTEN_ON"],
		WezTerm: number("WEZTERM_PANE"), WezTermSocket: env["WEZTERM_UNIX_SOCKET"],
	}
}

// Known reports whether its terminal program takes orders.
func (t Tab) Known() bool { return t.KittySocket+t.WezTermSocket != "" }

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

// Select brings it to the front of its window, where its terminal program takes such orders.
func (t Tab) Select(ctx context.Context) error {
	_, err := t.control(
		ctx,
		[]string{"focus-window", "--match=id:" + strconv.Itoa(t.Kitty)},
		[]string{"activate-pane", "--pane-id=" + strconv.Itoa(t.WezTerm)},
	)
	return err
}

// Selected reports whether its terminal program says that it has the keyboard.
func (t Tab) Selected(ctx context.Context) bool {
	type place struct {
		ID            int
		Focused       bool `json:"is_focused"`
		Pane          *int `json:"focused_pane_id"`
		Tabs, Windows []json.RawMessage
	}
	var within func(raw json.RawMessage) bool
	within = func(raw json.RawMessage) bool {
		var p place
		_ = json.Unmarshal(raw, &p)
		inner := append(p.Tabs, p.Windows...) //nolint:gocritic // p is not used again
		if p.Pane != nil {
			return *p.Pane == t.WezTerm
		}
		return p.Focused && (len(inner) == 0 && p.ID == t.Kitty || slices.ContainsFunc(inner, within))
	}
	said, _ := t.control(ctx, []string{"ls"}, []string{"list-clients", "--format=json"})
	var all []json.RawMessage
	_ = json.Unmarshal(said, &all)
	return slices.ContainsFunc(all, within)
}
