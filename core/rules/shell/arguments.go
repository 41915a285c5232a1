package shell

import (
	"slices"
	"strings"
)

// Texts gives the text of each word.
func Texts(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

// Operand gives the place of the first argument that is neither an option nor
// an option's value, or len(args). Valued lists the options that take one.
func Operand(args []Word, valued string) int {
	options := strings.Fields(valued)
	for i := 0; i < len(args); i++ {
		switch text := args[i].Text; {
		case text == "--":
			return i + 1
		case !strings.HasPrefix(text, "-"):
			return i
		case slices.Contains(options, text):
			i++
		case len(text) > 2 && text[1] != '-':
			// In a cluster, the first option that takes a value takes the rest, or else the next word.
			if strings.IndexFunc(text[1:], func(r rune) bool { return slices.Contains(options, "-"+string(r)) }) == len(text)-2 {
				i++
			}
		}
	}
	return len(args)
}

// GitArguments gives git's arguments from the subcommand on, and whether the options before it set configuration.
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

// scriptArgument gives the script of sh -c.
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
			i += strings.Count(strings.ToLower(text), "o")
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

// TakesScript reports whether an interpreter gets its code from its input or a substitution, rather than a file or an argument.
func (c *Command) TakesScript() bool {
	if !c.Interprets() {
		return false
	}
	args := c.Words[1:]
	at := Operand(args, "-o")
	if slices.ContainsFunc(args[:at], func(option Word) bool { return option.Text == "-" || option.Text == "-s" }) {
		return true
	}
	if at == len(args) {
		return len(c.FedBy) > 0 || c.Input != "" || len(c.Reads) > 0
	}
	return strings.HasPrefix(args[at].Text, "/dev/") || strings.HasPrefix(args[at].Text, "/proc/") || args[at].Unknown
}
