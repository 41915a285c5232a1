package rules_test

import (
	"os"
	"strings"
	"testing"
)

func TestAWildcardNeverCoversWhatRunsAProgramOrWritesAFile(t *testing.T) {
	checkTable(newWorld(t), "powers.txt")
}

func TestEveryWayToLoseWorkInGitIsFlagged(t *testing.T) { checkTable(newWorld(t), "git.txt") }

func TestChangingLiveInfrastructureIsFlagged(t *testing.T) {
	checkTable(newWorld(t), "infrastructure.txt")
}

func TestDenyRulesWorkAsPeopleWriteThem(t *testing.T) { checkTable(newWorld(t), "spellings.txt") }

func TestWhatIsHarmlessPassesAndWhatLooksLikeItDoesNot(t *testing.T) {
	w := newWorld(t)
	for name := range strings.FieldsSeq("lib/a.ts lib/b.ts lib/deep/c.ts keys/a.txt keys/server.key odd/--pre=x") {
		w.write(name, "text\n")
	}
	w.write(".claude/worktrees/fix/a.ts", "text\n")
	w.must(os.Symlink("../.env", w.project+"/lib/deep/link.txt"))
	checkTable(w, "harmless.txt")
}
