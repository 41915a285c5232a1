package git

import (
	"bytes"
	"context"
	"crypto/sha1" //nolint:gosec // it is how git names objects
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// An Entry is a file as the index or a commit has it: its mode, a space and its object's name.
// The empty Entry means that there is no such file.
type Entry string

// Conflict stands for the entries of a file that is being merged.
const Conflict Entry = "conflict"

func (e Entry) object() string {
	_, object, _ := strings.Cut(string(e), " ")
	return object
}

// Holds reports whether git would check the entry out as these bytes. It knows of line endings and Git LFS, and runs
// no filter.
func (e Entry) Holds(content []byte) bool {
	pointer := fmt.Appendf(nil, "version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n",
		sha256.Sum256(content), len(content))
	if e.names(content) || e.names(pointer) {
		return true
	}
	return e.names(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
}

// names reports whether the entry's object is the blob with these bytes.
func (e Entry) names(blob []byte) bool {
	hash := sha1.New() //nolint:gosec // as above
	if len(e.object()) == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(blob))
	hash.Write(blob)
	return hex.EncodeToString(hash.Sum(nil)) == e.object()
}

// A Difference is what became of one entry.
type Difference struct{ Before, After Entry }

// Differences compares two commits, by path. An empty name stands for the time before the first commit.
func (t Tree) Differences(ctx context.Context, from, to string) (map[string]Difference, error) {
	differences := map[string]Difference{}
	if from == to {
		return differences, nil
	}
	sides := []string{from, to}
	for i, commit := range sides {
		if commit == "" {
			empty, err := t.run(ctx, "hash-object", "-t", "tree", "--stdin")
			if err != nil {
				return nil, err
			}
			sides[i] = strings.TrimSpace(empty)
		}
	}
	output, err := t.run(ctx, "diff-tree", "-r", "-z", "--no-renames", sides[0], sides[1], "--")
	entry := func(mode, object string) Entry {
		if mode == "000000" {
			return ""
		}
		return Entry(mode + " " + object)
	}
	for rest := records(output); len(rest) > 1; rest = rest[2:] {
		// Each difference is two records: ":OLD_MODE NEW_MODE OLD_OBJECT NEW_OBJECT STATUS", and then its path.
		if fields := strings.Fields(strings.TrimPrefix(rest[0], ":")); len(fields) == 5 {
			differences[rest[1]] = Difference{Before: entry(fields[0], fields[2]), After: entry(fields[1], fields[3])}
		}
	}
	return differences, err
}

// An Index is all that is staged, as git prints it. It is kept as text, and parsed only when it has changed.
type Index string

// IndexFile returns the path of the file that holds the index.
func (t Tree) IndexFile() string { return filepath.Join(t.gitFolder(), "index") }

// Index reads the index.
func (t Tree) Index(ctx context.Context) (Index, error) {
	output, err := t.run(ctx, "ls-files", "-z", "--stage")
	return Index(output), err
}

// Entries returns the index's entries by path.
func (i Index) Entries() map[string]Entry {
	entries := map[string]Entry{}
	for _, record := range records(string(i)) {
		about, path, _ := strings.Cut(record, "\t")
		if entry, merged := strings.CutSuffix(about, " 0"); merged {
			entries[path] = Entry(entry)
		} else {
			entries[path] = Conflict
		}
	}
	return entries
}

// Differences compares the index with a later index, by path.
func (i Index) Differences(later Index) map[string]Difference {
	if i == later {
		return nil
	}
	differences := map[string]Difference{}
	before := i.Entries()
	after := later.Entries()
	for _, side := range []map[string]Entry{before, after} {
		for path := range side {
			if before[path] != after[path] {
				// Copies keep the result from holding the whole listing in memory.
				was := strings.Clone(string(before[path]))
				now := strings.Clone(string(after[path]))
				differences[path] = Difference{Before: Entry(was), After: Entry(now)}
			}
		}
	}
	return differences
}

// Stage sets entries of the index, all or none. It runs no hook and no filter.
func (t Tree) Stage(ctx context.Context, entries map[string]Difference) error {
	var removals, additions, objects strings.Builder
	for path, d := range entries {
		if d.After == "" {
			fmt.Fprintf(&removals, "0 %s\t%s\x00", d.Before.object(), path)
			continue
		}
		fmt.Fprintf(&additions, "%s\t%s\x00", d.After, path)
		if !strings.HasPrefix(string(d.After), "160000") { // a submodule's commit is in another repository
			fmt.Fprintln(&objects, d.After.object())
		}
	}
	// git would accept the name of an object that it has since pruned, and then fail to commit.
	found, err := t.runWithInput(ctx, objects.String(), "cat-file", "--batch-check")
	if err != nil {
		return err
	}
	if strings.Contains(found, " missing\n") {
		return errObjectGone
	}
	input := removals.String() + additions.String()
	_, err = t.runWithInput(ctx, input, "-c", "core.hooksPath="+os.DevNull, "update-index", "-z", "--index-info")
	return err
}
