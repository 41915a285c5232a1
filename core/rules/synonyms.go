package rules

import (
	"path"
	"slices"
	"strings"

	"skerry/core/rules/shell"
)

// sameOptions has groups of spellings of one option. The key is a program, a program with its subcommand, or "" for
// all programs.
var sameOptions = map[string][]string{
	"":             {"-f --force", "-r -R --recursive", "-y --yes"},
	"git push":     {"-d --delete", "-u --set-upstream"},
	"git commit":   {"-n --no-verify", "-a --all", "-m --message"},
	"git add":      {"-A --all", "-u --update"},
	"git branch":   {"-d --delete", "-m --move"},
	"git tag":      {"-d --delete"},
	"git stash":    {"-u --include-untracked", "-a --all"},
	"git rebase":   {"-i --interactive", "-x --exec"},
	"git worktree": {"-d --detach"},
	"git restore":  {"-W --worktree", "-S --staged"},
	"npm":          {"-g --global --location=global", "-D --save-dev"},
	"pnpm":         {"-g --global", "-D --save-dev"},
	"pip":          {"-U --upgrade", "-e --editable"},
	"sed":          {"-i --in-place"},
	"curl":         {"-k --insecure", "-d --data", "-F --form", "-T --upload-file", "-X --request", "-o --output"},
	"docker":       {"-v --volume --volumes", "-a --all"},
	"kubectl":      {"-A --all-namespaces", "-n --namespace"},
	"gh":           {"-X --method", "-d --delete-branch"},
	"terraform":    {"-auto-approve --auto-approve -auto-approve=true", "-destroy --destroy"},
	"kill":         {"-9 -KILL -SIGKILL"},
	"pkill":        {"-9 -KILL -SIGKILL"},
}

// sameSubcommands has, for each program, groups of names of one subcommand.
var sameSubcommands = map[string][]string{
	"npm":   {"install i add", "uninstall remove rm un", "run run-script", "exec x", "test t"},
	"pnpm":  {"install i", "remove rm uninstall"},
	"bun":   {"install i", "remove rm"},
	"helm":  {"uninstall delete del un"},
	"cargo": {"run r", "build b", "test t"},
}

// A spelling is one way to write a command.
type spelling struct {
	words   []string
	command *shell.Command
}

// spellingsOf returns all the spellings of these commands that deny rules are matched against.
func spellingsOf(commands []*shell.Command) []spelling {
	var spellings []spelling
	for _, c := range commands {
		if len(c.Words) > 0 {
			spellings = appendSpellings(spellings, c)
		}
	}
	return spellings
}

// appendSpellings adds c with its program's bare name, c as it is written, and the other ways that mean the same.
func appendSpellings(spellings []spelling, c *shell.Command) []spelling {
	add := func(program string, args []string) {
		spellings = append(spellings, spelling{words: slices.Concat([]string{program}, args), command: c})
	}
	program := c.Program()
	family := c.Family()
	args := shell.Texts(c.Words[1:])
	add(program, args)
	if written := c.AsWritten(); !slices.Equal(written, c.Words) {
		add(program, shell.Texts(written[1:]))
	}
	if c.Words[0].Text != program {
		add(c.Words[0].Text, args)
	}
	if family != program {
		add(family, args)
	}
	if rest, _ := shell.GitArguments(c.Words[1:]); program == "git" && len(rest) < len(args) {
		args = shell.Texts(rest)
		add(program, args)
	}
	if len(args) == 0 {
		return spellings
	}
	if implied := impliedOptions(family, args); len(implied) > 0 {
		args = slices.Concat(args, implied)
		add(family, args)
	}
	for _, name := range synonymsOf(args[0], sameSubcommands[family]) {
		add(family, slices.Concat([]string{name}, args[1:]))
	}
	for _, words := range otherWays(family, args) {
		add(words[0], words[1:])
	}
	return spellings
}

var interpreters = strings.Fields("sh bash zsh dash ksh source . python node ruby perl tsx")

