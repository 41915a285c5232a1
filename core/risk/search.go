package risk

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"skerry/core/shell"
	"skerry/platform/files"
)

// maxSearched is the size up to which a file is read, to see whether a search would show any of it.
const maxSearched = 1 << 20

// A Search shows lines of the files in whole folders, which the call does not name one by one.
type Search struct {
	Folders []string
	// Patterns are regular expressions of any dialect. Without one, every line counts as shown.
	Patterns []string
	// MatchesCase says that upper and lower case are told apart.
	MatchesCase bool
	// Only and Except are patterns for names. Except also leaves out folders.
	Only, Except []string
	SkipsHidden  bool
	SkipsIgnored bool // those that git ignores
}

// SearchOf gives what a command would search, or nil.
func SearchOf(c *shell.Command) *Search {
	if len(c.Words) == 0 {
		return nil
	}
	switch programOf(c) {
	case "grep", "rg":
		return searchByGrep(c, programOf(c), c.Words[1:])
	case "git":
		if name, at, a := subcommandOf(c.Words); name == "grep" {
			return searchByGit(c, c.Words[at+1:], a.has("--no-index", "--no-exclude-standard"))
		}
	case "find":
		return searchByFind(c)
	case "diff":
		if a := argumentsOf(c.Words[1:]); a.has("-N", "--new-file", "-r", "--recursive") && !a.has("-q", "--brief") {
			return &Search{Folders: foldersAmong(c, a.operands)}
		}
	}
	return nil
}

const grepValued = `-A -B -C -m -e -f -d --regexp --file --include --exclude --exclude-dir --max-count --context
	--after-context --before-context --directories`

const rgValued = grepValued + " -g -t -T -r -j -M -E --glob --iglob --type --type-not --replace --max-depth"

func grepArguments(program string, args []shell.Word) arguments {
	if program == "rg" {
		return argumentsWithValues(args, rgValued)
	}
	return argumentsWithValues(args, grepValued)
}

// patternsOf separates what grep looks for from where. It gives no patterns if any line may be shown.
func patternsOf(a arguments) (patterns []string, places []shell.Word) {
	patterns, places = a.valuesOf("-e", "--regexp"), a.operands
	fromFile := len(a.valuesOf("-f", "--file")) > 0
	if len(patterns) == 0 && !fromFile && len(places) > 0 {
		patterns, places = []string{places[0].Text}, places[1:]
	}
	if fromFile || a.has("-v", "-z", "-U", "--invert-match", "--passthru", "--passthrough", "--null-data",
		"--multiline") {
		return nil, places
	}
	return patterns, places
}

func showsOnlyNames(a arguments) bool {
	return a.has("-l", "-c", "-q") || slices.ContainsFunc(a.options, func(option string) bool {
		return oneOf(option, "--files --files-with-matches --files-without-match --count --quiet")
	})
}

func searchByGrep(c *shell.Command, program string, args []shell.Word) *Search {
	a := grepArguments(program, args)
	recurses := a.has("-r", "-R", "--recursive", "--dereference-recursive") ||
		len(a.valuesOf("-d", "--directories")) > 0
	if program == "grep" && !recurses || showsOnlyNames(a) {
		return nil
	}
	patterns, places := patternsOf(a)
	search := &Search{
		Patterns: patterns, Only: a.valuesOf("--include"),
		Except: a.valuesOf("--exclude", "--exclude-dir"),
	}
	search.MatchesCase = !a.has("-i", "-y", "-S", "--ignore-case", "--smart-case")
	if len(places) == 0 && (program != "rg" || len(c.Fed) == 0) {
		places = []shell.Word{{Text: "."}}
	}
	search.Folders = foldersAmong(c, places)
	if program != "rg" {
		return search
	}
	for _, glob := range a.valuesOf("-g", "--glob", "--iglob") {
		if name, leftOut := strings.CutPrefix(glob, "!"); leftOut {
			search.Except = append(search.Except, strings.TrimSuffix(strings.TrimSuffix(name, "/**"), "/"))
		} else {
			search.Only = append(search.Only, glob)
		}
	}
	// A file that a glob picks is searched even if it is hidden or ignored.
	ordinary := len(search.Only) == 0 && !a.has("-u", "--unrestricted")
	search.SkipsHidden = ordinary && !a.has("-.", "--hidden") && len(a.valuesOf("-t", "--type")) == 0
	search.SkipsIgnored = ordinary && !strings.Contains(strings.Join(a.options, " "), "--no-ignore")
	return search
}

