package shell

import (
	"slices"
	"strings"

	"skerry/core"
	"skerry/platform/lazy"
)

// A wrapper runs the rest of its arguments as a command.
type wrapper struct {
	valueOptions string // its options that take a value
	operands     int    // of its own, before the command
}

var wrappers = map[string]wrapper{
	"sudo": {valueOptions: "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir --chroot --role --type"},
	"doas": {valueOptions: "-u -C"}, "pkexec": {valueOptions: "--user"}, "run0": {valueOptions: "-u -g -D --user --group --chdir"},
	"env":     {valueOptions: "-u -C -a --unset --chdir --argv0"},
	"timeout": {valueOptions: "-s -k --signal --kill-after", operands: 1}, "gtimeout": {valueOptions: "-s -k", operands: 1},
	"nice": {valueOptions: "-n --adjustment"}, "ionice": {valueOptions: "-c -n --class --classdata"}, "stdbuf": {valueOptions: "-i -o -e"},
	"time": {valueOptions: "-f -o --format --output"}, "exec": {valueOptions: "-a"}, "caffeinate": {valueOptions: "-t -w"},
	"nohup": {}, "setsid": {}, "command": {}, "builtin": {}, "busybox": {}, "unbuffer": {}, "noglob": {}, "nocorrect": {},
	"chroot": {valueOptions: "--userspec --groups", operands: 1}, "taskset": {operands: 1}, "chrt": {operands: 1},
	"flock":  {valueOptions: "-w -E --timeout --wait", operands: 1},
	"strace": {valueOptions: "-e -o -p -s -u -E"}, "ltrace": {valueOptions: "-e -o -p -s -u"}, "unshare": {},
	"xargs":    {valueOptions: "-a -d -E -I -L -n -P -s -J --arg-file --delimiter --max-args --max-procs --max-chars"},
	"parallel": {valueOptions: "-j -n -I --jobs"},
	"watch":    {valueOptions: "-n --interval"},
}

// launchers are the programs, or their subcommands, that run a tool in a project's environment.
var launchers = []string{
	"npx", "bunx", "pnpx", "uvx", "npm exec", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx",
	"uv run", "poetry run", "pipenv run", "pipx run", "bundle exec", "python -m",
}

// environments are the programs that set up keys or versions, and run what follows "--".
var environments = strings.Fields("aws-vault op doppler infisical chamber dotenv dotenvx mise asdf")

// ownSubcommands are those of pnpm, yarn and bun that could be taken for a program. Any other word runs a script or a tool.
var ownSubcommands = strings.Fields(
	`add audit bin build cache config create dedupe env exec dlx help i info init install link
	list ln login logout ls outdated pack patch prune publish rebuild remove rm run set start store test unlink up update
	upgrade version why workspace workspaces`,
)

// runsTool reports whether a package manager is given a tool's name, as in "pnpm prisma migrate".
func runsTool(program string, args []Word) bool {
	if !slices.Contains([]string{"pnpm", "yarn", "bun"}, program) || len(args) < 2 {
		return false
	}
	return !strings.HasPrefix(args[0].Text, "-") && !slices.Contains(ownSubcommands, args[0].Text)
}

var assignment = lazy.Regexp(`^[^/=]+=`)

var shells = strings.Fields("sh bash zsh dash ksh ash fish csh tcsh")

// Shell builtins that set what later commands mean.
var setters = strings.Fields(
	"alias unalias read mapfile readarray getopts hash enable export declare typeset local readonly let unset",
)

