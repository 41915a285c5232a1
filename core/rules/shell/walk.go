package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"skerry/core"
	"skerry/platform/files"
)

// A budget counts the work that goes into a line. The scripts inside the line share it.
type budget struct {
	words, depth int
	tooDeep      bool
	// cut says that a script was split roughly, and not to its end.
	cut bool
	// listed counts the names that were compared with file-name patterns, and matched counts the matches.
	listed, matched int
}

func (b *budget) spent() bool { return b.tooDeep || b.words > maxWords }

// A walker goes through the syntax tree of one line or script, and collects its commands.
//
// Its methods pass two things down the tree: dirs has each folder that the shell could be in at that point, and
// fedBy has the commands whose output arrives there.
type walker struct {
	*budget
	source   string
	home     string
	pattern  bool // the source is a rule's pattern
	scripts  int  // how many scripts the source is inside
	commands []*Command
	obstacle *core.Message
	sets     bool // the source sets variables
	printing bool // the current words are arguments of echo
}

// unknownFolder stands for a folder that cannot be worked out. It is in no project.
const unknownFolder = "/"

// block records a reason why no rule can allow the line. The first reason is kept.
func (w *walker) block(obstacle *core.Message) {
	if w.obstacle == nil {
		w.obstacle = obstacle
	}
}

func spanOf(node syntax.Node) core.Span {
	return core.Span{From: int(node.Pos().Offset()), To: int(node.End().Offset())}
}

// sourceOf returns a node as it was written.
func (w *walker) sourceOf(node syntax.Node) string {
	span := spanOf(node)
	to := min(span.To, len(w.source))
	from := min(span.From, to)
	return w.source[from:to]
}

// An outcome says which folders the shell could be in after a statement. There may be several, since a cd may fail.
type outcome struct{ onSuccess, inAnyCase []string }

// union merges two lists of folders. More than maxDirs of them make the line too complex.
func (w *walker) union(a, b []string) []string {
	all := slices.Clone(a)
	for _, dir := range b {
		if !slices.Contains(all, dir) {
			all = append(all, dir)
		}
	}
	if len(all) > maxDirs {
		w.tooDeep = true
		return all[len(all)-maxDirs:]
	}
	return all
}

func (w *walker) statements(list []*syntax.Stmt, dirs []string, fedBy []*Command) outcome {
	result := outcome{dirs, dirs}
	for _, statement := range list {
		result = w.statement(statement, result.inAnyCase, fedBy)
	}
	return result
}

func (w *walker) statement(s *syntax.Stmt, dirs []string, fedBy []*Command) outcome {
	result := outcome{dirs, dirs}
	wasPrinting := w.printing
	w.printing = false
	w.depth++
	defer func() {
		w.depth--
		w.printing = wasPrinting
	}()
	if w.depth > maxDepth {
		w.tooDeep = true
	}
	if w.spent() {
		return result
	}
	c := &Command{Span: spanOf(s), Dirs: dirs, FedBy: fedBy}
	first := len(w.commands)
	for _, redirect := range s.Redirs {
		w.redirect(c, redirect)
	}
	call, simple := s.Cmd.(*syntax.CallExpr)
	if simple {
		c.Span = spanOf(call)
		w.call(c, call)
	}
	// The commands that were found since first are in this command's substitutions.
	c.FedBy = slices.Concat(fedBy, w.commands[first:])
	if len(c.Words) > 0 || len(s.Redirs) > 0 {
		w.words++
		w.commands = append(w.commands, c)
	}
	switch {
	case simple:
		w.unwrap(c)
		result = w.afterCd(c)
	case len(s.Redirs) > 0:
		result = w.compound(s.Cmd, dirs, append(c.FedBy, c))
	default:
		result = w.compound(s.Cmd, dirs, fedBy)
	}
	if s.Negated || s.Background {
		result.onSuccess = result.inAnyCase
	}
	return result
}

