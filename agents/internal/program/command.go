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

// A Command describes an agent's program. It gives an adapter its identity, and finds the program on disk and among processes.
type Command struct {
	Info core.Identity
	// Name is what the user types, and Path matches the other names that the program or its script runs under.
	Name        string
	PathPattern *lazy.Pattern
	// HeadlessArgs are the arguments with which it runs without a person.
	HeadlessArgs []string
}

// Identity implements [adapter.Agent].
func (c Command) Identity() core.Identity { return c.Info }

// Installed gives the agent as found, with a settings file in or under a folder that tells of its use.
func (c Command) Installed(host adapter.Host, folder string, file ...string) adapter.Installation {
	path := Find(host, c.Info.Name, c.Name)
	return adapter.Installation{
		Found: path != "" || files.Exists(folder), Program: path, Version: PackageVersion(path), Hook: host.Hook,
		SettingsFile: filepath.Join(folder, filepath.Join(file...)),
	}
}

// PackageVersion reads an npm package's, since asking such a program takes seconds.
func PackageVersion(program string) string {
	for dir, up := filepath.Dir(files.Resolve(program)), 0; up < 2 && strings.Contains(dir, "node_modules"); dir, up = filepath.Dir(dir), up+1 {
		var manifest struct{ Version string }
		if data, _ := files.Read(
			filepath.Join(dir, "package.json"),
			1<<20,
		); json.Unmarshal(data, &manifest) == nil &&
			manifest.Version != "" {
			return core.Headline(manifest.Version)
		}
	}
	return ""
}

// Matches reports whether a process is this program.
func (c Command) Matches(p process.Info) bool {
	return p.Named(c.Name) || slices.ContainsFunc(p.Args[:min(len(p.Args), 4)], func(arg string) bool {
		return filepath.IsAbs(arg) && filepath.Base(arg) == c.Name || c.PathPattern != nil && c.PathPattern.MatchString(arg)
	})
}

// Locate implements [adapter.ProcessLocator]. Only the hook's own parent counts, or an editor could pass for the program whose terminal started it.
func (c Command) Locate(_ hookwire.Call, ancestors []process.Info) core.Runner {
	if len(ancestors) == 0 || !c.Matches(ancestors[0]) {
		return core.Runner{}
	}
	return core.Runner{
		ID:         ancestors[0].ID,
		Recognised: true,
		InTerminal: ancestors[0].Terminal != 0,
		Unattended: slices.ContainsFunc(ancestors[0].Args, func(arg string) bool {
			flag, _, _ := strings.Cut(arg, "=")
			return slices.Contains(c.HeadlessArgs, flag)
		}),
	}
}

// A Starter starts a [Command] in its terminal. Each flag is empty if the program has none.
type Starter struct {
	Command
	FirstArgs []string // arguments that come before all others
	// TaskFlag is the flag for that, or "--" if it comes last.
	TaskFlag, ModelFlag, NewIDFlag, ResumeFlag string
	Modes                                      []Mode
	Gates                                      Gates
	Env                                        []string
}

// A Mode is a permission mode, by Skerry's name for it, and the arguments for that.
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

// Recipe implements [adapter.Launcher]. Images go by their paths, after the task.
func (s Starter) Recipe(_ adapter.Host, start adapter.LaunchSpec) adapter.LaunchCommand {
	r := adapter.LaunchCommand{
		Args:     slices.Concat([]string{start.Program}, s.FirstArgs, start.Extra),
		Env:      s.Env,
		TaskLeft: s.TaskFlag == "",
	}
	add := func(flag, value string) {
		switch {
		case flag == "" || value == "":
		case strings.HasSuffix(flag, "="):
			r.Args = append(r.Args, flag+value)
		default:
			r.Args = append(append(r.Args, strings.Fields(flag)...), value)
		}
	}
	add(s.ResumeFlag, start.Resume)
	if start.Resume == "" && s.NewIDFlag != "" {
		r.Native = uuid.NewString()
		add(s.NewIDFlag, r.Native)
	}
	add(s.ModelFlag, start.Model)
	for _, mode := range s.Modes {
		if mode.Name == start.Mode {
			r.Args = append(r.Args, mode.Args...)
		}
	}
	task := strings.Join(append([]string{start.Task}, start.Images...), "\n")
	if s.TaskFlag == "--" && BareWord.MatchString(task) {
		task += " "
	}
	add(s.TaskFlag, task)
	return r
}

// BareWord matches a task that could be taken for a subcommand, even after "--".
var BareWord = lazy.Regexp(`^[a-z][a-z-]*$`)

// Gate implements [adapter.Launcher].
func (s Starter) Gate(screen string) *core.Message {
	return append(s.Gates, commonGates...).Find(screen)
}

var commonGates = Gates{
	{`(?i)do you trust|trust (this|the files in this) (folder|workspace|directory)`, "gate.trust"},
	{`(?i)\b(please|press \w+ to) (sign|log) ?in\b`, "gate.login"},
}

// FolderPath gives a folder in the one that a variable names, or else in the home.
func FolderPath(host adapter.Host, variable, usual string, rest ...string) string {
	folder, _ := Folder(host, variable, usual)
	return filepath.Join(folder, filepath.Join(rest...))
}

// AppData gives the folder in which desktop programs keep their settings.
func AppData(host adapter.Host) string {
	switch host.System() {
	case "darwin":
		return filepath.Join(host.UserHome, "Library", "Application Support")
	case "windows":
		return cmp.Or(host.Getenv("APPDATA"), filepath.Join(host.UserHome, "AppData", "Roaming"))
	}
	return FolderPath(host, "XDG_CONFIG_HOME", ".config")
}

// Editors are the folders, in [AppData], of VS Code and its relatives.
var Editors = []string{"Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf"}
