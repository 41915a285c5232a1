package view

import (
	"context"
	"time"

	"skerry/core"
	"skerry/ui/present"
	"skerry/ui/present/branchpage"
)

// A BranchPage is a session's Branch tab.
type BranchPage struct {
	Sections []PageSection
	// AgainMs is how soon it is to be asked for again.
	AgainMs int
}

// A PageSection is a [branchpage.Section].
type PageSection struct {
	Title   string
	Rows    []PageRow
	Output  []Line
	Buttons []PageButton
}

// A PageRow is a [branchpage.Row].
type PageRow struct {
	Text, Detail string
	State        core.State
	Buttons      []PageButton
}

// A PageButton is a [branchpage.Button].
type PageButton struct {
	Label, Link, Session string
	Primary, WholeBranch bool
	Call                 *Call                `json:",omitempty"`
	Form                 *branchpage.FormName `json:",omitempty"`
}

func (v *Views) branch(ctx context.Context, q OfSession) (BranchPage, error) {
	s, err := v.await(ctx, q.Session)
	if err != nil {
		return BranchPage{}, err
	}
	facts, err := branchpage.Load(ctx, v.client, *s)
	page := BranchPage{Sections: sectionsOf(facts.Sections(time.Now()))}
	page.AgainMs = int(branchpage.ReloadEvery.Milliseconds())
	if facts.Running() {
		page.AgainMs = 2 * int(branchpage.JobsEvery.Milliseconds())
	}
	return page, err
}

func sectionsOf(sections []branchpage.Section) (all []PageSection) {
	for _, s := range sections {
		section := PageSection{Title: s.Title, Output: linesOf(s.Output), Buttons: buttonsOf(s.Buttons...)}
		for _, row := range s.Rows {
			section.Rows = append(section.Rows, PageRow{row.Text, row.Detail, row.State, buttonsOf(row.Buttons...)})
		}
		all = append(all, section)
	}
	return all
}

func buttonsOf(buttons ...branchpage.Button) (all []PageButton) {
	for _, b := range buttons {
		button := PageButton{Label: b.Label, Link: b.Link, Session: b.Session, Call: callOf(b.Action)}
		button.Primary = b.Primary
		button.WholeBranch = b.WholeBranch
		if b.Form.Kind != "" {
			button.Form = &b.Form
		}
		all = append(all, button)
	}
	return all
}

// A PageForm is a [branchpage.Form].
type PageForm struct {
	// Key names the form, for its draft and for [Submitting].
	Key, Title, Help, Submit string
	Fields                   []branchpage.Field
	Ticks                    []PageTick
	Columns                  []PageSection
	Slow                     bool
	AgainMs                  int
}

// A PageTick is a [branchpage.Tick].
type PageTick struct {
	Name, Label, Detail, Heading string
	On, Locked                   bool
	Lines                        []Line
}

func (v *Views) branchForm(ctx context.Context, name branchpage.FormName) (PageForm, error) {
	form, err := branchpage.Open(ctx, v.client, name)
	if err != nil {
		return PageForm{}, err
	}
	v.mu.Lock()
	v.form = form
	v.formKey = name.Key()
	v.mu.Unlock()
	page := PageForm{Key: name.Key(), Title: form.Title, Help: form.Help, Submit: form.Submit, Fields: form.Fields}
	page.Columns = sectionsOf(form.Columns)
	page.Slow = form.Slow
	if len(form.Columns) > 0 {
		page.AgainMs = int(branchpage.CompareEvery.Milliseconds())
	}
	for _, t := range form.Ticks {
		page.Ticks = append(page.Ticks, PageTick{t.Name, t.Label, t.Detail, t.Heading, t.On, t.Locked, linesOf(t.Lines)})
	}
	return page, nil
}

// Submitting has what the user has entered into the latest form.
type Submitting struct {
	Key string
	branchpage.Entries
}

func (v *Views) branchCall(_ context.Context, q Submitting) (Call, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.form == nil || v.formKey != q.Key || v.form.Submit == "" {
		return Call{}, core.NewMessage("commit.changed")
	}
	action, err := v.form.Action(q.Entries)
	if err != nil {
		return Call{}, err
	}
	return *callOf(action), nil
}

// A PageComment is a comment, to be shown under its last line or, for line 0, under its file's name.
type PageComment struct {
	ID, Path, Place, Text string
	Line                  int
}

func addComments(all *Changes, comments []core.Comment) {
	session := all.Scope.Session
	if len(comments) > 0 {
		all.Send = &buttonsOf(branchpage.SendComments(session, len(comments)))[0]
	}
	for _, c := range branchpage.Inline(comments, all.Scope) {
		all.Comments = append(all.Comments, PageComment{c.ID, c.Path, branchpage.PlaceOf(c), present.SafeText(c.Text), c.To})
	}
}

// OfProject names a folder on a workstation.
type OfProject struct{ Machine, Folder string }

// WorktreeForm has what the launcher offers for a new worktree.
type WorktreeForm struct {
	Kinds []Choice
	// Hints say what to type, by kind.
	Hints           map[string]string
	Branches        []string
	CopyLabel, Note string
}

func (v *Views) worktreeForm(ctx context.Context, q OfProject) (WorktreeForm, error) {
	project, err := core.Ask(ctx, v.client, core.DescribeProject{Machine: q.Machine, Folder: q.Folder})
	form := WorktreeForm{Hints: map[string]string{}, Branches: project.Branches, CopyLabel: branchpage.CopyLabel(project)}
	form.Note, _ = branchpage.SetupLine(project)
	for _, kind := range branchpage.StartKinds() {
		form.Kinds = append(form.Kinds, Choice{Value: string(kind), Label: kind.Label()})
		form.Hints[string(kind)] = kind.Hint(project)
	}
	return form, err
}

// Sourcing is what the user has chosen for a new worktree.
type Sourcing struct {
	Kind    branchpage.StartKind
	Name    string
	CopyEnv bool
}

func (*Views) worktreeSource(_ context.Context, q Sourcing) (core.WorktreeSource, error) {
	return q.Kind.Source(q.Name, q.CopyEnv)
}
