package checkpoint_test

import (
	"fmt"
	"strings"
	"testing"

	"skerry/core"
	"skerry/platform/files"
	"skerry/test/agenttest"
)

func withIgnored(t *testing.T) scene {
	s := inGit(t, ".gitignore", ".env\nlocal/\nnode_modules/\n*.db\n", ".env.example", "KEY=\n")
	s.Write("api/.env", "plain words that no mask knows\n")
	s.Write("api/local/deep/notes", "more plain words\n")
	s.Write("api/node_modules/pkg/lib/index.js", "0")
	s.Write("api/large.db", strings.Repeat("x", 2<<20))
	waitForTick()
	return s
}

func TestSmallIgnoredFilesComeBack(t *testing.T) {
	s := withIgnored(t)
	before := s.FolderState("api")
	for n, line := range []string{"rm .env", "cp .env.example .env", "cp .env env.bak && rm .env", "rm -r local"} {
		s.agent.Turn(line)
		s.undo(2*n + 1)
		s.Matches("api", before)
	}
}

func TestWhatIsNotCoveredIsNamedWhenItChanges(t *testing.T) {
	s := withIgnored(t)
	s.agent.Turn("echo 1 > other")
	if gaps := fmt.Sprint(s.changed(1).Gaps); strings.Contains(gaps, "Changed") {
		t.Errorf("the gaps are %s", gaps)
	}
	s.agent.Turn("echo 1 >> node_modules/pkg/lib/index.js; cp large.db copy; rm large.db")
	set := s.changed(2)
	s.says(set.Gaps[0], "Changed", "large.db, node_modules/")
	s.lists(set, "create copy ?moved-in")
}

func TestTheContentOfIgnoredFilesStaysOutOfBriefsSearchAndOtherDevices(t *testing.T) {
	s := withIgnored(t)
	s.agent.Turn("mv .env env.bak; rm local/deep/notes; echo 1 > code")
	s.says(s.diffOf(s.scope(1), "local/deep/notes"), "more plain words")

	var shared []any
	callers := []core.Caller{{Name: core.FromApp, Paired: true}, {Name: core.FromSocket, LocalOnly: true}}
	for _, caller := range callers {
		ctx := core.WithCaller(t.Context(), caller)
		for _, f := range s.changed(1).Files {
			comparison, err := core.Ask(ctx, s.Hub, core.FileDiff{Scope: s.scope(1), File: f.ID})
			agenttest.Must(t, err)
			batch, err := core.AskDiffs(ctx, s.Hub, s.scope(1), []string{f.ID})
			agenttest.Must(t, err)
			shared = append(shared, comparison, batch)
		}
	}
	for _, review := range []bool{false, true} {
		shared = append(shared, agenttest.Query(s.Core, core.Brief{Session: s.Session("ours").ID, Review: review}))
	}
	shared = append(shared, agenttest.Query(s.Core, core.Search{Text: "plain words", Limit: 10}))
	s.says(shared, "+1", "local/deep/notes")
	if strings.Contains(fmt.Sprint(shared), "plain words") {
		t.Errorf("it got out: %v", shared)
	}
}

func TestASmallFolderOutsideGitIsCovered(t *testing.T) {
	s := outsideGit(t)
	s.Write("api/notes/thesis", "years of work")
	before := s.FolderState("api")
	s.agent.Turn("rm -r notes; echo 1 > made")
	s.undo(1)
	s.Matches("api", before)
}

func TestAnAgentsOwnFilesAreNotItsChanges(t *testing.T) {
	s := inGit(t, "a", "0")
	s.Write(".claude/CLAUDE.md", "mine")
	waitForTick()
	s.agent.Prompt("Plan")
	s.agent.Write("../.claude/plans/bright-otter.md", "# The plan")
	s.agent.Write("../.claude/CLAUDE.md", "theirs")
	s.agent.Finish("Done.")
	s.lists(s.changed(1), "edit "+s.Path(".claude/CLAUDE.md"))
	if files := s.Session("ours").Evidence.Files; files != 1 {
		t.Errorf("the evidence has %d files", files)
	}
}

func TestAnArchiveOfAFileThatWasNotKeptIsNotDeletedUnasked(t *testing.T) {
	s := withIgnored(t)
	s.agent.Turn("tar czf backup.tgz large.db && rm large.db")
	s.lists(s.changed(1), "create backup.tgz ?moved-in")
}

func TestAFileStaysPrivateInTheTurnThatStopsIgnoringIt(t *testing.T) {
	s := withIgnored(t)
	s.agent.Turn("echo '*.db' > .gitignore", "echo changed > local/deep/notes")
	phone := core.WithCaller(t.Context(), core.Caller{Name: core.FromApp, Paired: true})
	notes := core.FileID(files.Resolve(s.Path("api/local/deep/notes")))
	comparison, err := core.Ask(phone, s.Hub, core.FileDiff{Scope: s.scope(1), File: notes})
	agenttest.Must(t, err)
	if strings.Contains(comparison.Diff, "plain words") {
		t.Errorf("it got out: %s", comparison.Diff)
	}
}

func TestAnEditorsMemoryOfItsTabsIsNoChange(t *testing.T) {
	s := inGit(t, ".gitignore", ".idea/\n")
	s.Write("api/.idea/workspace.xml", "0")
	s.Write("api/.idea/misc.xml", "0")
	s.agent.Prompt("Work")
	s.Write("api/.idea/workspace.xml", "1")
	s.agent.Run("rm .idea/misc.xml")
	s.agent.Finish("Done.")
	s.lists(s.changed(1), "delete .idea/misc.xml")
}
