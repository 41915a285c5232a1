package risk

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"skerry/platform/files"
	"skerry/platform/lazy"
)

const (
	// maxEffort bounds the work of trying searches for one call, since a hook that waits too long lets the call run.
	// It counts the bytes that are compared with plain text.
	maxEffort = 32 << 20
	// regexpEffort is how many times more a byte costs in a regular expression.
	regexpEffort = 16
	// nameEffort is the cost of listing one name in a folder.
	nameEffort = 1 << 10
	// binaryTest is how much of a file's start programs look at. They take the file for binary if that has a zero byte.
	binaryTest = 8 << 10
)

// A Budget counts the work that has gone into one call's searches.
// Once it is spent, every file that a search picks counts as shown.
type Budget struct{ used int64 }

func (b *Budget) spend(amount int64) (affordable bool) {
	b.used += amount
	return b.used <= maxEffort
}

// FirstShown returns the nearest file in folder that is of interest and that the search would show a line of, or "".
// The function ignored reports whether git ignores a file.
func (s *Search) FirstShown(folder string, ofInterest, ignored func(path string) bool, budget *Budget) string {
	queue := []string{folder}
	looked := 0
	for len(queue) > 0 && looked < maxNames {
		dir := queue[0]
		queue = queue[1:]
		entries, _ := os.ReadDir(dir)
		looked += len(entries)
		budget.used += int64(len(entries)) * nameEffort
		if budget.used > 2*maxEffort {
			break
		}
		for _, entry := range entries[:min(len(entries), maxNames)] {
			name := entry.Name()
			if s.skips(name) {
				continue
			}
			path := filepath.Join(dir, name)
			if entry.IsDir() && !slices.Contains(skippedFolders, name) {
				queue = append(queue, path)
			}
			shown := entry.Type().IsRegular() && ofInterest(path) && s.shows(path, budget)
			if shown && (!s.SkipsIgnored || !ignored(path)) {
				return path
			}
		}
	}
	return ""
}

// Enters reports whether the search goes into a folder, given by its path from where the search starts.
func (s *Search) Enters(folder string) bool {
	return !slices.ContainsFunc(strings.Split(filepath.ToSlash(folder), "/"), s.skips)
}

func (s *Search) skips(name string) bool {
	return s.SkipsHidden && strings.HasPrefix(name, ".") || matchesAny(s.Except, name)
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, name) })
}

var choicesInName = lazy.Regexp(`\{.*\}`)

// picks reports whether the search's Only patterns let a file through. A pattern may offer choices, as in *.{go,md}.
func (s *Search) picks(name string) bool {
	return len(s.Only) == 0 || slices.ContainsFunc(s.Only, func(pattern string) bool {
		pattern = strings.ToLower(filepath.Base(pattern))
		choices := choicesInName.FindString(pattern)
		for choice := range strings.SplitSeq(strings.Trim(choices, "{}"), ",") {
			if matches(strings.Replace(pattern, choices, choice, 1), strings.ToLower(name)) {
				return true
			}
		}
		return false
	})
}

// shows reports whether the search would show a line of a file. In doubt, it reports true.
func (s *Search) shows(path string, budget *Budget) bool {
	if !s.picks(filepath.Base(path)) {
		return false
	}
	file, size, err := files.Open(path)
	if err != nil {
		return !os.IsPermission(err)
	}
	defer file.Close()
	start := make([]byte, min(size, binaryTest))
	if _, err := io.ReadFull(file, start); err != nil {
		return true
	}
	if size == 0 || s.SkipsBinary && bytes.IndexByte(start, 0) >= 0 {
		return false
	}
	if len(s.Patterns) == 0 || !budget.spend(size*s.effortPerByte()) {
		return true
	}
	rest, err := io.ReadAll(io.LimitReader(file, size))
	content := string(start) + string(rest)
	inContent := func(pattern string) bool { return s.mayMatch(pattern, content) }
	return err != nil || slices.ContainsFunc(s.Patterns, inContent)
}

func (s *Search) effortPerByte() (effort int64) {
	for _, pattern := range s.Patterns {
		if isPlainText(pattern) {
			effort++
		} else {
			effort += regexpEffort
		}
	}
	return effort
}

var (
	// fromBasic translates grep's basic dialect, in which these characters are operators only after a backslash.
	fromBasic = strings.NewReplacer(`\(`, "(", `\)`, ")", `\|`, "|", `\{`, "{", `\}`, "}", `\+`, "+", `\?`, "?",
		"(", `\(`, ")", `\)`, "|", `\|`, "{", `\{`, "}", `\}`, "+", `\+`, "?", `\?`)
	wordEdges = strings.NewReplacer(`\<`, `\b`, `\>`, `\b`, "\n", "|")
	// beyondGo matches what Go's regular expressions lack, such as look-ahead. Such a pattern may match anything.
	beyondGo = lazy.Regexp(`\(\?<?[=!>]|\\[1-9Kh]|[*+?]\+`)
)

func isPlainText(pattern string) bool { return regexp.QuoteMeta(pattern) == pattern }

// hasText reports whether content has any line of the pattern, read as plain text.
func (s *Search) hasText(pattern, content string) bool {
	if !s.MatchesCase {
		pattern = strings.ToLower(pattern)
		content = strings.ToLower(content)
	}
	for line := range strings.SplitSeq(pattern, "\n") {
		if strings.Contains(content, line) {
			return true
		}
	}
	return false
}

// mayMatch tries a pattern as plain text and in both of grep's dialects.
func (s *Search) mayMatch(pattern, content string) bool {
	if beyondGo.MatchString(pattern) {
		return true
	}
	flags := "(?im)"
	if s.MatchesCase {
		flags = "(?m)"
	}
	if s.hasText(pattern, content) {
		return true
	}
	if isPlainText(pattern) {
		return false
	}
	pattern = wordEdges.Replace(pattern)
	understood := false
	for _, dialect := range []string{pattern, fromBasic.Replace(pattern)} {
		compiled, err := regexp.Compile(flags + dialect)
		if err == nil && compiled.MatchString(content) {
			return true
		}
		understood = understood || err == nil
	}
	return !understood
}
