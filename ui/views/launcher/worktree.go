package launcher

import (
	"slices"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/branchpage"
	"skerry/ui/widgets"
)

// worktreeOptions edits what a new worktree starts from, what it gets, and which other agents get the same task.
type worktreeOptions struct {
	content, extras, others *fyne.Container
	host                    Host
	width                   float32
	kinds                   *widgets.Choices
	name                    *widgets.Field
	branches                widgets.Button
	fetch                   widgets.Fetch[core.ProjectInfo]

	asked   core.DescribeProject
	project core.ProjectInfo
	kind    branchpage.StartKind
	copyEnv bool
	rivals  []string
}

func newWorktreeOptions(host Host) *worktreeOptions {
	p := host.Palette
	o := &worktreeOptions{
		host:   host,
		width:  host.Width - 2*margin,
		name:   widgets.NewField(""),
		extras: widgets.Column(4),
		others: widgets.Stack(),
	}
	var choices []widgets.Choice
	for _, kind := range branchpage.StartKinds() {
		choices = append(choices, widgets.Choice{Value: string(kind), Label: kind.Label()})
	}
	o.kinds = widgets.NewChoices(p, choices, func(kind string) {
		o.name.SetText("")
		o.choose(branchpage.StartKind(kind))
	})
	o.branches = widgets.NewIconButton(
		p,
		translations.T("startFrom.branches"),
		widgets.Down,
		widgets.Quiet,
		o.offerBranches,
	)
	source := widgets.Row(4, widgets.Grow(o.name), o.branches.Tile)
	o.content = widgets.Column(6, widgets.Wrap(o.width, 4, o.kinds.Objects...), source, o.extras, o.others)
	o.content.Hide()
	o.choose(branchpage.NewBranch)
	return o
}

func (o *worktreeOptions) choose(kind branchpage.StartKind) {
	o.kind = kind
	o.kinds.Set(string(kind))
	o.name.SetPlaceHolder(kind.Hint(o.project))
	widgets.ShowIf(kind != branchpage.FromPull, o.branches.Tile)
}

func (o *worktreeOptions) offerBranches() {
	var commands []widgets.Command
	for _, name := range o.project.Branches {
		commands = append(commands, widgets.Command{Label: present.SafeLine(name), Run: func() { o.name.SetText(name) }})
	}
	if len(commands) > 0 {
		widgets.ShowMenu(o.host.Palette, o.host.Canvas, widgets.AreaOf(o.branches.Tile), commands)
	}
}

// follow shows the options of a project while a worktree is wanted.
func (o *worktreeOptions) follow(wanted bool, project core.DescribeProject) {
	widgets.ShowIf(wanted, o.content)
	if !wanted {
		o.fetch.Stop()
		o.asked = core.DescribeProject{}
	} else if project != o.asked {
		o.asked = project
		o.show(core.ProjectInfo{}, nil)
		o.load()
	}
}

func (o *worktreeOptions) load() { o.fetch.Ask(o.host.Env, o.asked, o.show) }

func (o *worktreeOptions) show(project core.ProjectInfo, err error) {
	p := o.host.Palette
	o.copyEnv = o.copyEnv && slices.Equal(project.EnvFiles, o.project.EnvFiles)
	o.project = project
	o.choose(o.kind)
	var rows []fyne.CanvasObject
	if err != nil {
		rows = append(rows, widgets.Prose(present.Problem(err), widgets.Detail, p.Amber, o.width))
	}
	if label := branchpage.CopyLabel(project); label != "" {
		copyEnv := widgets.NewSwitch(p, core.Clip(label, int(o.width)/9), o.copyEnv, func(on bool) { o.copyEnv = on })
		rows = append(rows, widgets.Row(0, copyEnv))
	}
	if text, save := branchpage.SetupLine(project); text != "" {
		row := widgets.Row(8, widgets.Grow(widgets.NewText(text, widgets.Detail, p.Dim)))
		if save != nil {
			use := func() { o.host.Send(save, o.saved) }
			row.Add(widgets.NewButton(p, translations.T("startFrom.use"), widgets.Ordinary, use).Tile)
		}
		rows = append(rows, widgets.Pad(0, 6, row))
	}
	widgets.Fill(o.extras, rows...)
	o.host.Resized()
}

func (o *worktreeOptions) saved(err error) {
	if err != nil {
		o.show(o.project, err)
		return
	}
	o.load()
}

// offerRivals lists the agents other than the chosen one.
func (o *worktreeOptions) offerRivals(offers []core.LaunchOption, chosen string) {
	var switches []fyne.CanvasObject
	var kept []string
	for _, offer := range offers {
		if offer.Name == chosen {
			continue
		}
		on := slices.Contains(o.rivals, offer.Name)
		if on {
			kept = append(kept, offer.Name)
		}
		label := translations.T("startFrom.also", "Agent", present.SafeLine(offer.Label))
		switches = append(switches, widgets.NewSwitch(o.host.Palette, label, on, func(on bool) {
			o.rivals = slices.DeleteFunc(o.rivals, func(name string) bool { return name == offer.Name })
			if on {
				o.rivals = append(o.rivals, offer.Name)
			}
		}))
	}
	o.rivals = kept
	widgets.Fill(o.others, widgets.Wrap(o.width, 4, switches...))
}

// addTo completes a launch. A rival starts with its agent's own settings, since the user has not seen any for it.
func (o *worktreeOptions) addTo(action *core.Launch) (err error) {
	if !action.Worktree {
		return nil
	}
	for _, name := range o.rivals {
		action.Rivals = append(action.Rivals, core.Rival{Agent: name})
	}
	action.Source, err = o.kind.Source(o.name.Text, o.copyEnv)
	return err
}

func (o *worktreeOptions) reset() {
	o.rivals = nil
	o.name.SetText("")
	o.choose(branchpage.NewBranch)
}
