package risk

import (
	"slices"
	"strings"

	"skerry/core/rules/shell"
)

// arguments are a command's words after the program, sorted into options and operands.
type arguments struct {
	words    []shell.Word
	options  []string
	values   map[string][]string // of the options that are known to take one
	operands []shell.Word
	dashes   bool // there is a "--"
}

func argumentsOf(words []shell.Word) arguments { return argumentsWithValues(words, "") }

// argumentsWithValues takes the values of the options in valueOptions for neither options nor operands.
func argumentsWithValues(words []shell.Word, valueOptions string) arguments {
	a := arguments{words: words}
	for i := 0; i < len(words); i++ {
		text := words[i].Text
		switch {
		case a.dashes || len(text) < 2 || text[0] != '-':
			a.operands = append(a.operands, words[i])
			continue
		case text == "--":
			a.dashes = true
			continue
		}
		group, name, value := cutValue(text, valueOptions)
		a.options = append(a.options, group)
		if name == "" {
			continue
		}
		if group == text && i+1 < len(words) {
			i++
			value = words[i].Text
		}
		if a.values == nil {
			a.values = map[string][]string{}
		}
		a.values[name] = append(a.values[name], value)
	}
	return a
}

// cutValue finds the option that takes a value in a word, if there is one. It gives the word up to that
// option's end, the option, and what the word has of its value.
func cutValue(word, valueOptions string) (group, name, value string) {
	if valueOptions == "" {
		return word, "", ""
	}
	if name, value, _ := strings.Cut(word, "="); len(name) > 2 && oneOf(name, valueOptions) {
		return name, name, value
	}
	for i := 1; i < len(word) && word[1] != '-'; i++ {
		if letter := "-" + word[i:i+1]; oneOf(letter, valueOptions) {
			return word[:i+1], letter, word[i+1:]
		}
	}
	return word, "", ""
}

func (a arguments) valuesOf(options ...string) (values []string) {
	for _, option := range options {
		values = append(values, a.values[option]...)
	}
	return values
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
	return strings.Contains(" "+strings.Join(first, " ")+" ", " "+phrase+" ") &&
		!slices.ContainsFunc(first, func(text string) bool {
			return strings.Contains(text, " ") && strings.Contains(text, phrase)
		})
}
