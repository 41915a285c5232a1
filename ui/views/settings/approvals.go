package settings

import (
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"skerry/core"
	"skerry/translations"
	"skerry/ui/present"
	"skerry/ui/views/card"
	"skerry/ui/widgets"
	"skerry/ui/widgets/theme"
)

const (
	// typingTime is how long typing must pause before the core is asked about what was typed.
	typingTime = 250 * time.Millisecond
	maxListed  = 50
)

// approvalsSection lists and edits the rules, and tries commands against them.
type approvalsSection struct {
	env     widgets.Env
	palette *theme.Palette

	content, notices, list, verdict, failure *fyne.Container
	editor                                   *ruleEditor
	filter, command, folder                  *widgets.Field
	typing                                   widgets.Alarm

	rules        []core.Rule
	version      string
	shownNotices []core.Notice
}

func newApprovalsSection(env widgets.Env, p *theme.Palette) *approvalsSection {
	s := &approvalsSection{
		env:     env,
		palette: p,
		notices: widgets.Column(12),
		list:    widgets.Column(8),
		verdict: widgets.Column(4),
		failure: widgets.Column(0),
		editor:  newRuleEditor(env, p),
		filter:  newEntry(translations.T("rules.filter")),
		command: newEntry(translations.T("rules.commandHint")),
		folder:  newEntry(translations.T("rules.folderHint")),
	}
	for _, empty := range []fyne.CanvasObject{s.notices, s.verdict, s.failure} {
		empty.Hide()
	}
	s.filter.OnChanged = func(string) { s.drawList() }
	s.command.OnChanged = func(string) { s.typing.Set(env, typingTime, s.check) }
	s.folder.OnChanged = s.command.OnChanged
	s.content = widgets.Column(12,
		widgets.Paragraph(translations.T("rules.help"), widget.LowImportance),
		s.notices,
		panel(p, widgets.NewText(translations.T("rules.title"), widgets.Strong, p.Text), s.filter, s.list, s.failure),
		s.editor.content,
		panel(p, widgets.NewText(translations.T("rules.test"), widgets.Strong, p.Text),
			s.command, s.folder, s.verdict),
	)
	s.drawList()
	return s
}

func (s *approvalsSection) draw(snapshot *core.Snapshot) {
	if !slices.Equal(snapshot.Notices, s.shownNotices) {
		s.shownNotices = snapshot.Notices
		panels := make([]fyne.CanvasObject, len(snapshot.Notices))
		for i, notice := range snapshot.Notices {
			host := card.Host{Env: s.env, Palette: s.palette.OnPanel(), Width: leastPanelWidth}
			panels[i] = panel(s.palette, card.NewNotice(host, notice))
		}
		widgets.ShowIf(len(panels) > 0, s.notices)
		widgets.Fill(s.notices, panels...)
		s.content.Refresh()
	}
	if version := snapshot.RulesVersion; version != s.version {
		s.version = version
		widgets.Ask(s.env, core.Rules{}, func(rules []core.Rule, err error) {
			showFailure(s.failure, err)
			if version == s.version {
				s.rules = rules
				s.drawList()
				s.check()
			}
		})
	}
}

func (s *approvalsSection) drawList() {
	p := s.palette
	var rows []fyne.CanvasObject
	matching := 0
	for _, rule := range s.rules {
		if !strings.Contains(rule.Pattern+" "+present.RuleScope(rule), s.filter.Text) {
			continue
		}
		matching++
		if matching > maxListed {
			continue
		}
		remove := func() {
			s.env.Send(core.ChangeRules{Remove: []string{rule.ID()}}, func(err error) { showFailure(s.failure, err) })
		}
		rows = append(rows, widgets.Row(8,
			verdictIcon(p, rule.Effect),
			widgets.Grow(widgets.Column(2,
				widgets.NewText(present.Pattern(rule), widgets.Code, p.Text),
				widgets.NewText(present.RuleScope(rule), widgets.Detail, p.Dim),
			)),
			widgets.NewButton(p, translations.T("rules.edit"), widgets.Quiet, func() { s.editor.load(&rule) }).Tile,
			widgets.NewIconButton(p, translations.T("notice.remove"), widgets.Cross, widgets.Quiet, remove).Tile,
		))
	}
	if len(s.rules) == 0 {
		rows = append(rows, widgets.NewText(translations.T("rules.none"), widgets.Body, p.Dim))
	} else if matching > maxListed {
		rows = append(rows, widgets.NewText(translations.T("rules.more", "N", matching-maxListed), widgets.Detail, p.Dim))
	}
	widgets.ShowIf(len(s.rules) > 8 || s.filter.Text != "", s.filter)
	widgets.Fill(s.list, rows...)
	s.content.Refresh()
}

func verdictIcon(p *theme.Palette, verdict core.Verdict) fyne.CanvasObject {
	switch verdict {
	case core.Allowed:
		return widgets.NewIcon(widgets.Tick, p.Green)
	case core.Denied:
		return widgets.NewIcon(widgets.Cross, p.Coral)
	default:
		return widgets.NewIcon(widgets.Diamond, p.Amber)
	}
}

func (s *approvalsSection) check() {
	p := s.palette
	command := s.command.Text
	widgets.ShowIf(command != "", s.verdict)
	if command == "" {
		return
	}
	subject := core.Subject{Cwd: strings.TrimSpace(s.folder.Text), Call: core.Call{Kind: core.CallRun, Command: command}}
	widgets.Ask(s.env, core.CheckCall{Subject: subject}, func(ruling core.Ruling, err error) {
		showFailure(s.failure, err)
		if err != nil || command != s.command.Text {
			return
		}
		lines := []fyne.CanvasObject{
			widgets.Row(8,
				verdictIcon(p, ruling.Verdict),
				widgets.Grow(widgets.NewText(present.Ruling(ruling), widgets.Body, p.Text)),
			),
		}
		for _, reason := range present.Risks(ruling.Risks) {
			lines = append(lines, widgets.Row(8,
				widgets.NewIcon(widgets.Triangle, p.Coral),
				widgets.Grow(widgets.NewText(reason, widgets.Body, p.Coral)),
			))
		}
		widgets.Fill(s.verdict, lines...)
		s.content.Refresh()
	})
}
