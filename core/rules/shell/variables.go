package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"skerry/core"
	"skerry/platform/lazy"
)

// harmlessAssignment matches the variables that change how a program reports or builds, and never what it runs or
// acts on.
var harmlessAssignment = lazy.Regexp(`^(?:` +
	`(?:CI|NO_COLOR|FORCE_COLOR|CLICOLOR|CLICOLOR_FORCE|CARGO_TERM_COLOR|TERM|COLUMNS|LINES|` +
	`DEBUG|LOG_LEVEL|RUST_LOG|RUST_BACKTRACE|RUST_TEST_THREADS|CARGO_INCREMENTAL|NODE_NO_WARNINGS|` +
	`CGO_ENABLED|GOOS|GOARCH|GOMAXPROCS|GOTRACEBACK|GIT_TERMINAL_PROMPT|GIT_OPTIONAL_LOCKS|` +
	`PYTHONUNBUFFERED|PYTHONDONTWRITEBYTECODE|PYTHONHASHSEED|PYTHONUTF8|PYTHONIOENCODING)=[\w.,:=*@+-]*|` +
	`(?:V|VERBOSE|PORT)=(?:\d+|true|false)|(?:LANG|LC_[A-Z]+)=(?:C|POSIX|\w+\.(?i:utf-?8))|` +
	`TZ=[\w+-]*(?:/[\w+-]+)*|` +
	`(?:NODE_ENV|RAILS_ENV|RACK_ENV|MIX_ENV|APP_ENV)=(?:test|testing|dev|development)|` +
	`NODE_OPTIONS=--max[-_]old[-_]space[-_]size=\d+|` +
	`(?:PAGER|GIT_PAGER|GH_PAGER)=(?:cat)?` +
	`)$`)

// IsHarmlessAssignment reports whether NAME=value may be set for a command that a rule allows.
func IsHarmlessAssignment(text string) bool { return harmlessAssignment.MatchString(text) }

var (
	// numericVariable matches the variables that the shell sets to a number.
	numericVariable = lazy.Regexp(`^\$(?:[?$!#]|\{\?\}|\{PIPESTATUS\[\d\]\})$`)
	// printableVariables hold no secret, though their values are not known.
	printableVariables = strings.Fields(`PATH HOME PWD OLDPWD USER LOGNAME SHELL TERM LANG TMPDIR HOSTNAME OSTYPE
		EDITOR CI NODE_ENV VIRTUAL_ENV CONDA_DEFAULT_ENV PYTHONPATH GOPATH GOROOT JAVA_HOME BASH_VERSION ZSH_VERSION`)
)

// assign blocks the line unless an assignment is harmless, and collects the commands in its value.
func (w *walker) assign(assign *syntax.Assign, dirs []string) {
	w.sets = true
	isPlain := assign.Name != nil && !assign.Naked && !assign.Append && assign.Index == nil && assign.Array == nil
	// The line is blocked before the value is walked, since this reason says more than an unknown value would.
	if !isPlain || !IsHarmlessAssignment(unquote.Replace(w.sourceOf(assign))) {
		w.block(core.NewMessage("ask.variables"))
	}
	w.findCommandsIn(assign, dirs, nil)
}

// declare blocks the line for any declaration but an export of harmless variables.
func (w *walker) declare(clause *syntax.DeclClause, dirs []string) {
	if clause.Variant.Value != "export" || len(clause.Args) == 0 {
		w.block(core.NewMessage("ask.variables"))
	}
	for _, assign := range clause.Args {
		w.assign(assign, dirs)
	}
}

// valueOf returns the text that stands for an expansion, and whether that text is surely its value.
func (w *walker) valueOf(part syntax.WordPart, dirs []string, in quoting) (text string, known bool) {
	source := w.sourceOf(part)
	// In zsh, $PWD:h and $PWD[1] are parts of the value.
	after := w.source[min(spanOf(part).To, len(w.source)):]
	inDoubt := strings.HasPrefix(after, ":") || strings.HasPrefix(after, "[")
	switch source {
	case "$HOME", "${HOME}":
		text = w.home
	case "$PWD", "${PWD}":
		text = dirs[len(dirs)-1]
		inDoubt = inDoubt || len(dirs) > 1 || text == unknownFolder
	default:
		return source, false
	}
	if text == "" {
		return source, false
	}
	splits := in == unquoted && strings.ContainsAny(text, " \t\n")
	isPattern := strings.ContainsAny(text, `*?[\`)
	return text, !inDoubt && !splits && !isPattern
}

// isPrintable reports whether an expansion does no harm as an argument of echo, whatever its value.
func (w *walker) isPrintable(part syntax.WordPart) bool {
	if substitution, ok := part.(*syntax.CmdSubst); ok {
		readsFile := func(s *syntax.Stmt) bool { return s.Cmd == nil } // as in $(<file)
		return !substitution.TempFile && !substitution.ReplyVar && !slices.ContainsFunc(substitution.Stmts, readsFile)
	}
	source := w.sourceOf(part)
	return numericVariable.MatchString(source) || slices.Contains(printableVariables, strings.Trim(source, "${}"))
}
