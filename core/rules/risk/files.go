package risk

import (
	"path/filepath"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/rules/shell"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

var (
	secretFile = lazy.Regexp(
		`(?i)/(\.env(\.[^/]*)?|[^/]+\.(env|pem|key|p12|pfx|keystore|jks|tfvars)|id_(rsa|dsa|ecdsa|ed25519)[^/]*|` +
			`\.(envrc|netrc|npmrc|pypirc|pgpass|git-credentials)|\.?credentials\.(json|toml)|\.cargo/credentials|secrets?\.(json|ya?ml|toml)|` +
			`\.kube/config|\.docker/config\.json|gh/hosts\.yml|etc/shadow|(self|\d+)/environ)$`,
	)
	sharedFile = lazy.Regexp(`(?i)\.(example|sample|template|dist|pub)$`)
	disk       = lazy.Regexp(`^/dev/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper/|loop|md)`)
	// As in .claude/worktrees/NAME.
	agentsWorktree = lazy.Regexp(`^.*/\.\w+/worktrees/[^/]+`)
	noFile         = lazy.Regexp(`^/dev/(null|zero|stdout|stderr|tty|fd/\d+)$`)
)

// A FileUse is a word that may name a file.
type FileUse struct {
	shell.Word
	Writes bool
	// Removes says that all in it goes too, if it is a folder.
	Removes    bool
	redirected bool
}

// Dirs gives the folders that the name may start from, as one of c's words.
func (u FileUse) Dirs(c *shell.Command) []string {
	if u.redirected {
		return c.Dirs
	}
	return slices.Concat(c.Dirs, c.Moved)
}

// outputOptions are the options whose value a program writes to.
var outputOptions = map[string]string{
	"curl":    "-o",
	"wget":    "-O -P --output-document",
	"unzip":   "-d",
	"sort":    "-o",
	"go":      "-o",
	"gcc":     "-o",
	"cc":      "-o",
	"clang":   "-o",
	"cp":      "-t --target-directory",
	"install": "-t",
	"find":    "-fprint -fprintf -fls",
	"dd":      "of",
}

// Files lists the words of a command that may name files.
func Files(c *shell.Command) []FileUse {
	var uses []FileUse
	for _, word := range c.Reads {
		uses = append(uses, FileUse{Word: word, redirected: true})
	}
	for _, word := range c.Writes {
		uses = append(uses, FileUse{Word: word, Writes: true, redirected: true})
	}
	program := c.Program()
	if len(c.Words) == 0 || oneOf(program, "echo printf eval") {
		return uses
	}
	args := c.Words[1:]
	for _, inner := range c.Runs {
		if inner.At > 0 {
			args = c.Words[1:min(inner.At, len(args)+1)] // the rest are that one's
		}
	}
	a := argumentsOf(args)
	written := writtenOperands(program, a)
	outputs := outputOptions[program] + " --output"
	if program == "tar" && (a.has("-x", "--extract") || len(args) > 0 && strings.HasPrefix(args[0].Text, "x")) {
		outputs += " -C --directory"
	}
	if program == "tar" && len(args) > 1 && strings.Contains(args[0].Text, "c") && strings.HasSuffix(args[0].Text, "f") {
		written = args[1:2]
	}
	prose := proseIn(program, args)
	showsObjects := program == "git" && (a.says("show") || a.says("cat-file")) && !a.has("--format", "--pretty")
	previous := ""
	for i, word := range args {
		u := FileUse{Word: word, Writes: slices.Contains(written, word) || takesValue(previous, outputs)}
		u.Removes = u.Writes && (program == "rm" || oneOf(program, "mv git") && movesAway(a, word))
		previous = word.Text
		if name, value, joined := strings.Cut(word.Text, "="); joined && !u.Writes && !strings.Contains(name, "/") {
			u.Text, u.Writes = value, oneOf(name, outputs)
		} else if strings.HasPrefix(word.Text, "-") && !u.Writes {
			if len(word.Text) <= 2 || !oneOf(word.Text[:2], outputs) {
				continue
			}
			u.Text = word.Text[2:]
			u.Writes = true
		}
		if _, path, inCommit := strings.Cut(u.Text, ":"); inCommit && showsObjects && path != "" {
			u.Text = path // as in HEAD:path
		}
		u.Text = strings.TrimPrefix(u.Text, "@")
		if u.Text != "" && !prose[i] && !strings.Contains(u.Text, "://") && !strings.Contains(u.Text, "\n") {
			uses = append(uses, u)
		}
	}
	return uses
}

// movesAway tells what mv, git mv and git rm take from where they put it.
func movesAway(a arguments, word shell.Word) bool {
	return len(a.operands) > 0 && (a.operands[0].Text == "rm" || word != a.operands[len(a.operands)-1])
}

// takesValue reports whether a word is one of options, or a cluster that ends in one.
func takesValue(word, options string) bool {
	return oneOf(word, options) ||
		len(word) > 2 && word[0] == '-' && word[1] != '-' && oneOf("-"+word[len(word)-1:], options)
}

// A reader's first operand is a pattern or a script, unless an option gives that.
type reader struct{ valueOptions, given string }

var readers = map[string]reader{
	"grep": {
		"-A -B -C -m -e -f",
		"-e --regexp -f --file",
	},
	"rg": {"-A -B -C -m -e -f -g -t -T --type --glob", "-e --regexp -f --file --files"},
	"sed": {
		"-e -f",
		"-e --expression -f --file",
	},
	"awk": {"-F -v -f", "-f"},
	"jq":  {"-f", "-f --from-file"},
	"yq":  {"-o", "--from-file"},
}

// proseIn marks the arguments that are patterns, scripts or messages rather than files.
func proseIn(program string, args []shell.Word) map[int]bool {
	prose := map[int]bool{}
	from := 0
	if program == "git" && len(args) > 0 && args[0].Text == "grep" {
		program = "grep"
		from = 1
	}
	options := "--exclude --exclude-dir --regexp --expression"
	switch program {
	case "git", "gh":
		options += " -m --message --title --body --grep"
	case "grep", "rg", "sed", "perl":
		options += " -e"
	case "find":
		options += " -name -iname"
	}
	for i, arg := range args {
		name, _, joined := strings.Cut(arg.Text, "=")
		prose[i] = joined && oneOf(name, options) || i > 0 && takesValue(args[i-1].Text, options)
	}
	if r, reads := readers[program]; reads && !slices.ContainsFunc(args, func(arg shell.Word) bool {
		name, _, _ := strings.Cut(arg.Text, "=")
		return takesValue(name, r.given)
	}) {
		at := from + shell.Operand(args[from:], r.valueOptions)
		if program == "sed" && at < len(args) && args[at].Text == "" {
			at++ // as in sed -i ''
		}
		prose[at] = true
	}
	return prose
}

func writtenOperands(program string, a arguments) []shell.Word {
	switch n := len(a.operands); {
	case n == 0:
	case oneOf(program, "rm rmdir unlink shred mv touch mkdir tee truncate mkfifo"):
		return a.operands
	case oneOf(program, "cp install ln rsync") && n > 1 && !a.has("--target-directory") && (program == "rsync" || !a.has("-t")):
		return a.operands[n-1:]
	case oneOf(program, "sed perl") && a.has("-i", "--in-place"):
		return a.operands
	case oneOf(program, "chmod chown chgrp"), program == "git" && oneOf(a.operands[0].Text, "rm mv"):
		return a.operands[min(1, n-1):]
	case program == "git" && a.operands[0].Text == "clone" && n > 2:
		return a.operands[n-1:]
	}
	return nil
}

func (e Environment) ofFileUse(u FileUse, dirs []string) *core.Message {
	if u.Unknown && strings.IndexAny(u.Text, "$`") == 0 {
		u.Writes = false // where it leads is anyone's guess
	}
	names := []string{u.Text}
	if base := filepath.Base(u.Text); u.Glob && base[0] == '.' {
		names = append(
			names,
			slices.DeleteFunc([]string{".env", ".ssh", ".aws"}, func(secret string) bool { return !matches(base, secret) })...)
	}
	for _, dir := range dirs {
		for _, name := range names {
			if reason := e.OfFile(files.Under(dir, name), u.Writes); reason != nil {
				return reason
			}
		}
	}
	return nil
}

func matches(pattern, name string) bool {
	ok, _ := filepath.Match(pattern, name)
	return ok
}

// OfFile gives the risk in reading or writing the file at an absolute path, or nil.
func (e Environment) OfFile(path string, writes bool) *core.Message {
	named := filepath.ToSlash(filepath.Clean(path))
	if noFile.MatchString(named) {
		return nil
	}
	reached := filepath.ToSlash(e.Resolve(path))
	inside := files.Within(reached, e.Root)
	shown := core.Headline(files.NameIn(e.Root, reached))
	switch {
	case IsSecret(reached) || named != reached && IsSecret(named):
		return core.NewMessage("risk.secret", "Path", shown)
	case !writes && (isInstructions(reached) || e.isUpload(reached)):
		return nil
	case e.isSetting(reached) || e.isSetting(named):
		return core.NewMessage("risk.settings", "Path", shown)
	case !writes:
		return nil
	case disk.MatchString(reached):
		return core.NewMessage("risk.disk")
	case !inside && e.isScratch(reached):
		return nil
	case !inside:
		return core.NewMessage("risk.outside", "Path", shown)
	case strings.Contains("/"+files.Folded(files.NameIn(e.Root, reached))+"/", "/.git/"):
		return core.NewMessage("risk.gitFolder", "Path", shown)
	}
	return nil
}

// IsSecret reports whether the file at an absolute path is of a kind that holds keys.
func IsSecret(path string) bool {
	dir, name := filepath.Split(path)
	if len(name) > 255 {
		return false
	}
	isInside := func(folder string) bool { return strings.Contains(files.Folded(path)+"/", folder) }
	secret := slices.ContainsFunc([]string{"/.ssh/", "/.gnupg/", "/.aws/"}, isInside) ||
		secretFile.MatchString("/"+core.Clip(filepath.Base(dir), 16)+"/"+name)
	return secret && !sharedFile.MatchString(name)
}

func (e Environment) isSetting(path string) bool {
	// Agents keep worktrees inside their own folders. There, only the project's part of the path counts.
	own := files.Folded(path)
	if root := files.Folded(e.Root); files.Within(own, root) && strings.Contains(root, "/worktrees/") {
		own = strings.TrimPrefix(own, root)
	}
	if strings.Contains(own, "/worktrees/") {
		own = agentsWorktree.ReplaceAllString(own, "")
	}
	return slices.ContainsFunc(e.Settings, func(setting string) bool {
		setting = files.Folded(setting)
		if filepath.IsAbs(setting) {
			return files.Within(own, setting)
		}
		return strings.Contains(own+"/", "/"+setting+"/")
	})
}
