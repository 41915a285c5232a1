//go:build linux

package bench_test

import (
	"fmt"
	"go/build"
	"os"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/store/database"
	"skerry/test/agenttest"
	"skerry/test/corpus"
)

// A transcript is the growing transcript file of a session that runs one command after another.
type transcript struct {
	corpus.Live
	box     *agenttest.Box
	session string
	file    *os.File
	steps   int
}

// A step is a hook's event. If the session has a transcript, the step also has the records to append to that file.
type step struct {
	event   []byte
	records []byte
	file    *os.File
}

func newTranscripts(box *agenttest.Box, sessions int) []*transcript {
	ids := make([]string, sessions)
	for n := range ids {
		ids[n] = loadSession(n)
	}
	writers, err := corpus.Coding(build.Default.GOROOT).Live(ids)
	agenttest.Must(box.T, err)
	var all []*transcript
	for n, writer := range writers {
		name := agenttest.Transcript(loadSession(n))
		box.Write(name, "")
		file, err := os.OpenFile(box.Path(name), os.O_WRONLY|os.O_APPEND, 0)
		agenttest.Must(box.T, err)
		box.T.Cleanup(func() { _ = file.Close() })
		all = append(all, &transcript{Live: writer, box: box, session: loadSession(n), file: file})
	}
	return all
}

// step is [toolEvent] for a session with a transcript.
func (t *transcript) step(n int) step {
	id := fmt.Sprint("call", n/2)
	command := fmt.Sprint("go test ./package", n/2)
	facts := agenttest.Fields{"tool_use_id": id, "cwd": t.box.Path(t.session), "transcript_path": t.file.Name()}
	event := agenttest.Event(t.session, toolEventName(n), agenttest.Bash(command), facts)
	next := step{event: []byte(event), file: t.file}
	if n%2 == 0 {
		next.records = t.Call(id, command)
	} else {
		next.records = t.Result(id)
	}
	t.steps++
	return next
}

func (s step) write() error {
	if s.file == nil {
		return nil
	}
	_, err := s.file.Write(corpus.Stamp(s.records, time.Now()))
	return err
}

// awaitFollowed returns the time until the sessions show their transcripts' tokens,
// and the log has paired each step's hook event with its record in the transcript.
func awaitFollowed(b *testing.B, box *agenttest.Box, transcripts []*transcript) time.Duration {
	start := time.Now()
	var tokens int64
	var steps int
	for _, t := range transcripts {
		tokens += t.Output()
		steps += t.steps
	}
	client := box.Dial()
	db := database.Connect(box.Path(".skerry/skerry.db"), "mode=ro")
	defer db.Close()
	for {
		var shown int64
		for _, session := range answerOf(b, client, core.CurrentSnapshot{}).Sessions {
			shown += session.Usage.Output
		}
		var paired int
		if shown == tokens {
			agenttest.Must(b, db.QueryRow("SELECT count(*) FROM events WHERE source = 3").Scan(&paired))
		}
		if paired == steps {
			return time.Since(start)
		}
		if time.Since(start) > 30*time.Second {
			b.Fatalf("%d of %d tokens are shown, and %d of %d steps are paired", shown, tokens, paired, steps)
		}
		time.Sleep(250 * time.Millisecond)
	}
}
