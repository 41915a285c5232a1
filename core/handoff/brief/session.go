package brief

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/checkpoint"
	"skerry/core/rules/risk"
	"skerry/core/store"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

const (
	maxPrompts = 12
	maxTools   = 25
	recentLog  = 120
	// The latest few tools say more than a long diff.
	firstTools = 5
	maxOutput  = 400
	// quickSpan is how much of the log is read for decisions while a hook waits.
	quickSpan = 2 * time.Hour
)

// The ranks of a session's parts.
const (
	essential = iota
	useful
	detailed
	marginal
)

// A Writer writes briefs from one machine's log and working trees.
type Writer struct {
	Store   *store.Store
	Changes *checkpoint.Manager
}

// Depth says how much of the working tree goes into a brief.
type Depth int

// The depths.
const (
	LogOnly     Depth = iota // which is quick enough for a waiting hook
	Uncommitted              // what git sees now
	OwnChanges               // what the session has changed
)

// MaskFor gives the mask for a session's texts.
func MaskFor(environ []string, session core.Session) Mask {
	return NewMask(environ, slices.Compact([]string{session.Root, session.Cwd})...)
}

// ThoroughMaskFor is [MaskFor] with the env files of the whole project, for when no hook is waiting.
func ThoroughMaskFor(ctx context.Context, environ []string, session core.Session) Mask {
	return maskOf(environ, slices.Concat(secretsNamed(ctx, session.Root, isEnvFile), risk.SecretsIn(session.Cwd)))
}

