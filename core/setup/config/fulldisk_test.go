//go:build unix

package config_test

import (
	"os"
	"syscall"
	"testing"
)

// whileNothingFits makes every write to a file fail, as on a full disk.
func whileNothingFits(t *testing.T, do func()) {
	var before syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 0, Max: before.Max}))
	do()
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before))
}

func TestDenyRulesHoldOnAFullDisk(t *testing.T) {
	for name, c := range map[string]struct {
		content, want string
		isProblem     bool
	}{
		"a rule was added":        {allowMake + denyPush + denySudo, "+make, -git push*, -sudo", false},
		"an editor emptied it":    {"", "-git push*", true},
		"an editor saved a piece": {allowMake, "+make, -git push*", true},
	} {
		path := wasGood(t, allowMake+denyPush)
		must(t, os.WriteFile(path, []byte(c.content), 0o600))
		var got string
		var problem error
		whileNothingFits(t, func() { got, problem = inForce(path) })
		if got != c.want || (problem != nil) != c.isProblem {
			t.Errorf("%s: the rules are %q, and the problem is %v", name, got, problem)
		}
	}
}
