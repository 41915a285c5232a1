package phone_test

import "testing"

func TestAPhoneSeesPulledFilesApartAndNoIgnoredContentAndCanCloseAndUndoATurn(t *testing.T) {
	h := paired(t)
	h.Commit("api", ".gitignore", ".local\n", "theirs.go", "package a\n")
	h.Write("api/.local", "plain words\n")
	h.Succeed("git", "clone", "-q", "api", "remote")
	h.Commit("remote", "theirs.go", "package colleague\n")
	agent := h.Actor(claude, "s", "api")
	agent.Prompt("Tidy up")
	agent.Run("git pull -q ../remote main")
	agent.Run("rm .local")
	h.press("Sessions")
	h.press("Tidy up")
	h.press("Changes")
	h.Shows("ignored or secret, so its content stays")
	h.press("Undo…")
	h.press("Close the turn")
	h.Shows("Came with a pull", "1 of 2 ticked")
	h.Lacks("plain words")
	h.press("Restore")
	h.Until("it is back", func() bool { return h.Has("api/.local") })
}
