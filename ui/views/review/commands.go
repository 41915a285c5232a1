package review

import (
	"slices"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present/changes"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// commands collects the commands that apply. Each key works while the tree or the diff has the keyboard.
type commands []widgets.Command

func (c *commands) addIf(applies bool, label string, key fyne.KeyName, run func()) {
	if applies {
		*c = append(*c, widgets.Command{Label: label, Keys: string(key), Run: run})
	}
}

func (c *commands) addGap() { *c = append(*c, widgets.Command{}) }

// Commands gives what can be done with the changes, for the command palette. There is nothing while they are not shown.
func (v *Pane) Commands() []widgets.Command {
	if !v.following() {
		return nil
	}
	return slices.Concat(v.fileCommands(v.current, 0), v.paneCommands(), v.wayCommands())
}

// key carries out a single key, and reports whether it is one of the pane's. Unless it only moves, a key that is
// held down acts once, so that it cannot mark one file after another or start one editor after another.
func (v *Pane) key(name fyne.KeyName, repeated bool) (taken bool) {
	hasKey := func(c widgets.Command) bool { return c.Keys == string(name) && c.Run != nil }
	if name != fyne.KeyA && !slices.ContainsFunc(v.Commands(), hasKey) {
		return false
	}
	if repeated && name != fyne.KeyJ && name != fyne.KeyK {
		return true
	}
	// The key's letter is still on its way, and must not land in a field that the command opens.
	v.env.Do(func() {
		all := v.Commands()
		if name == fyne.KeyA {
			v.showMenu(widgets.AreaOf(v.bar.way), all)
		} else if at := slices.IndexFunc(all, hasKey); at >= 0 {
			all[at].Run()
		}
	})
	return true
}

func (v *Pane) wayCommands() (c commands) {
	c.addGap()
	for _, way := range changes.Ways() {
		command := widgets.Command{Label: way.Label(), Checked: way == v.review.Way, Run: func() { v.chooseWay(way) }}
		if way == changes.SinceSeen && !command.Checked || way == changes.WholeSession && v.review.Way == changes.SinceSeen {
			command.Keys = string(fyne.KeyL)
		}
		c = append(c, command)
	}
	return c
}

// fileCommands gives what can be done with one file. line is the one that the user has pointed at, or 0.
func (v *Pane) fileCommands(id string, line int) (c commands) {
	if v.place(id) < 0 {
		return nil
	}
	t := translations.T
	s := v.diffs.sections[id]
	toggleSeen := func() {
		v.toggleSeen(s)
		v.diffs.scrollTo(v.current) // so that the next key acts on what is in view
	}
	c.addIf(v.review.CanMark() && !s.Seen, t("review.markSeen"), fyne.KeyS, toggleSeen)
	c.addIf(v.review.CanMark() && s.Seen, t("review.markUnseen"), fyne.KeyS, toggleSeen)
	c.addIf(true, t("comment.add"), fyne.KeyC, func() { v.comment(s, line) })
	edit := func() { v.edit(s, line) }
	c.addIf(v.canEdit(s) && line == 0, t("review.edit"), fyne.KeyO, edit)
	c.addIf(v.canEdit(s) && line > 0, t("review.editLine", "N", line), "", edit)
	c.addIf(v.canRestore(s), t("review.restore"), fyne.KeyR, func() { v.confirm(v.scope(), id) })
	c.addGap()
	toggleFold := func() { v.diffs.toggleFold(s) }
	c.addIf(!s.folded, t("review.fold"), fyne.KeyX, toggleFold)
	c.addIf(s.folded, t("review.unfold"), fyne.KeyX, toggleFold)
	toggleWhole := func() { v.diffs.toggleWholeFile(s) }
	c.addIf(s.comparison.Lines > 0 && len(s.opened) == 0, t("review.wholeFile"), fyne.KeyW, toggleWhole)
	c.addIf(len(s.opened) > 0, t("review.onlyChanges"), fyne.KeyW, toggleWhole)
	copyText := func(text string) { fyne.CurrentApp().Clipboard().SetContent(text) }
	if line > 0 {
		selected := v.diffs.selected()
		c.addIf(selected != "", t("review.copySelection"), "", func() { copyText(selected) })
	}
	c.addIf(true, t("review.copyPath"), "", func() { copyText(s.Path) })
	return c
}

// paneCommands gives what can be done with all of the files.
func (v *Pane) paneCommands() (c commands) {
	t := translations.T
	several := len(v.listed) > 1
	c.addGap()
	c.addIf(several, t("review.nextFile"), fyne.KeyJ, func() { v.stepFile(1) })
	c.addIf(several, t("review.previousFile"), fyne.KeyK, func() { v.stepFile(-1) })
	c.addIf(v.neighbour(-1).Number != 0, t("review.earlier"), fyne.KeyLeftBracket, func() { v.stepTurn(-1) })
	c.addIf(v.neighbour(1).Number != 0, t("review.later"), fyne.KeyRightBracket, func() { v.stepTurn(1) })
	c.addIf(v.tree.isOfUse(), t("review.filter"), fyne.KeyF, v.tree.focusFilter)
	c.addGap()
	c.addIf(v.tree.isOfUse() && !v.tree.hidden, t("review.hideTree"), fyne.KeyT, v.tree.toggle)
	c.addIf(v.tree.isOfUse() && v.tree.hidden, t("review.showTree"), fyne.KeyT, v.tree.toggle)
	c.addIf(!theme.Touch && !*v.sideBySide, t("review.sideBySide"), fyne.KeyB, v.toggleSideBySide)
	c.addIf(*v.sideBySide, t("review.unified"), fyne.KeyB, v.toggleSideBySide)
	c.addGap()
	someUnseen := slices.ContainsFunc(v.listed, func(f core.ChangedFile) bool { return !f.Seen })
	someSeen := slices.ContainsFunc(v.listed, func(f core.ChangedFile) bool { return f.Seen })
	c.addIf(v.review.CanMark() && someUnseen, t("review.markAllSeen"), "", func() { v.markListed(true) })
	c.addIf(someSeen, t("review.markAllUnseen"), "", func() { v.markListed(false) })
	c.addIf(len(v.comments) > 0, t("comment.send", "N", len(v.comments)), "", v.sendComments)
	c.addIf(v.review.CanUndo(), t("review.undo"), fyne.KeyU, v.undo)
	c.addIf(true, t("review.reload"), "", v.Reload)
	return c
}
