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
	// Only has patterns for the names of the files to search. Except has those of the files and folders to leave out.
	Only, Except []string
	SkipsHidden  bool
	// SkipsIgnored says that the search leaves out the files that git ignores.
	SkipsIgnored bool
	// SkipsBinary says that the search shows no line of a file which is not text.
	SkipsBinary bool
}

// SearchOf returns what a command would search, or nil.
func SearchOf(c *shell.Command) *Search {
	if len(c.Words) == 0 {
		return nil
	}
	switch program := programOf(c); program {
	case "grep", "rg":
		return searchByGrep(c, program, c.Words[1:])
	case "git":
		if name, at, a := subcommandOf(c.Words); name == "grep" {
			includesIgnored := a.has("--no-index", "--no-exclude-standard")
			return searchByGit(c, c.Words[at+1:], includesIgnored)
		}
	case "find":
		if len(c.Runs) > 0 {
			return searchByFind(c, c.Words[1:c.Runs[0].At], c.Runs)
		}
	case "xargs":
		return searchByXargs(c)
	case "diff":
		a := argumentsOf(c.Words[1:])
		if a.has("-N", "--new-file", "-r", "--recursive") && !a.has("-q", "--brief") {
			return &Search{Folders: foldersAmong(c, a.operands)}
		}
	}
	return nil
}

const grepValueOptions = `-A -B -C -m -e -f -d --regexp --file --include --exclude --exclude-dir --max-count --context
	--after-context --before-context --directories --binary-files`

const rgValueOptions = grepValueOptions + " -g -t -T -r -j -M -E --glob --iglob --type --type-not --replace --max-depth"

func grepArguments(program string, args []shell.Word) arguments {
	if program == "rg" {
		return argumentsWithValues(args, rgValueOptions)
	}
	return argumentsWithValues(args, grepValueOptions)
}

// patternsOf separates what grep looks for from where it looks. It returns no patterns if any line may be shown.
func patternsOf(a arguments) (patterns []string, places []shell.Word) {
	patterns = a.valuesOf("-e", "--regexp")
	places = a.operands
	fromFile := len(a.valuesOf("-f", "--file")) > 0
	if len(patterns) == 0 && !fromFile && len(places) > 0 {
		patterns = []string{places[0].Text}
		places = places[1:]
	}
	showsAnyLine := a.has("-v", "-z", "-U", "--invert-match", "--passthru", "--passthrough", "--null-data", "--multiline")
	if fromFile || showsAnyLine {
		return nil, places
	}
	return patterns, places
}

func showsOnlyNames(a arguments) bool {
	return a.has("-l", "-c", "-q") || slices.ContainsFunc(a.options, func(option string) bool {
		return oneOf(option, "--files --files-with-matches --files-without-match --count --quiet")
	})
}

// readsBinaryAsText reports whether a search may be told to show the lines of binary files too.
func readsBinaryAsText(a arguments) bool {
	modes := a.valuesOf("--binary-files")
	// The value of a shortened option is not known, so it may be "text".
	isShortened := len(modes) == 0 && a.has("--binary-files")
	return isShortened || slices.Contains(modes, "text") || a.has("-a", "--text", "--binary")
}

// searchByGrep returns the search of grep, rg or git grep, or nil if it shows no lines from whole folders.
func searchByGrep(c *shell.Command, program string, args []shell.Word) *Search {
	a := grepArguments(program, args)
	recurses := a.has("-r", "-R", "--recursive", "--dereference-recursive") ||
		len(a.valuesOf("-d", "--directories")) > 0
	if program == "grep" && !recurses || showsOnlyNames(a) {
		return nil
	}
	patterns, places := patternsOf(a)
	searchesInput := program == "rg" && len(c.FedBy) > 0
	if len(places) == 0 && !searchesInput {
		places = []shell.Word{{Text: "."}}
	}
	search := &Search{
		Folders:     foldersAmong(c, places),
		Patterns:    patterns,
		MatchesCase: !a.has("-i", "-y", "-S", "--ignore-case", "--smart-case"),
		Only:        a.valuesOf("--include"),
		Except:      a.valuesOf("--exclude", "--exclude-dir"),
		SkipsBinary: !readsBinaryAsText(a),
	}
	if program == "rg" {
		search.applyRgFilters(a)
	}
	return search
}

