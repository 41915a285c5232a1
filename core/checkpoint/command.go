package checkpoint

import (
	"path/filepath"
	"slices"
	"strings"

	"skerry/core/rules/risk"
	"skerry/core/rules/shell"
	"skerry/platform/files"
)

// A reach is what a command line could change. It only decides who is blamed for a change, and it errs on the safe
// side: if a program listed below writes more than is assumed, the change is marked as maybe someone else's.
type reach struct {
	anything bool     // the line runs an unknown program, or passes a file name that cannot be worked out
	targets  []string // paths and patterns, each with everything below it
	index    bool     // the line has git change what is staged
	commits  bool     // the line runs git commit
}

var (
	// readingPrograms change no file's content, other than by a redirection.
	readingPrograms = strings.Fields(`: [ basename cat cd cmp column comm cut date df diff dirname du echo egrep export
		false fgrep file grep head hexdump id jq less ls md5sum mkdir more nl od printenv printf ps pwd readlink
		realpath rev rg rmdir seq set sha1sum sha256sum shasum sleep stat strings tac tail test tr tree true type uname
		uniq wait wc which whoami`)
	// writingPrograms change only the files that they are given.
	writingPrograms = strings.Fields("chgrp chmod chown mv rm tee touch truncate unlink")
	// wrappers change whatever the command that they run changes.
	wrappers = strings.Fields("bash command dash env nice nohup sh sudo time timeout zsh")

	gitReaders = strings.Fields(`blame branch cat-file config describe diff fetch grep log ls-files ls-tree push reflog
		remote rev-list rev-parse shortlog show status tag`)
	// githubVerbs, as in "gh pr view", change nothing in a checkout, whatever they do on the server.
	githubVerbs = strings.Fields("checks comment diff list status view watch")
)

func reachOf(line string, at shell.Place) reach {
	parsed := shell.Parse(line, at)
	r := reach{anything: parsed.Rough}
	for _, command := range parsed.Commands {
		r.add(command)
	}
	return r
}

func (r *reach) writes() bool { return r.anything || len(r.targets) > 0 }

// add extends the reach by what one command could change.
func (r *reach) add(c *shell.Command) {
	r.addTargets(c, c.Writes)
	if len(c.Words) == 0 {
		return
	}
	program := c.Words[0].Text
	args := c.Words[1:]
	switch {
	case slices.Contains(readingPrograms, program):
	case slices.Contains(writingPrograms, program):
		r.addTargets(c, operands(args))
	case program == "cp" || program == "ln":
		r.addCopy(c, args)
	case program == "sed":
		if hasOption(args, 'i', "--in-place") || hasOption(args, 'I', "--in-place") {
			r.addTargets(c, operands(args))
		}
	case program == "sort":
		r.anything = r.anything || hasOption(args, 'o', "--output")
	case program == "git":
		r.addGit(c, args)
	case program == "find" || program == "xargs":
		r.addSearch(c, args)
	case program == "gh" && len(args) > 1 && slices.Contains(githubVerbs, args[1].Text):
	case (slices.Contains(wrappers, program) || c.Transparent) && len(c.Runs) > 0:
		for _, inner := range c.Runs {
			r.add(inner)
		}
	case !onlyReads(c):
		r.anything = true
	}
}

// onlyReads reports whether a command's program only reads. It ignores redirections, since they name their files.
func onlyReads(c *shell.Command) bool {
	program := *c
	program.Writes = nil
	return !c.Transparent && risk.OnlyReads(&program)
}

// addCopy handles cp and ln, which write only to their last operand.
func (r *reach) addCopy(c *shell.Command, args []shell.Word) {
	names := operands(args)
	if len(names) < 2 || hasOption(args, 't', "--target-directory") {
		r.anything = true
		return
	}
	r.addTargets(c, names[len(names)-1:])
}

func (r *reach) addGit(c *shell.Command, args []shell.Word) {
	rest, _ := shell.GitArguments(args)
	if len(rest) == 0 || slices.Contains(gitReaders, rest[0].Text) || onlyReads(c) {
		return
	}
	r.index = true
	verb := rest[0].Text
	hasGlobalOptions := len(rest) != len(args)
	switch {
	case verb == "add":
	case verb == "commit":
		r.commits = true
	case (verb == "mv" || verb == "rm") && !hasGlobalOptions:
		r.addTargets(c, operands(rest[1:]))
	default:
		r.anything = true
	}
}

// addSearch handles find and xargs, which pass file names to other programs as they run.
func (r *reach) addSearch(c *shell.Command, args []shell.Word) {
	var inner reach
	for _, command := range c.Runs {
		inner.add(command)
		program := command.Program()
		onlyPrints := slices.Contains(readingPrograms, program) ||
			program == "sed" && !hasOption(command.Words[1:], 'i', "--in-place")
		if !onlyPrints {
			inner.anything = true
		}
	}
	changesFiles := func(arg shell.Word) bool { return arg.Text == "-delete" || strings.HasPrefix(arg.Text, "-fprint") }
	if inner.writes() || slices.ContainsFunc(args, changesFiles) {
		r.anything = true
	}
}

// addTargets adds the files that words stand for, in each folder that the command could run in.
func (r *reach) addTargets(c *shell.Command, words []shell.Word) {
	for _, word := range words {
		complexGlob := word.Glob && (strings.Contains(word.Text, "{") || strings.Contains(word.Text, "**"))
		if word.Unknown || complexGlob {
			r.anything = true
			continue
		}
		for _, dir := range c.Dirs {
			path := filepath.Clean(files.Under(dir, word.Text))
			switch {
			case strings.HasPrefix(filepath.ToSlash(path), "/dev/"):
			case !filepath.IsAbs(path) || len(r.targets) >= maxNamed:
				r.anything = true
			default:
				// Some programs change a link, and some what it leads to.
				itself := filepath.Join(files.Resolve(filepath.Dir(path)), filepath.Base(path))
				r.targets = append(r.targets, itself, files.Resolve(path))
				r.targets = slices.Compact(r.targets)
			}
		}
	}
}

// covers reports whether a path is among the targets, or below one.
func (r *reach) covers(path string) bool {
	return slices.ContainsFunc(r.targets, func(target string) bool {
		if files.Within(path, target) {
			return true
		}
		if !strings.ContainsAny(target, "*?[") {
			return false
		}
		for part := path; part != filepath.Dir(part); part = filepath.Dir(part) {
			if matches, _ := filepath.Match(target, part); matches {
				return true
			}
		}
		return false
	})
}

// operands returns the arguments that are not options.
func operands(args []shell.Word) (names []shell.Word) {
	for i, arg := range args {
		if arg.Text == "--" {
			return append(names, args[i+1:]...)
		}
		if arg.Text != "" && !strings.HasPrefix(arg.Text, "-") {
			names = append(names, arg)
		}
	}
	return names
}

func hasOption(args []shell.Word, short rune, long string) bool {
	return slices.ContainsFunc(args, func(arg shell.Word) bool {
		if strings.HasPrefix(arg.Text, "--") {
			return strings.HasPrefix(arg.Text, long)
		}
		return strings.HasPrefix(arg.Text, "-") && strings.ContainsRune(arg.Text, short)
	})
}
