package compose

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
)

// A Suggestion is a row of the list that opens above the field.
type Suggestion struct {
	Label, Detail, Tag string
	// Text is what the suggestion puts in the field.
	Text string
	// Action is set for a command. Picking the suggestion then sends it, and only Tab puts Text in the field.
	Action core.Action
	// Prompt is set for a prompt that is recalled.
	Prompt *core.Prompt
}

// Hint says what Enter does while the suggestion is marked.
func (s Suggestion) Hint() string {
	if s.Action != nil {
		return translations.T("composer.runs", "Command", present.SafeLine(strings.TrimSpace(s.Text)))
	}
	return translations.T("composer.inserts")
}

// Mention finds the word before the caret, if that begins with "@". It gives the rest of the word, and the position of
// the "@".
func Mention(typed core.Typed) (word string, from int, found bool) {
	letters := []rune(typed.Text)
	caret := min(typed.Caret, len(letters))
	from = caret
	for from > 0 && !unicode.IsSpace(letters[from-1]) {
		from--
	}
	word, found = strings.CutPrefix(string(letters[from:caret]), "@")
	return word, from, found
}

// Files suggests paths, written as agents take them.
func Files(paths []string) (suggestions []Suggestion) {
	for _, file := range paths {
		if strings.ContainsFunc(file, unicode.IsControl) || !utf8.ValidString(file) {
			continue // a name with a line break could pass for more of the message
		}
		text := "@" + file + " "
		if strings.ContainsFunc(file, unicode.IsSpace) {
			text = `@"` + file + `" `
		}
		folder, name := path.Split(file)
		suggestion := Suggestion{Label: present.SafeLine(name), Detail: present.SafeLine(folder), Text: text}
		suggestions = append(suggestions, suggestion)
	}
	return suggestions
}

// BeginsCommand reports whether commands are to be offered for a text.
func BeginsCommand(text string) bool { return text == "/" || core.IsCommand(text) }

// Commands suggests the commands that fit a line which begins with a slash, each with the line's arguments. If
// commands can be typed into the session, the line itself is offered too.
func Commands(session string, commands []core.AgentCommand, line string, canType bool) (suggestions []Suggestion) {
	name, arguments, named := strings.Cut(strings.TrimPrefix(line, "/"), " ")
	fit := func(command core.AgentCommand) int {
		switch {
		case command.Name == name:
			return 100
		case named:
			return 0
		}
		return present.Match(name, command.Name)
	}
	fitting := slices.DeleteFunc(slices.Clone(commands), func(c core.AgentCommand) bool { return fit(c) == 0 })
	slices.SortStableFunc(fitting, func(a, b core.AgentCommand) int { return fit(b) - fit(a) })
	for _, command := range fitting {
		suggestions = append(suggestions, commandSuggestion(session, command, arguments))
	}
	// Plugins and servers add commands that Skerry does not know.
	known := len(fitting) > 0 && fitting[0].Name == name
	if canType && !known && core.IsCommand(line) {
		suggestions = append(suggestions, Suggestion{
			Label:  translations.T("command.run"),
			Detail: present.SafeLine(line),
			Text:   line,
			Action: core.RunCommand{Session: session, Command: line},
		})
	}
	return suggestions
}

func commandSuggestion(session string, command core.AgentCommand, arguments string) Suggestion {
	suggestion := Suggestion{
		Label:  present.SafeLine("/" + command.Name),
		Detail: present.Join(command.Arguments, command.Description),
		Text:   "/" + command.Name + " " + arguments,
	}
	suggestion.Action = core.RunCommand{Session: session, Command: strings.TrimSpace(suggestion.Text)}
	if command.Mention != "" {
		text := strings.TrimSpace(command.Mention + " " + arguments)
		suggestion.Action = core.SendMessage{Session: session, Text: text, Resume: true}
	}
	switch command.Source {
	case core.UserCommand:
		suggestion.Tag = translations.T("composer.fromUser")
	case core.ProjectCommand:
		suggestion.Tag = translations.T("composer.fromProject")
	case core.BuiltInCommand:
	}
	return suggestion
}

// Prompts suggests the saved and the earlier prompts, with one kind or the other first.
func Prompts(prompts []core.Prompt, savedFirst bool) []Suggestion {
	var first, rest []Suggestion
	for _, prompt := range prompts {
		suggestion := Suggestion{Label: present.SafeLine(core.FirstLine(prompt.Text)), Text: prompt.Text, Prompt: &prompt}
		if lines := strings.Count(strings.TrimSpace(prompt.Text), "\n") + 1; lines > 1 {
			suggestion.Detail = translations.T("card.lines", "Count", lines)
		}
		if prompt.Saved {
			suggestion.Tag = translations.T("composer.saved")
		}
		if prompt.Saved == savedFirst {
			first = append(first, suggestion)
		} else {
			rest = append(rest, suggestion)
		}
	}
	return append(first, rest...)
}
