package manual_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"skerry/test/agenttest"
)

var (
	codeBlock   = regexp.MustCompile("(?s)```.*?```")
	link        = regexp.MustCompile(`\]\(([^):\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
	sourcePath  = regexp.MustCompile("`((?:core|ui|agents|platform|test|assets|translations)/[a-z0-9_./-]+)`")
)

// pages returns the text of each page outside its blocks of code, by the page's path.
func pages(t *testing.T) map[string]string {
	texts := map[string]string{}
	for _, pattern := range []string{"README.md", "CHANGELOG.md", "docs/*.md", "docs/*/*.md"} {
		paths, _ := filepath.Glob(filepath.Join(agenttest.Root(), pattern))
		if len(paths) == 0 {
			t.Fatalf("there is no %s", pattern)
		}
		for _, path := range paths {
			content, err := os.ReadFile(path)
			agenttest.Must(t, err)
			texts[path] = codeBlock.ReplaceAllString(string(content), "")
		}
	}
	return texts
}

func anchorsIn(page string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	all := pages(t)
	for path, page := range all {
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			file, anchor, _ := strings.Cut(match[1], "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			_, err := os.Stat(target)
			if err != nil || anchor != "" && !slices.Contains(anchorsIn(all[target]), anchor) {
				t.Errorf("%s links to %s", path, match[1])
			}
		}
	}
}

func TestEveryPathInTheSourceThatIsNamedExists(t *testing.T) {
	for path, page := range pages(t) {
		for _, match := range sourcePath.FindAllStringSubmatch(page, -1) {
			isExample := strings.Contains(match[1], "remarks")
			if _, err := os.Stat(filepath.Join(agenttest.Root(), match[1])); err != nil && !isExample {
				t.Errorf("%s names %s", path, match[1])
			}
		}
	}
}
