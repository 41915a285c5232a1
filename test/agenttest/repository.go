package agenttest

import (
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Git runs git in a folder of the home and returns its output. The command must succeed.
func (b *Box) Git(dir string, args ...string) string {
	b.T.Helper()
	options := []string{"-C", b.Path(dir), "-c", "user.name=Test", "-c", "user.email=test@example.com"}
	return b.Succeed("git", append(options, args...)...)
}

// Commit makes a folder of the home a repository and commits files, which alternate between a name and its content.
func (b *Box) Commit(dir string, files ...string) {
	b.T.Helper()
	b.Succeed("git", "init", "-q", "-b", "main", dir)
	for pair := range slices.Chunk(files, 2) {
		b.Write(filepath.Join(dir, pair[0]), pair[1])
	}
	b.Git(dir, "add", "-A")
	b.Git(dir, "commit", "-q", "--allow-empty", "-m", "Start")
}

// A FolderState records a folder: it maps the path of each file or symbolic link to its mode and content.
type FolderState map[string]string

// FolderState records a folder of the home. It leaves out any .git folder below that folder.
func (b *Box) FolderState(dir string) FolderState {
	b.T.Helper()
	picture := FolderState{}
	top := b.Path(dir)
	Must(b.T, filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			if entry.Name() == ".git" && path != top {
				return fs.SkipDir
			}
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, err := os.Readlink(path)
		if err != nil { // the file is not a link
			content = b.Read(filepath.Join(dir, strings.TrimPrefix(path, top)))
		}
		name := strings.TrimPrefix(path, top+"/")
		picture[name] = fmt.Sprint(info.Mode(), " ", content)
		return nil
	}))
	return picture
}

// Matches fails the test for each file in which a folder differs from a picture.
func (b *Box) Matches(dir string, want FolderState) {
	b.T.Helper()
	got := b.FolderState(dir)
	all := maps.Clone(got)
	maps.Copy(all, want)
	for path := range all {
		if got[path] != want[path] {
			b.T.Errorf("%q is %.200q, not %.200q", path, got[path], want[path])
		}
	}
}

// WritePicture puts a small PNG file in the home.
func (b *Box) WritePicture(name string) {
	var data strings.Builder
	Must(b.T, png.Encode(&data, image.NewGray(image.Rect(0, 0, 32, 32))))
	b.Write(name, data.String())
}
