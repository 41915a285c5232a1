package phone_test

import (
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
)

func TestAPhoneMarksAFileAsSeenButOpensNoEditorAndNoSecretFilesContext(t *testing.T) {
	h := paired(t)
	h.Commit("api", "a.go", "package a\n", ".env", "KEY=1\n\n\n\n\n\n\n")
	agent := h.Actor(claude, "s", "api")
	agent.Prompt("Tidy up")
	agent.Run("echo '// one' >> a.go; echo OTHER=2 >> .env")
	agent.Finish("Done.")
	h.press("Sessions")
	h.press("Tidy up")
	h.press("Changes")
	h.Shows("// one")
	h.press("Seen")
	scope := core.Scope{Session: h.Session("s").ID}
	h.Until("the workstation has the mark", func() bool {
		return agenttest.Query(h.Core, core.ChangedFiles{Scope: scope}).Files[0].Seen
	})

	scope.Git = true
	secret := agenttest.Query(h.Core, core.ChangedFiles{Scope: scope}).Files[0]
	query := core.FileDiff{Scope: scope, File: secret.ID, DiffOptions: core.DiffOptions{WithText: true}}
	got, err := core.Ask(t.Context(), h.Env.Client, query)
	if err != nil || secret.Path != ".env" || got.Text != "" {
		t.Errorf("for %s the phone gets %+v and %v", secret.Path, got, err)
	}
	agenttest.Must(t, h.Core.Do(core.SetSetting{Key: "editor", Value: "true"}))
	open := core.OpenInEditor{Scope: scope, File: secret.ID}
	if core.Do(t.Context(), h.Env.Client, open) == nil {
		t.Error("the phone has opened an editor")
	}
}
