package copilot

import (
	"slices"
	"strings"

	"skerry/core"
	"skerry/platform/lazy"
)

var fetches = lazy.Regexp(`\b(curl|wget)\b`)

// MayDecide implements [adapter.PermissionChecker]. Where it cannot be sure, it says that they might, and Copilot decides or asks for itself.
func (Agent) MayDecide(args []string, env map[string]string, call core.Call) bool {
	if all := strings.ToLower(env["COPILOT_ALLOW_ALL"]); all != "" && all != "false" && all != "0" {
		return true
	}
	if strings.Contains(call.Command+call.Input, "://") || call.Kind == core.CallFetch ||
		fetches.MatchString(call.Command) { // any of its settings files may deny an address
		return true
	}
	listing := false
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			var flag string
			flag, arg, _ = strings.Cut(arg, "=")
			if slices.Contains([]string{"--allow-all-tools", "--allow-all", "--yolo"}, flag) {
				return true
			}
			listing = flag == "--allow-tool" || flag == "--deny-tool"
		}
		if listing &&
			slices.ContainsFunc(
				strings.Split(arg, ","),
				func(pattern string) bool { return mayCover(strings.TrimSpace(pattern), call) },
			) {
			return true
		}
	}
	return false
}

// mayCover takes a pattern such as shell, shell(git push), write or SERVER(TOOL).
func mayCover(pattern string, call core.Call) bool {
	kind, rest, _ := strings.Cut(pattern, "(")
	words := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(" :*)", r) })
	switch kind {
	case "", "url":
		return false
	case "shell":
		return call.Command != "" &&
			(len(words) == 0 || strings.Contains(strings.NewReplacer(`"`, "", "'", "", `\`, "").Replace(call.Command), words[0]))
	case "write": // a redirection writes too
		return call.Kind == core.CallEdit || strings.Contains(call.Command, ">")
	}
	return call.Command == "" && call.Kind != core.CallEdit
}
