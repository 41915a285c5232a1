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
	values   map[string][]string // by option, for the options that are known to take a value
	operands []shell.Word
	dashes   bool // there is a "--"
}

func argumentsOf(words []shell.Word) arguments { return argumentsWithValues(words, "") }

// argumentsWithValues sorts words like argumentsOf, but knows that the options in valueOptions take a value.
// Such a value counts as neither an option nor an operand.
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

// cutValue looks in a word for one of valueOptions. It returns the word up to the end of that option, the option's
// name, and as much of the value as the word has. If the word has no such option, the name is "".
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

// has reports whether any of the wanted options is given.
// A letter also counts in a group, and a long option also counts when it is shortened or has a value.
func (a arguments) has(wanted ...string) bool {
	for _, option := range a.options {
		for _, want := range wanted {
			if spellsOption(option, want) {
				return true
			}
		}
	}
	return false
}

func spellsOption(given, want string) bool {
	name, _, _ := strings.Cut(given, "=")
	switch {
	case strings.HasPrefix(want, "--"):
		return len(name) > 2 && strings.HasPrefix(want, name)
	case len(want) == 2:
		return given[1] != '-' && strings.Contains(name[1:], want[1:])
	default: // A long option with one dash, as PowerShell and terraform have.
		return strings.EqualFold(name, want)
	}
}

// mentions reports whether any operand passes test.
func (a arguments) mentions(test func(string) bool) bool {
	return slices.ContainsFunc(a.operands, func(operand shell.Word) bool { return test(operand.Text) })
}

// says reports whether the words of phrase stand together among the first operands.
// The phrase need not come first, since the values of unknown options look like operands.
func (a arguments) says(phrase string) bool {
	const reach = 6
	first := shell.Texts(a.operands[:min(len(a.operands), reach)])
	if !strings.Contains(" "+strings.Join(first, " ")+" ", " "+phrase+" ") {
		return false
	}
	// A phrase inside one quoted argument is only text.
	quotesPhrase := func(text string) bool { return strings.Contains(text, " ") && strings.Contains(text, phrase) }
	return !slices.ContainsFunc(first, quotesPhrase)
}

// saysAny is says for several phrases, with commas between them.
func (a arguments) saysAny(phrases string) bool {
	return slices.ContainsFunc(strings.Split(phrases, ","), a.says)
}

// startsWith reports whether the first operand is one of the words in list.
func (a arguments) startsWith(list string) bool {
	return len(a.operands) > 0 && oneOf(a.operands[0].Text, list)
}
