package claudecode

import (
	"cmp"
	"path/filepath"
	"time"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/transcript"
	"skerry/core/adapter"
)

// A fork records what a transcript has copied from an earlier conversation.
type fork struct {
	// Parent is the session whose running cost the fork continues, if any.
	Parent string `json:",omitempty"`
	// Until is the time of the last response that was copied.
	Until time.Time `json:",omitzero"`
	// Cost is what the parent had cost by then, and Started is when Claude Code began to add up that cost.
	Cost, Started float64 `json:",omitzero"`
	Looked        bool    `json:",omitzero"` // Cost has been looked up
}

// copied reports whether a response was made in another session, and if so records the fork.
func (f *fork) copied(record transcript.Record, at time.Time, session string) bool {
	madeIn := cmp.Or(record.ID("requestSessionId"), session)
	branched := record.Has("forkedFrom")
	if madeIn == session && !branched {
		return false
	}
	*f = fork{Until: at}
	if !branched { // /branch starts the cost again, and --fork-session does not
		f.Parent = madeIn
	}
	return true
}

// lookUpCost reads what the parent had cost when it was forked. The parent's transcript is in the same folder as path.
func (f *fork) lookUpCost(path string) {
	if f.Parent == "" || f.Looked {
		return
	}
	f.Looked = true
	parent := filepath.Join(filepath.Dir(path), filepath.Base(f.Parent)+".jsonl")
	reader := &costReader{fork: f}
	part := adapter.TranscriptPart{More: true}
	for part.More && !reader.pastFork {
		part, _ = transcript.ReadOn(parent, part.Next, reader) // if the transcript is gone, the cost stays unknown
	}
}

// A costReader finds the last cost in a parent's transcript from before the fork.
type costReader struct {
	fork     *fork
	pastFork bool
}

func (r *costReader) Decode(record transcript.Record, at time.Time, _ *adapter.TranscriptPart) {
	kind := record.Text("type")
	switch {
	case kind == "assistant" && at.After(r.fork.Until):
		r.pastFork = true
	case kind == "cost-state" && !r.pastFork:
		state := record.Fields()
		r.fork.Cost = state.Number("totalCostUSD")
		r.fork.Started = state.Number("startTime")
	}
}

func (*costReader) Finish(*adapter.TranscriptPart) {}

// checkCost drops the parent's cost if the fork's own cost record shows that its count began at another time.
func (f *fork) checkCost(state payload.Fields) {
	if state.Number("startTime") != f.Started {
		f.Cost = 0
	}
}