// otherWays returns the commands that do the same as this one in other words, such as "deploy.sh" for "bash deploy.sh".
func otherWays(program string, args []string) (ways [][]string) {
	switch {
	case program == "git" && args[0] == "push":
		words := []string{program}
		for _, arg := range args {
			words = append(words, pushedBranch(arg))
		}
		ways = append(ways, words)
	case program == "pnpm" || program == "yarn" || program == "bun": // These run a script with or without "run".
		ways = append(ways, slices.Concat([]string{program, "run"}, args))
		if args[0] == "run" {
			ways = append(ways, slices.Concat([]string{program}, args[1:]))
		}
	case slices.Contains(interpreters, program) && !slices.Contains(args, "-n"): // -n only checks the script.
		at := slices.IndexFunc(args, func(arg string) bool { return !isOption(arg) })
		if at >= 0 && strings.ContainsAny(args[at], "./") && !strings.Contains(args[at], " ") {
			script := strings.ToLower(path.Base(args[at]))
			ways = append(ways, slices.Concat([]string{script}, args[at+1:]))
		}
	}
	return ways
}

// pushedBranch returns the branch that an argument such as +HEAD:refs/heads/main writes to.
func pushedBranch(arg string) string {
	if isOption(arg) || strings.Contains(arg, "@") || strings.Contains(arg, "://") {
		return arg
	}
	branch := strings.TrimPrefix(arg[strings.LastIndex(arg, ":")+1:], "+")
	return strings.TrimPrefix(branch, "refs/heads/")
}

// synonymsOf returns the other words of the group that has word.
func synonymsOf(word string, groups []string) []string {
	for _, group := range groups {
		if same := strings.Fields(group); slices.Contains(same, word) {
			return slices.DeleteFunc(same, func(other string) bool { return other == word })
		}
	}
	return nil
}

// impliedOptions returns the other spellings of the options in args.
func impliedOptions(program string, args []string) (implied []string) {
	command := program + " " + args[0]
	for _, arg := range args {
		switch {
		case command == "git push" && strings.HasPrefix(arg, "+"):
			implied = append(implied, "--force", "-f")
		case command == "git push" && strings.HasPrefix(arg, ":"):
			implied = append(implied, "--delete", "-d")
		case command == "git branch" && arg == "-D":
			implied = append(implied, "--delete", "-d", "--force", "-f")
		}
	}
	if !slices.ContainsFunc(args, isOption) {
		return implied
	}
	if command == "git commit" {
		args = withoutJoinedMessages(args)
	}
	for _, group := range slices.Concat(sameOptions[""], sameOptions[program], sameOptions[command]) {
		same := strings.Fields(group)
		if slices.ContainsFunc(same, func(option string) bool { return isGiven(option, args) }) {
			implied = append(implied, same...)
		}
	}
	if command == "git branch" && slices.Contains(implied, "-d") && slices.Contains(implied, "-f") {
		implied = append(implied, "-D")
	}
	return implied
}

// withoutJoinedMessages cuts each group of options after its m, since the letters of a commit message are no options.
func withoutJoinedMessages(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		before, _, found := strings.Cut(arg, "m")
		if found && isOption(arg) && arg[1] != '-' {
			args[i] = before + "m"
		}
	}
	return args
}

// isGiven reports whether an option is among args.
// A letter also counts in a group, and a long option also counts when it is shortened or has a value.
func isGiven(option string, args []string) bool {
	const shortest = len("--ab")
	return slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		switch {
		case !isOption(arg):
			return false
		case arg == option || name == option:
			return true
		case len(option) == 2:
			return arg[1] != '-' && strings.Contains(arg, option[1:])
		}
		rest, begins := strings.CutPrefix(option, name)
		if !begins || len(name) < shortest || name[1] != '-' {
			return false
		}
		// --force is an option of its own, and no shortening of --force-with-lease.
		return rest[0] != '-' && rest[0] != '='
	})
}
