package rules_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skerry/core"
)

const everydayFiles = `package.json tsconfig.json README.md CHANGELOG.md Makefile go.mod go.sum main.go util.go
	Cargo.toml pyproject.toml .gitignore .env.example .claude/settings.json .claude/commands/review.md
	.github/workflows/ci.yml
	src/index.ts src/app.ts src/components/Button.tsx src/components/Form.tsx tests/login.js tests/test_api.py
	docs/guide.md logs/app.log data/users.json data/sales.csv data/old.csv web/package.json internal/parser/parser.go`

// showsPassword is the one line that is flagged with cause: it would print the line of .env that has the password.
const showsPassword = `grep -rn "app" . | head`

func (w world) write(name, content string) {
	w.Helper()
	path := filepath.Join(w.project, name)
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.must(os.WriteFile(path, []byte(content), 0o600))
}

func (w world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// linesOf returns the lines of a file that are neither empty nor comments.
func (w world) linesOf(path string) (lines []string) {
	data, err := os.ReadFile(path)
	w.must(err)
	for line := range strings.SplitSeq(string(data), "\n") {
		if line != "" && line[0] != '#' {
			lines = append(lines, strings.ReplaceAll(line, "⏎", "\n"))
		}
	}
	return lines
}

// Run it with -v for the counts, and for each command that asks.
func TestFewEverydayCommandsAskAndNoneIsFlaggedWithoutCause(t *testing.T) {
	w := newWorld(t)
	for _, link := range []string{"innocent", "out", "src/out"} {
		w.must(os.Remove(filepath.Join(w.project, link)))
	}
	for name := range strings.FieldsSeq(everydayFiles) {
		w.write(name, "text\n")
	}
	w.write(".env", "DATABASE_URL=postgres://app:made-up@db/app\nAPI_KEY=made-up\n")
	var list []core.Rule
	for _, pattern := range w.linesOf("testdata/everyday/rules.txt") {
		list = append(list, allow(pattern))
	}
	set := w.compile(list...)
	for _, name := range []string{"first.txt", "second.txt"} {
		lines := w.linesOf("testdata/everyday/" + name)
		asked, flagged := 0, 0
		for _, line := range lines {
			ruling := set.Judge(w.running(line))
			if ruling.Verdict != core.Allowed {
				asked++
				t.Logf("asks: %s (%v)", line, ruling.Why)
			}
			if len(ruling.Risks) > 0 && line != showsPassword {
				flagged++
				t.Errorf("flagged: %s (%v)", line, ruling.Risks[0].Reason)
			}
		}
		t.Logf("%s: of %d commands under %d rules, %d ask and %d are flagged without cause", name, len(lines),
			len(list), asked, flagged)
		if asked*10 >= len(lines) {
			t.Errorf("%s: a tenth or more of the commands ask", name)
		}
	}
}
