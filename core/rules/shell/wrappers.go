package shell

import (
	"slices"
	"strings"

	"skerry/core"
	"skerry/platform/lazy"
)

// A wrapper runs the rest of its arguments as a command.
type wrapper struct {
	valueOptions string // the wrapper's options that take a value
	operands     int    // how many operands of its own come before the command
}

var wrappers = map[string]wrapper{
	"sudo": {
		valueOptions: "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir --chroot --role --type",
	},
	"doas":       {valueOptions: "-u -C"},
	"pkexec":     {valueOptions: "--user"},
	"run0":       {valueOptions: "-u -g -D --user --group --chdir"},
	"env":        {valueOptions: "-u -C -a --unset --chdir --argv0"},
	"timeout":    {valueOptions: "-s -k --signal --kill-after", operands: 1},
	"gtimeout":   {valueOptions: "-s -k", operands: 1},
	"nice":       {valueOptions: "-n --adjustment"},
	"ionice":     {valueOptions: "-c -n --class --classdata"},
	"stdbuf":     {valueOptions: "-i -o -e"},
	"time":       {valueOptions: "-f -o --format --output"},
	"exec":       {valueOptions: "-a"},
	"caffeinate": {valueOptions: "-t -w"},
	"nohup":      {},
	"setsid":     {},
	"command":    {},
	"builtin":    {},
	"busybox":    {},
	"unbuffer":   {},
	"noglob":     {},
	"nocorrect":  {},
	"chroot":     {valueOptions: "--userspec --groups", operands: 1},
	"taskset":    {operands: 1},
	"chrt":       {operands: 1},
	"flock":      {valueOptions: "-w -E --timeout --wait", operands: 1},
	"strace":     {valueOptions: "-e -o -p -s -u -E"},
	"ltrace":     {valueOptions: "-e -o -p -s -u"},
	"unshare":    {},
	"xargs":      {valueOptions: "-a -d -E -I -L -n -P -s -J --arg-file --delimiter --max-args --max-procs --max-chars"},
	"parallel":   {valueOptions: "-j -n -I --jobs"},
	"watch":      {valueOptions: "-n --interval"},
}

// launchers are the programs, or their subcommands, that run a tool in a project's environment.
var launchers = []string{
	"npx", "bunx", "pnpx", "uvx", "npm exec", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx",
	"uv run", "poetry run", "pipenv run", "pipx run", "bundle exec", "python -m",
}

// environments are the programs that set up keys or versions, and run what follows "--".
var environments = strings.Fields("aws-vault op doppler infisical chamber dotenv dotenvx mise asdf")

// ownSubcommands are the subcommands of pnpm, yarn and bun that could be taken for a program.
// Any other word runs a script or a tool.
var ownSubcommands = strings.Fields(`add audit bin build cache config create dedupe env exec dlx help i info init
	install link list ln login logout ls outdated pack patch prune publish rebuild remove rm run set start store test
	unlink up update upgrade version why workspace workspaces`)

// runsTool reports whether a package manager is given a tool's name, as in "pnpm prisma migrate".
func runsTool(program string, args []Word) bool {
	if !slices.Contains([]string{"pnpm", "yarn", "bun"}, program) || len(args) < 2 {
		return false
	}
	return !strings.HasPrefix(args[0].Text, "-") && !slices.Contains(ownSubcommands, args[0].Text)
}

var assignment = lazy.Regexp(`^[^/=]+=`)

var shells = strings.Fields("sh bash zsh dash ksh ash fish csh tcsh")

// setters are the shell's builtins that change what later commands mean.
var setters = strings.Fields(`alias unalias read mapfile readarray getopts hash enable export declare typeset local
	readonly let unset`)

var (
	containerPrograms = []string{"docker", "podman", "docker-compose", "kubectl"}
	findPrograms      = []string{"find", "gfind", "bfs"}
	findActions       = []string{"-exec", "-execdir", "-ok", "-okdir"}

	// Each of scriptRunners has a shell read the word after one of scriptRunnerOptions.
	scriptRunners       = []string{"su", "runuser", "script", "flock"}
	scriptRunnerOptions = []string{"-c", "--command", "-lc", "-qc"}
)

