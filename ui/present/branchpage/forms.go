package branchpage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/changes"
)

// A FormKind says what a form is for.
type FormKind string

// The kinds of form.
const (
	CommentForm   FormKind = "comment"
	CommitForm    FormKind = "commit"
	MergeForm     FormKind = "merge"
	PullForm      FormKind = "pull"
	MergePullForm FormKind = "merge-pull"
	ProjectForm   FormKind = "project"
	LeftoversForm FormKind = "leftovers"
	CompareForm   FormKind = "compare"
	KeepForm      FormKind = "keep"
)

// A FormName is all that it takes to open a form.
type FormName struct {
	Kind    FormKind
	Scope   core.Scope
	Machine string `json:",omitempty"`
	// Comment is the id of a comment to edit. A new one has a file and its lines instead.
	Comment    string `json:",omitempty"`
	File, Path string `json:",omitempty"`
	From, To   int    `json:",omitempty"`
}

// A Form asks for what an action needs. One with no Submit only shows something.
type Form struct {
	Title, Help, Submit string
	Fields              []Field
	Ticks               []Tick
	// Columns are shown side by side.
	Columns []Section
	// Slow says that the form closes at once, since the page shows how its action goes.
	Slow bool

	action func(Entries) (core.Action, error)
}

// A Field is a text to type.
type Field struct {
	Name, Label, Value string
	Lines              int
	// Suggestion is a value that the user can take with a press.
	Suggestion string
}

// A Tick is something to choose.
type Tick struct {
	Name, Label, Detail string
	// Heading, if set, goes above it.
	Heading    string
	On, Locked bool
	Lines      []present.Line
}

// Entries are what the user has changed in a form, by the names of its fields and ticks.
type Entries struct {
	Texts map[string]string
	Ticks map[string]bool
}

// Action gives the action for what the user has entered, or says what is wrong with that.
func (f *Form) Action(changed Entries) (core.Action, error) {
	all := Entries{Texts: map[string]string{}, Ticks: map[string]bool{}}
	for _, field := range f.Fields {
		text, edited := changed.Texts[field.Name]
		if !edited {
			text = field.Value
		}
		all.Texts[field.Name] = strings.TrimSpace(text)
	}
	for _, tick := range f.Ticks {
		on, edited := changed.Ticks[tick.Name]
		all.Ticks[tick.Name] = !tick.Locked && (on || !edited && tick.On)
	}
	return f.action(all)
}

func (f *Form) ticked(e Entries) (names []string) {
	for _, tick := range f.Ticks {
		if e.Ticks[tick.Name] {
			names = append(names, tick.Name)
		}
	}
	return names
}

// AtOnce gives a form that needs nothing of the core, or else nil.
func AtOnce(name FormName) *Form {
	switch {
	case name.Kind == KeepForm:
		return keepForm(name.Scope.Session)
	case name.Kind == CommentForm && name.Comment == "":
		f := commentForm(name, present.SafeLine(name.Path), "")
		lines := strings.TrimPrefix(core.Comment{From: name.From, To: name.To}.Place(), ":")
		f.Fields = append(f.Fields, Field{Name: "lines", Label: translations.T("comment.lines"), Value: lines, Lines: 1})
		return f
	}
	return nil
}

// Open asks for what a form shows.
func Open(ctx context.Context, client core.Client, name FormName) (*Form, error) {
	if form := AtOnce(name); form != nil {
		return form, nil
	}
	session := name.Scope.Session
	switch name.Kind {
	case CommentForm:
		comments, err := core.Ask(ctx, client, core.Comments{Session: session})
		at := slices.IndexFunc(comments, func(c core.Comment) bool { return c.ID == name.Comment })
		if at < 0 {
			return nil, cmp.Or(err, error(core.NewMessage("comment.gone")))
		}
		return commentForm(name, PlaceOf(comments[at]), comments[at].Text), nil
	case CommitForm:
		plan, err := core.Ask(ctx, client, core.PlanCommit{Session: session})
		return commitForm(session, plan), err
	case LeftoversForm:
		leftovers, err := core.Ask(ctx, client, core.LeftoverWorktrees{Machine: name.Machine})
		return leftoversForm(name.Machine, leftovers), err
	case CompareForm:
		attempts, err := core.Ask(ctx, client, core.CompareAttempts{Session: session})
		return compareForm(attempts), err
	default:
	}
	info, err := core.Ask(ctx, client, core.DescribeBranch{Session: session})
	switch name.Kind {
	case MergeForm:
		return mergeForm(session, info), err
	case PullForm:
		return pullForm(session, info), err
	case MergePullForm:
		return mergePullForm(session, info), err
	default:
		return projectForm(info), err
	}
}

