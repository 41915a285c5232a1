package present

import (
	"cmp"
	"fmt"
	"strings"

	"skerry/core"
	"skerry/platform/files"
	"skerry/platform/lazy"
	"skerry/translations"
)

var (
	markup    = lazy.Regexp("[\\\\`*_\\[\\]<>#|~&!]")
	backticks = lazy.Regexp("`+")
)

// DayFile gives a file's path from its project's folder.
func DayFile(r *core.DayReport, f core.DayFile) string {
	return exactLine(files.NameIn(r.Session(f.Session).Root, f.Path))
}

// DaySession sums up a session's part in a day.
func DaySession(s core.DaySession) string {
	parts := []string{s.Label, t("day.prompts", "Count", s.Prompts), t("day.steps", "Count", s.Steps)}
	if s.Waited >= 1 {
		parts = append(parts, t("day.sessionWaited", "Time", Duration(s.Waited)))
	}
	return Join(parts...)
}

// A Figure is one of a day's totals.
type Figure struct{ Value, Name string }

// DayFigures gives a day's totals.
func DayFigures(r *core.DayReport) []Figure {
	return []Figure{
		{fmt.Sprint(len(r.Sessions)), t("day.sessions")},
		{fmt.Sprint(len(r.Tasks)), t("day.tasks")},
		{fmt.Sprint(len(r.Files)), t("day.files")},
		{fmt.Sprint(len(r.Approvals)), t("day.approvals")},
		{Duration(r.Waited), t("day.waited")},
	}
}

// Asked gives what a request was for.
func Asked(e core.Entry) string { return exactLine(cmp.Or(e.Call.Target, e.Text)) }

// DayMarkdown gives a day's report as Markdown. Outside text is escaped, so that it cannot add markup.
func DayMarkdown(r *core.DayReport) string {
	var out strings.Builder
	project := func(session string) string {
		s := r.Session(session)
		return escapeMarkdown(cmp.Or(s.Project, s.Label))
	}
	section := func(key string, count int) {
		if count > 0 {
			fmt.Fprintf(&out, "\n## %s\n\n", t(key))
		}
	}
	fmt.Fprintf(&out, "# %s\n\n", translations.Date("format.date", r.From))
	if len(r.Sessions) == 0 {
		return out.String() + t("day.empty") + "\n"
	}
	fmt.Fprintln(&out, Join(
		t("day.sessionCount", "Count", len(r.Sessions)),
		t("day.taskCount", "Count", len(r.Tasks)),
		t("evidence.files", "Count", len(r.Files)),
		t("day.approvalCount", "Count", len(r.Approvals)),
		t("day.agentsWaited", "Time", Duration(r.Waited)),
	))
	section("day.sessions", len(r.Sessions))
	for _, s := range r.Sessions {
		title := escapeMarkdown(TitleOrUntitled(s.Title))
		fmt.Fprintf(&out, "- **%s** %s (%s)\n", project(s.ID), title, escapeMarkdown(DaySession(s)))
	}
	section("day.tasks", len(r.Tasks))
	for _, task := range r.Tasks {
		text := escapeMarkdown(Join(task.Prompt, task.Result))
		fmt.Fprintf(&out, "- %s **%s** %s\n", Clock(task.At), project(task.Session), text)
	}
	section("day.files", len(r.Files))
	for _, f := range r.Files {
		fmt.Fprintf(&out, "- **%s** %s\n", project(f.Session), codeSpan(DayFile(r, f)))
	}
	section("day.approvals", len(r.Approvals))
	for _, e := range r.Approvals {
		outcome := escapeMarkdown(Join(Settlement(e.Settlement), Provenance(e.Settlement)))
		fmt.Fprintf(&out, "- %s **%s** %s %s\n", Clock(e.At), project(e.Session), codeSpan(Asked(e)), outcome)
	}
	return out.String()
}

func escapeMarkdown(text string) string { return markup.ReplaceAllString(SafeLine(text), `\$0`) }

// codeSpan quotes text as code, between more backticks than any run of them that it holds.
func codeSpan(text string) string {
	fence := "`"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = strings.Repeat("`", max(len(fence), len(run)+1))
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}
