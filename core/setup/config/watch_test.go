package config_test

import (
	"os"
	"testing"
	"time"

	"skerry/core/setup/config"
)

func TestAWatchFollowsAReplacedLinkAndOutwaitsASlowSave(t *testing.T) {
	target := saved(t, "# first")
	path := target + ".link"
	seen := make(chan string, 9)
	must(t, os.Symlink(target, path))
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
		case <-time.After(20 * time.Second): // This is sooner than the watch's own look at the file.
			t.Fatalf("it does not see %q", want)
		}
	}
	next("# first")
	must(t, os.Rename(saved(t, "# in the link's place"), path))
	next("# in the link's place")
	must(t, os.Remove(path))
	time.Sleep(200 * time.Millisecond)
	must(t, os.Rename(saved(t, "# saved slowly"), path))
	next("# saved slowly")
	must(t, os.Remove(path))
	next("")
}
