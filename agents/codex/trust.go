package codex

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/settingsfile"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/setup/tomlfile"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

var wordStart = lazy.Regexp(`\B[A-Z]`)

// examineTrust reads whether the user has reviewed Skerry's hooks in Codex. Skerry never writes that trust, because
// only the user may give it.
func examineTrust(in adapter.Installation, d *settingsfile.Document) adapter.Findings {
	folder := filepath.Dir(in.SettingsFile)
	configFile := filepath.Join(folder, "config.toml")
	_, table, err := tomlfile.Read(configFile)
	if err != nil {
		return adapter.Findings{Obstacle: core.MessageOf(err)}
	}
	settings := payload.Fields(table)
	if settings.Object("features")["hooks"] == false {
		return adapter.Findings{
			Obstacle: core.NewMessage("file.hooksOff", "File", configFile, "Setting", "features.hooks = false"),
		}
	}
	states := settings.Object("hooks").Object("state")
	for _, hook := range hooksFor(in) {
		at, _ := d.Position(hook.Event, false)
		event := strings.ToLower(wordStart.ReplaceAllString(hook.Event, "_$0"))
		trusted := false
		// Codex resolves symbolic links in CODEX_HOME but not in the default folder, so both paths are tried.
		for _, home := range []string{folder, files.Resolve(folder)} {
			key := fmt.Sprintf("%s:%s:%d:%d", filepath.Join(home, "hooks.json"), event, at.Group, at.Handler)
			state := states.Object(key)
			if state.Text("trusted_hash") == trustHash(event, hook) && state["enabled"] != false {
				trusted = true
			}

		}
		if !trusted {
			return adapter.Findings{Unreviewed: core.NewMessage("codex.review")}
		}
	}
	return adapter.Findings{}
}

// trustHash returns what Codex records for a reviewed hook: a hash of its entry as JSON with sorted keys.
func trustHash(event string, hook settingsfile.Hook) string {
	handler := map[string]any{"type": hook.Type, "command": hook.Command, "timeout": hook.Timeout, "async": false}
	if hook.StatusMessage != "" {
		handler["statusMessage"] = hook.StatusMessage
	}
	var entry bytes.Buffer
	encoder := json.NewEncoder(&entry)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(map[string]any{"event_name": event, "hooks": []any{handler}})
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(entry.Bytes())))
}
