package rules_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skerry/core"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "3000")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

var (
	covered = rapid.SampledFrom([]string{
		"npm test", "npm test --all 2>&1", "git status", "echo 'a; b'", "cd src", "timeout 5 npm test",
	})
	uncovered = rapid.SampledFrom([]string{
		"touch x", "npm testx", "git status -s", "./npm test", "timeout 5 touch x", "sh -c 'touch x'",
	})
	// Each of the joins puts two lines together so that both could run.
	joins = rapid.SampledFrom([]string{
		"%s && %s",
		"%s || %s",
		"%s; %s",
		"%s\n%s",
		"%s | %s",
		"%s |& %s",
		"{ %s\n} & %s",
		"(%s\n); (%s\n)",
		"if %s\nthen %s\nfi",
		"%s; echo $(%s\n)",
		"%s; echo \"$(%s\n)\"",
		"%s; echo <(%s\n)",
		"%s; echo ${x:-$(%s\n)}",
		"%s # note\n%s",
		"%s; cat <<< $(%s\n)",
		"%s; ! { %s\n}",
		"%s; time { %s\n}",
	})
)

func TestJoiningAnUncoveredCommandToCoveredOnesNeverAllows(t *testing.T) {
	w := newWorld(t)
	set := w.compile(
		allow("npm test*"),
		allow("git status"),
		allow("echo*"),
		allow("cat*"),
		allow("timeout*"),
		allow("sh*"),
	)
	wouldHaveBeenAllowed := 0
	rapid.Check(t, func(t *rapid.T) {
		with := uncovered.Draw(t, "uncovered")
		without := "git status"
		for range rapid.IntRange(1, 4).Draw(t, "joins") {
			join := joins.Draw(t, "join")
			other := covered.Draw(t, "covered")
			if rapid.Bool().Draw(t, "first") {
				with = fmt.Sprintf(join, with, other)
				without = fmt.Sprintf(join, without, other)
			} else {
				with = fmt.Sprintf(join, other, with)
				without = fmt.Sprintf(join, other, without)
			}
		}
		if set.Judge(w.running(with)).Verdict == core.Allowed {
			t.Fatalf("allowed: %s", with)
		}
		if set.Judge(w.running(without)).Verdict == core.Allowed {
			wouldHaveBeenAllowed++
		}
	})
	if wouldHaveBeenAllowed < 500 {
		t.Errorf("only %d lines were asked about because of the uncovered command alone", wouldHaveBeenAllowed)
	}
}

// The parser is not the shell, so the shell has the last word on what an allowed line does.
func TestWhatIsAllowedRunsNothingElseInRealBash(t *testing.T) {
	w := newWorld(t)
	set := w.compile(allow("ok*"))
	pieces := rapid.SampledFrom([]string{
		" ", " ", " ", "ok", " bad", "; bad", "\nbad", "\nok ", ";", "&", "|", "\n", "#", " #", "\\", "\\\n",
		"'", "\"", "$", "$'", "`", "$(", "(", ")", "{", "}", "<<E", "<<'E'", "<<-E", "\nE\n", "\tE",
		">", "<", "2>&1", "!", "=", "\r", "\t",
	})
	// This script runs the line in $0, and prints the name of each program but ok that the line tries to start.
	const script = `PATH=/none; exec 9>&1; ok() { :; }; command_not_found_handle() { echo "$1" >&9; }; eval "$0"; wait`
	ran := 0
	rapid.Check(t, func(t *rapid.T) {
		line := "ok " + strings.Join(rapid.SliceOfN(pieces, 1, 9).Draw(t, "pieces"), "")
		if set.Judge(w.running(line)).Verdict != core.Allowed {
			return
		}
		ran++
		bash := exec.Command("bash", "--norc", "-c", script, line)
		bash.Dir = w.project + "/src"
		bash.Env = []string{"HOME=" + w.home}
		other, _ := bash.Output()
		if made, _ := os.ReadDir(bash.Dir); len(other) > 0 || len(made) > 1 {
			t.Fatalf("%q ran %q and left %v", line, other, made)
		}
	})
	if ran < 300 {
		t.Errorf("only %d lines were allowed", ran)
	}
}