func commentForm(name FormName, title, text string) *Form {
	t := translations.T
	save := core.SaveComment{Scope: name.Scope, ID: cmp.Or(name.Comment, core.NewID()), Path: name.Path, File: name.File}
	f := &Form{Title: title, Submit: t("comment.save")}
	f.Fields = []Field{{Name: "text", Label: t("comment.text"), Value: text, Lines: 4}}
	f.action = func(e Entries) (_ core.Action, err error) {
		save.Text = e.Texts["text"]
		save.From, save.To, err = ParseLines(e.Texts["lines"])
		return save, err
	}
	return f
}

// ParseLines reads a line such as 12, or a range such as 12-14. An empty text stands for a whole file.
func ParseLines(text string) (from, to int, _ error) {
	if text == "" {
		return 0, 0, nil
	}
	first, last, isRange := strings.Cut(strings.ReplaceAll(text, "–", "-"), "-")
	if !isRange {
		last = first
	}
	from, fromErr := strconv.Atoi(strings.TrimSpace(first))
	to, toErr := strconv.Atoi(strings.TrimSpace(last))
	if errors.Join(fromErr, toErr) != nil || from < 1 || to < from {
		return 0, 0, core.NewMessage("comment.badLines", "Lines", text)
	}
	return from, to, nil
}

func commitForm(session string, plan core.CommitPlan) *Form {
	t := translations.T
	f := &Form{Title: present.SafeLine(t("commit.title", "Branch", plan.Branch)), Submit: t("commit.submit")}
	f.Fields = []Field{{Name: "message", Label: t("commit.message"), Value: plan.Message, Lines: 3}}
	if len(plan.By(core.UnsureWho)) > 0 {
		f.Help = t("commit.unsureHelp")
	}
	for _, author := range []core.Author{core.UnsureWho, core.ThisSession, core.SomeoneElse} {
		for i, hunk := range plan.By(author) {
			tick := Tick{Name: hunk.ID, On: author == core.ThisSession, Lines: HunkLines(hunk)}
			tick.Label, tick.Detail = HunkName(hunk)
			if i == 0 {
				tick.Heading = t("author." + string(author))
			}
			f.Ticks = append(f.Ticks, tick)
		}
	}
	f.action = func(e Entries) (core.Action, error) {
		return core.Commit{Session: session, Message: e.Texts["message"], Hunks: f.ticked(e)}, nil
	}
	return f
}

// HunkName says where a hunk is, and what it does.
func HunkName(hunk core.Hunk) (place, detail string) {
	file := core.ChangedFile{Kind: hunk.Kind, Added: hunk.Added, Removed: hunk.Removed}
	place = present.SafeLine(core.Comment{Path: hunk.Path, From: hunk.Line}.Place())
	return place, cmp.Or(present.FileLines(file), present.FileKind(file))
}

// HunkLines gives the first lines of a hunk.
func HunkLines(hunk core.Hunk) []present.Line {
	if hunk.Diff == "" {
		return nil
	}
	isHeader := func(line present.Line) bool { return line.Kind == present.AsideLine }
	return slices.DeleteFunc(present.DiffLines(hunk.Diff), isHeader)
}

func squashTick() []Tick { return []Tick{{Name: "squash", Label: translations.T("merge.squash")}} }

func mergeForm(session string, info core.BranchInfo) *Form {
	t := translations.T
	f := &Form{Title: present.SafeLine(t("merge.title", "Base", info.Base)), Submit: t("merge.submit"), Slow: true}
	f.Help = t("merge.noCheck")
	if check := info.Project.Settings[core.CheckCommand]; check != "" {
		f.Help = present.SafeLine(t("merge.checkFirst", "Command", check))
		if info.Behind > 0 {
			f.Help += "\n" + present.SafeLine(t("merge.checksBranchOnly", "Base", info.Base))
		}
	}
	f.Ticks = squashTick()
	f.action = func(e Entries) (core.Action, error) {
		return core.Merge{Session: session, Squash: e.Ticks["squash"]}, nil
	}
	return f
}

func mergePullForm(session string, info core.BranchInfo) *Form {
	f := &Form{Title: translations.T("pull.mergeTitle"), Help: present.Pull(info.Pull.PullSummary), Ticks: squashTick()}
	f.Submit = translations.T("merge.submit")
	f.action = func(e Entries) (core.Action, error) {
		return core.MergePull{Session: session, Squash: e.Ticks["squash"]}, nil
	}
	return f
}

func pullForm(session string, info core.BranchInfo) *Form {
	t := translations.T
	f := &Form{Title: t("pull.title"), Submit: t("pull.submit")}
	f.Help = present.SafeLine(t("pull.help", "N", info.Ahead, "Remote", info.Remote, "Base", info.Base))
	f.Fields = []Field{
		{Name: "title", Label: t("pull.titleField"), Value: info.Title, Lines: 1},
		{Name: "body", Label: t("pull.bodyField"), Value: info.Body, Lines: 4},
	}
	f.Ticks = []Tick{{Name: "draft", Label: t("pull.draft")}}
	f.action = func(e Entries) (core.Action, error) {
		return core.OpenPull{Session: session, Title: e.Texts["title"], Body: e.Texts["body"], Draft: e.Ticks["draft"]}, nil
	}
	return f
}

