package adapter

import (
	"context"

	"skerry/core"
)

// A Connector is an [Agent] whose settings Skerry can edit. It only plans the changes. The package setup makes the
// backups and writes the files.
type Connector interface {
	Agent
	// Find looks for the agent on host.
	Find(ctx context.Context, host Host) Installation
	// Traits says what the agent's events can tell.
	Traits() core.Traits
	// Patches returns the changes that put Skerry's hooks in the agent's settings.
	Patches(host Host, in Installation) []Patch
	// Examine says what else the user should know about these settings.
	Examine(in Installation, settings []byte) Findings
	// OwnFiles lists where the agent keeps settings: full paths, or names that count in any folder.
	OwnFiles(host Host) []string
}

// An MCPConnector is a [Connector] whose agent can use Skerry's MCP server.
type MCPConnector interface {
	// QuestionPatches returns the changes that register the server, and let its tools run without asking.
	QuestionPatches(host Host, in Installation) []Patch
}

// A Patch is a change to one file's content, and the way back. Doing either a second time changes nothing more.
type Patch struct {
	File          string
	Apply, Revert func(content []byte) ([]byte, error)
	// Own says that the whole file is Skerry's. The file is removed when Revert returns nil.
	Own bool
	// Program says that the file has to be executable.
	Program bool
}

// An Installation is an agent as found on a host.
type Installation struct {
	Found        bool
	Program      string // empty if the program is not found
	Version      string // empty when unknown
	SettingsFile string // need not exist
	Hook         string // the installed hook's path
	HookCommand  string // the shell command that the agent is to run
	Shell        string // the shell that HookCommand is written for, if the agent has a choice
}

// Findings are what a connector has to say about an agent's settings.
type Findings struct {
	Obstacle   *core.Message // why no hook in the file will run
	Unreviewed *core.Message // why Skerry's hooks do not run yet
	Advice     *core.Message // anything else that the user should know
}
