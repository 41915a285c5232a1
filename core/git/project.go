package git

import (
	"cmp"
	"path/filepath"
	"strings"

	"skerry/core"
	"skerry/platform/files"
)

const shortCommit = 7

// ProjectAt returns the repository around cwd and its branch, or else the folder itself.
// It reads git's files, because a hook is waiting and starting git is slow.
func ProjectAt(cwd string) (root, branch string) {
	if !filepath.IsAbs(cwd) {
		return "", ""
	}
	for dir := filepath.Clean(cwd); ; dir = filepath.Dir(dir) {
		gitDir := filepath.Join(dir, ".git")
		if linked, ok := strings.CutPrefix(firstLine(gitDir), "gitdir: "); ok {
			gitDir = files.Under(dir, linked) // a worktree or a submodule
		}
		if head := firstLine(files.Under(gitDir, "HEAD")); head != "" {
			return dir, branchIn(head)
		}
		if dir == filepath.Dir(dir) {
			return filepath.Clean(cwd), ""
		}
	}
}

func branchIn(head string) string {
	ref, attached := strings.CutPrefix(head, "ref: refs/heads/")
	switch {
	case !attached:
		return head[:min(len(head), shortCommit)]
	case ref == ".invalid": // a reftable repository keeps the name elsewhere
		return ""
	}
	return ref
}

func firstLine(path string) string {
	data, _ := files.Read(path, 4<<10)
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSpace(line)
}

// RepositoryOf returns the main folder of the repository that a checkout belongs to, or else the checkout itself.
func RepositoryOf(root string) string {
	linked, isLink := strings.CutPrefix(firstLine(filepath.Join(root, ".git")), "gitdir: ")
	gitDir := files.Under(root, linked)
	common := firstLine(filepath.Join(gitDir, "commondir"))
	if !isLink || common == "" { // a submodule has no commondir, and is a project of its own
		return root
	}
	commonDir := filepath.Clean(files.Under(gitDir, common))
	return strings.TrimSuffix(commonDir, string(filepath.Separator)+".git")
}

// Locate fills in the project that a session's folder is in.
func Locate(facts *core.Facts) {
	facts.Root, facts.Branch = ProjectAt(facts.Cwd)
	if facts.Root != "" {
		facts.Repository = RepositoryOf(facts.Root)
		facts.Project = ProjectName(facts.Repository)
	}
}

// ProjectName returns the name that a repository and all of its worktrees are shown under.
func ProjectName(repository string) string {
	name := filepath.Base(repository)
	if name == ".bare" { // the usual place for a repository that has only worktrees
		return filepath.Base(filepath.Dir(repository))
	}
	return cmp.Or(strings.TrimSuffix(name, ".git"), name)
}
