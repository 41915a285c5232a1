package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"skerry/platform/files"
	"skerry/platform/lazy"
)

// transparentWrapper matches the wrappers, with their options, that run a command as it would run without them.
var transparentWrapper = lazy.Regexp(`^(?:` +
	`g?timeout(?: -[ks] \w+| --(?:foreground|preserve-status|kill-after=\w+|signal=\w+))* [\d.]+[smhd]?|` +
	`(?:/usr/bin/)?time(?: -[pvl])?|nice(?: -n ?\d+)?|stdbuf(?: -[ioe][0L])+|command|env(?: \w+=\S*)*|` +
	`xargs(?: -[0r]| -[nP] ?\d+)*` +
	`)$`)

// Git's global options that change only how it prints.
var (
	quietGitOptions = []string{"--no-pager", "-P", "--no-optional-locks", "--literal-pathspecs"}
	quietGitSetting = lazy.Regexp(`(?i)^(?:(?:color\.\w+|core\.quotepath|advice\.\w+)=\w*|` +
		`core\.pager=(?:cat)?)$`)
)

// Plain returns a simpler spelling of the command, such as "git log" for "git --no-pager log", or nil.
// The folder of git's -C becomes the folder that the simpler command runs in.
func (c *Command) Plain() *Command {
	plain := *c
	last := len(c.Words) - 1
	switch c.Words[0].Text {
	case "[":
		if c.Words[last].Text != "]" {
			return nil
		}
		plain.Words = slices.Concat([]Word{{Text: "test", Span: c.Words[0].Span}}, c.Words[1:last])
	case "git":
		at := pastQuietGitOptions(c.Words)
		if at == 1 || at > last || strings.HasPrefix(c.Words[at].Text, "-") {
			return nil
		}
		plain.Words = slices.Concat(c.Words[:1], c.Words[at:])
		plain.Dirs = c.WorksIn()
		plain.Moved = nil
	default:
		return nil
	}
	return &plain
}

// pastQuietGitOptions returns the index of git's first argument that Plain cannot leave out.
func pastQuietGitOptions(words []Word) int {
	at := 1
	for at < len(words)-1 {
		option := words[at].Text
		next := words[at+1]
		switch {
		case slices.Contains(quietGitOptions, option):
			at++
		case option == "-c" && quietGitSetting.MatchString(next.Text):
			at += 2
		case option == "-C" && !next.isPattern():
			at += 2
		default:
			return at
		}
	}
	return at
}

// folderOptions has, for each program, the options that make it work in another folder than it was started in.
var folderOptions = map[string][]string{
	"git":       {"-C", "--git-dir", "--work-tree"},
	"make":      {"-C", "--directory"},
	"go":        {"-C"},
	"npm":       {"-C", "--prefix"},
	"pnpm":      {"-C", "--dir", "--prefix"},
	"yarn":      {"--cwd"},
	"bun":       {"--cwd"},
	"cargo":     {"-C", "--manifest-path"},
	"uv":        {"--directory", "--project"},
	"poetry":    {"-C", "--directory"},
	"terraform": {"-chdir"},
	"tofu":      {"-chdir"},
	"env":       {"-C", "--chdir"},
}

// WorksIn returns each folder that the command could do its work in.
func (c *Command) WorksIn() []string {
	if len(c.Moved) > 0 {
		return c.Moved
	}
	return c.Dirs
}

// ownOptionWords returns the words among which the program looks for its folder options. It leaves out git's
// subcommand with its arguments, and the command that env runs.
func (c *Command) ownOptionWords() []Word {
	switch c.Program() {
	case "git":
		rest, _ := GitArguments(c.Words[1:])
		return c.Words[:len(c.Words)-len(rest)]
	case "env":
		end := 1 + Operand(c.Words[1:], wrappers["env"].valueOptions)
		return c.Words[:min(end, len(c.Words))]
	}
	return c.Words
}

// followFolderOptions sets Moved and MovedAt from the command's folderOptions.
func (c *Command) followFolderOptions() {
	options := folderOptions[c.Program()]
	if len(options) == 0 {
		return
	}
	own := c.ownOptionWords()
	from := c.Dirs       // where -C has led so far
	var besides []string // the folders that other options name
	for i := 1; i < len(own) && len(besides) < maxDirs && own[i].Text != "--"; i++ {
		name, value, joined := strings.Cut(own[i].Text, "=")
		switch {
		case len(name) > 2 && slices.Contains(options, name[:2]): // As in -Csrc.
			name = name[:2]
			value = own[i].Text[2:]
		case !slices.Contains(options, name):
			continue
		case !joined && i+1 < len(own):
			value = own[i+1].Text
		}
		var to []string
		for _, dir := range from {
			to = append(to, files.Under(dir, value))
		}
		if name == "-C" { // Each -C starts from the folder of the one before.
			from = to
		} else {
			besides = append(besides, to...)
		}
		c.MovedAt = i
	}
	if c.MovedAt == 0 {
		return
	}
	for _, dir := range slices.Concat(from, besides) {
		if strings.Contains(dir, "..") {
			dir = files.Resolve(dir)
		}
		c.Moved = append(c.Moved, filepath.Clean(dir))
	}
}

// namesOnly lists the programs that never show what is in a file.
var namesOnly = strings.Fields("ls wc stat du basename dirname echo")

// takesAnyNames reports whether a command does no harm, and shows no file's content, whatever arguments are added.
func (c *Command) takesAnyNames() bool {
	if c.Words[0].Text == "grep" && len(c.Words) > 1 {
		return listsOrCounts.MatchString(c.Words[1].Text)
	}
	return slices.Contains(namesOnly, c.Words[0].Text)
}

// listsOrCounts matches the options with which grep prints only names or counts.
var listsOrCounts = lazy.Regexp(`^-[iwEF]*[lLc][iwEF]*$`)
