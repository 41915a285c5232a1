package present

import (
	"cmp"
	"slices"
	"strings"

	"skerry/core"
)

// Tick stands for an ability in [SupportTable].
const Tick = "✓"

// SupportTable gives what Skerry can do with each agent, under a row of headings.
func SupportTable(agents []core.AgentStatus) [][]string {
	rows := [][]string{nil}
	for _, heading := range strings.Fields("agent alerts steps edits plan tokens approvals waiting questions tools messages wake stop launch resume tested") {
		rows[0] = append(rows[0], t("support."+heading))
	}
	for _, agent := range agents {
		s := agent.Support
		ticks := func(abilities ...bool) (cells []string) {
			for _, has := range abilities {
				cells = append(cells, map[bool]string{true: Tick}[has])
			}
			return cells
		}
		approvals := ticks(s.Approvals != "")
		if s.Approvals.Optional() {
			approvals[0] = t("support.approvals." + string(s.Approvals))
		}
		rows = append(
			rows,
			slices.Concat(
				[]string{agent.Label},
				ticks(s.Sessions, s.Steps, s.Edits, s.Plan, s.Tokens),
				approvals,
				ticks(
					s.Waiting,
					s.Questions,
					s.Tools,
					s.Messages,
					s.Wake,
					s.Stop,
					s.Launch,
					s.Resume,
				),
				[]string{cmp.Or(s.Tested, t("support.beta"))},
			),
		)
	}
	return rows
}