// searchByGit takes what git does not ignore for what it tracks. Its operands may also be commits and patterns.
func searchByGit(c *shell.Command, args []shell.Word, takesAll bool) *Search {
	search := searchByGrep(c, "git", args)
	if search == nil {
		return nil
	}
	search.SkipsIgnored = !takesAll
	_, places := patternsOf(grepArguments("git", args))
	if len(search.Folders) > 0 {
		return search
	}
	search.Folders = foldersAmong(c, []shell.Word{{Text: "."}})
	for _, place := range places {
		isFile := files.Exists(files.Under(c.WorksIn()[0], place.Text))
		if (isFile || strings.Contains(place.Text, "*")) && !strings.HasPrefix(place.Text, ":") {
			search.Only = append(search.Only, place.Text)
		}
	}
	return search
}

// searchByFind is for a find that hands its files to a program which may show them.
func searchByFind(c *shell.Command) *Search {
	shows := slices.IndexFunc(c.Runs, func(inner *shell.Command) bool {
		if program := programOf(inner); oneOf(program, "grep rg") {
			return !showsOnlyNames(grepArguments(program, inner.Words[1:]))
		}
		return oneOf(programOf(inner), "cat head tail nl sed awk sort uniq cut jq yq strings base64 xxd od less more")
	})
	if shows < 0 {
		return nil
	}
	search := &Search{}
	if inner := c.Runs[shows]; oneOf(programOf(inner), "grep rg") {
		search.Patterns, _ = patternsOf(grepArguments(programOf(inner), inner.Words[1:]))
	}
	tests := c.Words[1:c.Runs[0].At]
	search.Folders = foldersAmong(c, tests)
	if len(search.Folders) == 0 {
		search.Folders = c.Dirs
	}
	for i := 1; i < len(tests); i++ {
		negated := i > 1 && oneOf(tests[i-2].Text, "! -not")
		switch before := tests[i-1].Text; {
		case oneOf(before, "-o -or , (") && tests[i].Text != "-name", before == "(" && negated:
			search.Only = nil
			return search
		case before == "-name" && !negated:
			search.Only = append(search.Only, tests[i].Text)
		}
	}
	return search
}

func foldersAmong(c *shell.Command, words []shell.Word) (folders []string) {
	for _, word := range words {
		for _, dir := range c.WorksIn() {
			path := files.Under(dir, word.Text)
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				folders = append(folders, files.Resolve(path))
			}
		}
	}
	return folders
}

// FirstShown gives the nearest file in folder that is of interest and that the search would show a line of, or "".
// Ignored says whether git ignores a file.
func (s *Search) FirstShown(folder string, ofInterest, ignored func(path string) bool) string {
	queue := []string{folder}
	for looked := 0; len(queue) > 0 && looked < maxLooked; queue = queue[1:] {
		entries, _ := os.ReadDir(queue[0])
		looked += len(entries)
		for _, entry := range entries[:min(len(entries), maxLooked)] {
			name := entry.Name()
			if s.skips(name) {
				continue
			}
			path := filepath.Join(queue[0], name)
			if entry.IsDir() && !slices.Contains(notTheProjects, name) {
				queue = append(queue, path)
			}
			if entry.Type().IsRegular() && ofInterest(path) && s.shows(path) && (!s.SkipsIgnored || !ignored(path)) {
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

var choicesInName = regexp.MustCompile(`\{.*\}`)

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

func (s *Search) shows(path string) bool {
	if !s.picks(filepath.Base(path)) {
		return false
	}
	content, err := files.Read(path, maxSearched)
	if err != nil {
		return !os.IsPermission(err)
	}
	if len(s.Patterns) == 0 {
		return len(content) > 0
	}
	return slices.ContainsFunc(s.Patterns, func(pattern string) bool { return s.mayMatch(pattern, string(content)) })
}

var (
	// In grep's basic dialect, a backslash makes these operators, and without one they are text.
	fromBasic = strings.NewReplacer(`\(`, "(", `\)`, ")", `\|`, "|", `\{`, "{", `\}`, "}", `\+`, "+", `\?`, "?",
		"(", `\(`, ")", `\)`, "|", `\|`, "{", `\{`, "}", `\}`, "+", `\+`, "?", `\?`)
	wordEdges = strings.NewReplacer(`\<`, `\b`, `\>`, `\b`, "\n", "|")
	// Go has no way to say these, so there is no telling what they match.
	beyondGo = regexp.MustCompile(`\(\?<?[=!>]|\\[1-9Kh]|[*+?]\+`)
)

// mayMatch tries a pattern as plain text and in both of grep's dialects.
func (s *Search) mayMatch(pattern, content string) bool {
	if beyondGo.MatchString(pattern) {
		return true
	}
	flags := "(?im)"
	if s.MatchesCase {
		flags = "(?m)"
	}
	asText, err := regexp.Compile(flags + strings.ReplaceAll(regexp.QuoteMeta(pattern), "\n", "|"))
	if err != nil || asText.MatchString(content) {
		return true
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
