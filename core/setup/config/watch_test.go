package config_test

import (
	"os"
	"testing"
	"time"

	"skerry/core/setup/config"
)

func TestAWatchFollowsAReplacedLinkAndOutwaitsASlowSave(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	target := saved(t, "# first")
	path := target + ".link"
	seen := make(chan string, 9)
	must(os.Symlink(target, path))
	go config.Watch(t.Context(), path, func() {
		text, _ := os.ReadFile(path)
		seen <- string(text)
	})
	next := func(want string) {
		t.Helper()
		select {
		case got := <-seen:
			if got != want {
				t.Fatalf("it sees %q, and not %q", got, want)
			}
		case <-time.After(20 * time.Second): // before the look that it takes anyway
			t.Fatalf("it does not see %q", want)
		}
	}
	next("# first")
	must(os.Rename(saved(t, "# in the link's place"), path))
	next("# in the link's place")
	must(os.Remove(path))
	time.Sleep(200 * time.Millisecond)
	must(os.Rename(saved(t, "# saved slowly"), path))
	next("# saved slowly")
	must(os.Remove(path))
	next("")
}
