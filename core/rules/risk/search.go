package risk

import (
	"os"
	"slices"
	"strings"

	"skerry/core/rules/shell"
	"skerry/platform/files"
)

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
	// SkipsBinary says that it shows no line of a file which is not text.
	SkipsBinary bool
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
		if len(c.Runs) > 0 {
			return searchByFind(c, c.Words[1:c.Runs[0].At], c.Runs)
		}
	case "xargs":
		return searchByXargs(c)
	case "diff":
		if a := argumentsOf(c.Words[1:]); a.has("-N", "--new-file", "-r", "--recursive") && !a.has("-q", "--brief") {
			return &Search{Folders: foldersAmong(c, a.operands)}
		}
	}
	return nil
}

const grepValueOptions = `-A -B -C -m -e -f -d --regexp --file --include --exclude --exclude-dir --max-count --context
	--after-context --before-context --directories`

const rgValueOptions = grepValueOptions + " -g -t -T -r -j -M -E --glob --iglob --type --type-not --replace --max-depth"

func grepArguments(program string, args []shell.Word) arguments {
	if program == "rg" {
		return argumentsWithValues(args, rgValueOptions)
	}
	return argumentsWithValues(args, grepValueOptions)
}

// patternsOf separates what grep looks for from where. It gives no patterns if any line may be shown.
func patternsOf(a arguments) (patterns []string, places []shell.Word) {
	patterns = a.valuesOf("-e", "--regexp")
	places = a.operands
	fromFile := len(a.valuesOf("-f", "--file")) > 0
	if len(patterns) == 0 && !fromFile && len(places) > 0 {
		patterns = []string{places[0].Text}
		places = places[1:]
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
	search.SkipsBinary = !a.has("-a", "--text", "--binary") && len(a.valuesOf("--binary-files")) == 0
	search.MatchesCase = !a.has("-i", "-y", "-S", "--ignore-case", "--smart-case")
	if len(places) == 0 && (program != "rg" || len(c.FedBy) == 0) {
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

// searchByXargs is for an xargs that gets its files from find.
func searchByXargs(c *shell.Command) *Search {
	for _, source := range c.FedBy {
		if len(source.Words) > 0 && programOf(source) == "find" {
			return searchByFind(source, source.Words[1:], c.Runs)
		}
	}
	return nil
}

// searchByFind is for a find with these tests, whose files go to programs that may show them.
func searchByFind(c *shell.Command, tests []shell.Word, takers []*shell.Command) *Search {
	shows := slices.IndexFunc(takers, func(inner *shell.Command) bool {
		if program := programOf(inner); oneOf(program, "grep rg") {
			return !showsOnlyNames(grepArguments(program, inner.Words[1:]))
		}
		return oneOf(programOf(inner), "cat head tail nl sed awk sort uniq cut jq yq strings base64 xxd od less more")
	})
	if shows < 0 {
		return nil
	}
	search := &Search{}
	if inner := takers[shows]; oneOf(programOf(inner), "grep rg") {
		search.Patterns, _ = patternsOf(grepArguments(programOf(inner), inner.Words[1:]))
	}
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
			if word.Unknown { // such as $(pwd), which is what it most often stands for
				path = dir
			}
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				folders = append(folders, files.Resolve(path))
			}
		}
	}
	return folders
}
