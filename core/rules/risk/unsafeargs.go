package risk

import (
	"cmp"
	"slices"
	"strings"

	"skerry/core/rules/shell"
	"skerry/platform/lazy"
)

// A UnsafeArg is an argument by which a program runs another or writes a file.
type UnsafeArg struct {
	At int // its place among the command's words
	// Option is the start of that word, up to the option's value. It is empty if all of the word matters.
	Option string
}

// UnsafeArgs lists those of a command's own arguments. It errs on the side of finding one: it looks past "--",
// since that may be another option's value.
func UnsafeArgs(c *shell.Command) []UnsafeArg {
	if len(c.Words) == 0 {
		return nil
	}
	program, words := programOf(c), ownWords(c)
	switch program {
	case "sed":
		return unsafeInSed(words)
	case "awk":
		return unsafeInAwk(words)
	case "tar":
		return unsafeInTar(words)
	case "git":
		return unsafeInGit(words)
	case "uniq":
		return outputOperand(words, "-f -s -w --skip-fields --skip-chars --check-chars")
	case "json.tool": // as in python -m json.tool
		return outputOperand(words, "--indent")
	case "xxd":
		return outputOperand(words, "-c -g -l -o -s -n -R -cols -groupsize -len -seek -name")
	}
	unsafe := manuals[program].unsafeIn(words, 1)
	for _, word := range words[1:] {
		if subcommand, known := manuals[program+" "+word.Text]; known {
			unsafe = append(unsafe, subcommand.unsafeIn(words, 1)...)
			break
		}
	}
	switch program {
	case "make", "just":
		unsafe = append(unsafe, unsafeVariables(words)...)
	case "pytest":
		unsafe = append(unsafe, unsafePlugins(words)...)
	case "eslint":
		unsafe = append(unsafe, unsafeFormatters(words)...)
	case "curl", "go", "dd":
		unsafe = slices.DeleteFunc(unsafe, func(p UnsafeArg) bool { return discardsOutput(words, p) })
	}
	return unsafe
}

// programOf gives the name that a program has in this package's tables.
func programOf(c *shell.Command) string {
	if _, known := manuals[c.Program()]; known {
		return c.Program()
	}
	return cmp.Or(otherNames[c.Family()], c.Family())
}

// ownWords leaves out the command that a wrapper runs. Find's arguments go on after it.
func ownWords(c *shell.Command) []shell.Word {
	if len(c.Runs) > 0 && c.Runs[0].At > 0 && programOf(c) != "find" {
		return c.Words[:c.Runs[0].At]
	}
	return c.Words
}

func (m manual) unsafeIn(words []shell.Word, from int) (unsafe []UnsafeArg) {
	for at := from; at < len(words); at++ {
		text := words[at].Text
		if m.argument != nil && m.argument.MatchString(text) {
			unsafe = append(unsafe, UnsafeArg{At: at})
		}
		if len(text) < 2 || text[0] != '-' {
			continue
		}
		if m.noGroups || text[1] == '-' {
			if name, _, _ := strings.Cut(text, "="); m.hasLong(name) {
				unsafe = append(unsafe, UnsafeArg{At: at, Option: name})
			}
			continue
		}
		for i := 1; i < len(text) && strings.IndexByte(m.valueLetters, text[i]) < 0; i++ {
			if oneOf("-"+text[i:i+1], m.options) {
				unsafe = append(unsafe, UnsafeArg{At: at, Option: text[:i+1]})
			}
		}
	}
	return unsafe
}

func (m manual) hasLong(name string) bool {
	bare := strings.ToLower(strings.TrimLeft(name, "-"))
	// One letter after one dash is an option of its own, and no shortening.
	shortens := !m.noShortening && len(name) > 2 && bare != "" && !oneOf(name, m.harmless)
	for option := range strings.FieldsSeq(m.options) {
		if !m.noGroups && !strings.HasPrefix(option, "--") {
			continue
		}
		full := strings.ToLower(strings.TrimLeft(option, "-"))
		if full == bare || shortens && strings.HasPrefix(full, bare) {
			return true
		}
	}
	return false
}

