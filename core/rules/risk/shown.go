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
	// nameEffort is what it costs to list one name.
	nameEffort = 1 << 10
	// Programs take a file for binary if its start has a zero byte.
	binaryTest = 8 << 10
)

// An Budget counts the work that has gone into one call's searches.
// Once it is spent, a file that a search picks counts as shown.
type Budget struct{ used int64 }

func (e *Budget) spend(amount int64) (affordable bool) {
	e.used += amount
	return e.used <= maxEffort
}

// FirstShown gives the nearest file in folder that is of interest and that the search would show a line of, or "".
// Ignored says whether git ignores a file.
func (s *Search) FirstShown(folder string, ofInterest, ignored func(path string) bool, budget *Budget) string {
	queue := []string{folder}
	for looked := 0; len(queue) > 0 && looked < maxNames; queue = queue[1:] {
		entries, _ := os.ReadDir(queue[0])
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
			path := filepath.Join(queue[0], name)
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
	return err != nil || slices.ContainsFunc(s.Patterns, func(pattern string) bool { return s.mayMatch(pattern, content) })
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
	// In grep's basic dialect, a backslash makes these operators, and without one they are text.
	fromBasic = strings.NewReplacer(`\(`, "(", `\)`, ")", `\|`, "|", `\{`, "{", `\}`, "}", `\+`, "+", `\?`, "?",
		"(", `\(`, ")", `\)`, "|", `\|`, "{", `\{`, "}", `\}`, "+", `\+`, "?", `\?`)
	wordEdges = strings.NewReplacer(`\<`, `\b`, `\>`, `\b`, "\n", "|")
	// Go has no way to say these, so there is no telling what they match.
	beyondGo = lazy.Regexp(`\(\?<?[=!>]|\\[1-9Kh]|[*+?]\+`)
)

func isPlainText(pattern string) bool { return regexp.QuoteMeta(pattern) == pattern }

// hasText looks for any line of a pattern as it stands.
func (s *Search) hasText(pattern, content string) bool {
	if !s.MatchesCase {
		pattern = strings.ToLower(pattern)
		content = strings.ToLower(content)
	}
	return slices.ContainsFunc(
		strings.Split(pattern, "\n"),
		func(line string) bool { return strings.Contains(content, line) },
	)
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
