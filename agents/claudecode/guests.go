package claudecode

import (
	"cmp"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter/hookwire"
)

// asGuest recognises other agents that run the hooks in Claude Code's settings.
// They get a row under their own name. Their answers differ, so none is given.
func asGuest(hook payload.Hook, call hookwire.Call) (payload.Hook, bool) {
	var guest core.Identity
	// Claude Code always names its transcript, and may have inherited either variable.
	switch foreign := hook.Text("transcript_path") == ""; {
	case hook.Text("cursor_version") != "":
		guest = core.Identity{Name: "cursor", Label: "Cursor", Chip: "Cu"}
		hook = fromCursor(hook)
	case foreign && call.Env["COPILOT_CLI"] != "":
		guest = core.Identity{Name: "copilot-cli", Label: "Copilot CLI", Chip: "Co"}
	case foreign && call.Env["DEVIN_PROJECT_DIR"] != "":
		guest = core.Identity{Name: "windsurf", Label: "Devin", Chip: "De"}
	default:
		return hook, false
	}
	hook.Base.Facts.Agent = guest.Name
	hook.Base.Facts.Label = guest.Label
	hook.Base.Facts.Chip = guest.Chip
	return hook, true
}

func fromCursor(hook payload.Hook) payload.Hook {
	if hook.Name == "beforeSubmitPrompt" {
		hook.Name = "UserPromptSubmit"
	} else if hook.Name != "" {
		hook.Name = strings.ToUpper(hook.Name[:1]) + hook.Name[1:]
	}
	hook.Base.Facts.Native = cmp.Or(hook.ID("conversation_id"), hook.Base.Facts.Native)
	hook.Base.Cwd = cmp.Or(append(hook.Texts("workspace_roots"), hook.Base.Cwd)...)
	return hook
}