// discardsOutput reports whether an option for an output file names /dev/null.
func discardsOutput(words []shell.Word, p UnsafeArg) bool {
	text := words[p.At].Text
	if text == "of=/dev/null" {
		return true
	}
	isOutput := text == "--output" || !strings.HasPrefix(text, "--") && strings.HasSuffix(text, "o")
	isLast := p.Option == text || text == "-o"
	return isOutput && isLast && p.At+1 < len(words) && words[p.At+1].Text == "/dev/null"
}

// isFilledIn reports whether a word is a file's name that the shell or find puts in, so it may be any text, or several.
func isFilledIn(word shell.Word) bool { return word.From != nil || word.Text == "{}" }

// outputOperand is for a program that writes to its second operand.
func outputOperand(words []shell.Word, valueOptions string) (unsafe []UnsafeArg) {
	operands := 0
	optionsOver := false
	for at := 1; at < len(words); at++ {
		text := words[at].Text
		switch {
		case isFilledIn(words[at]):
			unsafe = append(unsafe, UnsafeArg{At: at})
		case !optionsOver && text == "--":
			optionsOver = true
		case !optionsOver && oneOf(text, valueOptions) && at+1 < len(words) && !isFilledIn(words[at+1]):
			at++
		case optionsOver || text == "-" || !strings.HasPrefix(text, "-"):
			optionsOver = true // Some take what follows an operand for another, whatever it looks like.
			operands++
			if operands > 1 {
				unsafe = append(unsafe, UnsafeArg{At: at})
			}
		}
	}
	return unsafe
}

var switchVariable = lazy.Regexp(`^\w+=(?:\d*|true|false|yes|no|on|off)$`)

// unsafeVariables finds make's variables. Any of them may name a program, or become a part of a recipe.
func unsafeVariables(words []shell.Word) (unsafe []UnsafeArg) {
	for at, word := range words {
		name, _, assigns := strings.Cut(word.Text, "=")
		if at > 0 && assigns && !strings.HasPrefix(name, "--") && !switchVariable.MatchString(word.Text) {
			unsafe = append(unsafe, UnsafeArg{At: at, Option: name + "="})
		}
	}
	return unsafe
}

// unsafePlugins finds the plugins that pytest is told to load. With "no:" it leaves one out.
func unsafePlugins(words []shell.Word) (unsafe []UnsafeArg) {
	for at, word := range words {
		option := pluginOption.FindString(word.Text)
		if option != "" && !strings.HasPrefix(valueAfter(words, at, option), "no:") {
			unsafe = append(unsafe, UnsafeArg{At: at, Option: option})
		}
	}
	return unsafe
}

// unsafeFormatters finds a formatter that eslint is to load from a file.
func unsafeFormatters(words []shell.Word) (unsafe []UnsafeArg) {
	for at, word := range words {
		option := formatOption.FindString(word.Text)
		if option != "" && strings.ContainsAny(valueAfter(words, at, option), `/\`) {
			unsafe = append(unsafe, UnsafeArg{At: at})
		}
	}
	return unsafe
}

var (
	pluginOption = lazy.Regexp(`^-[qvxsl]*p`)
	formatOption = lazy.Regexp(`^(?:-f|--format)`)
)

// valueAfter gives the value of the option that the word at a place begins with: the rest of that word, or the
// next one.
func valueAfter(words []shell.Word, at int, option string) string {
	if words[at].Text == option && at+1 < len(words) {
		return words[at+1].Text
	}
	return words[at].Text[len(option):]
}

// These have no argument that writes a file or runs a program.
const inert = "ls cat head tail wc nl cut tr stat du echo pwd cd test [ true basename dirname realpath which jq"

// IsInert reports whether a command only reads, whatever its arguments are.
func IsInert(c *shell.Command) bool { return oneOf(c.Program(), inert) }

// OnlyReads reports whether a command is known to change no file.
func OnlyReads(c *shell.Command) bool {
	switch program := programOf(c); {
	case len(c.Writes) > 0:
		return false
	case len(c.Words) == 0, c.Transparent, IsInert(c):
		return true
	case program == "git":
		return gitOnlyReads(c.Words) && len(UnsafeArgs(c)) == 0
	default:
		return oneOf(program, "grep rg find fd sed awk sort uniq diff file tree") && len(UnsafeArgs(c)) == 0
	}
}
