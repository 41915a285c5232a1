package intake

import (
	"path/filepath"
	"strings"

	"skerry/platform/files"
)

const shortCommit = 7

// ProjectAt gives the repository around cwd and its branch, or else the folder itself.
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