// Session writes one of at most limit bytes.
func (w Writer) Session(ctx context.Context, mask Mask, s core.Session, depth Depth, limit int) (core.Briefing, error) {
	d := &draft{mask: mask}
	d.add(
		part{
			section: "Session",
			name:    "the session's facts",
			text: fmt.Sprintf("Agent: %s\nFolder: %s\nState: %s, last heard from at %s",
				s.Label, s.Cwd, s.State, s.HeardAt.Format(time.RFC3339)),
			share: 0.1,
		},
	)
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

// task gives a session's first prompt or, if it took over from another, the task that it was handed and what else the user had said.
func (w Writer) task(ctx context.Context, s core.Session) (task, said string, seq int64, err error) {
	took := s.Relation(core.TookOver).Session != "" || s.Relation(core.Reviewing).Session != ""
	err = w.Store.EachEntry(ctx, s.ID, time.Time{}, func(e core.Entry) bool {
		if took && (e.Kind == core.TookOver || e.Kind == core.Reviewing) {
			task, said = inherited(e.Text)
		} else if !took && e.Kind == core.Prompted {
			task = e.Text
			seq = e.Seq
		}
		return task == ""
	})
	return task, said, seq, err
}

// LatestReply gives what a session has said last, if that came after its last prompt.
func (w Writer) LatestReply(ctx context.Context, s core.Session) (reply string, current bool) {
	replies, _ := w.Store.LatestOf(ctx, s.ID, core.Replied, 1)
	prompts, _ := w.Store.LatestOf(ctx, s.ID, core.Prompted, 1)
	if len(replies) == 0 {
		return "", false
	}
	return replies[0].Text, len(prompts) == 0 || !replies[0].At.Before(prompts[0].At)
}

func (w Writer) addConversation(ctx context.Context, d *draft, s core.Session, restored restores) error {
	task, said, first, err := w.task(ctx, s)
	if err != nil {
		return err
	}
	d.add(part{section: taskSection, name: "the task", text: cmp.Or(task, s.Task, s.Title), share: 0.2})
	d.add(part{section: earlierSection, name: "what the user said earlier", text: said, share: 0.15})
	prompts, err := w.Store.LatestOf(ctx, s.ID, core.Prompted, maxPrompts+1)
	prompts = slices.DeleteFunc(
		prompts,
		func(e core.Entry) bool { return e.Seq == first || strings.Contains(e.Text, core.BriefMark) },
	)
	if len(prompts) >= maxPrompts {
		d.leftOut = append(d.leftOut, "older prompts")
	}
	for i, prompt := range slices.Backward(prompts) {
		p := part{
			section: promptsSection,
			name:    "an earlier prompt",
			text:    "- " + prompt.Text,
			rank:    marginal + i,
			share:   0.03,
		}
		if i == 0 {
			p.name = "the latest prompt"
			p.rank = essential
			p.share = 0.1
		}
		d.add(p)
	}
	reply, current := w.LatestReply(ctx, s)
	if !current && reply != "" {
		reply = "(From before the latest prompt.)\n" + reply
	}
	if reply != "" && restored.after(s.HeardAt) {
		reply = "(From before the user restored files, so not all of this may still be so.)\n" + reply
	}
	if s.State == core.Failed {
		d.add(part{section: "Latest result", name: "its failure", text: "Its turn failed: " + s.Result, share: 0.05})
	}
	d.add(
		part{
			section: "Latest result",
			name:    "the latest result",
			text:    cmp.Or(reply, map[bool]string{true: s.Result}[s.State != core.Failed]),
			share:   0.15,
		},
	)
	var plan strings.Builder
	for _, item := range s.Plan {
		fmt.Fprintf(&plan, "- %s: %s\n", item.Status, item.Text)
	}
	d.add(part{section: "Plan", name: "the plan", text: plan.String(), rank: useful, share: 0.06})
	return err
}

func (w Writer) addTools(ctx context.Context, d *draft, s core.Session, entries []core.Entry, restored restores) {
	calls := slices.DeleteFunc(slices.Clone(entries), func(e core.Entry) bool {
		return e.Call.Kind == core.CallPlan ||
			e.Kind != core.ToolStarted && e.Kind != core.ToolFinished && e.Kind != core.ToolFailed
	})
	if len(calls) > maxTools {
		calls = calls[len(calls)-maxTools:]
		d.leftOut = append(d.leftOut, "older tool outcomes")
	}
	for i, e := range calls {
		result := cmp.Or(e.Result, &e)
		age := len(calls) - i
		outcome := map[core.EventKind]string{core.ToolStarted: "no result", core.ToolFinished: "done", core.ToolFailed: "failed"}[result.Kind]
		undone := func(path string) bool { return restored.mentions(files.NameIn(s.Root, path), e.At) }
		if e.Call.Kind == core.CallEdit && slices.ContainsFunc(e.Call.Files, undone) {
			outcome += ", but the user has since restored the file"
		} else if e.Call.Kind != core.CallRead && restored.after(e.At) {
			outcome += ", before the user's restore"
		}
		text := fmt.Sprintf("- %s %s: %s", e.Call.Kind, cmp.Or(e.Call.Command, e.Call.Target), outcome)
		switch {
		case touchesSecret(e.Call):
			text = fmt.Sprintf("- %s on a secret file or the environment: %s", e.Call.Kind, outcome)
			d.leftOut = slices.Compact(append(d.leftOut, "what tools did with secrets"))
		case result.Kind == core.ToolFailed || result.Kind == core.ToolFinished && e.Call.Kind == core.CallRun:
			output := result.Text
			if result.HasBody && age <= firstTools {
				body, _ := w.Store.EntryBody(ctx, core.EntryBody{Seq: result.Seq})
				output = cmp.Or(body.Text, output)
			}
			if namesSecret(output) || strings.Contains(output, "\n@@ ") { // the diff is below, without the secret files
				d.leftOut = slices.Compact(append(d.leftOut, "output with a diff or a secret file's name"))
			} else if output = strings.TrimSpace(d.mask.Apply(cutMiddle(output, 8*maxOutput))); output != "" {
				text += "\n    " + strings.ReplaceAll(core.Abridge(output, maxOutput), "\n", "\n    ")
			}
		}
		d.add(
			part{
				section: "Recent tool outcomes, oldest first",
				name:    "a tool outcome",
				text:    text,
				rank:    map[bool]int{true: useful, false: marginal + age}[age <= firstTools],
				share:   0.08,
			},
		)
	}
}

var (
	// The end of a name, also where a search puts a line's number after it.
	nameEnd          = lazy.Regexp("[\\s\"'`;|&<>()=:,@*]+|-\\d+-")
	showsEnvironment = lazy.Regexp(`(?m)(^|[;&|(])\s*(printenv\b|(env|set|export( -p)?|declare -[px]+)\s*($|[|;&>)]))`)
)

func namesSecret(text string) bool {
	names := slices.DeleteFunc(
		nameEnd.Split(text, -1),
		func(name string) bool { return !strings.ContainsAny(name, "./_") },
	)
	slices.Sort(names)
	return slices.ContainsFunc(slices.Compact(names), func(name string) bool {
		before, _, _ := strings.Cut(name, "-")
		return risk.IsSecret(filepath.Join("/", name)) || before != name && risk.IsSecret(filepath.Join("/", before))
	})
}

func touchesSecret(call core.Call) bool {
	return showsEnvironment.MatchString(call.Command) || namesSecret(call.Command+" "+call.Target) ||
		slices.ContainsFunc(call.Files, risk.IsSecret)
}

// redactCommand gives one as a list of commands may show it.
func redactCommand(text string) string {
	if namesSecret(text) {
		return "(something with a secret file)"
	}
	return text
}

func editedFiles(s core.Session, entries []core.Entry, restored restores) string {
	var names []string
	for _, e := range entries {
		for _, path := range e.Call.Files {
			name := files.NameIn(s.Root, path)
			changed := e.Kind == core.FilesChanged || e.Call.Kind == core.CallEdit
			if changed && !restored.mentions(name, e.At) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	text := ""
	if s.Branch != "" {
		text = "Branch: " + s.Branch + "\n"
	}
	if len(names) > 0 {
		text += "It changed: " + strings.Join(names, ", ")
	}
	return text
}

// ErrNothingToReview means that neither the session nor git has a change.
var ErrNothingToReview = core.NewMessage("review.nothing")

func (w Writer) addTree(ctx context.Context, d *draft, s core.Session, depth Depth) error {
	live, err := w.Changes.Survey(ctx, s, depth == OwnChanges)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		d.leftOut = append(d.leftOut, "the diff: "+err.Error())
	}
	if depth == OwnChanges && len(live.Files) == 0 {
		return cmp.Or(err, error(ErrNothingToReview))
	}
	status := ""
	if live.Branch != "" {
		status = "Branch: " + live.Branch + "\n"
	}
	status += map[bool]string{true: "Uncommitted changes:", false: "The session's own changes, which may have been committed:"}[live.FromGit]
	for _, file := range live.Files {
		status += fmt.Sprintf(
			"\n%s %s%s",
			file.Kind,
			file.Path,
			map[bool]string{true: " (by this session; committed or ignored)"}[file.Committed],
		)
	}
	if len(live.Files) == 0 {
		status += " none"
	}
	d.add(part{section: "Working tree", name: "the list of changed files", text: status, share: 0.08})
	// The session's own files come first, and then the small ones, so that one huge change does not push out the rest.
	slices.SortStableFunc(live.Files, func(a, b checkpoint.SurveyedFile) int {
		if a.Own != b.Own {
			return map[bool]int{true: -1, false: 1}[a.Own]
		}
		return len(a.Diff) - len(b.Diff)
	})
	for _, file := range live.Files {
		switch {
		case file.Secret:
			d.leftOut = append(d.leftOut, "the diff of "+file.Path+", a secret file")
		case file.Ignored:
			d.leftOut = append(d.leftOut, "the diff of "+file.Path+", an ignored file or a copy of one")
		case file.Skipped:
			d.leftOut = slices.Compact(append(d.leftOut, "the diffs of further files: there are too many"))
		case file.Diff == "":
			d.leftOut = append(d.leftOut, "the diff of "+file.Path+": binary, too large or without changed lines")
		default:
			d.add(
				part{
					section: "Diff",
					name:    "the diff of " + file.Path,
					text:    "--- " + file.Path + "\n" + file.Diff,
					rank:    detailed,
					share:   max(0.25, 0.7/float64(len(live.Files))),
				},
			)
		}
	}
	return nil
}