func (w *walker) compound(node syntax.Command, dirs []string, fedBy []*Command) outcome {
	switch node := node.(type) {
	case nil:
	case *syntax.BinaryCmd:
		return w.binary(node, dirs, fedBy)
	case *syntax.Block:
		return w.statements(node.Stmts, dirs, fedBy)
	case *syntax.Subshell:
		w.statements(node.Stmts, dirs, fedBy)
	case *syntax.TimeClause:
		if node.Stmt != nil {
			return w.statement(node.Stmt, dirs, fedBy)
		}
	case *syntax.IfClause:
		for ; node != nil; node = node.Else {
			dirs = w.statements(node.Cond, dirs, fedBy).inAnyCase
			dirs = w.statements(node.Then, dirs, fedBy).inAnyCase
		}
	case *syntax.DeclClause:
		w.declare(node, dirs)
	case *syntax.TestClause:
		w.test(node.X, dirs)
	case *syntax.ForClause:
		w.block(core.NewMessage("ask.program"))
		w.loopItems(node, dirs)
		w.findCommandsIn(node, dirs, fedBy)
	default: // Other loops, functions, arithmetic and the like.
		w.block(core.NewMessage("ask.program"))
		w.findCommandsIn(node, dirs, fedBy)
	}
	return outcome{dirs, dirs}
}

func (w *walker) binary(node *syntax.BinaryCmd, dirs []string, fedBy []*Command) outcome {
	first := len(w.commands)
	left := w.statement(node.X, dirs, fedBy)
	switch node.Op {
	case syntax.AndStmt:
		right := w.statement(node.Y, left.onSuccess, fedBy)
		return outcome{right.onSuccess, w.union(left.inAnyCase, right.inAnyCase)}
	case syntax.OrStmt:
		right := w.statement(node.Y, left.inAnyCase, fedBy)
		return outcome{w.union(left.onSuccess, right.onSuccess), right.inAnyCase}
	default:
		// zsh runs the end of a pipeline in the shell itself.
		right := w.statement(node.Y, dirs, slices.Concat(fedBy, w.commands[first:]))
		return outcome{right.inAnyCase, right.inAnyCase}
	}
}

// loopItems records the files that a loop goes through as read, since its body names them only by a variable.
func (w *walker) loopItems(loop *syntax.ForClause, dirs []string) {
	list, overWords := loop.Loop.(*syntax.WordIter)
	if !overWords {
		return
	}
	c := &Command{Span: spanOf(list), Dirs: dirs}
	for _, item := range list.Items {
		if item.Lit() != "" && !w.spent() {
			c.Reads = append(c.Reads, w.expand(item, dirs)...)
		}
	}
	if len(c.Reads) > 0 {
		w.commands = append(w.commands, c)
	}
}

// findCommandsIn collects the commands in a construct that the walker does not follow step by step.
func (w *walker) findCommandsIn(node syntax.Node, dirs []string, fedBy []*Command) {
	syntax.Walk(node, func(node syntax.Node) bool {
		statement, ok := node.(*syntax.Stmt)
		if ok {
			w.statement(statement, dirs, fedBy)
		}
		return !ok && !w.spent()
	})
}

// call fills in the words of a simple command, and checks the variables that are set for it.
func (w *walker) call(c *Command, call *syntax.CallExpr) {
	for _, assign := range call.Assigns {
		w.assign(assign, c.Dirs)
	}
	for _, arg := range call.Args {
		if !w.spent() {
			c.Words = append(c.Words, w.expand(arg, c.Dirs)...)
			w.printing = call.Args[0].Lit() == "echo"
		}
	}
	w.printing = false
}

var fileTests = strings.Fields("-e -f -d -s -r -w -x -L")

