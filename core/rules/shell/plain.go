package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"skerry/platform/files"
	"skerry/platform/lazy"
)

// These wrappers, with these options, run the command as it would run without them.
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

// Plain gives a simpler spelling of the command, such as "git log" for "git --no-pager log", or nil.
// A -C of git's becomes the folder that it runs in.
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

func pastQuietGitOptions(words []Word) int {
	at := 1
	for at < len(words)-1 {
		option := words[at].Text
		next := words[at+1]
		switch {
		case slices.Contains(quietGitOptions, option):
			at++
		case option == "-c" && quietGitSetting.MatchString(next.Text), option == "-C" && !next.Glob && next.From == nil:
			at += 2
		default:
			return at
		}
	}
	return at
}

// folderOptions are those by which a program works somewhere else than where it is started.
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

// WorksIn gives each folder that the command could do its work in.
func (c *Command) WorksIn() []string {
	if len(c.Moved) > 0 {
		return c.Moved
	}
	return c.Dirs
}

// followFolderOptions sets Moved and MovedAt.
func (c *Command) followFolderOptions() {
	options := folderOptions[c.Program()]
	own := c.Words
	switch c.Program() {
	case "git":
		rest, _ := GitArguments(own[1:])
		own = own[:len(own)-len(rest)]
	case "env":
		own = own[:min(1+Operand(own[1:], wrappers["env"].valueOptions), len(own))]
	}
	from := c.Dirs
	var besides []string
	for i := 1; i < len(own) && len(options) > 0 && len(besides) < maxDirs && own[i].Text != "--"; i++ {
		name, value, joined := strings.Cut(own[i].Text, "=")
		switch {
		case len(name) > 2 && slices.Contains(options, name[:2]):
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
		if name == "-C" { // Each of these starts from the one before.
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

var namesOnly = strings.Fields("ls wc stat du basename dirname echo")

// takesAnyNames reports whether a command does no harm, and shows no file's content, whatever arguments are added.
func (c *Command) takesAnyNames() bool {
	if c.Words[0].Text == "grep" && len(c.Words) > 1 {
		return listsOrCounts.MatchString(c.Words[1].Text)
	}
	return slices.Contains(namesOnly, c.Words[0].Text)
}

var listsOrCounts = lazy.Regexp(`^-[iwEF]*[lLc][iwEF]*$`)
