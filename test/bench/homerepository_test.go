//go:build linux

package bench_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"skerry/core"
	"skerry/test/agenttest"
)

// workerTurns is the number of turns of the session that [landmarks] calls Worker.
// Each turn edits a few files, and the last also rewrites a twentieth of the repository, up to 500 files.
const workerTurns = 6

func projectFolders(parent string, count int) []string {
	words := newTextGenerator().words
	folders := make([]string, count)
	for n := range folders {
		folders[n] = filepath.Join(parent, fmt.Sprint(words[50+n], n))
	}
	return folders
}

// sourceFile names a repository's n-th file. Folders are three deep, and hold some twelve files each.
func sourceFile(n int) string {
	folder := n / 12
	return fmt.Sprintf("part%d/area%d/package%d/file%d.go", folder/400, folder/20%20, folder%20, n)
}

// startRepository has git make a repository in the background, with its objects in a pack as after a clone.
func startRepository(box *agenttest.Box, folder string, files int) (wait func()) {
	generator := newTextGenerator()
	var stream bytes.Buffer
	add := func(name, content string) {
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%s\n", name, len(content), content)
	}
	stream.WriteString("commit refs/heads/main\ncommitter Test <test@example.com> 1700000000 +0000\ndata 5\nStart\n")
	add(".gitignore", "*.log\nnode_modules/\n.env\n")
	for n := range files {
		var content strings.Builder
		for range 2 + generator.random.IntN(20) {
			content.WriteString(generator.phrase(7) + "\n")
		}
		add(sourceFile(n), content.String())
	}
	const script = `git init -q -b main "$1" && cd "$1" && git fast-import --quiet && git reset -q --hard &&
		echo KEY=1 > .env && echo started > build.log`
	command := box.Command("sh", "-c", script, "sh", folder)
	command.Stdin = &stream
	git := box.Start(command)
	return func() {
		if result := git.Wait(); result.Status != 0 {
			box.T.Fatalf("making a repository: %+v", result)
		}
	}
}

// awaitCheckpoint has a session take a turn, and waits until Skerry has seen all of the largest repository.
func (h usedHome) awaitCheckpoint(client core.Client) {
	scout := h.actor(core.NewID())
	scout.Turn()
	h.awaitTurn(client, h.sessionOf(client, scout.Native), 1, false)
	scout.Send("SessionEnd")
}

// awaitTurn waits for a turn's first checkpoint if open is true, and otherwise for its last.
// On a busy machine, a checkpoint can take longer than the agent's hook waits for it.
func (h usedHome) awaitTurn(client core.Client, session string, number int, open bool) {
	agenttest.Eventually(h.T, "the checkpoint is in", func() bool {
		set, err := core.Ask(h.T.Context(), client, core.ChangedFiles{Scope: core.Scope{Session: session}})
		agenttest.Must(h.T, err)
		return len(set.Turns) == number && (open || set.Turns[number-1].State != core.TurnOpen)
	})
}

// sessionOf waits for the live session that its agent knows by this id, and returns Skerry's id for it.
func (h usedHome) sessionOf(client core.Client, native string) (id string) {
	agenttest.Eventually(h.T, "the session "+native+" is there", func() bool {
		snapshot, err := core.Ask(h.T.Context(), client, core.CurrentSnapshot{})
		agenttest.Must(h.T, err)
		for _, session := range snapshot.Sessions {
			if session.NativeID == native {
				id = session.ID
			}
		}
		return id != ""
	})
	return id
}

// workInRepository has the worker take its turns, under the running Skerry.
func (h *usedHome) workInRepository() {
	h.Succeed("git", "-C", h.Repository, "status") // this refreshes git's index, so later calls are as quick as they get
	client := h.Dial()
	h.awaitCheckpoint(client)
	generator := newTextGenerator()
	worker := h.actor("worker")
	worker.Send("SessionStart")
	h.Worker = h.sessionOf(client, worker.Native)
	for turn := 1; turn <= workerTurns; turn++ {
		worker.Prompt(generator.phrase(12))
		h.awaitTurn(client, h.Worker, turn, true)
		for range 3 {
			worker.Write(sourceFile(generator.random.IntN(h.size.files)), generator.phrase(40)+"\n")
		}
		worker.Write(fmt.Sprintf("docs/note%d.md", turn), generator.phrase(100)+"\n")
		if turn == workerTurns {
			rewritten := min(h.size.files/20, 500)
			worker.Run(fmt.Sprintf("git ls-files part0 | head -%d | xargs sed -i '1s/^/renamed /'", rewritten))
		}
		worker.Finish(generator.phrase(30))
		h.awaitTurn(client, h.Worker, turn, false)
	}
	worker.Send("SessionEnd")
}
