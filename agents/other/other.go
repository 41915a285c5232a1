// Package other is the adapter for any tool that speaks Claude Code's hook format.
package other

import (
	"strings"
	"unicode"

	"skerry/agents/claudecode"
	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/adapter/hookwire"
)

const maxName = 64

// Agent is the adapter for the tool called Name.
type Agent struct{ Name string }

// Identity implements [adapter.Agent].
func (a Agent) Identity() core.Identity {
	name := core.Clip(a.Name, maxName)
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	chip := []rune("??")
	if len(words) > 1 {
		chip = []rune{[]rune(words[0])[0], unicode.ToUpper([]rune(words[1])[0])}
	} else if len(words) == 1 {
		chip = []rune(words[0])
	}
	chip[0] = unicode.ToUpper(chip[0])
	return core.Identity{Name: name, Label: name, Chip: string(chip[:min(len(chip), 2)])}
}

// Offer starts it only if the user has named its program.
func (a Agent) Offer(host adapter.Host) core.LaunchOption {
	return core.LaunchOption{Program: program.Find(host, a.Name, "")}
}

// Decode implements [adapter.Agent].
func (Agent) Decode(call hookwire.Call) ([]core.Event, error) {
	hook, err := payload.ParseHook(call)
	if err != nil {
		return nil, err
	}
	return claudecode.Events(hook, core.WaitUnknown), nil
}

// Encode implements [adapter.Approver].
func (Agent) Encode(call hookwire.Call, d core.Decision) hookwire.Reply {
	return claudecode.Agent{}.Encode(call, d)
}

// Refuse implements [adapter.Approver].
func (Agent) Refuse(reason string) hookwire.Reply { return payload.RefusalOutput(reason) }
