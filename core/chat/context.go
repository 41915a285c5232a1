package chat

import (
	"context"
	"maps"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/handoff/brief"
)

const (
	contextLimit = 24_000
	projectNodes = 150
	// historyLimit is the most bytes of earlier exchanges that are sent with a question.
	historyLimit = 60_000

	systemPrompt = "You answer a developer's questions about the work of their coding agents, in Markdown. " +
		"You have no tools, and cannot see their files. " +
		"Go by the record that they send, and say so when it does not tell."
	beforeContext = "Here is the record for my questions."
)

// topicContext writes the brief that is sent with questions about a session, a project or a day.
func (c *Chats) topicContext(ctx context.Context, q core.ChatContext) (core.Briefing, error) {
	environ := c.Host().Environ
	topic := q.Topic
	switch {
	case topic.Session != "":
		session, err := core.Ask(ctx, c.Hub, core.FindSession{Session: topic.Session})
		if err != nil {
			return core.Briefing{}, err
		}
		return c.Session(ctx, brief.MaskFor(environ, session), session, brief.Uncommitted, contextLimit)
	case topic.Project != "":
		page, err := core.Ask(ctx, c.Hub, core.Graph{Folder: topic.Project, Limit: projectNodes})
		folders := map[string]bool{topic.Project: true}
		for _, node := range page.Nodes {
			folders[node.Worktree] = true
		}
		return brief.Project(maskOf(environ, folders), topic.Project, page, contextLimit), err
	case !topic.Day.IsZero():
		report, err := core.Ask(ctx, c.Hub, core.DayOf(topic.Day))
		folders := map[string]bool{}
		for _, session := range report.Sessions {
			folders[session.Root] = true
		}
		return brief.Day(maskOf(environ, folders), report, contextLimit), err
	}
	return core.Briefing{Limit: contextLimit}, nil
}

func maskOf(environ []string, folders map[string]bool) brief.Mask {
	return brief.NewMask(environ, slices.Collect(maps.Keys(folders))...)
}

// messages returns the earlier questions and replies in turn, and then the new question. It leaves out the exchanges
// that got no reply, and the oldest ones of a long chat. The context goes before the first question that remains.
func messages(earlier []core.Exchange, question, context string) []string {
	all := []string{question}
	size := 0
	for _, e := range slices.Backward(earlier) {
		size += len(e.Question) + len(e.Reply)
		if size > historyLimit {
			break
		}
		if strings.TrimSpace(e.Reply) != "" {
			all = slices.Insert(all, 0, e.Question, e.Reply)
		}
	}
	if context != "" {
		all[0] = brief.Seal(beforeContext, context) + "\n\n" + all[0]
	}
	return all
}
