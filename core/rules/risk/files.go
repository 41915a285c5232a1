package risk

import (
	"slices"
	"strings"

	"skerry/core/rules/shell"
)

// A FileUse is a word of a command that may name a file.
type FileUse struct {
	shell.Word
	Writes bool
	// Removes says that the file goes away. If it is a folder, everything in it goes too.
	Removes    bool
	redirected bool
}

// Dirs returns the folders that the file's name may be relative to, as one of c's words.
func (u FileUse) Dirs(c *shell.Command) []string {
	if u.redirected {
		return c.Dirs
	}
	return slices.Concat(c.Dirs, c.Moved)
}

// outputOptions has, for each program, the options whose value is a file or folder that it writes to.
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
			args = c.Words[1:min(inner.At, len(args)+1)] // The remaining words belong to the inner command.
		}
	}
	return appendFileArguments(uses, program, args)
}

// appendFileArguments adds those of a program's arguments that may name files.
func appendFileArguments(uses []FileUse, program string, args []shell.Word) []FileUse {
	a := argumentsOf(args)
	written := writtenOperands(program, a)
	outputs := outputOptionsOf(program, a)
	isText := textArguments(program, args)
	showsObjects := program == "git" && (a.says("show") || a.says("cat-file")) && !a.has("--format", "--pretty")
	for i, word := range args {
		use := FileUse{Word: word}
		followsOutputOption := i > 0 && takesValue(args[i-1].Text, outputs)
		if followsOutputOption || slices.Contains(written, word) {
			use.Writes = true
			use.Removes = program == "rm" || oneOf(program, "mv git") && movesAway(a, word)
		} else {
			use.Text, use.Writes = fileInWord(word.Text, outputs)
		}
		if _, path, inCommit := strings.Cut(use.Text, ":"); inCommit && showsObjects && path != "" {
			use.Text = path // As in HEAD:path.
		}
		use.Text = strings.TrimPrefix(use.Text, "@")
		if !isText[i] && mayBeFileName(use.Text) {
			uses = append(uses, use)
		}
	}
	return uses
}

// fileInWord returns the part of a word that may name a file, such as x in --output=x or -ox, or "".
// It also reports whether that part is the value of one of the output options.
func fileInWord(word, outputs string) (file string, writes bool) {
	name, value, joined := strings.Cut(word, "=")
	switch {
	case joined && !strings.Contains(name, "/"):
		return value, oneOf(name, outputs)
	case !strings.HasPrefix(word, "-"):
		return word, false
	case len(word) > 2 && oneOf(word[:2], outputs):
		return word[2:], true
	}
	return "", false
}

func mayBeFileName(text string) bool {
	return text != "" && !strings.Contains(text, "://") && !strings.Contains(text, "\n")
}

// outputOptionsOf returns the options whose value a program writes to, when it has these arguments.
func outputOptionsOf(program string, a arguments) string {
	outputs := outputOptions[program] + " --output"
	if program == "tar" && tarExtracts(a) {
		outputs += " -C --directory"
	}
	return outputs
}

// movesAway reports whether an operand of mv, git mv or git rm is taken away, rather than being the destination.
func movesAway(a arguments, word shell.Word) bool {
	if len(a.operands) == 0 {
		return false
	}
	destination := a.operands[len(a.operands)-1]
	return a.operands[0].Text == "rm" || word != destination
}

// takesValue reports whether a word is one of options, or a group of letters that ends in one of them.
func takesValue(word, options string) bool {
	isGroup := len(word) > 2 && word[0] == '-' && word[1] != '-'
	return oneOf(word, options) || isGroup && oneOf("-"+word[len(word)-1:], options)
}

// A filter is a program whose first operand is a pattern or a script, unless an option supplies that.
type filter struct {
	valueOptions  string // the options that take a value
	scriptOptions string // the options with which the first operand is a file like the others
}

var filters = map[string]filter{
	"grep": {valueOptions: "-A -B -C -m -e -f", scriptOptions: "-e --regexp -f --file"},
	"rg":   {valueOptions: "-A -B -C -m -e -f -g -t -T --type --glob", scriptOptions: "-e --regexp -f --file --files"},
	"sed":  {valueOptions: "-e -f", scriptOptions: "-e --expression -f --file"},
	"awk":  {valueOptions: "-F -v -f", scriptOptions: "-f"},
	"jq":   {valueOptions: "-f", scriptOptions: "-f --from-file"},
	"yq":   {valueOptions: "-o", scriptOptions: "--from-file"},
}

// textArguments marks, by index, the arguments that are patterns, scripts or messages rather than files.
func textArguments(program string, args []shell.Word) map[int]bool {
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
	isText := map[int]bool{}
	for i, arg := range args {
		name, _, joined := strings.Cut(arg.Text, "=")
		followsOption := i > 0 && takesValue(args[i-1].Text, options)
		isText[i] = followsOption || joined && oneOf(name, options)
	}
	f, isFilter := filters[program]
	suppliesScript := func(arg shell.Word) bool {
		name, _, _ := strings.Cut(arg.Text, "=")
		return takesValue(name, f.scriptOptions)
	}
	if isFilter && !slices.ContainsFunc(args, suppliesScript) {
		at := from + shell.Operand(args[from:], f.valueOptions)
		if program == "sed" && at < len(args) && args[at].Text == "" {
			at++ // As in sed -i ''.
		}
		isText[at] = true
	}
	return isText
}

// writtenOperands returns the operands that a program writes to or removes.
func writtenOperands(program string, a arguments) []shell.Word {
	switch n := len(a.operands); {
	case program == "tar" && tarCreates(a.words):
		return a.words[1:2]
	case n == 0:
		return nil
	case oneOf(program, "rm rmdir unlink shred mv touch mkdir tee truncate mkfifo"):
		return a.operands
	case oneOf(program, "cp install ln rsync") && n > 1 && !hasTargetOption(program, a):
		return a.operands[n-1:]
	case oneOf(program, "sed perl") && a.has("-i", "--in-place"):
		return a.operands
	case oneOf(program, "chmod chown chgrp"), program == "git" && a.startsWith("rm mv"):
		return a.operands[min(1, n-1):]
	case program == "git" && a.startsWith("clone") && n > 2:
		return a.operands[n-1:]
	}
	return nil
}

// hasTargetOption reports whether an option names the destination of a copy. To rsync, -t means something else.
func hasTargetOption(program string, a arguments) bool {
	return a.has("--target-directory") || program != "rsync" && a.has("-t")
}
