package fleet_test

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
)

func TestADeviceOpensAShellOnlyWithTheRightToUseTerminals(t *testing.T) {
	d := newDesk(t)
	d.Write("api/notes.txt", "gannet\n")
	d.Actor(claude, "author", "api").Prompt("Look")
	seen := d.sees("the session", func(s *core.Snapshot) bool { return len(s.Sessions) == 1 })
	name := core.ShellOf(seen.Sessions[0].ID)
	size := core.Size{Columns: 60, Rows: 20}
	if _, err := d.phone.Open(t.Context(), name, size); !errors.Is(err, core.NewMessage("link.noTerminal")) {
		t.Fatalf("without the right it gives %v", err)
	}
	d.do(d.Hub, core.ChangeDevice{Device: "Phone", Terminal: core.TerminalOn})
	stream, err := d.phone.Open(t.Context(), name, size)
	agenttest.Must(t, err)
	defer stream.Close()
	_, err = io.WriteString(stream, "cat notes.txt; exit\r")
	agenttest.Must(t, err)
	for lines := bufio.NewScanner(stream); lines.Scan(); {
		if strings.Contains(lines.Text(), "gannet") {
			return
		}
	}
	t.Error("the shell did not read the session's file")
}
