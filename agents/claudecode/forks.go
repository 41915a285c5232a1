package claudecode

import (
	"cmp"
	"path/filepath"
	"time"

	"skerry/agents/internal/payload"
	"skerry/agents/internal/transcript"
	"skerry/core/adapter"
)

// A fork is what a transcript has copied from an earlier conversation.
type fork struct {
	// Parent is the session whose running cost this one goes on from, if any.
	Parent string `json:",omitempty"`
	// Until is the time of the last response that was copied.
	Until time.Time `json:",omitzero"`
	// Cost is what the parent had cost by then, and Started when Claude Code began to add that up.
	Cost, Started float64 `json:",omitzero"`
	Looked        bool    `json:",omitzero"` // for that cost
}

// copied reports whether a response was made in another session than this one, and notes it if so.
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

// lookUpCost reads what the parent had cost when it was forked. Its transcript is beside this one.
func (f *fork) lookUpCost(path string) {
	if f.Parent == "" || f.Looked {
		return
	}
	f.Looked = true
	parent := filepath.Join(filepath.Dir(path), filepath.Base(f.Parent)+".jsonl")
	reader := &costReader{fork: f}
	for part := (adapter.TranscriptPart{More: true}); part.More && !reader.past; {
		part, _ = transcript.ReadOn(parent, part.Next, reader) // one that is gone had no known cost
	}
}

// A costReader finds the last cost in a parent's transcript from before it went on by itself.
type costReader struct {
	fork *fork
	past bool
}

func (r *costReader) Decode(record transcript.Record, at time.Time, _ *adapter.TranscriptPart) {
	switch kind := record.Text("type"); {
	case kind == "assistant" && at.After(r.fork.Until):
		r.past = true
	case kind == "cost-state" && !r.past:
		state := record.Fields()
		r.fork.Cost = state.Number("totalCostUSD")
		r.fork.Started = state.Number("startTime")
	}
}

func (*costReader) Finish(*adapter.TranscriptPart) {}

// checkCost drops the parent's cost if the fork's own account shows that it did not go on from there.
func (f *fork) checkCost(state payload.Fields) {
	if state.Number("startTime") != f.Started {
		f.Cost = 0
	}
}