// unwrap finds what a command runs in turn.
func (w *walker) unwrap(c *Command) {
	if len(c.Words) == 0 || w.spent() {
		return
	}
	c.followFolderOptions()
	program := c.Program()
	args := c.Words[1:]
	switch layout, isWrapper := wrappers[program]; {
	case usesVariables(c, program):
		w.block(core.NewMessage("ask.variables"))
	case program == "git":
		w.unwrapGit(c)
	case execsInContainer(program, args):
		w.unwrapContainerExec(c)
	case program == "command" && indexOfAny(args, "-v", "-V") == 0:
		// This only looks the program up.
	case program == "eval":
		w.runScript(c, args...)
	case program == "trap" && len(args) > 1:
		at := min(Operand(args, ""), len(args)-1)
		w.runScript(c, args[at])
	case slices.Contains(shells, program):
		w.unwrapShell(c)
	case slices.Contains(scriptRunners, program) && indexOfAny(args, scriptRunnerOptions...) >= 0:
		at := min(indexOfAny(args, scriptRunnerOptions...)+1, len(args)-1)
		w.runScript(c, args[at])
	case program == "npx" && indexOfAny(args, "-c", "--call") == 0:
		w.runScript(c, args[1:]...)
	case program == "env" && indexOfAny(args, "-S", "--split-string") >= 0:
		at := indexOfAny(args, "-S", "--split-string") + 1
		w.runScript(c, args[at:]...)
	case slices.Contains(foreignShells, program):
		w.unwrapForeignShell(c)
	case slices.Contains(findPrograms, program):
		w.unwrapFind(c)
	case isWrapper:
		w.unwrapWrapper(c, layout)
	default:
		if at, launches := launchedAt(c, program); launches {
			c.Launcher = true
			w.runWords(c, at, len(c.Words))
		}
	}
}

// usesVariables reports whether a command sets a variable, or can evaluate code in a variable's name.
func usesVariables(c *Command, program string) bool {
	args := c.Words[1:]
	switch program {
	case "printf":
		return len(args) > 0 && strings.HasPrefix(args[0].Text, "-v")
	case "test", "[":
		return indexOfAny(args, "-v") >= 0 // This test evaluates a subscript.
	}
	return slices.Contains(setters, c.Words[0].Text)
}

// launchedAt returns the index of the word that names the tool which a launcher runs.
// It reports false if c is no launcher.
func launchedAt(c *Command, program string) (int, bool) {
	args := c.Words[1:]
	switch {
	case slices.Contains(launchers, program):
		return 1 + Operand(args, "-p --package --from --with"), true
	case len(args) > 0 && slices.Contains(launchers, c.Family()+" "+args[0].Text):
		return 2 + Operand(args[1:], "-p --package --with --python --project --directory"), true
	case slices.Contains(environments, program) && indexOfAny(args, "--") >= 0:
		return 2 + indexOfAny(args, "--"), true
	case runsTool(program, args):
		return 1, true
	}
	return 0, false
}

// execsInContainer reports whether a command is like "docker exec", with exec among its first arguments.
func execsInContainer(program string, args []Word) bool {
	const reach = 6
	first := args[:min(len(args), reach)]
	return slices.Contains(containerPrograms, program) && indexOfAny(first, "exec") >= 0
}

func (w *walker) unwrapContainerExec(c *Command) {
	c.Launcher = true
	args := c.Words[1:]
	afterExec := indexOfAny(args, "exec") + 1
	container := afterExec + Operand(args[afterExec:], "-u -e -w -c -n --user --env --workdir --container --namespace")
	lastOwn := max(container, indexOfAny(args, "--"))
	w.runWords(c, 2+lastOwn, len(c.Words))
}

// unwrapShell finds the commands in a shell's -c argument, and in a here-document that it reads as its script.
func (w *walker) unwrapShell(c *Command) {
	if script, ok := scriptArgument(c.Words[1:]); ok {
		w.runScript(c, script)
	}
	if c.Input != "" && c.TakesScript() {
		w.runScript(c, Word{Text: c.Input})
	}
}

func (w *walker) unwrapForeignShell(c *Command) {
	c.Obstacle = core.NewMessage("ask.otherShell")
	args := c.Words[1:]
	text := joinWords(args[scriptOption(args)+1:])
	script := splitRoughly(text, c.Dirs)
	w.cut = w.cut || script.Cut
	adopt(c, script)
}

func (w *walker) unwrapWrapper(c *Command, layout wrapper) {
	program := c.Program()
	at := 1 + Operand(c.Words[1:], layout.valueOptions)
	options := c.Words[1:at]
	at += layout.operands
	for ; at < len(c.Words) && assignment.MatchString(c.Words[at].Text); at++ {
		w.sets = true
		if program != "env" || !IsHarmlessAssignment(c.Words[at].Text) {
			w.block(core.NewMessage("ask.variables"))
		}
	}
	if at >= len(c.Words) {
		return
	}
	if program == "watch" {
		w.runScript(c, c.Words[at:]...)
		return
	}
	w.runWords(c, at, len(c.Words))
	c.Transparent = isTransparent(c.Words[:at])
	switch {
	case program == "xargs" && c.Transparent && c.Runs[0].takesAnyNames():
		// Whatever names xargs adds, the command does no harm.
	case program == "xargs" || program == "parallel":
		c.Obstacle = core.NewMessage("ask.input")
	case program == "env" && len(options) > 0: // Its options move the command, or change its environment.
		c.Obstacle = core.NewMessage("ask.variables")
	case slices.ContainsFunc(options, layout.mayTakeValue):
		c.Obstacle = core.NewMessage("ask.option", "Part", core.FirstLine(joinWords(options)))
	}
}

