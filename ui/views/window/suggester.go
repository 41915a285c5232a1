package window

import (
	"slices"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/present/compose"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

// What a list of suggestions offers.
type offering int

const (
	offeringNothing offering = iota
	offeringFiles
	offeringCommands
	offeringPrompts
)

// A suggester completes what is typed in the composer: files after "@", commands after "/", and whole prompts.
type suggester struct {
	composer *composer
	list     *suggestionList
	offering offering

	files    widgets.Fetch[[]string]
	listing  widgets.Fetch[[]core.AgentCommand]
	recalled widgets.Fetch[[]core.Prompt]

	commands   []core.AgentCommand
	prompts    []core.Prompt
	promptsOf  string // the session that is shown, once its prompts have been asked for
	savedFirst bool
}

func newSuggester(c *composer) *suggester {
	s := &suggester{composer: c}
	s.list = newSuggestionList(c.palette, s.listChanged, s.click, s.promptButtons)
	return s
}

// listChanged has Tab stay in the field for as long as there is something to complete.
func (s *suggester) listChanged() {
	c := s.composer
	c.field.OnTab = nil
	if len(s.list.suggestions) > 0 {
		c.field.OnTab = func(bool) { s.complete(s.list.suggestions[max(s.list.marked, 0)]) }
	}
	c.drawState()
	c.resized()
}

// follow keeps the prompts at hand, since the palette lists them without asking.
func (s *suggester) follow(session *core.Session) {
	if session.ID != s.promptsOf {
		s.close()
		s.promptsOf = session.ID
		s.askForPrompts()
	}
}

func (s *suggester) leave() {
	s.close()
	s.promptsOf = ""
}

func (s *suggester) close() {
	s.offering = offeringNothing
	s.files.Stop()
	s.listing.Stop()
	s.commands = nil
	s.list.hide()
}

// update offers whatever fits the text that the user has just changed.
func (s *suggester) update() {
	c := s.composer
	word, _, mentions := compose.Mention(c.typed())
	switch {
	case mentions:
		if s.offering != offeringFiles {
			s.close()
		}
		s.offering = offeringFiles
		s.files.Ask(c.env, core.ProjectFiles{Session: c.session.ID, Typed: word}, s.showFiles)
	case !c.replying && compose.BeginsCommand(c.editor.Written()):
		if s.offering != offeringCommands {
			s.close()
			s.offering = offeringCommands
			s.listing.Ask(c.env, core.AgentCommands{Session: c.session.ID}, func(commands []core.AgentCommand, _ error) {
				s.commands = commands
				s.showCommands()
			})
		}
		s.showCommands()
	case s.offering != offeringNothing:
		s.close()
	}
}

// moved closes the list of files once the caret has left its word.
func (s *suggester) moved() {
	if s.offering != offeringFiles {
		return
	}
	if _, _, mentions := compose.Mention(s.composer.typed()); !mentions {
		s.close()
	}
}

func (s *suggester) showFiles(paths []string, err error) {
	footer := translations.T("composer.fileKeys")
	if err != nil {
		footer = present.Problem(err)
	} else if len(paths) == 0 {
		footer = translations.T("composer.noFiles")
	}
	s.list.show(compose.Files(paths), 0, footer)
}

// showCommands marks no command, so that Enter sends the text until the user has moved to one.
func (s *suggester) showCommands() {
	c := s.composer
	footer := translations.T("composer.commandKeys")
	if c.not.Command != nil {
		footer = present.Problem(c.not.Command)
	}
	suggestions := compose.Commands(c.session.ID, s.commands, c.editor.Written(), c.not.Command == nil)
	if len(suggestions) == 0 && c.editor.Written() != "/" {
		s.list.hide()
		return
	}
	marked := -1
	if current := s.list.current(); current != nil {
		marked = slices.IndexFunc(suggestions, func(other compose.Suggestion) bool { return other.Label == current.Label })
	}
	s.list.show(suggestions, marked, footer)
}

// recall offers the saved and the earlier prompts.
func (s *suggester) recall(savedFirst bool) {
	if theme.Touch {
		return
	}
	s.close()
	s.offering = offeringPrompts
	s.savedFirst = savedFirst
	s.showPrompts(0)
	s.askForPrompts()
}

func (s *suggester) askForPrompts() {
	if theme.Touch { // they are kept where they were typed, and a phone has no core of its own
		return
	}
	s.recalled.Ask(s.composer.env, core.Prompts{Session: s.composer.session.ID}, func(prompts []core.Prompt, _ error) {
		changed := !slices.Equal(prompts, s.prompts)
		s.prompts = prompts
		if changed && s.offering == offeringPrompts {
			s.showPrompts(max(s.list.marked, 0))
		}
	})
}

func (s *suggester) showPrompts(marked int) {
	footer := translations.T("composer.promptKeys", "Keys", chord(fyne.KeyS))
	if len(s.prompts) == 0 {
		footer = translations.T("composer.noPrompts")
	}
	s.list.show(compose.Prompts(s.prompts, s.savedFirst), marked, footer)
}

func (s *suggester) promptButtons(prompt core.Prompt) []fyne.CanvasObject {
	button := func(key string, shape widgets.Shape, action func()) fyne.CanvasObject {
		tile := widgets.NewIconTile(s.composer.palette, translations.T(key), shape, func() {
			action()
			s.composer.takeKeyboard()
		})
		tile.Disable()
		return tile
	}
	remove := button("composer.deletePrompt", widgets.Cross, func() { s.remove(prompt.Text) })
	if prompt.Saved {
		return []fyne.CanvasObject{remove}
	}
	return []fyne.CanvasObject{button("composer.savePrompt", widgets.Pin, func() { s.keep(prompt.Text, true) }), remove}
}

// savePrompt saves the prompt that is marked, or else the draft, and shows it among the others.
func (s *suggester) savePrompt() {
	c := s.composer
	if marked := s.list.current(); marked != nil && marked.Prompt != nil {
		s.keep(marked.Text, true)
	} else if c.editor.Written() != "" {
		s.keep(compose.Expand(c.draft(), c.editor.Written()), true)
	}
}

func (s *suggester) keep(text string, saved bool) {
	c := s.composer
	if theme.Touch {
		return
	}
	c.env.Send(core.KeepPrompt{Prompt: core.Prompt{Text: text, Saved: saved}}, func(err error) {
		s.askForPrompts()
		if !saved { // the user has not asked for this, and need not hear of it
			return
		}
		c.report(err)
		if err == nil && s.offering == offeringNothing {
			c.hint.Set(translations.T("composer.promptSaved", "Keys", chord(fyne.KeyR)), c.palette.Green)
		}
	})
}

func (s *suggester) remove(text string) {
	s.composer.env.Send(core.DeletePrompt{Text: text}, func(err error) {
		s.composer.report(err)
		s.askForPrompts()
	})
}

// key sees the field's keys first, and reports whether the list took one.
func (s *suggester) key(name fyne.KeyName) (taken bool) {
	c := s.composer
	marked := s.list.current()
	enter := name == fyne.KeyReturn || name == fyne.KeyEnter
	switch {
	case !s.list.content.Visible():
		return false
	case name == fyne.KeyEscape:
		s.close()
	case name == fyne.KeyUp:
		s.list.move(1)
	case name == fyne.KeyDown:
		s.list.move(-1)
	case marked == nil:
		return false
	case enter:
		if !c.field.Repeated() || marked.Action == nil {
			s.pick(*marked)
		}
	case name == fyne.KeyDelete && marked.Prompt != nil && c.editor.Written() == "":
		if !c.field.Repeated() {
			s.remove(marked.Text)
		}
	default:
		return false
	}
	return true
}

// click picks a suggestion. The card that this uncovers must not take the second half of a double click.
func (s *suggester) click(suggestion compose.Suggestion) {
	s.pick(suggestion)
	if s.composer.card != nil {
		s.composer.card.Settle()
	}
}

// pick runs a command, and puts anything else in the field.
func (s *suggester) pick(suggestion compose.Suggestion) {
	c := s.composer
	c.takeKeyboard()
	if suggestion.Action == nil {
		s.complete(suggestion)
	} else {
		c.submit(suggestion.Action)
	}
}

func (s *suggester) complete(suggestion compose.Suggestion) {
	c := s.composer
	c.edited = false // the key that has completed the text must not also send it
	switch s.offering {
	case offeringFiles:
		_, from, _ := compose.Mention(c.typed())
		c.edit(compose.Replace(c.typed(), from, suggestion.Text))
		s.update()
	case offeringCommands:
		c.edit(compose.Replace(core.Typed{}, 0, suggestion.Text))
		s.showCommands()
		s.list.move(1) // the user has picked it, and now adds its arguments
	case offeringPrompts:
		s.close()
		c.insert(suggestion.Text)
	case offeringNothing:
	}
}
