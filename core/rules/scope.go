package rules

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/git"
	"skerry/platform/files"
)

// A scope says where a rule holds. The zero scope stands for all projects.
type scope struct {
	// folder is the rule's project, with links resolved.
	folder string
	// repository is the same folder in the repository's own checkout, for a deny rule that names a worktree.
	// An allow rule is never widened in this way.
	repository string
	// parts has a pattern for each name in a folder with wildcards. A wildcard stays within one name.
	parts []glob
}

func scopeOf(r core.Rule, home string) scope {
	if r.Project == "" {
		return scope{}
	}
	folder := files.Resolve(expandHome(r.Project, home))
	if !strings.Contains(folder, "*") || files.Exists(folder) {
		if r.Effect == core.Denied {
			return scope{folder: folder, repository: worktrees{}.inClaimedRepository(folder)}
		}
		return scope{folder: folder}
	}
	s := scope{folder: folder}
	for part := range strings.SplitSeq(files.Folded(folder), "/") {
		s.parts = append(s.parts, strings.Split(part, "*"))
	}
	return s
}

func (s scope) contains(path string) bool {
	if s.parts == nil {
		return files.Within(path, s.folder) || files.Within(path, s.repository)
	}
	names := strings.Split(files.Folded(path), "/")
	return len(names) >= len(s.parts) && slices.EqualFunc(s.parts, names[:len(s.parts)], glob.matches)
}

// HasFolder reports whether a rule's project exists. For a project with wildcards, the folder before them must exist.
func HasFolder(r core.Rule, home string) bool {
	folder, _, hasWildcard := strings.Cut(expandHome(r.Project, home), "*")
	if hasWildcard {
		folder = filepath.Dir(folder)
	}
	info, err := os.Stat(folder)
	return err == nil && info.IsDir()
}

// ProjectFor returns the folder that a new rule for dir should name.
// For a folder in a worktree, that is the same folder in the repository's own checkout.
func ProjectFor(dir string) string {
	reached := files.Resolve(dir)
	if place := (worktrees{}).inRepository(reached); place != reached {
		return place
	}
	return dir
}

// A worktree is a further checkout of a repository.
type worktree struct {
	root, repository string
	// registered says that the repository knows of the worktree. Any folder can claim to be a worktree.
	registered bool
}

// worktrees remembers the worktree that each path is in, or nil for none. Its paths have their links resolved.
type worktrees map[string]*worktree

// maxNesting keeps the search for a worktree short in a path of thousands of folders.
const maxNesting = 40

// containing returns the worktree that path is in, or nil.
func (known worktrees) containing(path string) *worktree {
	found, looked := known[path]
	if looked {
		return found
	}
	if slashed := filepath.ToSlash(path); strings.Count(slashed, "/") > maxNesting {
		firstNames := strings.Split(slashed, "/")[:maxNesting]
		return known.containing(strings.Join(firstNames, "/"))
	}
	found = worktreeAt(path)
	if parent := filepath.Dir(path); found == nil && len(parent) < len(path) {
		found = known.containing(parent)
	}
	known[path] = found
	return found
}

// worktreeAt returns the worktree whose top folder is dir, or nil.
func worktreeAt(dir string) *worktree {
	pointer := filepath.Join(dir, ".git")
	if info, err := os.Lstat(pointer); err != nil || !info.Mode().IsRegular() || !filepath.IsAbs(dir) {
		return nil
	}
	repository := git.RepositoryOf(dir)
	if repository == dir {
		return nil
	}
	repository = files.Resolve(repository)
	// A real worktree points to a record inside the repository, and that record points back.
	record := pathIn(pointer, "gitdir: ")
	isRecord := files.Within(record, repository) && filepath.Base(filepath.Dir(record)) == "worktrees"
	isRegistered := isRecord && pathIn(filepath.Join(record, "gitdir"), "") == files.Resolve(pointer)
	return &worktree{root: dir, repository: repository, registered: isRegistered}
}

// pathIn returns the path that one of git's small files holds after prefix.
func pathIn(file, prefix string) string {
	data, _ := files.Read(file, 4<<10)
	named := strings.TrimPrefix(strings.TrimSpace(string(data)), prefix)
	return files.Resolve(files.Under(filepath.Dir(file), named))
}

// inRepository maps a path in a registered worktree to the same place in the repository's own checkout.
// It returns any other path as it is.
func (known worktrees) inRepository(path string) string {
	if tree := known.containing(path); tree == nil || !tree.registered {
		return path
	}
	return known.inClaimedRepository(path)
}

// inClaimedRepository is inRepository for deny rules. It believes any folder that claims to be a worktree.
func (known worktrees) inClaimedRepository(path string) string {
	tree := known.containing(path)
	if tree == nil {
		return path
	}
	return tree.repository + path[len(tree.root):]
}

// allowsIn reports whether an allow rule for this scope holds in each of dirs.
func (e *evaluation) allowsIn(s scope, dirs ...string) bool {
	if s.folder == "" {
		return true
	}
	outside := func(dir string) bool {
		reached := e.resolve(dir)
		return !s.contains(reached) && !s.contains(e.worktrees.inRepository(reached))
	}
	return len(dirs) > 0 && !slices.ContainsFunc(dirs, outside)
}

// deniesIn reports whether a deny rule for this scope holds in any of dirs.
func (e *evaluation) deniesIn(s scope, dirs ...string) bool {
	return s.folder == "" || slices.ContainsFunc(dirs, func(dir string) bool {
		reached := e.resolve(dir)
		return s.contains(reached) || s.contains(e.worktrees.inClaimedRepository(reached))
	})
}

// inProject reports whether each of dirs is in the session's project, in any of its worktrees.
func (e *evaluation) inProject(dirs []string) bool {
	if e.root == "" {
		return false
	}
	if e.allowsIn(scope{folder: e.root}, dirs...) {
		return true
	}
	return e.allowsIn(scope{folder: e.worktrees.inRepository(e.root)}, dirs...)
}
