package program

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
	"skerry/platform/files"
	"skerry/platform/lazy"
	"skerry/platform/process"
)

// A Command describes an agent's program. An adapter embeds it to get an identity, and to find the program on disk and
// among processes.
type Command struct {
	Info core.Identity
	// Name is the command that the user types.
	Name string
	// PathPattern matches the other paths that the program or its script runs under.
	PathPattern *lazy.Pattern
	// HeadlessArgs are the arguments that make the program run without a person.
	HeadlessArgs []string
}

// Identity implements [adapter.Agent].
func (c Command) Identity() core.Identity { return c.Info }

// Installed looks for the agent on host. The agent counts as found if its program or its folder exists. The elements of
// file are the settings file's path inside that folder.
func (c Command) Installed(host adapter.Host, folder string, file ...string) adapter.Installation {
	path := Find(host, c.Info.Name, c.Name)
	return adapter.Installation{
		Found:        path != "" || files.Exists(folder),
		Program:      path,
		Version:      PackageVersion(path),
		Hook:         host.Hook,
		SettingsFile: filepath.Join(folder, filepath.Join(file...)),
	}
}

// PackageVersion reads the version of a program that npm has installed from its package.json, because asking such a
// program takes seconds.
func PackageVersion(program string) string {
	folder := filepath.Dir(files.Resolve(program))
	for range 2 { // the program's folder, and its parent
		if !strings.Contains(folder, "node_modules") {
			break
		}
		var manifest struct{ Version string }
		data, _ := files.Read(filepath.Join(folder, "package.json"), 1<<20)
		if err := json.Unmarshal(data, &manifest); err == nil && manifest.Version != "" {
			return core.FirstLine(manifest.Version)
		}
		folder = filepath.Dir(folder)
	}
	return ""
}

// Matches reports whether a process is running this program.
func (c Command) Matches(p process.Info) bool {
	firstArgs := p.Args[:min(len(p.Args), 4)]
	return p.Named(c.Name) || slices.ContainsFunc(firstArgs, c.isProgramPath)
}

func (c Command) isProgramPath(arg string) bool {
	if filepath.IsAbs(arg) && filepath.Base(arg) == c.Name {
		return true
	}
	return c.PathPattern != nil && c.PathPattern.MatchString(arg)
}

// Locate implements [adapter.ProcessLocator]. Only the hook's own parent counts. Otherwise an editor could be taken for
// the program whose terminal started that editor.
func (c Command) Locate(_ hookwire.Call, ancestors []process.Info) core.Runner {
	if len(ancestors) == 0 || !c.Matches(ancestors[0]) {
		return core.Runner{}
	}
	parent := ancestors[0]
	return core.Runner{
		ID:         parent.ID,
		Recognised: true,
		InTerminal: parent.Terminal != 0,
		Unattended: slices.ContainsFunc(parent.Args, c.isHeadlessArg),
	}
}

func (c Command) isHeadlessArg(arg string) bool {
	flag, _, _ := strings.Cut(arg, "=")
	return slices.Contains(c.HeadlessArgs, flag)
}

// A Starter starts a [Command] in a terminal. A flag is empty if the program has no such flag. A flag that ends in "="
// is joined to its value.
type Starter struct {
	Command
	FirstArgs  []string // come before all other arguments
	TaskFlag   string   // "--" if the task is simply the last argument
	ModelFlag  string
	NewIDFlag  string // chooses the id of a new session
	ResumeFlag string
	Modes      []Mode
	Gates      Gates
	Env        []string
}

// A Mode is a permission mode: Skerry's name for it, and the arguments that select it.
type Mode struct {
	Name string
	Args []string
}

// Offer implements [adapter.Startable].
func (s Starter) Offer(host adapter.Host) core.LaunchOption {
	offer := core.LaunchOption{Program: Find(host, s.Info.Name, s.Name), Model: s.ModelFlag != ""}
	for _, mode := range s.Modes {
		offer.Modes = append(offer.Modes, mode.Name)
	}
	return offer
}

// LaunchCommand implements [adapter.Launcher]. The paths of images are added to the end of the task.
func (s Starter) LaunchCommand(_ adapter.Host, start adapter.LaunchSpec) adapter.LaunchCommand {
	command := adapter.LaunchCommand{Env: s.Env, TaskLeft: s.TaskFlag == ""}
	args := slices.Concat([]string{start.Program}, s.FirstArgs, start.Extra)
	args = AppendFlag(args, s.ResumeFlag, start.Resume)
	if start.Resume == "" && s.NewIDFlag != "" {
		command.Native = uuid.NewString()
		args = AppendFlag(args, s.NewIDFlag, command.Native)
	}
	args = AppendFlag(args, s.ModelFlag, start.Model)
	for _, mode := range s.Modes {
		if mode.Name == start.Mode {
			args = append(args, mode.Args...)
		}
	}
	task := start.Task
	for _, image := range start.Images {
		task += "\n" + image
	}
	if s.TaskFlag == "--" && BareWord.MatchString(task) {
		task += " "
	}
	command.Args = AppendFlag(args, s.TaskFlag, task)
	return command
}

// AppendFlag appends a flag and its value to args, unless either is empty. The flag may be several words.
func AppendFlag(args []string, flag, value string) []string {
	if flag == "" || value == "" {
		return args
	}
	if strings.HasSuffix(flag, "=") {
		return append(args, flag+value)
	}
	args = append(args, strings.Fields(flag)...)
	return append(args, value)
}

// BareWord matches a task that could be taken for a subcommand, even after "--".
var BareWord = lazy.Regexp(`^[a-z][a-z-]*$`)

// StartObstacle implements [adapter.Launcher].
func (s Starter) StartObstacle(screen string) *core.Message {
	return slices.Concat(s.Gates, commonGates).Find(screen)
}

var commonGates = Gates{
	{Pattern: `(?i)do you trust|trust (this|the files in this) (folder|workspace|directory)`, Key: "gate.trust"},
	{Pattern: `(?i)\b(please|press \w+ to) (sign|log) ?in\b`, Key: "gate.login"},
}

// FolderPath joins rest to the folder that [Folder] finds.
func FolderPath(host adapter.Host, variable, usual string, rest ...string) string {
	folder, _ := Folder(host, variable, usual)
	return filepath.Join(folder, filepath.Join(rest...))
}

// AppData returns the folder in which desktop programs keep their settings.
func AppData(host adapter.Host) string {
	switch host.System() {
	case "darwin":
		return filepath.Join(host.UserHome, "Library", "Application Support")
	case "windows":
		return cmp.Or(host.Getenv("APPDATA"), filepath.Join(host.UserHome, "AppData", "Roaming"))
	}
	return FolderPath(host, "XDG_CONFIG_HOME", ".config")
}

// Editors names the folders that VS Code and its forks have in [AppData].
var Editors = []string{"Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"}
