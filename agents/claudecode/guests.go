package claudecode

import (
	"cmp"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

// asGuest recognises other agents that run the hooks in Claude Code's settings. Such a guest gets a row under its own
// name. It gets no answers, because it expects them in another format.
func asGuest(hook payload.Hook, call hookwire.Call) (payload.Hook, bool) {
	var guest core.Identity
	// Claude Code itself may have inherited either variable below, but it always names its transcript.
	foreign := hook.Text("transcript_path") == ""
	switch {
	case hook.Text("cursor_version") != "":
		guest = core.Identity{Name: "cursor", Label: "Cursor", Badge: "Cu"}
		hook = fromCursor(hook)
	case foreign && call.Env["COPILOT_CLI"] != "":
		guest = core.Identity{Name: "copilot-cli", Label: "Copilot CLI", Badge: "Co"}
	case foreign && call.Env["DEVIN_PROJECT_DIR"] != "":
		guest = core.Identity{Name: "windsurf", Label: "Devin", Badge: "De"}
	default:
		return hook, false
	}
	hook.Base.Facts.Agent = guest.Name
	hook.Base.Facts.Label = guest.Label
	hook.Base.Facts.Badge = guest.Badge
	return hook, true
}

// fromCursor translates Cursor's names for the event, the session and the folder.
func fromCursor(hook payload.Hook) payload.Hook {
	if hook.Name == "beforeSubmitPrompt" {
		hook.Name = "UserPromptSubmit"
	} else if hook.Name != "" {
		hook.Name = strings.ToUpper(hook.Name[:1]) + hook.Name[1:]
	}
	hook.Base.Facts.NativeID = cmp.Or(hook.ID("conversation_id"), hook.Base.Facts.NativeID)
	folders := append(hook.Texts("workspace_roots"), hook.Base.Cwd)
	hook.Base.Cwd = cmp.Or(folders...)
	return hook
}
