//go:build linux

// Package undo_test checks what restores promise, in a project where two agents, an editor and git act at random.
package undo_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
)

func TestMain(m *testing.M) { os.Exit(agenttest.Main(agenttest.Headless, agenttest.Offline(m))) }

// top is the folder that holds all that anyone changes: two checkouts of one repository, and what is moved out of them.
const top = "work"

var (
	checkouts = []string{"main", "side"}
	fileNames = strings.Fields("a b c src/d src/e src/deep/f lib/g docs/h .env local/i")
	folders   = strings.Fields("src lib docs src/deep local")
)

// bulk is the number of files that one command can change at once. It makes a restore long enough to be disturbed.
const bulk = 40

// A world is the real Skerry, and a model of what each turn started from.
type world struct {
	*agenttest.Box
	random  *rand.Rand
	skerry  *agenttest.Process
	client  core.Client
	agents  []*agent
	made    int
	history []string
	counts  map[string]int
}

type agent struct {
	name, checkout string
	session        string
	turn           int // the number of the open turn, or 0
	hasMoved       bool
	// starts has the files as they were before each turn, by the turn's number.
	starts map[int]agenttest.FolderState
}

func newWorld(t *testing.T, random *rand.Rand, counts map[string]int) *world {
	w := &world{Box: agenttest.NewBox(t), random: random, counts: counts}
	w.Write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n[gc]\nauto = 0\n")
	files := []string{".gitignore", ".env\nlocal/\n"}
	for _, name := range fileNames {
		files = append(files, name, w.content())
	}
	for n := range bulk {
		files = append(files, fmt.Sprint("bulk/", n), w.content())
	}
	w.Commit(top+"/main", files...)
	w.Git(top+"/main", "branch", "other")
	w.Git(top+"/main", "worktree", "add", "-q", "-b", "side", "../side")
	for _, name := range []string{"first", "second"} {
		w.agents = append(w.agents, &agent{name: name, checkout: "main", starts: map[int]agenttest.FolderState{}})
	}
	w.start()
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("after:\n" + strings.Join(w.history, "\n"))
		}
	})
	return w
}

func (w *world) start() {
	w.skerry = w.StartSkerry("serve")
	w.client = w.Dial()
}

func (w *world) note(format string, values ...any) {
	w.history = append(w.history, fmt.Sprintf(format, values...))
}

func pick[T any](w *world, from []T) T { return from[w.random.IntN(len(from))] }

// content returns text that nobody has written before. Some of it spans many pages, so that a write can be cut short.
func (w *world) content() string {
	w.made++
	return strings.Repeat(fmt.Sprintf("<text %d>\n", w.made), pick(w, []int{1, 1, 3, 4000}))
}

// fileCommand returns a command line that changes files. Many do not apply to what is there, and fail.
func (w *world) fileCommand() string {
	w.made++
	replacer := strings.NewReplacer("FILE", pick(w, fileNames), "OTHER", pick(w, fileNames), "DIR", pick(w, folders),
		"ELSEWHERE", pick(w, folders), "NEW", fmt.Sprint("new", w.made), "MODE", pick(w, []string{"600", "644", "755"}))
	return replacer.Replace(pick(w, []string{
		"echo NEW > FILE",
		"echo NEW >> FILE",
		"sed -i s/text/NEW/ FILE",
		"rm FILE",
		"mv FILE OTHER",
		"cp FILE OTHER",
		"chmod MODE FILE",
		"ln -sfn OTHER FILE",
		"ln FILE NEW",
		"ln -f FILE OTHER",
		"mkdir -p DIR/NEW && echo NEW > DIR/NEW/NEW",
		"rm -r DIR",
		"mv DIR NEW",
		"mv DIR NEW && ln -s \"$PWD/NEW\" DIR",
		"mv DIR ../NEW && ln -s \"$PWD/../NEW\" DIR",
		"rm -r DIR && echo NEW > DIR",
		"rm FILE && mkdir FILE && echo NEW > FILE/NEW",
		"rm -rf DIR && cp -r ELSEWHERE DIR",
		"for f in bulk/*; do echo NEW >> $f; done",
		"sed -i s/^/NEW/ bulk/*",
		"rm bulk/1*",
		"mkdir -p bulk; cp -r bulk NEW",
	}))
}

func (w *world) gitCommand() string {
	onto := pick(w, []string{"main", "other", "side"})
	return pick(w, []string{
		"git add -A", "git add -A && git commit -qm work", "git add -A && git commit -qm work", "git stash -qu",
		"git stash pop -q || git reset -q --hard", "git switch -q other || git switch -q main", "git switch -q -",
		"git add -A; git commit -qm work; git rebase -q -X theirs " + onto + " || git rebase --abort",
		"git mv " + pick(w, fileNames) + " " + pick(w, fileNames) + "2", "git reset -q --hard", "git checkout -q .",
	})
}

