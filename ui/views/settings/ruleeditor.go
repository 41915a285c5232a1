package settings

import (
	"cmp"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const maxPastShown = 8

// A ruleEditor writes a new rule or changes one, and shows as it goes what the rule would have settled.
type ruleEditor struct {
	env     widgets.Env
	palette *theme.Palette

	content, trial          *fyne.Container
	title                   *widgets.Text
	effects, kinds          *widgets.Choices
	pattern, project, agent *widgets.Field
	typing                  widgets.Alarm

	effect    core.Verdict
	kind      core.RuleKind
	replacing *core.Rule
}

func newRuleEditor(env widgets.Env, p *theme.Palette) *ruleEditor {
	e := &ruleEditor{
		env: env, palette: p, trial: widgets.Column(4), title: widgets.NewText("", widgets.Strong, p.Text),
		pattern: newEntry(translations.T("rules.patternHint")), project: newEntry(translations.T("rules.projectHint")),
		agent: newEntry(translations.T("rules.agentHint")),
	}
	e.effects = widgets.NewChoices(p, []widgets.Choice{
		{
			Value: string(core.Allowed),
			Label: translations.T("card.allow"),
		},
		{Value: string(core.Denied), Label: translations.T("card.deny")},
	}, func(value string) { e.choose(core.Verdict(value), e.kind) })
	var kinds []widgets.Choice
	for _, kind := range core.RuleKinds() {
		kinds = append(kinds, widgets.Choice{Value: string(kind), Label: translations.T("kind." + string(kind))})
	}
	e.kinds = widgets.NewChoices(p, kinds, func(value string) { e.choose(e.effect, core.RuleKind(value)) })
	for _, entry := range []*widgets.Field{e.pattern, e.project, e.agent} {
		entry.OnChanged = func(string) { e.choose(e.effect, e.kind) }
		entry.OnSubmitted = func(string) { e.save() }
	}
	e.content = panel(p,
		widgets.Row(8, widgets.Grow(e.title), e.effects.Container),
		e.kinds.Container,
		e.pattern,
		e.project,
		e.agent,
		e.trial,
		widgets.Row(8,
			widgets.Space(),
			widgets.NewButton(p, translations.T("rules.clear"), widgets.Quiet, func() { e.load(nil) }).Tile,
			widgets.NewButton(p, translations.T("rules.save"), widgets.Primary, e.save).Tile,
		),
	)
	e.load(nil)
	return e
}

// load starts editing a rule or, with nil, a new one.
func (e *ruleEditor) load(rule *core.Rule) {
	e.replacing = rule
	title := translations.T("rules.change")
	if rule == nil {
		title = translations.T("rules.new")
		rule = &core.Rule{Effect: core.Allowed, Kind: core.CommandRule}
	}
	e.title.Set(title, e.palette.Text)
	e.pattern.SetText(rule.Pattern)
	e.project.SetText(rule.Project)
	e.agent.SetText(rule.Agent)
	e.choose(rule.Effect, rule.Kind)
}

func (e *ruleEditor) choose(effect core.Verdict, kind core.RuleKind) {
	e.effect = effect
	e.kind = kind
	e.effects.Set(string(effect))
	e.kinds.Set(string(kind))
	e.typing.Stop()
	if e.pattern.Text == "" {
		e.trial.Hide()
	} else {
		e.typing.Set(e.env, typingTime, e.try)
	}
}

func (e *ruleEditor) rule() core.Rule {
	return core.Rule{
		Effect: e.effect, Kind: e.kind, Pattern: strings.TrimSpace(e.pattern.Text),
		Project: strings.TrimSpace(e.project.Text), Agent: strings.TrimSpace(e.agent.Text),
	}
}

func (e *ruleEditor) try() {
	p := e.palette
	rule := e.rule()
	widgets.Ask(e.env, core.TryRule{Rule: rule}, func(trial core.RuleTrial, err error) {
		if rule != e.rule() {
			return
		}
		showFailure(e.trial, err)
		if err != nil {
			return
		}
		lines := []fyne.CanvasObject{
			widgets.NewText(translations.T("rules.trial", "N", len(trial.Settled), "Count", trial.Looked), widgets.Body, p.Dim),
		}
		for _, past := range trial.Settled[:min(len(trial.Settled), maxPastShown)] {
			verdict := translations.T("past." + cmp.Or(string(past.Verdict), "neutral"))
			then := present.Join(past.At.Local().Format(time.DateOnly), verdict)
			lines = append(lines, widgets.Row(8,
				widgets.Grow(widgets.NewText(present.SafeLine(past.Call.Target), widgets.Code, p.Text)),
				widgets.NewText(then, widgets.Detail, p.Dim).Whole(),
			))
		}
		e.trial.Show()
		widgets.Fill(e.trial, lines...)
		e.content.Refresh()
	})
}

func (e *ruleEditor) save() {
	change := core.ChangeRules{Add: []core.Rule{e.rule()}}
	if e.replacing != nil {
		change.Remove = []string{e.replacing.ID()}
	}
	e.env.Send(change, func(err error) {
		showFailure(e.trial, err)
		if err == nil {
			e.load(nil)
		}
	})
}
