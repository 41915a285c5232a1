package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"skerry/platform/lazy"
)

const maxTestLine = 16 << 10

var (
	// mentionsTests is a quick check, which saves parsing most lines.
	mentionsTests = lazy.Regexp(`test|spec|check|verify|mocha|tox|nox|phpunit|pest|bats|ava\b|jest|cypress|npm t\b`)
	// runnerPrefix matches the wrappers that pass on the exit status of the test runner after them.
	runnerPrefix = lazy.Regexp(`^(?:(?:env|time|nice|npx|bunx|xvfb-run|timeout|` +
		`(?:uv|poetry|pipenv|pdm|hatch) run|(?:bundle|pnpm|npm) exec|python[\d.]* -m)` +
		`(?: -\S+| \w+=\S*| \d+[smh]?)* )*`)
	// runsNoTests matches the options with which a runner only prints something.
	runsNoTests = lazy.Regexp(` (?:-h|--?(?:help|version|list\S*|collect-only|co|dry-run|no-run))(?: |$)|` +
		`^(?:make|just)(?: \S+)* -n `)
	testRunners = lazy.Regexp(`^(?:` +
		`(?:pytest|py\.test|unittest|tox|nox|jest|vitest|mocha|ava|rspec|phpunit|pest|ctest|bats|gotestsum)|` +
		`(?:go|cargo|deno|bun|dotnet|swift|mix|flutter|dart|zig build|bazel|stack|cabal|sbt|lein|rake|rails|` +
		`playwright|composer|meson)(?: [-+]\S+)* (?:test|nextest)|` +
		`(?:npm|pnpm|yarn|bun)(?: (?:-C|-w|--prefix|--filter|--workspace|--cwd) \S+| -\S+)*(?: run)? ` +
		`(?:t|test(?:[:-]\S+)?|jest|vitest)|` +
		`(?:make|just|task|mvnw?|gradlew?)(?: \S+)* (?:\S*:)?(?:tests?(?:[-_]\S+)?|check|verify)|` +
		`node --test|cypress run|(?:python[\d.]* )?(?:\S*/)?manage\.py test|` +
		`(?:(?:ba)?sh )?(?:\S*/)?(?:run[-_])?tests?\.sh` +
		`)(?: |$)`)
)

// A TestRun says what a command line's exit status tells about the tests that it runs.
type TestRun struct {
	// Runs says that the line runs tests.
	Runs bool
	// SuccessCounts says that the line succeeds only if the tests pass.
	SuccessCounts bool
	// FailureCounts says that the tests are the only part of the line that could fail.
	FailureCounts bool
	// Followed says that other commands come after the tests, and could edit files.
	Followed bool
}

// FindTestRun looks for a well-known test runner in a line.
func FindTestRun(line string) (run TestRun) {
	if len(line) > maxTestLine || !mentionsTests.MatchString(line) {
		return run
	}
	file, err := parseSyntax(line)
	if err != nil {
		return run
	}
	var runners testCalls
	syntax.Walk(file, func(node syntax.Node) bool {
		if runsTests(node) {
			runners = append(runners, node)
		}
		return true
	})
	if len(runners) == 0 {
		return run
	}
	run.Runs = true
	run.SuccessCounts, run.FailureCounts = runners.statusProves(file.Stmts)
	last := file.Stmts[len(file.Stmts)-1]
	if chain, ok := last.Cmd.(*syntax.BinaryCmd); ok && chain.Op == syntax.AndStmt {
		last = chain.Y
	}
	run.Followed = !runners.within(last)
	return run
}

// testCalls are the commands of a line that run tests.
type testCalls []syntax.Node

func (t testCalls) has(node syntax.Node) bool { return slices.Contains(t, node) }

// within reports whether any of the calls is inside tree.
func (t testCalls) within(tree syntax.Node) (found bool) {
	syntax.Walk(tree, func(node syntax.Node) bool {
		found = found || t.has(node)
		return !found
	})
	return found
}

// onlyPrepares reports whether a statement does no more than change the folder or the environment.
func onlyPrepares(statement *syntax.Stmt) bool {
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		return onlyPrepares(command.X) && onlyPrepares(command.Y)
	case *syntax.CallExpr:
		return len(command.Args) == 0 || slices.Contains([]string{"cd", "source", "."}, command.Args[0].Lit())
	}
	_, declares := statement.Cmd.(*syntax.DeclClause)
	return declares
}

// statusProves reports whether the statements' success proves that the tests passed, and whether their failure
// proves that the tests failed.
func (t testCalls) statusProves(statements []*syntax.Stmt) (success, failure bool) {
	if len(statements) == 0 {
		return false, false
	}
	last := statements[len(statements)-1]
	if last.Negated || last.Background {
		return false, false
	}
	switch command := last.Cmd.(type) {
	case *syntax.Subshell:
		return t.statusProves(command.Stmts)
	case *syntax.Block:
		return t.statusProves(command.Stmts)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			return t.statusProves([]*syntax.Stmt{command.Stmt})
		}
	case *syntax.BinaryCmd:
		if command.Op == syntax.AndStmt {
			leftSuccess, leftFailure := t.statusProves([]*syntax.Stmt{command.X})
			rightSuccess, rightFailure := t.statusProves([]*syntax.Stmt{command.Y})
			success = leftSuccess || rightSuccess
			failure = rightFailure && (leftFailure || onlyPrepares(command.X))
			return success, failure
		}
	}
	isRunner := t.has(last.Cmd)
	return isRunner, isRunner
}

func runsTests(node syntax.Node) bool {
	call, ok := node.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return false
	}
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = word.Lit()
		if words[i] == "" {
			words[i] = "?"
		}
	}
	words[0] = path.Base(words[0])
	line := runnerPrefix.ReplaceAllString(strings.Join(words, " "), "")
	return testRunners.MatchString(line) && !runsNoTests.MatchString(line)
}
