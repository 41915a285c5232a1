package brief

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/checkpoint"
	"skerry/core/rules/risk"
	"skerry/core/store"
)

const (
	maxPrompts = 12
	maxTools   = 25
	recentLog  = 120
	// The latest firstTools tool calls say more than a long diff, so they rank above it.
	firstTools = 5
	maxOutput  = 400
	// quickSpan is how much of the log is read for decisions while a hook waits.
	quickSpan = 2 * time.Hour
)

// These are the ranks of a brief's parts, from the most important to the least.
const (
	essential = iota
	useful
	detailed
	marginal
)

// A Writer writes briefs from one machine's log and working trees.
type Writer struct {
	Store       *store.Store
	Checkpoints *checkpoint.Manager
}

// Depth says how much of the working tree goes into a brief.
type Depth int

// The depths.
const (
	LogOnly     Depth = iota // nothing, which is quick enough for a waiting hook
	Uncommitted              // what git sees now
	OwnChanges               // what the session has changed
)

// MaskFor returns the mask for a session's texts.
func MaskFor(environ []string, session core.Session) Mask {
	return NewMask(environ, slices.Compact([]string{session.Root, session.Cwd})...)
}

// ThoroughMaskFor is [MaskFor] with the env files of the whole project, for when no hook is waiting.
func ThoroughMaskFor(ctx context.Context, environ []string, session core.Session) Mask {
	envFiles := secretsNamed(ctx, session.Root, isEnvFile)
	return maskOf(environ, slices.Concat(envFiles, risk.SecretsIn(session.Cwd)))
}

// Session writes a brief of a session, in at most limit bytes.
func (w Writer) Session(ctx context.Context, mask Mask, s core.Session, depth Depth, limit int) (core.Briefing, error) {
	d := &draft{mask: mask}
	heardAt := s.HeardAt.Format(time.RFC3339)
	facts := fmt.Sprintf("Agent: %s\nFolder: %s\nState: %s, last heard from at %s", s.Label, s.Cwd, s.State, heardAt)
	d.add(part{section: "Session", name: "the session's facts", text: facts, share: 0.1})
	restored, err := w.restores(ctx, s)
	if err != nil {
		return core.Briefing{}, err
	}
	if err := w.addConversation(ctx, d, s, restored); err != nil {
		return core.Briefing{}, err
	}
	var from time.Time
	if depth == LogOnly {
		from = s.HeardAt.Add(-quickSpan)
	}
	if err := w.addDecisions(ctx, d, s, from); err != nil {
		return core.Briefing{}, err
	}
	restored.addTo(d)
	page, err := w.Store.Timeline(ctx, core.Timeline{Session: s.ID, Limit: recentLog})
	if err != nil {
		return core.Briefing{}, err
	}
	w.addTools(ctx, d, s, page.Entries, restored)
	if depth == LogOnly {
		edited := editedFiles(s, page.Entries, restored)
		d.add(part{section: "Working tree", name: "the files that it changed", text: edited, rank: useful, share: 0.1})
	} else if err := w.addTree(ctx, d, s, depth); err != nil {
		return core.Briefing{}, err
	}
	return d.fit(limit), nil
}

// task returns a session's first prompt and its place in the log. For a session that was handed a brief, it returns
// the task in that brief instead, and in said whatever else the user had said there.
func (w Writer) task(ctx context.Context, s core.Session) (task, said string, seq int64, err error) {
	wasHanded := s.Relation(core.TookOver).Session != "" || s.Relation(core.Reviewing).Session != ""
	err = w.Store.EachEntry(ctx, s.ID, time.Time{}, func(e core.Entry) bool {
		isBrief := e.Kind == core.TookOver || e.Kind == core.Reviewing
		if wasHanded && isBrief {
			task, said = inherited(e.Text)
		} else if !wasHanded && e.Kind == core.Prompted {
			task = e.Text
			seq = e.Seq
		}
		return task == ""
	})
	return task, said, seq, err
}

// LatestReply returns a session's last reply, and whether that reply came after its last prompt.
func (w Writer) LatestReply(ctx context.Context, s core.Session) (reply string, current bool) {
	replies, _ := w.Store.LatestOf(ctx, s.ID, core.Replied, 1)
	prompts, _ := w.Store.LatestOf(ctx, s.ID, core.Prompted, 1)
	if len(replies) == 0 {
		return "", false
	}
	return replies[0].Text, len(prompts) == 0 || !replies[0].At.Before(prompts[0].At)
}

// addConversation adds the task, the later prompts, the latest result and the plan.
func (w Writer) addConversation(ctx context.Context, d *draft, s core.Session, restored restores) error {
	task, said, taskSeq, err := w.task(ctx, s)
	if err != nil {
		return err
	}
	d.add(part{section: taskSection, name: "the task", text: cmp.Or(task, s.Task, s.Title), share: 0.2})
	d.add(part{section: earlierSection, name: "what the user said earlier", text: said, share: 0.15})
	if err := w.addPrompts(ctx, d, s, taskSeq); err != nil {
		return err
	}
	w.addResult(ctx, d, s, restored)
	var plan strings.Builder
	for _, item := range s.Plan {
		fmt.Fprintf(&plan, "- %s: %s\n", item.Status, item.Text)
	}
	d.add(part{section: "Plan", name: "the plan", text: plan.String(), rank: useful, share: 0.06})
	return nil
}

// addPrompts adds the latest prompts, except the task and any prompt that holds a brief.
func (w Writer) addPrompts(ctx context.Context, d *draft, s core.Session, taskSeq int64) error {
	prompts, err := w.Store.LatestOf(ctx, s.ID, core.Prompted, maxPrompts+1)
	if err != nil {
		return err
	}
	prompts = slices.DeleteFunc(prompts, func(e core.Entry) bool {
		return e.Seq == taskSeq || strings.Contains(e.Text, core.BriefMark)
	})
	if len(prompts) >= maxPrompts {
		d.leftOut = append(d.leftOut, "older prompts")
	}
	for age, prompt := range slices.Backward(prompts) {
		p := part{
			section: promptsSection,
			name:    "an earlier prompt",
			text:    "- " + prompt.Text,
			rank:    marginal + age,
			share:   0.03,
		}
		if age == 0 {
			p.name = "the latest prompt"
			p.rank = essential
			p.share = 0.1
		}
		d.add(p)
	}
	return nil
}

// addResult adds the session's last reply, with a warning if the reply may be out of date.
func (w Writer) addResult(ctx context.Context, d *draft, s core.Session, restored restores) {
	reply, current := w.LatestReply(ctx, s)
	if !current && reply != "" {
		reply = "(From before the latest prompt.)\n" + reply
	}
	if reply != "" && restored.after(s.HeardAt) {
		reply = "(From before the user restored files, so not all of this may still be so.)\n" + reply
	}
	if s.State == core.Failed {
		d.add(part{section: "Latest result", name: "its failure", text: "Its turn failed: " + s.Result, share: 0.05})
	} else if reply == "" {
		reply = s.Result
	}
	d.add(part{section: "Latest result", name: "the latest result", text: reply, share: 0.15})
}
