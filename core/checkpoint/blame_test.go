package checkpoint_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"skerry/core"
	"skerry/platform/files"
	"skerry/test/agenttest"
	"skerry/test/soak"
)

// waitForTick returns once a change to a file would be dated later than all earlier changes.
func waitForTick() {
	for now := time.Now(); !files.Clock().After(now); {
		time.Sleep(time.Millisecond)
	}
}

func TestASaveDuringACommandIsMarkedUnlessThatCouldHaveMadeIt(t *testing.T) {
	marked := map[string]bool{
		"cat src/saved":                     true,
		"git status && git diff | head -5":  true,
		"grep -rn x . 2>/dev/null":          true,
		"sleep 1":                           true,
		"rm -f other":                       true,
		"echo 1 > other":                    true,
		"sed -i s/a/b/ other":               true,
		"sed -n 1p src/saved":               true,
		"cp src/saved other":                true,
		"git add -A && git commit -m x":     true,
		"mkdir -p src":                      true,
		"git stash list; git worktree list": true,
		"git merge-base main HEAD > other":  true,
		"awk '{print $1}' other | fd saved": true,
		"gh pr view 12":                     true,

		"gh pr checkout 12":                 false,
		`awk '{print > "src/saved"}' other`: false,
		"fd saved -x rm":                    false,
		"make":                              false,
		"./fix other":                       false,
		"python3 fix.py other":              false,
		"cat other | xargs rm":              false,
		"rm $FILE":                          false,
		"cd src && sed -i s/a/b/ saved":     false,
		"rm -r src":                         false,
		"cp other src/":                     false,
		"cat other | tee s*/sav*":           false,
		"find . -delete":                    false,
		"sort -o src/saved other":           false,
		"git checkout .":                    false,
		"sh -c 'echo > src/saved'":          false,
	}
	s := inGit(t, "src/saved", "0", "other", "0")
	turn := 0
	for command, wantMark := range marked {
		turn++
		s.agent.Prompt(command)
		s.during(command, func() { s.Write("api/src/saved", command) })
		s.agent.Finish("Done.")
		if doubt := s.changed(turn).Files[0].Doubt; (doubt == core.MaybeUser) != wantMark {
			t.Errorf("during %q, the doubt is %q", command, doubt)
		}
	}
}

func TestATurnThatNeverEndedCanBeClosedAndItsLostToolClaimsNothing(t *testing.T) {
	s := inGit(t, "ours", "0", "users", "0")
	s.agent.Prompt("Work")
	s.agent.Write("ours", "1")
	s.agent.Send("PreToolUse", agenttest.Bash("make users"))
	s.Write("api/users", "by hand")
	s.says(s.changed(1).Obstacle, "once this turn is over")

	agenttest.Must(t, s.Do(core.CloseTurn{Session: s.Session("ours").ID}))
	s.lists(s.changed(1), "edit ours, edit users ?user")
	s.undo(1)
	s.holds("ours", "0")
	s.holds("users", "by hand")
}

func TestInALargeProjectTheAgentsOwnChangesAreNotMarked(t *testing.T) {
	t.Parallel()
	s := inGit(t, "a", "0", "b", "0", "c", "0", "d", "0", "e", "0", "f", "0")
	for n := range soak.Rounds(12_000, 20_000) {
		s.Write(fmt.Sprintf("api/many/%d/%d", n/200, n), "")
	}
	s.warmUp()
	s.agent.Prompt("Work")
	time.Sleep(2100 * time.Millisecond) // the model thinks for longer than a file may go unwatched
	s.agent.Run("echo 1 >> a")
	s.during("./tidy", func() { agenttest.Must(t, os.Remove(s.Path("api/b"))) })
	s.during("./format", func() { s.Write("api/c", "1") })
	s.agent.Run("sed -i s/0/1/ [de]")
	s.agent.Write("f", "1")
	s.agent.Finish("Done.")
	s.settled()
	s.lists(s.changed(1), "edit a, delete b, edit c, edit d, edit e, edit f")
}

func TestATurnThatAStopHookSendsBackToWorkStaysOneTurn(t *testing.T) {
	s := inGit(t, "a", "0", "b", "0")
	s.agent.Prompt("Work")
	s.agent.Write("a", "1")
	session := s.Session("ours")
	stop := core.Event{Kind: core.TurnDone, Session: session.ID, At: time.Now()}
	s.Cleaner.Checkpoints.Observe(&session, []core.Event{stop}).Finish() // the hub is not told, so the session stays busy
	s.agent.Write("b", "1")
	s.agent.Finish("Done.")
	set := s.changed(1)
	s.lists(set, "edit a, edit b")
	if len(set.Turns) != 1 || set.Turns[0].State != core.TurnWhole {
		t.Errorf("the turns are %+v", set.Turns)
	}
}