// applyRgFilters narrows the search to the files that rg would pick with these arguments.
func (s *Search) applyRgFilters(a arguments) {
	for _, glob := range a.valuesOf("-g", "--glob", "--iglob") {
		if name, leftOut := strings.CutPrefix(glob, "!"); leftOut {
			name = strings.TrimSuffix(name, "/**")
			s.Except = append(s.Except, strings.TrimSuffix(name, "/"))
		} else {
			s.Only = append(s.Only, glob)
		}
	}
	// A file that a glob picks is searched even if it is hidden or ignored.
	ordinary := len(s.Only) == 0 && !a.has("-u", "--unrestricted")
	s.SkipsHidden = ordinary && !a.has("-.", "--hidden") && len(a.valuesOf("-t", "--type")) == 0
	s.SkipsIgnored = ordinary && !strings.Contains(strings.Join(a.options, " "), "--no-ignore")
}

// searchByGit returns the search of git grep, or nil. It assumes that git tracks every file that it does not ignore.
func searchByGit(c *shell.Command, args []shell.Word, includesIgnored bool) *Search {
	search := searchByGrep(c, "git", args)
	if search == nil {
		return nil
	}
	search.SkipsIgnored = !includesIgnored
	if len(search.Folders) > 0 {
		return search
	}
	// The operands are no folders, so they are commits, files or patterns for files.
	search.Folders = foldersAmong(c, []shell.Word{{Text: "."}})
	_, places := patternsOf(grepArguments("git", args))
	for _, place := range places {
		isFile := files.Exists(files.Under(c.WorksIn()[0], place.Text))
		isPattern := strings.Contains(place.Text, "*")
		if (isFile || isPattern) && !strings.HasPrefix(place.Text, ":") {
			search.Only = append(search.Only, place.Text)
		}
	}
	return search
}

// searchByXargs returns the search of an xargs that gets its files from find, or nil.
func searchByXargs(c *shell.Command) *Search {
	for _, source := range c.FedBy {
		if len(source.Words) > 0 && programOf(source) == "find" {
			return searchByFind(source, source.Words[1:], c.Runs)
		}
	}
	return nil
}

// searchByFind returns the search of a find with these tests, whose files go to the receivers.
// It returns nil if no receiver shows what is in the files.
func searchByFind(c *shell.Command, tests []shell.Word, receivers []*shell.Command) *Search {
	at := slices.IndexFunc(receivers, showsContent)
	if at < 0 {
		return nil
	}
	search := &Search{Folders: foldersAmong(c, tests), Only: namesInFind(tests)}
	if len(search.Folders) == 0 {
		search.Folders = c.Dirs
	}
	receiver := receivers[at]
	if program := programOf(receiver); oneOf(program, "grep rg") {
		search.Patterns, _ = patternsOf(grepArguments(program, receiver.Words[1:]))
	}
	return search
}

// showsContent reports whether a command prints lines of the files that it is given.
func showsContent(c *shell.Command) bool {
	program := programOf(c)
	if oneOf(program, "grep rg") {
		return !showsOnlyNames(grepArguments(program, c.Words[1:]))
	}
	return oneOf(program, "cat head tail nl sed awk sort uniq cut jq yq strings base64 xxd od less more")
}

// namesInFind returns the patterns of find's -name tests, or nil if a file with another name could pass too.
func namesInFind(tests []shell.Word) []string {
	var names []string
	for i := 1; i < len(tests); i++ {
		before := tests[i-1].Text
		negated := i > 1 && oneOf(tests[i-2].Text, "! -not")
		startsOtherBranch := oneOf(before, "-o -or , (") && tests[i].Text != "-name"
		if startsOtherBranch || before == "(" && negated {
			return nil
		}
		if before == "-name" && !negated {
			names = append(names, tests[i].Text)
		}
	}
	return names
}

// foldersAmong returns the existing folders that these words of c name, with links resolved.
func foldersAmong(c *shell.Command, words []shell.Word) (folders []string) {
	for _, word := range words {
		for _, dir := range c.WorksIn() {
			path := files.Under(dir, word.Text)
			if word.Unknown { // An unknown word is most often $(pwd).
				path = dir
			}
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				folders = append(folders, files.Resolve(path))
			}
		}
	}
	return folders
}