// unwrap finds what a command runs in turn.
func (w *walker) unwrap(c *Command) {
	if len(c.Words) == 0 || w.spent() {
		return
	}
	c.followFolderOptions()
	program, args := c.Program(), c.Words[1:]
	has := func(texts ...string) int {
		return slices.IndexFunc(args, func(arg Word) bool { return slices.Contains(texts, arg.Text) })
	}
	switch wrapped, isWrapper := wrappers[program]; {
	case slices.Contains(setters, c.Words[0].Text),
		program == "printf" && len(args) > 0 && strings.HasPrefix(args[0].Text, "-v"),
		(program == "test" || program == "[") && has("-v") >= 0: // which evaluates a subscript
		w.block(core.NewMessage("ask.variables"))
	case program == "git":
		w.unwrapGit(c)
	case slices.Contains([]string{"docker", "podman", "docker-compose", "kubectl"}, program) && has("exec") >= 0 && has("exec") < 6:
		c.Launcher = true
		at := has("exec") + 1
		at += Operand(args[at:], "-u -e -w -c -n --user --env --workdir --container --namespace") + 1 // past the container
		w.runWords(c, 1+max(at, has("--")+1), len(c.Words))
	case program == "command" && has("-v", "-V") == 0:
	case program == "eval":
		w.runScript(c, args...)
	case program == "trap" && len(args) > 1:
		w.runScript(c, args[min(Operand(args, ""), len(args)-1)])
	case slices.Contains(shells, program):
		if script, ok := scriptArgument(args); ok {
			w.runScript(c, script)
		}
	case slices.Contains([]string{"su", "runuser", "script", "flock"}, program) && has("-c", "--command", "-lc", "-qc") >= 0:
		w.runScript(c, args[min(has("-c", "--command", "-lc", "-qc")+1, len(args)-1)])
	case program == "npx" && has("-c", "--call") == 0:
		w.runScript(c, args[1:]...)
	case program == "env" && has("-S", "--split-string") >= 0:
		w.runScript(c, args[has("-S", "--split-string")+1:]...)
	case slices.Contains(foreignShells, program):
		c.Obstacle = core.NewMessage("ask.otherShell")
		script := splitRoughly(joinWords(args[scriptOption(args)+1:]), c.Dirs)
		w.cut = w.cut || script.Cut
		adopt(c, script)
	case program == "find" || program == "gfind" || program == "bfs":
		w.unwrapFind(c)
	case isWrapper:
		w.unwrapWrapper(c, wrapped)
	case slices.Contains(launchers, program):
		c.Launcher = true
		w.runWords(c, 1+Operand(args, "-p --package --from --with"), len(c.Words))
	case len(args) > 0 && slices.Contains(launchers, c.Family()+" "+args[0].Text):
		c.Launcher = true
		w.runWords(c, 2+Operand(args[1:], "-p --package --with --python --project --directory"), len(c.Words))
	case slices.Contains(environments, program) && has("--") >= 0:
		c.Launcher = true
		w.runWords(c, has("--")+2, len(c.Words))
	case runsTool(program, args):
		c.Launcher = true
		w.runWords(c, 1, len(c.Words))
	}
	if c.TakesScript() && c.Input != "" && slices.Contains(shells, program) {
		w.runScript(c, Word{Text: c.Input})
	}
}

func (w *walker) unwrapWrapper(c *Command, by wrapper) {
	program := c.Program()
	at := 1 + Operand(c.Words[1:], by.valueOptions)
	options := c.Words[1:at]
	at += by.operands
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
	own := c.Words[:at]
	isPlain := func(word Word) bool { return !word.Glob && word.From == nil && !strings.Contains(word.Text, " ") }
	c.Transparent = transparentWrapper.MatchString(joinWords(own)) && all(own, isPlain)
	switch {
	case program == "xargs" && c.Transparent && c.Runs[0].takesAnyNames():
	case program == "xargs" || program == "parallel":
		c.Obstacle = core.NewMessage("ask.input")
	case program == "env" && len(options) > 0: // They move the command, or change its environment.
		c.Obstacle = core.NewMessage("ask.variables")
	case slices.ContainsFunc(options, by.mayTakeValue):
		c.Obstacle = core.NewMessage("ask.option", "Part", core.Headline(joinWords(options)))
	}
}

func all(words []Word, test func(Word) bool) bool {
	return !slices.ContainsFunc(words, func(word Word) bool { return !test(word) })
}

// mayTakeValue reports whether a word is a shortened long option, after which it is unclear where the command starts.
func (by wrapper) mayTakeValue(word Word) bool {
	shortened := len(word.Text) > 2 && !slices.Contains(strings.Fields(by.valueOptions), word.Text)
	return shortened && strings.HasPrefix(word.Text, "--") && strings.Contains(by.valueOptions, word.Text)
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

func (w *walker) unwrapFind(c *Command) {
	for i := 1; i < len(c.Words); i++ {
		if !slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, c.Words[i].Text) {
			continue
		}
		from := i + 1
		for i < len(c.Words) && c.Words[i].Text != ";" && (c.Words[i].Text != "+" || c.Words[i-1].Text != "{}") {
			i++
		}
		// A file's name becomes a part of such a word, and so could become code.
		splicesName := func(word Word) bool { return word.Text != "{}" && strings.Contains(word.Text, "{}") }
		if slices.ContainsFunc(c.Words[from:i], splicesName) {
			c.Obstacle = core.NewMessage("ask.input")
		}
		w.runWords(c, from, i)
	}
}

// runWords records that c runs some of its own words as a command.
func (w *walker) runWords(c *Command, from, to int) {
	w.words += max(to-from, 0) / 8
	if from >= to {
		return
	}
	words := c.Words[from:to]
	inner := &Command{
		Words: words, At: from, Dirs: c.WorksIn(), Input: c.Input, FedBy: c.FedBy, Reads: c.Reads,
		Span: core.Span{From: words[0].Span.From, To: words[len(words)-1].Span.To},
	}
	c.Runs = append(c.Runs, inner)
	w.unwrap(inner)
}

// runScript records that c has a shell read these words.
func (w *walker) runScript(c *Command, words ...Word) {
	if w.scripts >= maxScripts {
		w.tooDeep = true
		return
	}
	if slices.ContainsFunc(words, func(word Word) bool { return word.Glob || word.From != nil }) {
		c.Obstacle = core.NewMessage("ask.glob")
	}
	if slices.ContainsFunc(words, func(word Word) bool { return word.Text == "{}" }) { // It is a name from find.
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

// adopt makes a script's commands c's. Their places in the script mean nothing in the line, so they take c's.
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