func (w *world) shell(checkout, line string) {
	command := w.Command("/bin/sh", "-c", "PATH=/usr/bin:/bin; "+line)
	command.Dir = w.Path(top + "/" + checkout)
	_ = command.Run() // random commands often do not apply, and then fail
}

func (w *world) send(a *agent, event string, fields agenttest.Fields) {
	w.T.Helper()
	where := agenttest.Fields{"cwd": w.Path(top + "/" + a.checkout)}
	_, err := w.CallDirectly("claude-code", agenttest.Event(a.name, event, where, fields))
	agenttest.Must(w.T, err)
}

func (w *world) changed(scope core.Scope) core.ChangeSet {
	w.T.Helper()
	set, err := core.Ask(w.T.Context(), w.client, core.ChangedFiles{Scope: scope})
	agenttest.Must(w.T, err)
	return set
}

func (w *world) turns(a *agent) []core.Turn { return w.changed(core.Scope{Session: a.session}).Turns }

func (w *world) prompt(a *agent) {
	if a.turn != 0 {
		return
	}
	w.send(a, "UserPromptSubmit", agenttest.Fields{"prompt": a.name})
	if a.session == "" {
		for _, session := range w.Status().Sessions {
			if session.Title == a.name {
				a.session = session.ID
			}
		}
	}
	a.turn = len(w.turns(a))
	a.hasMoved = false
	a.starts[a.turn] = w.FolderState(top)
	w.note("%s begins turn %d in %s", a.name, a.turn, a.checkout)
}

func (w *world) finish(a *agent) {
	if a.turn != 0 {
		w.send(a, "Stop", nil)
		w.turns(a) // this query waits for the checkpoint
		w.note("%s ends turn %d", a.name, a.turn)
		a.turn = 0
	}
}

func (w *world) useTool(a *agent, call agenttest.Fields, effect func()) {
	w.prompt(a)
	call["tool_use_id"] = core.NewID()
	w.send(a, "PreToolUse", call)
	effect()
	w.send(a, "PostToolUse", call)
}

func (w *world) run(a *agent, line string) {
	w.useTool(a, agenttest.Bash(line), func() { w.shell(a.checkout, line) })
	w.note("%s runs %s", a.name, line)
}

func (w *world) edit(a *agent) {
	path := w.Path(filepath.Join(top, a.checkout, pick(w, fileNames)))
	content := w.content()
	call := agenttest.Fields{"tool_name": "Write", "tool_input": agenttest.Fields{"file_path": path}}
	w.useTool(a, call, func() { _ = os.WriteFile(path, []byte(content), 0o644) }) // its folder may have gone
	w.note("%s writes %s", a.name, path)
}

// move takes an agent into the other worktree, where its turn starts from what is there now.
func (w *world) move(a *agent) {
	w.prompt(a)
	if a.hasMoved {
		return
	}
	a.hasMoved = true
	others := slices.DeleteFunc(slices.Clone(checkouts), func(name string) bool { return name == a.checkout })
	a.checkout = pick(w, others)
	w.send(a, "PostToolUse", agenttest.Fields{"tool_name": "EnterWorktree", "tool_input": agenttest.Fields{}})
	w.turns(a)
	isThere := func(path, _ string) bool { return strings.HasPrefix(path, a.checkout+"/") }
	maps.DeleteFunc(a.starts[a.turn], isThere)
	for path, state := range w.FolderState(top) {
		if isThere(path, state) {
			a.starts[a.turn][path] = state
		}
	}
	w.note("%s moves to %s", a.name, a.checkout)
}

// act has an agent or the person do one random thing.
func (w *world) act() {
	a := pick(w, w.agents)
	checkout := pick(w, []string{"main", "main", "side"})
	switch choice := w.random.IntN(20); {
	case choice < 8:
		w.run(a, w.fileCommand())
	case choice < 10:
		w.run(a, w.gitCommand())
	case choice < 12:
		w.edit(a)
	case choice < 13:
		w.move(a)
	case choice < 15:
		w.finish(a)
	case choice < 18:
		line := w.fileCommand()
		w.shell(checkout, line)
		w.note("the person runs %s in %s", line, checkout)
	default:
		line := w.gitCommand()
		w.shell(checkout, line)
		w.note("the person runs %s in %s", line, checkout)
	}
}
