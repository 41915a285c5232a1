//go:build agents

package real_test

import (
	"slices"
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
	"skerry/ui/present/compose"
)

func TestAPickedSkillReachesTheModelAndAMessageResumesItsSession(t *testing.T) {
	for _, launch := range [][]string{{"claude-code"}, {"codex"}, {"codex", "--raw"}} {
		t.Run(launch[len(launch)-1], func(t *testing.T) {
			w := newWorld(t)
			w.Succeed("skerry", "connect")
			const skill = "---\nname: polish\ndescription: Polishes\n---\nRub it with beeswax.\n"
			w.Write("api/.claude/skills/polish/SKILL.md", skill)
			w.Write("api/.agents/skills/polish/SKILL.md", skill)
			w.StartSkerry("serve")
			w.model.On("say hello", says("Hello."))
			w.model.On("beeswax", says("Polished."))
			w.model.On("and again", says("Again."))
			id := w.Launch(slices.Concat(launch, []string{"--in", "api", "--", "say hello"})...)
			if len(launch) > 1 {
				w.SkerryTerminalShows("Hooks need review")
				w.SkerryTmux("send-keys", "Down", "Enter")
			}
			w.untilResult("Hello.")

			client := w.Dial()
			commands, err := core.Ask(t.Context(), client, core.AgentCommands{Session: id})
			agenttest.Must(t, err)
			picked := compose.Commands(id, commands, "/pol", false)[0]
			agenttest.Eventually(
				t,
				"the skill is taken",
				func() bool { return core.Do(t.Context(), client, picked.Action) == nil },
			)
			agenttest.Eventually(t, "the model has the skill", func() bool { return w.model.Heard("Rub it with beeswax.") })
			w.UntilStates("done")

			w.Succeed("skerry", "end", id)
			w.UntilStates("ended")
			agenttest.Must(t, core.Do(t.Context(), client, core.SendMessage{Session: id, Text: "and again", Resume: true}))
			if row := w.untilResult("Again."); row.ID != id {
				t.Errorf("resumed, it is %+v", row)
			}
		})
	}
}