// test records each file test in [[ … ]] as a run of the program test.
// Any other operator blocks the line, because it can evaluate code.
func (w *walker) test(node syntax.TestExpr, dirs []string) {
	switch node := node.(type) {
	case *syntax.BinaryTest:
		if node.Op == syntax.AndTest || node.Op == syntax.OrTest {
			w.test(node.X, dirs)
			w.test(node.Y, dirs)
			return
		}
	case *syntax.UnaryTest:
		if node.Op == syntax.TsNot {
			w.test(node.X, dirs)
			return
		}
		if file, isWord := node.X.(*syntax.Word); isWord && slices.Contains(fileTests, node.Op.String()) {
			span := spanOf(node)
			words := []Word{{Text: "test", Span: span}, {Text: node.Op.String(), Span: span}}
			words = append(words, w.expand(file, dirs)...)
			w.commands = append(w.commands, &Command{Words: words, Span: span, Dirs: dirs})
			return
		}
	}
	w.block(core.NewMessage("ask.program"))
	w.findCommandsIn(node, dirs, nil)
}

// redirect records what a redirection makes c read or write.
func (w *walker) redirect(c *Command, r *syntax.Redirect) {
	if r.N != nil && !isNumber(r.N.Value) { // As in {name}>file, which sets a variable.
		w.block(core.NewMessage("ask.variables"))
	}
	if r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc {
		if r.Hdoc != nil {
			c.Input += w.word(r.Hdoc.Parts, c.Dirs, quoted).Text
		}
		c.Input += "\n"
		return
	}
	target := w.word(r.Word.Parts, c.Dirs, unquoted)
	target.Span = core.Span{From: int(r.Pos().Offset()), To: int(r.Word.End().Offset())}
	duplicates := r.Op == syntax.DplIn || r.Op == syntax.DplOut
	namesDescriptor := duplicates && (isNumber(target.Text) || target.Text == "-")
	switch {
	case r.Op == syntax.WordHdoc:
		c.Input += target.Text + "\n"
	case namesDescriptor, target.Text == "/dev/null":
		// No file is read or written.
	case r.Op == syntax.RdrIn:
		c.Reads = append(c.Reads, target)
		isSocket := strings.HasPrefix(target.Text, "/dev/tcp/") || strings.HasPrefix(target.Text, "/dev/udp/")
		if target.Glob || isSocket {
			w.block(core.NewMessage("ask.expansion", "Part", core.FirstLine(target.Text)))
		}
	default:
		c.Writes = append(c.Writes, target)
		w.block(core.NewMessage("ask.redirection", "Part", core.FirstLine(target.Text)))
	}
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// afterCd returns the folders that the shell could be in after c, which may be a cd or a command like it.
func (w *walker) afterCd(c *Command) outcome {
	for len(c.Runs) == 1 && c.Runs[0].At > 0 && (c.Program() == "builtin" || c.Program() == "command") {
		c = c.Runs[0]
	}
	after := []string{unknownFolder}
	switch {
	case c.Program() == "eval" && slices.ContainsFunc(flatten(c.Runs), changesFolder):
		// A cd inside eval is not followed, so the folder is unknown.
	case !changesFolder(c):
		return outcome{c.Dirs, c.Dirs}
	case c.Program() == "cd" && len(c.Words) == 1:
		after = []string{w.home}
	case c.Destinations() != nil:
		after = c.Destinations()
	}
	after = w.union(nil, after)
	return outcome{after, w.union(c.Dirs, after)}
}

func changesFolder(c *Command) bool {
	return slices.Contains([]string{"cd", "chdir", "pushd", "popd"}, c.Program())
}

// Destinations returns where a cd with one plain argument could lead. It reads ".." both by name and through
// links. For any other arguments it returns nil.
func (c *Command) Destinations() []string {
	args := c.Words[1:]
	if len(args) == 2 && args[0].Text == "--" {
		args = args[1:]
	}
	if len(args) != 1 {
		return nil
	}
	target := args[0]
	if target.Unknown || target.Glob || target.Text == "" || strings.ContainsAny(target.Text[:1], "-+") {
		return nil
	}
	var dirs []string
	for _, dir := range c.Dirs {
		path := files.Under(dir, target.Text)
		dirs = append(dirs, filepath.Clean(path))
		if strings.Contains(path, "..") {
			dirs = append(dirs, files.Resolve(path))
		}
	}
	return dirs
}
