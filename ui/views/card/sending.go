package card

import (
	"errors"
	"slices"
	"strings"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets/theme"
)

func (c *Card) answer(action core.Action) { c.answerVia(c.host.Via, action) }

func (c *Card) answerVia(via core.Via, action core.Action) { c.send(via, func(error) {}, action) }

// send locks the card until the next snapshot takes it away, or one of the actions fails. It calls done for each.
// The last action is the one for the card's own request.
func (c *Card) send(via core.Via, done func(error), actions ...core.Action) {
	if c.closed || c.answered || c.settling.Pending() {
		return
	}
	if c.warnsOfUnusedWords(actions[0]) {
		return
	}
	c.lock(true)
	env := c.host.Env
	env.Via = via
	for i, action := range actions {
		env.Send(action, func(err error) {
			if isOwn := i == len(actions)-1; isOwn && errors.Is(err, core.ErrSettled) && c.host.TooLate != nil {
				c.host.TooLate()
			}
			if err != nil && !c.closed {
				c.lock(false)
				c.fail(err)
			}
			if err == nil {
				c.dropUsedWords(action)
			}
			done(err)
		})
	}
}

// warnsOfUnusedWords holds the first tap on Allow back while a reason is typed, since a thumb may take Allow for Send.
func (c *Card) warnsOfUnusedWords(action core.Action) bool {
	if !theme.Touch || c.warned || !allows(action) || strings.TrimSpace(c.host.Draft.Get()) == "" {
		return false
	}
	c.warned = true
	c.say(translations.T("web.wordsUnused"))
	c.Settle()
	return true
}

func allows(action core.Action) bool {
	switch a := action.(type) {
	case core.Allow:
		return true
	case core.SaveRulesAndDecide:
		return slices.ContainsFunc(a.Rules, func(rule core.Rule) bool { return rule.Effect == core.Allowed })
	}
	return false
}

// dropUsedWords takes out of the draft what an action has taken along. A composer does that for its own field.
func (c *Card) dropUsedWords(action core.Action) {
	if _, isDismissal := action.(core.Dismiss); isDismissal || allows(action) {
		return
	}
	if len(c.host.Draft.Answers()) > 0 {
		c.host.Draft.SetAnswers(nil)
	}
	if c.host.Composer == nil {
		c.host.Draft.Set("")
	}
}

// lock keeps a second answer from overtaking one that is on its way. On a phone, where that can take long, it shows.
func (c *Card) lock(locked bool) {
	c.answered = locked
	if !theme.Touch {
		return
	}
	c.enable(!locked)
	c.deadline.Set("", c.host.Palette.Dim)
	c.tick()
}

func (c *Card) fail(err error) {
	if !errors.Is(err, core.ErrSettled) {
		c.say(present.Problem(err))
	}
}
