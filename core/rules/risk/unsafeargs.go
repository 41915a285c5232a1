package risk

import (
	"slices"
	"strings"

	"skerry/core/rules/shell"
	"skerry/platform/lazy"
)

// An UnsafeArg is an argument that makes a program run another program or write a file.
// A rule's wildcard never covers such an argument, so the rule has to spell it out.
type UnsafeArg struct {
	// At is the argument's index among the command's words.
	At int
	// Option is the start of the word, up to the option's value. It is empty if all of the word matters.
	Option string
}

// UnsafeArgs lists the unsafe arguments among a command's own. In doubt it counts an argument as unsafe: it looks
// past "--", since that may be another option's value.
func UnsafeArgs(c *shell.Command) []UnsafeArg {
	if len(c.Words) == 0 {
		return nil
	}
	program := programOf(c)
	words := ownWords(c)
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
	found := manuals[program].unsafeIn(words, 1)
	for _, word := range words[1:] {
		if subcommand, known := manuals[program+" "+word.Text]; known {
			found = append(found, subcommand.unsafeIn(words, 1)...)
			break
		}
	}
	switch program {
	case "make", "just":
		found = append(found, unsafeVariables(words)...)
	case "pytest":
		found = append(found, unsafePlugins(words)...)
	case "eslint":
		found = append(found, unsafeFormatters(words)...)
	case "curl", "go", "dd":
		found = slices.DeleteFunc(found, func(arg UnsafeArg) bool { return discardsOutput(words, arg) })
	}
	return found
}

// programOf returns the name that a program has in this package's tables.
func programOf(c *shell.Command) string {
	if _, known := manuals[c.Program()]; known {
		return c.Program()
	}
	family := c.Family()
	if usualName, known := otherNames[family]; known {
		return usualName
	}
	return family
}

// ownWords returns a command's words without the command that it runs, if it is a wrapper.
// It returns all the words of find, whose own arguments go on after such a command.
func ownWords(c *shell.Command) []shell.Word {
	if len(c.Runs) > 0 && c.Runs[0].At > 0 && programOf(c) != "find" {
		return c.Words[:c.Runs[0].At]
	}
	return c.Words
}

// unsafeIn finds the arguments that the manual lists, from the index from on.
func (m manual) unsafeIn(words []shell.Word, from int) (found []UnsafeArg) {
	for at := from; at < len(words); at++ {
		text := words[at].Text
		if m.argument != nil && m.argument.MatchString(text) {
			found = append(found, UnsafeArg{At: at})
		}
		if len(text) < 2 || text[0] != '-' {
			continue
		}
		if m.noGroups || text[1] == '-' {
			if name, _, _ := strings.Cut(text, "="); m.hasLong(name) {
				found = append(found, UnsafeArg{At: at, Option: name})
			}
			continue
		}
		// In a group of letters, the options end at the first letter that takes a value.
		for i := 1; i < len(text) && strings.IndexByte(m.valueLetters, text[i]) < 0; i++ {
			if oneOf("-"+text[i:i+1], m.options) {
				found = append(found, UnsafeArg{At: at, Option: text[:i+1]})
			}
		}
	}
	return found
}

// hasLong reports whether name is one of the manual's long options, or may be a shortened form of one.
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
func discardsOutput(words []shell.Word, arg UnsafeArg) bool {
	text := words[arg.At].Text
	if text == "of=/dev/null" {
		return true
	}
	isOutput := text == "--output" || !strings.HasPrefix(text, "--") && strings.HasSuffix(text, "o")
	endsWord := arg.Option == text || text == "-o"
	nullFollows := arg.At+1 < len(words) && words[arg.At+1].Text == "/dev/null"
	return isOutput && endsWord && nullFollows
}

// isFilledIn reports whether a word is a file's name that the shell or find puts in.
// Such a word may turn out to be any text, or several words.
func isFilledIn(word shell.Word) bool { return word.From != nil || word.Text == "{}" }

// outputOperand finds the output file of a program that writes to its second operand, as uniq does.
func outputOperand(words []shell.Word, valueOptions string) (found []UnsafeArg) {
	operands := 0
	optionsOver := false
	for at := 1; at < len(words); at++ {
		text := words[at].Text
		switch {
		case isFilledIn(words[at]):
			found = append(found, UnsafeArg{At: at})
		case !optionsOver && text == "--":
			optionsOver = true
		case !optionsOver && oneOf(text, valueOptions) && at+1 < len(words) && !isFilledIn(words[at+1]):
			at++
		case optionsOver || text == "-" || !strings.HasPrefix(text, "-"):
			optionsOver = true // Some versions take every word after an operand for another operand.
			operands++
			if operands > 1 {
				found = append(found, UnsafeArg{At: at})
			}
		}
	}
	return found
}

// switchVariable matches a variable that is set to a number or a yes or no, and so is harmless.
var switchVariable = lazy.Regexp(`^\w+=(?:\d*|true|false|yes|no|on|off)$`)

// unsafeVariables finds make's variables. Any of them may name a program, or become a part of a recipe.
func unsafeVariables(words []shell.Word) (found []UnsafeArg) {
	for at, word := range words {
		name, _, assigns := strings.Cut(word.Text, "=")
		if at > 0 && assigns && !strings.HasPrefix(name, "--") && !switchVariable.MatchString(word.Text) {
			found = append(found, UnsafeArg{At: at, Option: name + "="})
		}
	}
	return found
}

// unsafePlugins finds the plugins that pytest is told to load. A name after "no:" is left out instead.
func unsafePlugins(words []shell.Word) (found []UnsafeArg) {
	for at, word := range words {
		option := pluginOption.FindString(word.Text)
		if option != "" && !strings.HasPrefix(valueAfter(words, at, option), "no:") {
			found = append(found, UnsafeArg{At: at, Option: option})
		}
	}
	return found
}

// unsafeFormatters finds a formatter that eslint is to load from a file.
func unsafeFormatters(words []shell.Word) (found []UnsafeArg) {
	for at, word := range words {
		option := formatOption.FindString(word.Text)
		if option != "" && strings.ContainsAny(valueAfter(words, at, option), `/\`) {
			found = append(found, UnsafeArg{At: at})
		}
	}
	return found
}

var (
	pluginOption = lazy.Regexp(`^-[qvxsl]*p`)
	formatOption = lazy.Regexp(`^(?:-f|--format)`)
)

// valueAfter returns the value of the option that words[at] begins with: the rest of that word, or the next word.
func valueAfter(words []shell.Word, at int, option string) string {
	if words[at].Text == option && at+1 < len(words) {
		return words[at+1].Text
	}
	return words[at].Text[len(option):]
}

// inert lists the programs that have no argument which writes a file or runs a program.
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
