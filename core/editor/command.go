package editor

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/shell"
)

// A family is the editors that take a file and a line in the same way.
type family struct {
	names      string // with spaces between them
	arguments  string
	inTerminal bool
}

// families are in the order in which editors are looked for when the user has named none.
var families = []family{
	{names: "code cursor windsurf codium code-insiders", arguments: "--goto {file}:{line}"},
	{names: "zed zeditor subl sublime_text", arguments: "{file}:{line}"},
	{
		names:     "idea goland pycharm webstorm clion rider rubymine phpstorm rustrover studio kate kwrite mate xed",
		arguments: "--line {line} {file}",
	},
	{names: "gedit gnome-text-editor geany pluma gvim mvim bbedit emacs emacsclient", arguments: "+{line} {file}"},
	{names: "notepad++", arguments: "-n{line} {file}"},
	{names: "notepad mousepad", arguments: "{file}"},
	{names: "nvim vim nano micro kak joe vi", arguments: "+{line} {file}", inTerminal: true},
	{names: "hx helix", arguments: "{file}:{line}", inTerminal: true},
}

// terminals are the commands that run the words after them in a new window, without a shell.
var terminals = []string{
	"ghostty -e", "kitty", "wezterm start --", "alacritty -e", "foot", "ptyxis --", "gnome-terminal --", "konsole -e",
	"xfce4-terminal -x", "xterm -e",
}

// commandFor returns the program and the arguments that open a file at a line. An editor that the setting names has to
// work. One from the environment is passed over if it does not, since it may have been meant for a terminal alone.
func commandFor(host adapter.Host, setting, path string, line int) ([]string, error) {
	candidates := []string{setting}
	if strings.TrimSpace(setting) == "" {
		candidates = usualEditors(host)
	}
	place := strings.NewReplacer("{file}", path, "{line}", strconv.Itoa(line))
	for _, candidate := range candidates {
		if words := complete(host, splitWords(candidate)); words != nil {
			for i := 1; i < len(words); i++ {
				words[i] = place.Replace(words[i])
			}
			return words, nil
		}
	}
	if len(candidates) == 1 {
		return nil, core.NewMessage("editor.missing", "Command", setting)
	}
	return nil, core.NewMessage("editor.none")
}

func usualEditors(host adapter.Host) []string {
	editors := []string{host.Getenv("VISUAL"), host.Getenv("EDITOR")}
	for _, f := range families {
		editors = append(editors, strings.Fields(f.names)...)
	}
	if host.System() == "darwin" {
		editors = append(editors, "open -t")
	}
	return editors
}

// complete gives an editor's command its program's path, its arguments and, if it needs one, a terminal.
// It returns nil if the editor cannot be run. A command that places {file} itself gets nothing added.
func complete(host adapter.Host, words []string) []string {
	words = withPath(host, words)
	placesFile := func(word string) bool { return strings.Contains(word, "{file}") }
	if words == nil || slices.ContainsFunc(words, placesFile) {
		return words
	}
	f := familyOf(words[0])
	inTerminal := f.inTerminal || slices.Contains(words, "-nw") // Emacs's option for a terminal
	words = append(words, strings.Fields(f.arguments)...)
	if !inTerminal {
		return words
	}
	for _, terminal := range terminals {
		if found := withPath(host, strings.Fields(terminal)); found != nil {
			return append(found, words...)
		}
	}
	return nil
}

func familyOf(program string) family {
	name := strings.ToLower(filepath.Base(program))
	name = strings.TrimSuffix(name, filepath.Ext(name))
	name = strings.TrimSuffix(name, "64")
	for _, f := range families {
		if slices.Contains(strings.Fields(f.names), name) {
			return f
		}
	}
	return family{arguments: "{file}"}
}

// withPath replaces a command's first word with the program's full path. It returns nil if there is no such program.
func withPath(host adapter.Host, words []string) []string {
	if len(words) == 0 {
		return nil
	}
	program := shell.InHome(words[0], host.UserHome)
	if filepath.IsAbs(program) {
		program, _ = exec.LookPath(program) // which returns "" with its error
	} else {
		program = shell.Find(host.Environ, program)
	}
	if program == "" {
		return nil
	}
	return append([]string{program}, words[1:]...)
}

// splitWords splits a command at the spaces that are outside quotes. Nothing else in it has a meaning, so a path may
// have backslashes.
func splitWords(command string) (words []string) {
	var word strings.Builder
	var quote rune
	for _, letter := range command + " " {
		switch {
		case quote == 0 && (letter == '"' || letter == '\''):
			quote = letter
		case letter == quote:
			quote = 0
		case quote != 0 || !unicode.IsSpace(letter):
			word.WriteRune(letter)
		case word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		}
	}
	return words
}
