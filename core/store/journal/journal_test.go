package journal_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"skerry/core/store/journal"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writing(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

func begin(t *testing.T, texts ...string) (*journal.Journal, [2]string) {
	folder := t.TempDir()
	paths := [2]string{filepath.Join(folder, "1"), filepath.Join(folder, "2")}
	j := journal.New(paths, "me", 10)
	t.Cleanup(func() { must(t, j.Close()) })
	for _, text := range texts {
		must(t, j.Append(writing(text)))
	}
	return j, paths
}

func expect(t *testing.T, paths [2]string, owner string, after uint64, want ...string) {
	t.Helper()
	records, err := journal.Read(paths, owner, after)
	must(t, err)
	var got []string
	for _, record := range records {
		got = append(got, string(record.Data))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the journal has %q, not %q", got, want)
	}
}

func TestRecordsComeBackInOrderUntilTheyAreReleased(t *testing.T) {
	j, paths := begin(t, "a", "b")
	first := j.Seal()
	must(t, j.Append(writing("c")))
	expect(t, paths, "me", 0, "a", "b", "c")
	expect(t, paths, "me", first, "c")
	expect(t, paths, "another", 0)

	must(t, j.Release(first))
	second := j.Seal()
	must(t, j.Append(writing("d")))
	expect(t, paths, "me", 0, "c", "d")

	third := j.Seal() // the records up to second were never released, so the files cannot take turns
	must(t, j.Append(writing("e")))
	must(t, j.Release(third))
	expect(t, paths, "me", second, "d", "e")
	must(t, j.Release(j.Seal()))
	for _, path := range paths {
		info, err := os.Stat(path)
		must(t, err)
		if info.Size() != 0 || runtime.GOOS != "windows" && info.Mode() != 0o600 {
			t.Errorf("%s has %d bytes and the mode %s", path, info.Size(), info.Mode())
		}
	}
}

func TestAnEndThatIsTornOrDamagedAnywhereLosesOnlyItsOwnRecord(t *testing.T) {
	j, paths := begin(t, "whole")
	sound, err := os.ReadFile(paths[0])
	must(t, err)
	must(t, j.Append(writing("last")))
	content, err := os.ReadFile(paths[0])
	must(t, err)
	for at := len(sound); at < len(content); at++ {
		flipped := slices.Clone(content)
		flipped[at] ^= 0x80
		zeroed := append(slices.Clone(content[:at]), make([]byte, 64)...)
		for _, damaged := range [][]byte{content[:at], flipped, zeroed} {
			must(t, os.WriteFile(paths[0], damaged, 0o600))
			expect(t, paths, "me", 0, "whole")
		}
	}
}

func TestARecordPastTheLimitIsRefusedAndTheNextIsKept(t *testing.T) {
	j, paths := begin(t, "before")
	if err := j.Append(writing(strings.Repeat("x", journal.MaxSize))); !errors.Is(err, journal.ErrFull) {
		t.Fatalf("it gives %v", err)
	}
	must(t, j.Append(writing("after")))
	expect(t, paths, "me", 0, "before", "after")
}
