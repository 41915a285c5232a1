package outbox

import (
	"os"
	"path/filepath"
	"strings"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/translations"
)

// maxPrompt keeps a prompt within the length of a Windows command line, and within what the log keeps of a prompt.
const maxPrompt = 30000

// maxQuoted is the longest message that a prompt's hook can quote, with room left for a file's path and a note.
const maxQuoted = 7500

// preserves reports whether a text reaches an agent's model unchanged.
func preserves(agent adapter.Agent, path adapter.DeliveryPath, text string) bool {
	if path == adapter.AsPrompt && len(text) > maxPrompt {
		return false
	}
	if preserver, ok := agent.(adapter.TextPreserver); ok {
		return preserver.Preserves(path, text)
	}
	_, isPlugin := agent.(adapter.Plugin)
	return isPlugin || len(text) <= core.MaxMessage
}

// preservesFor returns [preserves] for one agent and one delivery path.
func preservesFor(agent adapter.Agent, path adapter.DeliveryPath) func(text string) bool {
	return func(text string) bool { return preserves(agent, path, text) }
}

// onlyAsFollowUp reports whether the end of a turn is the one place where an agent takes a message whole.
// Sending the message as a file would not help, since Gemini CLI reads no file outside its project.
func onlyAsFollowUp(agent adapter.Agent, message core.OutboxItem) bool {
	text := core.AsExactText(message.Text)
	quotable := len(text) <= maxQuoted && preserves(agent, adapter.AsContext, text)
	return !quotable && !preserves(agent, adapter.AsPrompt, text) && preserves(agent, adapter.AsFollowUp, text)
}

// prepareText returns the text to send for a message. If the message does not fit, prepareText writes it to a file,
// sets message.Path, and returns a text that names the file.
func (o *Outbox) prepareText(message *core.OutboxItem, fits func(text string) bool) (string, error) {
	if fits(core.AsExactText(message.Text)) {
		return sentText(*message), nil
	}
	path := filepath.Join(o.folderOf(*message), "message.txt")
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(path, []byte(message.Text), 0o600)
	}
	if err != nil {
		return "", core.NewMessage("talk.notStored", "Cause", err)
	}
	message.Path = path
	return sentText(*message), nil
}

// sentText returns the text that the agent is sent for a message.
func sentText(message core.OutboxItem) string {
	if message.Path != "" {
		return translations.T("talk.inFile", "File", message.Path)
	}
	return core.AsExactText(message.Text)
}

// quoteFiled quotes the message whose file a prompt names, if the prompt's hook can carry the quotation.
// That saves the agent a tool call, for which it might ask permission. The caller holds the lock.
func (o *Outbox) quoteFiled(agent adapter.Agent, prompt core.Event, room int) string {
	for _, item := range o.items {
		if item.Session != prompt.Session || !item.InFile() || !strings.Contains(prompt.Text, item.Path) {
			continue
		}
		quoted := quote(item.Path, item.Text)
		if len(quoted) <= room && preserves(agent, adapter.AsContext, quoted) {
			return quoted
		}
	}
	return ""
}

// quote sets a file's content between fences, under its path.
func quote(path, content string) string {
	fence := "```"
	for strings.Contains(content, fence) {
		fence += fence
	}
	return strings.Join([]string{path, fence, content, fence}, "\n")
}
