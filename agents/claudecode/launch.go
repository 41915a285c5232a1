package claudecode

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/agents/internal/settingsfile"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

const remoteHome = "https://claude.ai/code"

var (
	// otherLogins are the variables that replace a subscription, which Remote Control needs.
	otherLogins = []string{
		"ANTHROPIC_API_KEY",
		"ANTHROPIC_AUTH_TOKEN",
		"CLAUDE_CODE_USE_BEDROCK",
		"CLAUDE_CODE_USE_VERTEX",
		"CLAUDE_CODE_USE_FOUNDRY",
	}
	// parentVariables are unset for a new session. Skerry may have inherited them from a session that started it, and the
	// new session is not a child of that one.
	parentVariables = []string{
		"CLAUDECODE",
		"CLAUDE_PID",
		"CLAUDE_CODE_SESSION_ID",
		"CLAUDE_CODE_ENTRYPOINT",
		"CLAUDE_CODE_CHILD_SESSION",
		"CLAUDE_PROJECT_DIR",
	}
	remoteID = lazy.Regexp(`^[\w-]{1,100}$`)

	gates = program.Gates{
		{Pattern: `(?i)trust this folder|Do you trust the files`, Key: "gate.trust"},
		{
			Pattern: `Select login method|Paste code here|Detected a custom API key|Please run /login|Not logged in`,
			Key:     "gate.login",
		},
		{
			Pattern: `Choose the text style|Press Enter to continue|Enter to confirm|` +
				`Do you want to (proceed|make this edit|create)`,
			Key: "gate.question",
		},
	}
)

// Offer implements [adapter.Launcher].
func (a Agent) Offer(host adapter.Host) core.LaunchOption {
	offer := core.LaunchOption{
		Program: program.Find(host, a.Identity().Name, "claude"),
		Model:   true,
		Remote:  true,
		Models:  models,
		Modes:   append(slices.Clone(usualModes), core.NeverAsksMode),
	}
	settings := readSettings(filepath.Join(configFolder(host), "settings.json"))
	for _, name := range otherLogins {
		value := cmp.Or(settings.Object("env").ID(name), host.Getenv(name))
		isOff := slices.Contains([]string{"", "0", "false"}, strings.ToLower(value))
		if !isOff {
			offer.NoRemote = core.NewMessage("launch.remoteOff", "Name", name)
		}
	}
	if settings.Text("apiKeyHelper") != "" {
		offer.NoRemote = core.NewMessage("launch.remoteOff", "Name", "apiKeyHelper")
	}
	return offer
}

// readSettings returns no settings for a file that is missing or broken.
func readSettings(path string) payload.Fields {
	data, _ := files.Read(path, 32<<20)
	d, err := settingsfile.Parse(path, data)
	if err != nil {
		return nil
	}
	return d.Fields()
}

// LaunchCommand implements [adapter.Launcher].
func (Agent) LaunchCommand(_ adapter.Host, start adapter.LaunchSpec) adapter.LaunchCommand {
	command := adapter.LaunchCommand{Unset: parentVariables}
	args := append([]string{start.Program}, start.Extra...)
	args = program.AppendFlag(args, "--resume", start.Resume)
	if start.Fork != "" {
		args = append(args, "--resume", start.Fork, "--fork-session")
	}
	if start.Resume == "" {
		command.Native = uuid.NewString()
		args = append(args, "--session-id", command.Native)
		if start.Task != "" || start.Fork != "" {
			args = program.AppendFlag(args, "--name", start.Name)
		}
	}
	args = program.AppendFlag(args, "--model", start.Model)
	if start.Mode == core.ReviewMode {
		args = append(args, reviewArgs(start)...)
	}
	args = program.AppendFlag(args, "--permission-mode", permissionMode(start.Mode))
	if !start.NoRemote {
		args = append(args, "--remote-control", cmp.Or(start.Name, "Skerry"))
		command.Link = remoteHome
	}
	task := start.Task
	for _, image := range start.Images {
		task += "\n@\"" + image + `"`
	}
	if program.BareWord.MatchString(task) {
		task += " "
	}
	command.Args = program.AppendFlag(args, "--", task)
	return command
}

// Forks implements [adapter.Forker].
func (Agent) Forks() {}

// permissionMode returns Claude Code's name for one of Skerry's modes.
func permissionMode(mode string) string {
	switch mode {
	case "default":
		return "manual"
	case core.ReviewMode:
		return "dontAsk"
	}
	return mode
}

// StartObstacle implements [adapter.Launcher].
func (Agent) StartObstacle(screen string) *core.Message { return gates.Find(screen) }

// remoteLink returns the session's own address, once Remote Control has connected.
func remoteLink(status payload.Fields) string {
	if id := status.Text("bridgeSessionId"); remoteID.MatchString(id) {
		return remoteHome + "/" + id
	}
	return ""
}
