package risk

import (
	"slices"
	"strings"

	"skerry/core/shell"
)

// arguments are a command's words after the program, sorted into options and operands.
type arguments struct {
	options  []string
	operands []shell.Word
	dashes   bool // there is a "--"
}

func argumentsOf(words []shell.Word) (a arguments) {
	for _, word := range words {
		switch {
		case !a.dashes && word.Text == "--":
			a.dashes = true
		case !a.dashes && len(word.Text) > 1 && word.Text[0] == '-':
			a.options = append(a.options, word.Text)
		default:
			a.operands = append(a.operands, word)
		}
	}
	return a
}

// has reports whether any of these options is given: a letter also in a cluster, a long one also shortened or with a value.
func (a arguments) has(wanted ...string) bool {
	return slices.ContainsFunc(a.options, func(option string) bool {
		name, _, _ := strings.Cut(option, "=")
		return slices.ContainsFunc(wanted, func(want string) bool {
			switch {
			case strings.HasPrefix(want, "--"):
				return len(name) > 2 && strings.HasPrefix(want, name)
			case len(want) == 2:
				return option[1] != '-' && strings.Contains(name[1:], want[1:])
			}
			return strings.EqualFold(name, want)
		})
	})
}

// mentions reports whether any operand passes test.
func (a arguments) mentions(test func(string) bool) bool {
	return slices.ContainsFunc(a.operands, func(operand shell.Word) bool { return test(operand.Text) })
}

// says reports whether the words of phrase stand together among the first operands. Options' values may come before them.
func (a arguments) says(phrase string) bool {
	const reach = 6
	first := shell.Texts(a.operands[:min(len(a.operands), reach)])
	return strings.Contains(" "+strings.Join(first, " ")+" ", " "+phrase+" ") && !slices.ContainsFunc(first, func(text string) bool {
		return strings.Contains(text, " ") && strings.Contains(text, phrase)
	})
}
