//go:build linux

package swap

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skerry/core/checkpoint/storage"
	"skerry/platform/files"
)

// from and to are the contents of a swap's two versions.
const from, to = "the version that is there", "the one to come"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func newSwap(t *testing.T) Swap {
	contents := map[storage.Version][]byte{}
	version := func(content string) storage.Version {
		v := storage.Version{
			Kind: storage.Regular,
			Mode: 0o600,
			Size: int64(len(content)),
			Hash: sha256.Sum256([]byte(content)),
		}
		contents[v] = []byte(content)
		return v
	}
	return Swap{
		Path:    filepath.Join(t.TempDir(), "file"),
		From:    version(from),
		To:      version(to),
		Token:   "token",
		Content: func(v storage.Version) ([]byte, error) { return contents[v], nil },
	}
}

// leaves checks the names and contents of all files in the swap's folder.
func leaves(t *testing.T, s Swap, want string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(s.Path))
	must(t, err)
	var found []string
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(filepath.Dir(s.Path), entry.Name()))
		found = append(found, entry.Name()+": "+string(content))
	}
	if got := strings.Join(found, ", "); got != want {
		t.Errorf("the folder has %q, not %q", got, want)
	}
}

// onEachFileSystem runs a test where names can be exchanged and where they cannot. Just before each exchange, the
// next of the test's saves is written to the file.
func onEachFileSystem(t *testing.T, test func(t *testing.T, s Swap, saves *[]string)) {
	for _, able := range []bool{true, false} {
		t.Run(fmt.Sprint("exchanges ", able), func(t *testing.T) {
			var saves []string
			s := newSwap(t)
			t.Cleanup(func() { exchangeAtOnce = files.Exchange })
			exchangeAtOnce = func(a, b string) error {
				if len(saves) > 0 {
					write(t, s.Path, saves[0])
					saves = saves[1:]
				}
				if !able {
					return errors.ErrUnsupported
				}
				return files.Exchange(a, b)
			}
			write(t, s.Path, from)
			must(t, s.Prepare())
			test(t, s, &saves)
		})
	}
}

func TestAFileIsChangedAndNothingIsLeftBesideIt(t *testing.T) {
	onEachFileSystem(t, func(t *testing.T, s Swap, _ *[]string) {
		must(t, os.Link(s.Path, s.Path+"-twin"))
		must(t, s.Apply())
		leaves(t, s, "file: "+to+", file-twin: "+to)
	})
}

func TestASaveInTheInstantAfterTheLastCheckGoesBack(t *testing.T) {
	onEachFileSystem(t, func(t *testing.T, s Swap, saves *[]string) {
		*saves = []string{"saved"}
		if err := s.Apply(); !errors.Is(err, ErrChanged) {
			t.Errorf("it gives %v", err)
		}
		leaves(t, s, "file: saved")
	})
}

func TestASecondSaveWhileTheFirstGoesBackIsKeptBesideIt(t *testing.T) {
	onEachFileSystem(t, func(t *testing.T, s Swap, saves *[]string) {
		*saves = []string{"first", "second"}
		if err := s.Apply(); err == nil || !strings.Contains(err.Error(), "file.saved-token") {
			t.Errorf("it gives %v", err)
		}
		leaves(t, s, "file: first, file.saved-token: second")
	})
}

func TestAFileThatIsOpenForWritingIsLeft(t *testing.T) {
	onEachFileSystem(t, func(t *testing.T, s Swap, _ *[]string) {
		writer, err := os.OpenFile(s.Path, os.O_WRONLY|os.O_APPEND, 0)
		must(t, err)
		defer writer.Close()
		if err := s.Apply(); !errors.Is(err, ErrInUse) {
			t.Errorf("it gives %v", err)
		}
		leaves(t, s, "file: "+from)
	})
}

func TestRecoveryClearsUpAfterAKillAtAnyStep(t *testing.T) {
	const file = "file"
	for step, c := range map[string]struct {
		found   map[string]string
		want    string
		changed bool
	}{
		"writing":             {map[string]string{file: from, draft: to[:3]}, "file: " + from, false},
		"prepared":            {map[string]string{file: from, whole: to}, "file: " + from, false},
		"stepped aside":       {map[string]string{aside: from, whole: to}, "file: " + from, false},
		"stepped in":          {map[string]string{aside: from, file: to}, "file: " + to, true},
		"exchanged":           {map[string]string{file: to, whole: from}, "file: " + to, true},
		"exchanged with save": {map[string]string{file: to, whole: "saved"}, "file: saved", false},
		"rewriting":           {map[string]string{file: to, rewrite: to[:6] + from[6:]}, "file: " + to, true},
		"before truncating":   {map[string]string{file: to, rewrite: to + from[len(to):]}, "file: " + to, true},
		"twin saved since": {
			map[string]string{file: to, rewrite: "saved"}, "file: " + to + ", file.saved-token: saved", true,
		},
	} {
		t.Run(step, func(t *testing.T) {
			s := newSwap(t)
			for use, content := range c.found {
				path := s.Path
				if use != file {
					path = s.beside(use)
				}
				write(t, path, content)
			}
			if changed, _ := s.Recover(); changed != c.changed {
				t.Errorf("it says changed: %v", changed)
			}
			leaves(t, s, c.want)
		})
	}
}
