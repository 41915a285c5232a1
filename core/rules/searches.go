package rules

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/git"
	"skerry/core/rules/risk"
	"skerry/core/rules/shell"
	"skerry/platform/files"
	"skerry/platform/lazy"
	"skerry/platform/process"
)

var (
	// pickingField matches the field with which an agent's search tool picks files.
	pickingField = lazy.Regexp(`(?m)^(?:glob|include|include_pattern): (".*")$`)
	// namesField matches the field with which the tool is asked only for names or counts.
	namesField = lazy.Regexp(`(?m)^output_mode: "(?:files_with_matches|count)"$`)
	// listedGlob matches one pattern of a field, which can hold several with commas or spaces between them.
	listedGlob = lazy.Regexp(`(?:\{[^}]*\}|[^,\s])+`)
)

// listsNames reports whether the call is to an agent's tool that finds files by their names.
func (e *evaluation) listsNames() bool {
	return e.Call.Kind == core.CallSearch && strings.EqualFold(e.Call.Tool, "glob")
}

// toolSearch returns what an agent's own tool would search, or nil.
func (e *evaluation) toolSearch() *risk.Search {
	call := e.Call
	if call.Kind != core.CallSearch || len(call.Files) == 0 || e.listsNames() || namesField.MatchString(call.Input) {
		return nil
	}
	search := &risk.Search{
		Folders:      []string{e.resolve(files.Under(e.Cwd, call.Files[0]))},
		SkipsIgnored: true,
		SkipsBinary:  true,
	}
	if field := pickingField.FindStringSubmatch(call.Input); field != nil {
		var picked string
		_ = json.Unmarshal([]byte(field[1]), &picked) // If this fails, every file counts.
		for _, pattern := range listedGlob.FindAllString(picked, -1) {
			if !strings.HasPrefix(pattern, "!") {
				search.Only = append(search.Only, pattern)
			}
		}
		search.SkipsIgnored = false
	}
	// The call's target is the search's pattern, unless the pattern was cut to fit on one line.
	if !strings.HasSuffix(call.Target, "…") && !strings.Contains(call.Input, `\n`) {
		search.Patterns = []string{call.Target}
	}
	return search
}

// searchesIn returns the search of the call's tool, and the first searches of these commands.
func (e *evaluation) searchesIn(commands []*shell.Command) (searches []*risk.Search) {
	if search := e.toolSearch(); search != nil {
		searches = append(searches, search)
	}
	for _, c := range commands {
		if len(searches) == risk.MaxSearches {
			break
		}
		if search := risk.SearchOf(c); search != nil {
			searches = append(searches, search)
		}
	}
	return searches
}

// searchRefusal returns a rule that denies reading a file which a search of a whole folder would show, or nil.
func (e *evaluation) searchRefusal(denying []*rule, commands []*shell.Command) *rule {
	readsDenied := func(r *rule) bool { return r.governs(false) }
	if !slices.ContainsFunc(denying, readsDenied) {
		return nil
	}
	searches := e.searchesIn(commands)
	if len(searches) == 0 {
		return nil
	}
	reading := slices.DeleteFunc(slices.Clone(denying), func(r *rule) bool { return !readsDenied(r) })
	var refusing *rule
	isDenied := func(path string) bool {
		inRepository := e.worktrees.inClaimedRepository(filepath.Dir(path)) + "/" + filepath.Base(path)
		at := slices.IndexFunc(reading, func(r *rule) bool {
			caught := r.path.catches(path) || inRepository != path && r.path.catches(inRepository)
			return caught && e.deniesIn(r.scope, e.root, e.Cwd, path)
		})
		if at >= 0 {
			refusing = reading[at]
		}
		return at >= 0
	}
	budget := &risk.Budget{}
	for _, search := range searches {
		for _, folder := range foldersToLookIn(search, reading) {
			if search.FirstShown(folder, isDenied, e.isIgnored, budget) != "" {
				return refusing
			}
		}
	}
	return nil
}

// foldersToLookIn returns the search's folders, and the folders inside them that the rules name.
// Those are added because a walk through a large folder does not reach all of it.
func foldersToLookIn(search *risk.Search, reading []*rule) []string {
	searched := search.Folders[:min(len(search.Folders), risk.MaxFolders)]
	folders := slices.Clone(searched)
	for _, r := range reading {
		for _, folder := range searched {
			named := files.Under(folder, r.path.glob[0])
			if info, err := os.Stat(named); err != nil || !info.IsDir() {
				named = filepath.Dir(named)
			}
			named = filepath.Clean(named)
			isSearched := files.Within(named, folder) && search.Enters(files.NameIn(folder, named))
			if isSearched && !slices.Contains(folders, named) {
				folders = append(folders, named)
			}
		}
	}
	return folders
}

// isIgnored reports whether git ignores a file.
// Asking git is slow, so call this only for a file that would otherwise be flagged or denied.
func (e *evaluation) isIgnored(path string) bool {
	if !inCheckout(path) {
		return false
	}
	if e.gitUntil.IsZero() {
		e.gitUntil = time.Now().Add(time.Second)
	}
	ctx, cancel := context.WithDeadline(context.Background(), e.gitUntil)
	defer cancel()
	check := process.Command(ctx, "git", "-c", "core.fsmonitor=false", "check-ignore", "-q", "--no-index", "--", path)
	check.Dir = filepath.Dir(path)
	check.Env = []string{"HOME=" + e.machine.Home}
	return check.Run() == nil
}

func inCheckout(path string) bool {
	root, _ := git.ProjectAt(path)
	return files.Exists(filepath.Join(root, ".git"))
}
