package brief

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/rules/risk"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

// toolOutcomes names a tool call's outcome, by the kind of its last entry.
var toolOutcomes = map[core.EventKind]string{
	core.ToolStarted:  "no result",
	core.ToolFinished: "done",
	core.ToolFailed:   "failed",
}

// addTools adds the latest tool calls among some entries, with their outcomes.
func (w Writer) addTools(ctx context.Context, d *draft, s core.Session, entries []core.Entry, restored restores) {
	var calls []core.Entry
	for _, e := range entries {
		if _, isCall := toolOutcomes[e.Kind]; isCall && e.Call.Kind != core.CallPlan {
			calls = append(calls, e)
		}
	}
	if len(calls) > maxTools {
		calls = calls[len(calls)-maxTools:]
		d.leftOut = append(d.leftOut, "older tool outcomes")
	}
	for i, e := range calls {
		age := len(calls) - i
		isRecent := age <= firstTools
		result := cmp.Or(e.Result, &e)
		outcome := toolOutcomes[result.Kind] + restoreRemark(s, e, restored)
		text := fmt.Sprintf("- %s %s: %s", e.Call.Kind, cmp.Or(e.Call.Command, e.Call.Target), outcome)
		isFinishedCommand := result.Kind == core.ToolFinished && e.Call.Kind == core.CallRun
		switch {
		case touchesSecret(e.Call):
			text = fmt.Sprintf("- %s on a secret file or the environment: %s", e.Call.Kind, outcome)
			d.leaveOut("what tools did with secrets")
		case result.Kind == core.ToolFailed || isFinishedCommand:
			output := result.Text
			if isRecent {
				output = w.wholeText(ctx, *result)
			}
			text += d.quoteOutput(output)
		}
		rank := marginal + age
		if isRecent {
			rank = useful
		}
		const section = "Recent tool outcomes, oldest first"
		d.add(part{section: section, name: "a tool outcome", text: text, rank: rank, share: 0.08})
	}
}

// restoreRemark returns a remark for the outcome of a call that a later restore may have undone, or "".
func restoreRemark(s core.Session, e core.Entry, restored restores) string {
	undone := func(path string) bool { return restored.mentions(files.NameIn(s.Root, path), e.At) }
	switch {
	case e.Call.Kind == core.CallEdit && slices.ContainsFunc(e.Call.Files, undone):
		return ", but the user has since restored the file"
	case e.Call.Kind != core.CallRead && restored.after(e.At):
		return ", before the user's restore"
	default:
		return ""
	}
}

// quoteOutput returns a tool's output masked, shortened and indented, or "" if it is empty or could show a secret.
func (d *draft) quoteOutput(output string) string {
	// A diff in the output could be of a secret file. The brief has its own diff, without those files.
	if namesSecret(output) || strings.Contains(output, "\n@@ ") {
		d.leaveOut("output with a diff or a secret file's name")
		return ""
	}
	output = d.mask.Apply(cutMiddle(output, 8*maxOutput))
	output = strings.TrimSpace(output)
	if output == "" {
		return ""
	}
	output = core.Abridge(output, maxOutput)
	return "\n    " + strings.ReplaceAll(output, "\n", "\n    ")
}

var (
	// nameSeparator matches what ends a file's name, including the line number that a search prints after the name.
	nameSeparator    = lazy.Regexp("[\\s\"'`;|&<>()=:,@*]+|-\\d+-")
	showsEnvironment = lazy.Regexp(`(?m)(^|[;&|(])\s*(printenv\b|(env|set|export( -p)?|declare -[px]+)\s*($|[|;&>)]))`)
)

// namesSecret reports whether a text contains the name of a secret file.
func namesSecret(text string) bool {
	words := nameSeparator.Split(text, -1)
	names := slices.DeleteFunc(words, func(word string) bool { return !strings.ContainsAny(word, "./_") })
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if risk.IsSecret(filepath.Join("/", name)) {
			return true
		}
		if start, _, hasDash := strings.Cut(name, "-"); hasDash && risk.IsSecret(filepath.Join("/", start)) {
			return true
		}
	}
	return false
}

func touchesSecret(call core.Call) bool {
	return showsEnvironment.MatchString(call.Command) ||
		namesSecret(call.Command+" "+call.Target) ||
		slices.ContainsFunc(call.Files, risk.IsSecret)
}

// redactCommand returns a command, or a stand-in if the command names a secret file.
func redactCommand(command string) string {
	if namesSecret(command) {
		return "(something with a secret file)"
	}
	return command
}
