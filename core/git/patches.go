package git

import (
	"context"
	"slices"
	"strings"
	"unicode"
)

const patchHeader = "diff --git "

// Patches returns the diffs of tracked files, in their order and with git's headers.
// It asks for many at once, because each run of git reads the whole index.
func (t Tree) Patches(ctx context.Context, changes []Change) ([]string, error) {
	var names []string
	for _, change := range changes {
		if change.hasPlainNames() {
			names = append(names, change.Names()...)
		}
	}
	byHeader := map[string]string{}
	for len(changes) > 1 && len(names) > 0 {
		count := max(countFitting(names), 1)
		output, err := t.patch(ctx, names[:count])
		if err != nil {
			return nil, err
		}
		// No other line starts like a header, since each line of a file has a sign or a space before it.
		for section := range strings.SplitSeq("\n"+strings.TrimSuffix(output, "\n"), "\n"+patchHeader) {
			header, _, _ := strings.Cut(section, "\n")
			byHeader[header] += patchHeader + section + "\n" // a file that became a link has two sections
		}
		names = names[count:]
	}
	patches := make([]string, len(changes))
	for i, change := range changes {
		patch, found := byHeader[change.header()]
		// A header is also missing if git has paired the file with another of the batch, as a rename.
		if !found || !change.hasPlainNames() {
			var err error
			patch, err = t.patch(ctx, change.Names())
			if err != nil {
				return nil, err
			}
		}
		patches[i] = patch
	}
	return patches, nil
}

func (t Tree) patch(ctx context.Context, names []string) (string, error) {
	return t.diff(ctx, slices.Concat([]string{"--patch", "--"}, names)...)
}

// Names returns the change's path and, for a rename, the old path.
func (c Change) Names() []string {
	if c.From == "" {
		return []string{c.Path}
	}
	return []string{c.Path, c.From}
}

// hasPlainNames reports whether the change's header is sure to be unquoted, and to differ from any other file's.
func (c Change) hasPlainNames() bool {
	names := c.Path + c.From
	quoted := strings.ContainsAny(names, `"\`) || strings.ContainsFunc(names, unicode.IsControl)
	ambiguous := strings.Contains(names, " b/")
	return !quoted && !ambiguous
}

func (c Change) header() string {
	if c.From == "" {
		return "a/" + c.Path + " b/" + c.Path
	}
	return "a/" + c.From + " b/" + c.Path
}
