package codex

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

// modelSetting matches the models that config.toml and its profiles name.
var modelSetting = lazy.Regexp(`(?m)^model\s*=\s*["']([^"'\s]+)["']`)

// knownModels returns the models in Codex's own cache and settings. To ask Codex itself would hold the launcher up.
func knownModels(host adapter.Host) (models []string) {
	data, _ := files.Read(filepath.Join(configFolder(host), "models_cache.json"), 8<<20)
	cache, _ := payload.Parse(data)
	for _, model := range cache.Objects("models") {
		if model.Text("visibility") == "list" {
			models = append(models, model.Text("slug"))
		}
	}
	settings, _ := files.Read(filepath.Join(configFolder(host), "config.toml"), 1<<20)
	for _, match := range modelSetting.FindAllStringSubmatch(string(settings), -1) {
		if !slices.Contains(models, match[1]) {
			models = append(models, match[1])
		}
	}
	return models
}

// SwitchMenu implements [adapter.Conversation].
func (c *conversation) SwitchMenu(ctx context.Context) core.SwitchMenu {
	menu := core.SwitchMenu{AnyModel: true, Modes: offeredModes}
	listed, _ := c.conn.Call(ctx, "model/list", payload.Fields{}) // without a list, the user can still name a model
	for _, model := range listed.Objects("data") {
		menu.Models = append(menu.Models, model.Text("model"))
	}
	return menu
}

// Switch implements [adapter.Conversation]. It is refused during a turn, which would go on in its old mode while the
// session's row showed the new one.
func (c *conversation) Switch(ctx context.Context, model, mode string) error {
	if c.currentTurn() != "" {
		return core.NewMessage("switch.busy", "Agent", Agent{}.Identity().Label)
	}
	params := payload.Fields{"threadId": c.thread}
	if model != "" {
		params["model"] = model
	}
	if settings, chosen := modes[mode]; chosen {
		params["sandboxPolicy"] = payload.Fields{"type": settings.sandboxPolicy}
		params["approvalPolicy"] = settings.approvalPolicy
	}
	if _, err := c.conn.Call(ctx, "thread/settings/update", params); err != nil {
		return err
	}
	c.noteSwitch(model, mode)
	return nil
}

// noteSwitch records a new model or mode. The server hears of plan mode with the next turn.
func (c *conversation) noteSwitch(model, mode string) {
	c.mu.Lock()
	c.model = cmp.Or(model, c.model)
	if mode != "" {
		c.leftPlanning.Store(mode != planMode)
		c.planning = mode == planMode
	}
	c.mu.Unlock()
	c.sink.Tell(core.Event{Kind: core.Alive, Facts: core.Facts{Model: model, Mode: mode}, Switched: true})
}

// implementPlan leaves plan mode, for another mode if one is given, and starts the work.
func (c *conversation) implementPlan(ctx context.Context, mode string) {
	if mode == "" {
		c.noteSwitch("", "default")
	} else if err := c.Switch(ctx, "", mode); err != nil {
		c.sink.Tell(core.Event{Kind: core.TurnFailed, Text: err.Error()})
		return
	}
	_ = c.Say(ctx, "Implement the plan.", nil) // Say reports its own failure
}
