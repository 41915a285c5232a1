// Package shell writes the commands that agents run through a shell, and finds the user's environment.
package shell

import (
	"strings"

	"skerry/platform/files"
	"skerry/platform/lazy"
	"skerry/platform/paths"
)

// A Dialect is a shell's language. The zero Dialect is that of sh, bash, zsh and fish.
type Dialect string

// The dialects.
const (
	Sh         Dialect = ""
	GitBash    Dialect = "git-bash"
	Cmd        Dialect = "cmd"
	PowerShell Dialect = "powershell"
)

// On gives this dialect on Windows, and [Sh] on any other system.
func (d Dialect) On(system string) Dialect {
	if system != "windows" {
		return Sh
	}
	return d
}

// call starts the hook. Only its path needs quoting.
func (d Dialect) call(hook, agent string, flags ...string) string {
	switch d {
	case Sh:
		hook = QuotePath(hook)
	case GitBash:
		hook = Quote(strings.ReplaceAll(hook, `\`, "/"))
	case PowerShell:
		hook = "& '" + powerShellQuotes.ReplaceAllString(hook, "$0$0") + "'"
	case Cmd:
		hook = cmdWord(hook)
	}
	return strings.Join(append([]string{hook, "--agent", agent}, flags...), " ")
}

// PowerShell takes typographic quotes for plain ones.
var powerShellQuotes = lazy.Regexp("['‘’‚‛]")

// cmdWord does without quotes where it can, since some agents mangle those.
func cmdWord(path string) string {
	path = files.Short(path)
	if strings.ContainsAny(path, " &()^,;=") {
		return `"` + path + `"`
	}
	return path
}

// HookCommand gives the command line that runs the hook for an agent. It stays
// silent and succeeds even if the program is gone or crashes, because agents
// show errors to the user and take some exit statuses as a refusal.
func (d Dialect) HookCommand(hook, agent string, flags ...string) string {
	call := d.call(hook, agent, flags...)
	switch d {
	case PowerShell:
		return "try { " + call + " } catch {}; exit 0"
	case Cmd:
		return "(if exist " + cmdWord(hook) + " " + call + " 2>nul) & exit 0"
	default:
		return call + " 2>/dev/null || true"
	}
}

// WakeCommand is [Dialect.HookCommand] for a hook that wakes its agent, or refuses a tool, by exiting with 2. Only an answer can cause that.
func (d Dialect) WakeCommand(hook, agent, event string) string {
	// Windows's shells would pass an answer through a code page, so there the hook prints it, and has a status that no crash has.
	call := d.call(hook, agent, event, "--wake")
	switch d {
	case PowerShell:
		return "try { " + call + "; if ($LASTEXITCODE -eq 42) { exit 2 } } catch {}; exit 0"
	case Cmd:
		return "(if exist " + cmdWord(hook) + " (" + call + " & if errorlevel 42 exit 2)) & exit 0"
	default:
		return d.printAnswerOrExit(hook, agent, event) + " >&2; exit 2"
	}
}

// LingerCommand is [Dialect.HookCommand] for an agent that can lose the output of a command which exits at once.
func (d Dialect) LingerCommand(hook, agent, event string) string {
	if !d.LikeSh() { // it is slow enough to leave
		return d.HookCommand(hook, agent, event)
	}
	return d.printAnswerOrExit(hook, agent, event) + "; sleep 0.1"
}

// LikeSh reports whether it is a POSIX shell's.
func (d Dialect) LikeSh() bool { return d == Sh || d == GitBash }

func (d Dialect) printAnswerOrExit(hook, agent, event string) string {
	return "said=$(" + d.call(hook, agent, event) + ` 2>/dev/null) && [ -n "$said" ] || exit 0; printf '%s\n' "$said"`
}

// TeeCommand gives its input to the hook and then, byte for byte, to another command line, which alone is heard. It is for a dialect that is [Dialect.LikeSh].
func (d Dialect) TeeCommand(hook, agent, event, next string) string {
	line := `input=$(cat; echo .); input=${input%.}; printf %s "$input" 2>/dev/null | ` + d.call(
		hook,
		agent,
		event,
	) + " >/dev/null 2>&1"
	if next == "" {
		return line + "; true"
	}
	return line + `; printf %s "$input" | /bin/sh -c ` + Quote(next)
}

const (
	hookFile  = paths.HookName + `(?:\.exe)?`
	shHook    = `(?:~/)?'(?:[^']|'\\.')*/` + hookFile + `'`
	arguments = ` --agent [\w-]+(?: \w+)?`
	psCall    = `try \{ & '.*` + hookFile + `'` + arguments
	cmdCall   = `\(if exist .*` + hookFile + `"?` + arguments
)

var (
	hookLine = lazy.Regexp(
		`^(?:(?:` + shHook + `|"[^"]*/` + hookFile + `"|(?:[^\s'"]*/)?` + hookFile + `)` + arguments + `(?: 2>/dev/null \|\| true)?` +
			`|` + psCall + ` \} catch \{\}; exit 0|` + cmdCall + ` 2>nul\) & exit 0)$`,
	)
	waitingLine = lazy.Regexp(
		`^(?:said=\$\(` + shHook + arguments + ` 2>/dev/null\) .* (?:exit 2|sleep [\d.]+)|(?:` + psCall + `|` + cmdCall + `) --wake.* exit 0)$`,
	)
)

// Recognise reports whether a command is the hook alone, in any dialect and wherever that is installed, and whether it
// waits on the answer. A command of the user's that only passes things on to the hook is theirs.
func Recognise(command string) (ours, waits bool) {
	waits = waitingLine.MatchString(command)
	return waits || hookLine.MatchString(command), waits
}

// Unquote undoes [Quote].
func Unquote(word string) string {
	inner := strings.TrimSuffix(strings.TrimPrefix(word, "'"), "'")
	return strings.NewReplacer(`'\''`, `'`, `'\\'`, `\`).Replace(inner)
}

// Quote makes text one word, in sh, bash, zsh and fish alike.
func Quote(text string) string {
	return "'" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(text) + "'"
}
