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

// On returns d if the system is Windows, and [Sh] on any other system.
func (d Dialect) On(system string) Dialect {
	if system != "windows" {
		return Sh
	}
	return d
}

// call returns the command that starts the hook. Only the hook's path needs quoting.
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

// powerShellQuotes matches every single quote, because PowerShell takes typographic quotes for plain ones.
var powerShellQuotes = lazy.Regexp("['‘’‚‛]")

// cmdWord writes a path as one word for cmd. It avoids quotes where it can, because some agents mangle them.
func cmdWord(path string) string {
	path = files.Short(path)
	if strings.ContainsAny(path, " &()^,;=") {
		return `"` + path + `"`
	}
	return path
}

// HookCommand returns the command line that runs the hook for an agent. The line stays silent and succeeds even if the
// hook is gone or crashes, because agents show errors to the user and take some exit statuses as a refusal.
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

// WakeCommand is [Dialect.HookCommand] for a hook that wakes its agent, or refuses a tool, by exiting
// with 2. Only an answer from Skerry causes that status.
func (d Dialect) WakeCommand(hook, agent, event string) string {
	// Windows's shells would pass an answer through a code page. So there the hook prints the answer
	// itself, and exits with 42, which no crash does.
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
	if !d.LikeSh() { // the other shells take long enough to exit
		return d.HookCommand(hook, agent, event)
	}
	return d.printAnswerOrExit(hook, agent, event) + "; sleep 0.1"
}

// LikeSh reports whether the dialect is a POSIX shell's.
func (d Dialect) LikeSh() bool { return d == Sh || d == GitBash }

// printAnswerOrExit returns a command that prints the hook's answer. If there is no answer, the shell exits with 0.
func (d Dialect) printAnswerOrExit(hook, agent, event string) string {
	return "said=$(" + d.call(hook, agent, event) + ` 2>/dev/null) && [ -n "$said" ] || exit 0; printf '%s\n' "$said"`
}

// TeeCommand returns a command line that passes its input to the hook and then, byte for byte, to the command
// line next. Only the output of next reaches the agent. The dialect must be [Dialect.LikeSh].
func (d Dialect) TeeCommand(hook, agent, event, next string) string {
	const saveInput = `input=$(cat; echo .); input=${input%.}; ` // the dot keeps the input's last newlines
	line := saveInput + `printf %s "$input" 2>/dev/null | ` + d.call(hook, agent, event) + " >/dev/null 2>&1"
	if next == "" {
		return line + "; true"
	}
	return line + `; printf %s "$input" | /bin/sh -c ` + Quote(next)
}

// The parts of the patterns for the command lines above.
const (
	hookFile  = paths.HookName + `(?:\.exe)?`
	arguments = ` --agent [\w-]+(?: \w+)?`

	singleQuotedHook = `(?:~/)?'(?:[^']|'\\.')*/` + hookFile + `'`
	doubleQuotedHook = `"[^"]*/` + hookFile + `"`
	unquotedHook     = `(?:[^\s'"]*/)?` + hookFile

	shCall  = `(?:` + singleQuotedHook + `|` + doubleQuotedHook + `|` + unquotedHook + `)` + arguments
	psCall  = `try \{ & '.*` + hookFile + `'` + arguments
	cmdCall = `\(if exist .*` + hookFile + `"?` + arguments

	shLine  = shCall + `(?: 2>/dev/null \|\| true)?`
	psLine  = psCall + ` \} catch \{\}; exit 0`
	cmdLine = cmdCall + ` 2>nul\) & exit 0`

	shWaitingLine      = `said=\$\(` + singleQuotedHook + arguments + ` 2>/dev/null\) .* (?:exit 2|sleep [\d.]+)`
	windowsWaitingLine = `(?:` + psCall + `|` + cmdCall + `) --wake.* exit 0`
)

var (
	hookLine    = lazy.Regexp(`^(?:` + shLine + `|` + psLine + `|` + cmdLine + `)$`)
	waitingLine = lazy.Regexp(`^(?:` + shWaitingLine + `|` + windowsWaitingLine + `)$`)
)

// Recognise reports whether a command runs only the hook, in any dialect and from any folder, and whether it waits for
// the hook's answer. A user's own command that also passes things on to the hook is not ours.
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
