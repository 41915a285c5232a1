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
	// Remote Control needs a subscription, which each of these sets aside.
	otherLogins = []string{
		"ANTHROPIC_API_KEY",
		"ANTHROPIC_AUTH_TOKEN",
		"CLAUDE_CODE_USE_BEDROCK",
		"CLAUDE_CODE_USE_VERTEX",
		"CLAUDE_CODE_USE_FOUNDRY",
	}
	// Skerry may itself have been started from a session, whose child a new one is not.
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
		{`(?i)trust this folder|Do you trust the files`, "gate.trust"},
		{`Select login method|Paste code here|Detected a custom API key|Please run /login|Not logged in`, "gate.login"},
		{
			`Choose the text style|Press Enter to continue|Enter to confirm|Do you want to (proceed|make this edit|create)`,
			"gate.question",
		},
	}
)

// Offer implements [adapter.Launcher].
func (a Agent) Offer(host adapter.Host) core.LaunchOption {
	offer := core.LaunchOption{
		Program: program.Find(host, a.Identity().Name, "claude"), Model: true, Remote: true,
		Modes: []string{"default", "acceptEdits", "plan", "auto", "bypassPermissions"},
	}
	folder, _ := program.Folder(host, "CLAUDE_CONFIG_DIR", ".claude")
	data, _ := files.Read(filepath.Join(folder, "settings.json"), 32<<20)
	var settings payload.Fields
	if d, err := settingsfile.Parse("", data); err == nil {
		settings = d.Fields()
	}
	for _, name := range otherLogins {
		if value := cmp.Or(
			settings.Object("env").ID(name),
			host.Getenv(name),
		); !slices.Contains(
			[]string{"", "0", "false"},
			strings.ToLower(value),
		) {
			offer.NoRemote = core.NewMessage("launch.remoteOff", "Name", name)
		}
	}
	if settings.Text("apiKeyHelper") != "" {
		offer.NoRemote = core.NewMessage("launch.remoteOff", "Name", "apiKeyHelper")
	}
	return offer
}

// Recipe implements [adapter.Launcher].
func (Agent) Recipe(_ adapter.Host, start adapter.LaunchSpec) adapter.LaunchCommand {
	r := adapter.LaunchCommand{Args: append([]string{start.Program}, start.Extra...), Unset: parentVariables}
	add := func(flag, value string) {
		if value != "" {
			r.Args = append(r.Args, flag, value)
		}
	}
	add("--resume", start.Resume)
	if start.Resume == "" {
		r.Native = uuid.NewString()
		add("--session-id", r.Native)
		if start.Task != "" {
			add("--name", start.Name)
		}
	}
	add("--model", start.Model)
	if start.Mode == core.ReviewMode {
		r.Args = append(r.Args, reviewArgs(start)...)
	}
	add(
		"--permission-mode",
		cmp.Or(map[string]string{"default": "manual", core.ReviewMode: "dontAsk"}[start.Mode], start.Mode),
	)
	if !start.NoRemote {
		r.Args = append(r.Args, "--remote-control", cmp.Or(start.Name, "Skerry"))
		r.Link = remoteHome
	}
	task := start.Task
	for _, image := range start.Images {
		task += "\n@\"" + image + `"`
	}
	if program.BareWord.MatchString(task) {
		task += " "
	}
	add("--", task)
	return r
}

// Gate implements [adapter.Launcher].
func (Agent) Gate(screen string) *core.Message { return gates.Find(screen) }

// remoteLink gives the session's own address, once Remote Control has connected.
func remoteLink(status payload.Fields) string {
	if id := status.Text("bridgeSessionId"); remoteID.MatchString(id) {
		return remoteHome + "/" + id
	}
	return ""
}