// isTransparent reports whether a wrapper with these words of its own leaves the command that it runs unchanged.
func isTransparent(own []Word) bool {
	isAmbiguous := func(word Word) bool { return word.isPattern() || strings.Contains(word.Text, " ") }
	return transparentWrapper.MatchString(joinWords(own)) && !slices.ContainsFunc(own, isAmbiguous)
}

// mayTakeValue reports whether a word is a shortened long option, after which it is unclear where the command starts.
func (w wrapper) mayTakeValue(word Word) bool {
	shortened := len(word.Text) > 2 && !slices.Contains(strings.Fields(w.valueOptions), word.Text)
	return shortened && strings.HasPrefix(word.Text, "--") && strings.Contains(w.valueOptions, word.Text)
}

func (w *walker) unwrapGit(c *Command) {
	args, configures := GitArguments(c.Words[1:])
	if configures {
		c.Obstacle = core.NewMessage("ask.variables")
	}
	for i := 1; i < len(args)-1; i++ {
		switch args[0].Text + " " + args[i].Text {
		case "submodule foreach", "bisect run":
			rest := args[i+1:]
			w.runScript(c, rest[Operand(rest, ""):]...)
			return
		case "rebase --exec", "rebase -x":
			w.runScript(c, args[i+1])
		}
	}
}

// unwrapFind finds the command of each action such as -exec.
func (w *walker) unwrapFind(c *Command) {
	for i := 1; i < len(c.Words); i++ {
		if !slices.Contains(findActions, c.Words[i].Text) {
			continue
		}
		from := i + 1
		for i < len(c.Words) && !endsFindAction(c.Words[i-1].Text, c.Words[i].Text) {
			i++
		}
		// In a word such as x{}, a file's name becomes a part of the word, and so could become code.
		splicesName := func(word Word) bool { return word.Text != "{}" && strings.Contains(word.Text, "{}") }
		if slices.ContainsFunc(c.Words[from:i], splicesName) {
			c.Obstacle = core.NewMessage("ask.input")
		}
		w.runWords(c, from, i)
	}
}

func endsFindAction(previous, word string) bool {
	return word == ";" || word == "+" && previous == "{}"
}

// runWords records that c runs c.Words[from:to] as a command.
func (w *walker) runWords(c *Command, from, to int) {
	w.words += max(to-from, 0) / 8
	if from >= to {
		return
	}
	words := c.Words[from:to]
	inner := &Command{
		Words: words,
		Span:  spanOfWords(words),
		Dirs:  c.WorksIn(),
		Reads: c.Reads,
		Input: c.Input,
		FedBy: c.FedBy,
		At:    from,
	}
	c.Runs = append(c.Runs, inner)
	w.unwrap(inner)
}

// runScript records that c has a shell read these words as a script.
func (w *walker) runScript(c *Command, words ...Word) {
	if w.scripts >= maxScripts {
		w.tooDeep = true
		return
	}
	if slices.ContainsFunc(words, Word.isPattern) {
		c.Obstacle = core.NewMessage("ask.glob")
	}
	if indexOfAny(words, "{}") >= 0 { // find puts a file's name there.
		c.Obstacle = core.NewMessage("ask.input")
	}
	inner := &walker{budget: w.budget, home: w.home, scripts: w.scripts + 1}
	line := inner.walkLine(joinWords(words), c.Dirs)
	w.cut = w.cut || line.Cut
	adopt(c, line)
	if line.Obstacle != nil && !w.pattern {
		w.block(line.Obstacle)
	}
}

// adopt records that c runs the commands of a script.
// Their spans in the script mean nothing in the outer line, so they all take c's span.
func adopt(c *Command, line Line) {
	for _, inner := range line.All() {
		inner.Span = c.Span
		inner.FedBy = slices.Concat(inner.FedBy, c.FedBy)
		for _, words := range [][]Word{inner.Words, inner.Reads, inner.Writes} {
			for i := range words {
				words[i].Span = c.Span
			}
		}
	}
	c.Runs = append(c.Runs, line.Commands...)
}

func joinWords(words []Word) string { return strings.Join(Texts(words), " ") }

func spanOfWords(words []Word) core.Span {
	return core.Span{From: words[0].Span.From, To: words[len(words)-1].Span.To}
}
