package shell_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skerry/core"
	"skerry/core/rules/shell"
)

var place = shell.Place{Cwd: "/project", Home: "/home/me"}

// outline writes commands with "; " between them. What a command runs in turn follows it in braces.
func outline(commands []*shell.Command) string {
	var parts []string
	for _, c := range commands {
		part := strings.Join(shell.Texts(c.Words), " ")
		if len(c.Runs) > 0 {
			part += " {" + outline(c.Runs) + "}"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func keyOf(message *core.Message) string {
	if message == nil {
		return ""
	}
	return message.Key
}

func lastCommand(line string) *shell.Command {
	commands := shell.Parse(line, place).Commands
	return commands[len(commands)-1]
}

func TestParseFindsEveryCommandThatWouldRun(t *testing.T) {
	for _, c := range []struct{ line, want string }{
		{`a && b || c; d | e`, "a; b; c; d; e"},
		{`"n"p\m 'te'st # && rm x`, "npm test"},
		{`(a); { b; }; if c; then d; else e; fi`, "a; b; c; d; e"},
		{`a <(b)`, "b; a /dev/fd/63"},
		{`while a; do b; done`, "a; b"},
		{`[[ -f a && ! -d b ]]`, "test -f a; test -d b"},
		{`ls ~/a "$HOME" $PWD`, "ls /home/me/a /home/me /project"},
		{`mkdir a/{b,c}`, "mkdir a/b a/c"},
		{"a \"$(cat <<'E'\ntext\nE\n)\"", "cat; a text"},
		{`sudo -u me timeout 5 a`, "sudo -u me timeout 5 a {timeout 5 a {a}}"},
		{`bash -lc 'a; b'`, "bash -lc a; b {a; b}"},
		{"sh <<E\na\nE", "sh {a}"},
		{`eval a b`, "eval a b {a b}"},
		{`trap 'a' EXIT`, "trap a EXIT {a}"},
		{`su me -c 'a b'`, "su me -c a b {a b}"},
		{`env -S 'a b'`, "env -S a b {a b}"},
		{`find . -exec a {} + -ok b \;`, "find . -exec a {} + -ok b ; {a {}; b}"},
		{`docker exec -u me box a`, "docker exec -u me box a {a}"},
		{`git rebase -x a main`, "git rebase -x a main {a}"},
		{`uv run --with b a`, "uv run --with b a {a}"},
		{`op run -- a`, "op run -- a {a}"},
		{`pnpm prisma migrate`, "pnpm prisma migrate {prisma migrate}"},
		{`pnpm add prisma`, "pnpm add prisma"},
		{`command -v a`, "command -v a"},
		{`cmd /c a b`, "cmd /c a b {a b}"},
	} {
		if got := outline(shell.Parse(c.line, place).Commands); got != c.want {
			t.Errorf("%s: got %q, want %q", c.line, got, c.want)
		}
	}
}

func TestParseSaysWhyNoRuleCanAllowALine(t *testing.T) {
	for want, lines := range map[string][]string{
		"":                     {"a 2>&1 >/dev/null <b", "CI=1 a", "export CI=1", "echo $PATH $(a)", "a $?"},
		"ask.redirection":      {"a > b", "a >> b", "sh -c 'a > b'"},
		"ask.variables":        {"CC=b a", "env CC=b a", "read a", "printf -v a b", "test -v a", "declare CI=1"},
		"ask.expansion":        {"a $B", "a $(b)", "a ~you", "a =b", "a $PWD:h", "echo $KEY", "a </dev/tcp/b/1"},
		"ask.program":          {"for a in b; do c; done", "a() { b; }", "[[ a -eq b ]]"},
		"ask.syntax":           {`a "b`},
		"ask.controlCharacter": {"a\rb", "a # b\\\nc"},
		"ask.tooComplex":       {strings.Repeat("(", 65), strings.Repeat("a ", 5000), strings.Repeat("eval ", 9) + "a"},
	} {
		for _, line := range lines {
			if got := keyOf(shell.Parse(line, place).Obstacle); got != want {
				t.Errorf("%.40q: got %q, want %q", line, got, want)
			}
		}
	}
}

func TestOnlyAWrapperThatChangesNothingIsTransparent(t *testing.T) {
	for _, c := range []struct {
		line, obstacle string
		transparent    bool
	}{
		{"timeout 5 a", "", true},
		{"env CI=1 a", "", true},
		{"xargs grep -l a", "", true},
		{"xargs rm", "ask.input", true},
		{"sudo a", "", false},
		{"env -i a", "ask.variables", false},
		{"timeout --sig KILL 5 a", "ask.option", false},
		{"git -c core.pager=a log", "ask.variables", false},
		{`find . -exec a x{} \;`, "ask.input", false},
	} {
		got := lastCommand(c.line)
		if got.Transparent != c.transparent || keyOf(got.Obstacle) != c.obstacle {
			t.Errorf("%s: transparent is %v, and the obstacle is %q", c.line, got.Transparent, keyOf(got.Obstacle))
		}
	}
}

func TestACommandKnowsEachFolderThatItCouldWorkIn(t *testing.T) {
	for _, c := range []struct{ line, want string }{
		{"cd src && a", "/project/src"},
		{"cd src; a", "/project /project/src"},
		{"(cd src); a", "/project"},
		{"cd && a", "/home/me"},
		{"cd - && a", "/"},
		{"builtin cd src && a", "/project/src"},
		{"eval cd src && a", "/"},
		{"git -C a -C b status", "/project/a/b"},
		{"git log -C a", "/project"},
		{"npm --prefix=web test", "/project /project/web"},
	} {
		got := filepath.ToSlash(strings.Join(lastCommand(c.line).WorksIn(), " "))
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.line, got, c.want)
		}
	}
}

func TestFileNamePatternsAreFilledInUnlessInDoubt(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"a.go", "b.go", ".hidden.go", "-option.txt"} {
		if err := os.WriteFile(filepath.Join(folder, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		line, want string
		inDoubt    bool
	}{
		{"ls *.go", "ls a.go b.go", false},
		{"ls *.rs", "ls *.rs", false},
		{"ls '*.go'", "ls *.go", false},
		{"ls *.txt", "ls *.txt", true},
		{"ls [!a].go", "ls [!a].go", true},
	} {
		commands := shell.Parse(c.line, shell.Place{Cwd: folder}).Commands
		if got := outline(commands); got != c.want || commands[0].Words[1].Glob != c.inDoubt {
			t.Errorf("%s: got %+v", c.line, commands[0].Words)
		}
		if written := commands[0].AsWritten(); len(written) != 2 {
			t.Errorf("%s: as written it is %+v", c.line, written)
		}
	}
}

func TestAForeignLineIsRoughUnlessItIsOnePlainCommand(t *testing.T) {
	for line, want := range map[string]bool{
		`npm test .\src`: false,
		"a; b":           true,
		"a 'b'":          true,
		"a %B%":          true,
		"del=x a":        true,
	} {
		if got := shell.ParseForeign(line, place); got.Rough != want || (got.Obstacle != nil) != want {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}

func TestAllRoughlyReachesTheEndOfALineThatParseCuts(t *testing.T) {
	line := strings.Repeat("a;", 9000) + "sudo git push"
	if !shell.Parse(line, place).Cut {
		t.Error("the line is not cut")
	}
	batches := slices.Collect(shell.AllRoughly(line, place))
	if got := outline(batches[len(batches)-1].Commands); !strings.HasSuffix(got, "a; sudo git push {git push}") {
		t.Errorf("the last batch is %q", got)
	}
}

func TestLiteralEscapesOnlyUnquotedStars(t *testing.T) {
	for line, want := range map[string]string{
		" ls *\n":     `ls \*`,
		`ls \*`:       `ls '*'`,
		`ls "*" '*'`:  `ls "*" '*'`,
		"a <<E\n*\nE": "a <<E\n*\nE",
	} {
		if got := shell.Literal(line); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestTakesScriptTellsCodeOnTheInputFromCodeInAFile(t *testing.T) {
	for line, want := range map[string]bool{
		"a | sh":            true,
		"python3 -":         true,
		"bash <(a)":         true,
		"a | python3 b.py":  false,
		"a | grep sh":       false,
		"node --version -v": false,
	} {
		if got := lastCommand(line).TakesScript(); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestTestsSaysWhatTheExitStatusProves(t *testing.T) {
	decisive := shell.TestRun{Runs: true, SuccessCounts: true, FailureCounts: true}
	for line, want := range map[string]shell.TestRun{
		"go test ./...":           decisive,
		"cd web && npx jest":      decisive,
		"make && pytest":          {Runs: true, SuccessCounts: true},
		"npm test && git add .":   {Runs: true, SuccessCounts: true, Followed: true},
		"go test | tail":          {Runs: true},
		"pytest --collect-only":   {},
		"echo 'go test' > a.text": {},
	} {
		if got := shell.FindTestRun(line); got != want {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}
