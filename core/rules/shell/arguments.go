package shell

import (
	"slices"
	"strings"
)

// Texts returns the text of each word.
func Texts(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

// Operand returns the index of the first argument that is neither an option nor an option's value, or len(args).
// valueOptions lists the options that take a value, with spaces between them.
func Operand(args []Word, valueOptions string) int {
	options := strings.Fields(valueOptions)
	takesValue := func(letter rune) bool { return slices.Contains(options, "-"+string(letter)) }
	for i := 0; i < len(args); i++ {
		switch text := args[i].Text; {
		case text == "--":
			return i + 1
		case !strings.HasPrefix(text, "-"):
			return i
		case slices.Contains(options, text):
			i++
		case len(text) > 2 && text[1] != '-':
			// In a group such as -abc, the first letter that takes a value takes the rest of the group.
			// If that is the last letter, it takes the next word.
			letters := text[1:]
			if strings.IndexFunc(letters, takesValue) == len(letters)-1 {
				i++
			}
		}
	}
	return len(args)
}

// GitArguments returns git's arguments from the subcommand on.
// It also reports whether the options before the subcommand configure more than how git prints.
func GitArguments(args []Word) (rest []Word, configures bool) {
	at := Operand(args, "-C -c --git-dir --work-tree --namespace --config-env --attr-source")
	for i, option := range args[:at] {
		if option.Text == "-c" && (i+1 == at || !quietGitSetting.MatchString(args[i+1].Text)) {
			configures = true
		}
		if strings.HasPrefix(option.Text, "--config-env") || strings.HasPrefix(option.Text, "--exec-path") {
			configures = true
		}
	}
	return args[at:], configures
}

// scriptArgument returns the script among the arguments of a shell, as in sh -c SCRIPT.
func scriptArgument(args []Word) (Word, bool) {
	hasScript := false
	for i := 0; i < len(args); i++ {
		switch text := args[i].Text; {
		case text == "--rcfile" || text == "--init-file":
			i++
		case strings.HasPrefix(text, "--"):
			hasScript = hasScript || text == "--command"
		case strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+"):
			hasScript = hasScript || strings.Contains(text, "c")
			i += strings.Count(strings.ToLower(text), "o") // Each -o and -O takes the next word.
		default:
			return args[i], hasScript
		}
	}
	return Word{}, false
}

var interpreters = slices.Concat(
	shells,
	strings.Fields("python node perl ruby php pwsh powershell iex invoke-expression source . eval"),
)

// Interprets reports whether the program runs code that it is given.
func (c *Command) Interprets() bool { return slices.Contains(interpreters, c.Family()) }

// TakesScript reports whether the command is an interpreter that gets its code from its input or from a
// substitution, rather than from a file or an argument.
func (c *Command) TakesScript() bool {
	if !c.Interprets() {
		return false
	}
	args := c.Words[1:]
	at := Operand(args, "-o")
	if indexOfAny(args[:at], "-", "-s") >= 0 {
		return true
	}
	if at == len(args) {
		return len(c.FedBy) > 0 || c.Input != "" || len(c.Reads) > 0
	}
	script := args[at]
	return strings.HasPrefix(script.Text, "/dev/") || strings.HasPrefix(script.Text, "/proc/") || script.Unknown
}

// indexOfAny returns the index of the first word that is one of texts, or -1.
func indexOfAny(words []Word, texts ...string) int {
	return slices.IndexFunc(words, func(word Word) bool { return slices.Contains(texts, word.Text) })
}
