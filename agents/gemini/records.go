package gemini

import (
	"cmp"
	"context"
	"strings"
	"time"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/agents/internal/transcript"
	"skerry/core"
	"skerry/core/adapter"
)

const (
	contextWindow = 1 << 20 // no record gives it
	titleEvery    = time.Second
)

// Follow implements [adapter.RecordFollower]. No hook tells of an answer in the terminal, or of Esc at a tool.
func (Agent) Follow(session core.Session) adapter.Poll {
	records := transcript.Tail{Path: session.Transcript, Whole: true}
	tally := transcript.Tally{}
	var model, title string
	var lookedAt time.Time
	return func(now time.Time) (events []core.Event) {
		for at, record := range records.Next(`"tokens"`, `"type":"info"`, `"type":"error"`) {
			tokens := record.Object("tokens")
			tally.Add(record.Text("id"), tokens.Int("input"), tokens.Int("output")+tokens.Int("thoughts"))
			model = cmp.Or(record.Text("model"), model)
			if strings.HasPrefix(model, "gemini") {
				tally.Window = contextWindow
			}
			if e := recordEvent(record); e.Kind != "" {
				e.At = at
				events = append(events, e)
			}
		}
		if session.Runner.TmuxPane != "" && now.Sub(lookedAt) >= titleEvery {
			// A title counts once it has stood from one look to the next.
			before := title
			title = program.PaneOf(session).Title(context.Background())
			if title != "" && title == before && now.Sub(lookedAt) < 3*titleEvery {
				if strings.HasPrefix(title, readyTitle) {
					events = append(events, core.Event{Kind: core.AtPrompt, At: lookedAt, Blind: true})
				} else if strings.HasPrefix(title, workingTitle) || strings.HasPrefix(title, silentTitle) {
					events = append(events, core.Event{Kind: core.Resumed, At: lookedAt})
				}
			}
			lookedAt = now
		}
		return append(events, tally.Events(model, now)...)
	}
}

func recordEvent(record payload.Fields) core.Event {
	switch kind := record.Text("type"); {
	case kind == "error":
		return core.Event{Kind: core.TurnFailed, Text: record.Text("content"), Corrects: true}
	case kind == "info" && record.Text("content") == "Request cancelled.":
		return core.Event{Kind: core.Interrupted}
	case kind == "info" && record["content"] == "": // all that it keeps of /compress
		return core.Event{Kind: core.Compacted}
	}
	return core.Event{}
}

func lastReply(path string) (reply string) {
	for _, record := range (&transcript.Tail{Path: path}).Next(`"type":"gemini"`) {
		reply = record.Text("content")
	}
	return reply
}

// SpawnsOnYes implements [adapter.ApprovalSpawner].
func (Agent) SpawnsOnYes() {}

// HasEnded implements [adapter.EndDetector]. Its process outlives its terminal.
func (Agent) HasEnded(session core.Session) bool { return program.LostTerminal(session.Runner) }
