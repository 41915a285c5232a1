package view

import (
	"context"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/present/markdown"
)

// A Step is one row of a timeline.
type Step struct {
	// Key is the Seq of the row's first entry. For the line of a run it is the negative of that.
	Key int64
	// Kind is prompt, reply, step or run.
	Kind string
	present.StepLine
	Document  []markdown.Node    `json:",omitempty"`
	Exchanges []present.Exchange `json:",omitempty"`
	Plan      []core.PlanItem    `json:",omitempty"`
	// Source is a reply's Markdown, for the clipboard.
	Source string `json:",omitempty"`
	// Actions are those of a run that is open. NewestPlan marks the to-do list that is shown without being opened.
	Actions    []int64 `json:",omitempty"`
	NewestPlan bool    `json:",omitempty"`
	// Stage changes whenever what the step shows when it is opened may have.
	Stage string `json:",omitempty"`
}

// stepInputs is all that a row depends on. It is much quicker to compare than the row is to make.
type stepInputs struct {
	kind, resultKind                             core.EventKind
	text, output                                 string
	outcome                                      core.Outcome
	run                                          int
	open, inRun, running, afterReply, newestPlan bool
}

func keyOf(b present.Block) int64 {
	if b.Run != nil {
		return -b.Entry.Seq
	}
	return b.Entry.Seq
}

// steps gives the keys of all rows, and the rows that have changed since the last time.
func (t *timeline) steps(s *core.Session) (keys []int64, changed []Step) {
	newestPlan := -1
	for i, b := range t.blocks {
		if b.Entry.Kind == core.PlanSet && !t.newer {
			newestPlan = i
		}
	}
	sent := make(map[int64]stepInputs, len(t.blocks))
	for i, b := range t.blocks {
		inputs := stepInputs{
			kind:       b.Entry.Kind,
			text:       b.Entry.Text,
			outcome:    b.Settlement().Outcome,
			run:        len(b.Run),
			open:       b.Open,
			inRun:      b.InRun,
			running:    b.Running(s),
			afterReply: i > 0 && t.blocks[i-1].Entry.Kind == core.Replied,
			newestPlan: i == newestPlan,
		}
		if b.Result != nil {
			inputs.resultKind = b.Result.Kind
			inputs.output = b.Result.Text
		}
		key := keyOf(b)
		keys = append(keys, key)
		sent[key] = inputs
		if t.sent[key] != inputs {
			changed = append(changed, stepOf(b, inputs))
		}
	}
	t.sent = sent
	return keys, changed
}

func stepOf(b present.Block, inputs stepInputs) Step {
	e := b.Entry
	step := Step{Key: keyOf(b), Kind: "step", Stage: string(inputs.resultKind) + string(inputs.outcome)}
	switch e.Kind {
	case core.Prompted:
		text, folded := present.FoldBrief(e.Text)
		step.Kind = "prompt"
		step.Text = promptText(text)
		step.Trail = present.When(e.At, time.Now())
		step.Opens = folded || e.HasBody
		return step
	case core.Replied:
		step.Kind = "reply"
		step.Document = markdown.Parse(e.Text)
		step.Source = present.Copyable(e.Text)
		step.Opens = e.HasBody
		return step
	default:
	}
	step.StepLine = b.StepLine(inputs.running, inputs.afterReply, time.Now())
	switch {
	case b.Run != nil:
		step.Kind = "run"
		for i := 0; b.Open && i < len(b.Run); i++ {
			step.Actions = append(step.Actions, b.Run[i].Entry.Seq)
		}
	case b.IsQuestion():
		step.Exchanges = b.Exchanges(inputs.output)
	case e.Kind == core.PlanSet:
		step.NewestPlan = inputs.newestPlan
		for _, item := range e.Plan {
			step.Plan = append(step.Plan, core.PlanItem{Text: present.SafeLine(item.Text), Status: item.Status})
		}
	}
	return step
}

func promptText(text string) string {
	return present.SafeText(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(present.WithoutMarks(text)))
}

// OfStep names a row of the timeline that a reader has.
type OfStep struct {
	Reader, Session string
	Key             int64
}

// Details are what an opened row shows.
type Details struct {
	// Text is the whole of a prompt, and Document of a reply or a plan.
	Text     string
	Document []markdown.Node
	Listings []Listing
	// Command is for the clipboard.
	Command, Source string
	// Related is the session that the work came from or went to.
	Related string
}

func (v *Views) details(ctx context.Context, q OfStep) (Details, error) {
	s, err := v.await(ctx, q.Session)
	if err != nil {
		return Details{}, err
	}
	action, found := v.timelineOf(q.Reader).action(q.Key)
	if !found {
		return Details{}, nil
	}
	var bodies present.Bodies
	wanted := map[*core.Body]*core.Entry{
		&bodies.Call:    action.Entry,
		&bodies.Request: action.Request,
		&bodies.Result:  action.Result,
	}
	failures := make(chan error)
	for into, entry := range wanted {
		go func() { failures <- v.fetchBody(ctx, s.ID, entry, into) }()
	}
	for range wanted {
		if failure := <-failures; failure != nil {
			err = failure
		}
	}
	details := detailsOf(action, bodies, s.Root)
	if err != nil { // the short forms are still worth showing
		details.Source = present.Join(details.Source, problemOf(err))
	}
	return details, nil
}

func (t *timeline) action(key int64) (_ present.Action, found bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	at := slices.IndexFunc(t.blocks, func(b present.Block) bool { return keyOf(b) == key })
	if at < 0 {
		return present.Action{}, false
	}
	return t.blocks[at].Action, true
}

func (v *Views) fetchBody(ctx context.Context, session string, entry *core.Entry, into *core.Body) error {
	if entry == nil {
		return nil
	}
	*into = core.Body{Text: entry.Text, Call: entry.Call}
	if !entry.HasBody {
		return nil
	}
	body, err := core.Ask(ctx, v.client, core.EntryBody{Session: session, Seq: entry.Seq})
	if err == nil {
		*into = body
	}
	return err
}

func detailsOf(a present.Action, bodies present.Bodies, root string) Details {
	switch a.Entry.Kind {
	case core.Prompted:
		return Details{Text: promptText(bodies.Call.Text)}
	case core.Replied:
		return Details{Document: markdown.Parse(bodies.Call.Text)}
	default:
	}
	d := a.Details(bodies, root)
	details := Details{
		Document: markdown.Parse(d.Document),
		Command:  present.Copyable(d.WholeCommand),
		Source:   d.Source,
		Related:  a.Entry.Relation.Session,
		Listings: []Listing{{Lines: textLines(d.Command), Language: "bash"}, {Lines: textLines(d.Input)}},
	}
	for _, change := range d.Changes {
		details.Listings = append(details.Listings, Listing{Lines: linesOf(present.ChangeLines(change)), File: change.Path})
	}
	details.Listings = append(details.Listings, Listing{Lines: textLines(d.Files)}, Listing{Lines: textLines(d.Output)})
	details.Listings = slices.DeleteFunc(details.Listings, func(l Listing) bool { return len(l.Lines) == 0 })
	return details
}