func projectForm(info core.BranchInfo) *Form {
	t := translations.T
	project := info.Project
	f := &Form{
		Title:  present.SafeLine(filepath.Base(project.Repository)),
		Help:   t("project.help"),
		Submit: t("dialog.save"),
	}
	for _, key := range core.ProjectKeys() {
		field := Field{Name: string(key), Label: t("projectKey." + string(key)), Value: project.Settings[key], Lines: 1}
		if field.Value == "" {
			field.Suggestion = project.Suggested[key]
		}
		f.Fields = append(f.Fields, field)
	}
	f.action = func(e Entries) (core.Action, error) {
		settings := core.ProjectSettings{}
		for name, value := range e.Texts {
			settings[core.ProjectKey(name)] = value
		}
		return core.SetProject{Folder: project.Repository, Settings: settings}, nil
	}
	return f
}

func leftoversForm(machine string, leftovers []core.Leftover) *Form {
	t := translations.T
	f := &Form{Title: t("leftover.title"), Help: t("leftover.none")}
	for _, leftover := range leftovers {
		tick := Tick{Name: leftover.Path, Label: present.PathTail(leftover.Path), Detail: LeftoverState(leftover)}
		tick.Locked = leftover.Kept != nil
		tick.On = !tick.Locked && !leftover.Discarded
		f.Ticks = append(f.Ticks, tick)
		f.Help = ""
		if !tick.Locked {
			f.Submit = t("leftover.remove")
		}
	}
	f.action = func(e Entries) (core.Action, error) {
		return core.RemoveWorktrees{Machine: machine, Paths: f.ticked(e)}, nil
	}
	return f
}

// LeftoverState gives a leftover worktree's size, and says whether it can go.
func LeftoverState(leftover core.Leftover) string {
	switch {
	case leftover.Discarded:
		return translations.T("leftover.discarded")
	case leftover.Kept != nil:
		return present.Join(present.Size(leftover.Size), leftover.Kept.Error())
	}
	return present.Join(present.Size(leftover.Size), translations.T("leftover.safe"))
}

func compareForm(attempts []core.Attempt) *Form {
	t := translations.T
	f := &Form{Title: t("attempt.title")}
	left := slices.DeleteFunc(slices.Clone(attempts), func(a core.Attempt) bool { return a.Discarded })
	for _, attempt := range left {
		id := attempt.Session.ID
		column := Section{Title: AttemptName(attempt, attempts)}
		for _, fact := range AttemptFacts(attempt) {
			column.Rows = append(column.Rows, Row{Text: fact.Name + ": " + fact.Value})
		}
		for i, file := range attempt.Files {
			name := present.Join(present.FileName(file), present.FileLines(file))
			column.Output = append(column.Output, present.TextLines(name, present.HeadingLine)...)
			if i < len(attempt.Diffs) && attempt.Diffs[i] != "" {
				column.Output = append(column.Output, present.DiffLines(attempt.Diffs[i])...)
			}
		}
		if len(left) > 1 {
			keep := FormName{Kind: KeepForm, Scope: core.Scope{Session: id}}
			column.Buttons = []Button{{Label: t("attempt.keep"), Primary: true, Form: keep}}
		}
		check := core.StartJob{Session: id, Job: core.CheckCommand}
		column.Buttons = append(
			column.Buttons,
			Button{Label: t("job.check"), Action: check},
			Button{Label: t("web.open"), Session: id},
		)
		f.Columns = append(f.Columns, column)
	}
	return f
}

// A Fact is one line of a comparison.
type Fact struct{ Name, Value string }

// AttemptFacts gives what attempts are compared by. Every attempt has the same facts.
func AttemptFacts(attempt core.Attempt) []Fact {
	t := translations.T
	const unknown = "–"
	check := unknown
	if attempt.Check != "" {
		check = t("jobState." + string(attempt.Check))
	}
	return []Fact{
		{t("attempt.state"), AttemptState(attempt)},
		{t("way.changes"), cmp.Or(changes.Summary(attempt.Files), unknown)},
		{t("projectKey.check"), check},
		{t("attempt.time"), present.Countdown(attempt.Took)},
		{t("fact.used"), cmp.Or(present.KnownSpending(attempt.Session.Usage), unknown)},
	}
}

func keepForm(session string) *Form {
	t := translations.T
	f := &Form{Title: t("attempt.keepTitle"), Help: t("attempt.keepHelp"), Submit: t("attempt.keepSubmit")}
	f.action = func(Entries) (core.Action, error) { return core.KeepAttempt{Session: session}, nil }
	return f
}

// Key names a form, so that a screen can keep what was typed into it.
func (n FormName) Key() string { return fmt.Sprint(n.Kind, n.Scope.Session, n.Comment, n.Path, n.From) }
