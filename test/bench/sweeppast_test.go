//go:build linux

package bench_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skerry/core"
	"skerry/core/checkpoint/storage"
	"skerry/core/store"
	"skerry/test/agenttest"
)

// This file has the parts of the sweep whose cost depends on the size of the log and of the repository.

// retention times the hourly work on the log, while no Skerry has the database.
func (s *sweeper) retention() {
	db, err := store.Open(s.Path(".skerry/skerry.db"))
	agenttest.Must(s.T, err)
	ctx := s.T.Context()
	s.measure("retention", "an hour of bodies", func() error { return db.Prune(s.Built.Add(time.Hour)) })
	oldest := s.Built.AddDate(0, 0, -s.size.days)
	for hour := range repeats {
		s.measure("retention", "two hours of history", func() error {
			return db.Forget(ctx, oldest.Add(time.Duration(hour+1)*2*time.Hour))
		})
	}
	agenttest.Must(s.T, db.Close())

	checkpoints, err := storage.Open(s.Path(".skerry/checkpoints"))
	agenttest.Must(s.T, err)
	const day = 24 * time.Hour
	s.measure("retention", "checkpoints, none due", func() error {
		return checkpoints.Prune(ctx, time.Now(), 14*day, storage.MaxTotal, nil)
	})
	agenttest.Must(s.T, checkpoints.Close())
}

func (s *sweeper) history() {
	s.read("history", "", s.Worker[:8])
	s.read("history", "all", s.Longest[:8], "--limit=100000")
	timeQuery(s, core.History{Limit: 100}, "", hasItems)
	timeQuery(s, core.History{Skip: s.size.sessions * 9 / 10, Limit: 100}, "far back", hasItems)
	absent := core.HistoryFilter{Project: s.Absent}
	timeQuery(s, core.History{HistoryFilter: absent, Limit: 100}, "a filter that nothing passes", hasNoItems)
	timeQuery(s, core.HistoryKinds{}, "", hasItems)
	timeQuery(s, core.FindSession{Session: s.Typical[:8]}, "", func(found core.Session) bool {
		return found.ID == s.Typical
	})
	s.do(core.Rename{Session: s.Typical, Title: "Renamed"}, "")
	s.do(core.PauseImport{}, "")

	hasEntries := func(page core.TimelinePage) bool { return len(page.Entries) > 0 }
	timeQuery(s, core.Timeline{Session: s.Longest, Limit: core.MaxPage}, "longest session's end", hasEntries)
	timeQuery(s, core.Timeline{Session: s.Longest, First: true, Limit: core.MaxPage}, "its start", hasEntries)
	page := timeQuery(s, core.Timeline{Session: s.Worker, Limit: core.MaxPage}, "short session", hasEntries)
	at := slices.IndexFunc(page.Entries, func(e core.Entry) bool { return e.Result != nil && e.Result.HasBody })
	timeQuery(s, core.EntryBody{Session: s.Worker, Seq: page.Entries[at].Result.Seq}, "", func(body core.Body) bool {
		return len(body.Call.Changes) > 0
	})

	yesterday := s.Built.AddDate(0, 0, -1)
	early := s.Built.AddDate(0, 0, 2-s.size.days)
	s.read("today", "", filepath.Base(s.Repository))
	s.read("today", "long ago", `"prompt"`, "--json", early.Format(time.DateOnly))
	hasTasks := func(day core.DayReport) bool { return len(day.Tasks) > 0 }
	timeQuery(s, core.DayOf(yesterday), "yesterday", hasTasks)
	timeQuery(s, core.DayOf(early), "long ago", hasTasks)
}

func (s *sweeper) search() {
	s.read("search", "", s.Common, s.Common)
	timeQuery(s, core.Search{Text: s.Common, Limit: 100}, "common word", hasItems)
	timeQuery(s, core.Search{Text: s.Unusual, Limit: 100}, "unusual word", hasItems)
	timeQuery(s, core.Search{Text: "größe prüfen", Limit: 100}, "two words", hasItems)
	timeQuery(s, core.Search{Text: s.Common + " " + s.Absent, Limit: 100}, "common and absent", hasNoItems)
	timeQuery(s, core.Search{Text: "直し", Limit: 100}, "two common letters", hasItems)
	timeQuery(s, core.Search{Text: s.Absent[:2], Limit: 100}, "two absent letters", hasNoItems)
	timeQuery(s, core.Search{Text: s.Common + " " + s.Absent[:2], Limit: 100}, "common and two letters", hasNoItems)
	timeQuery(s, core.Search{Text: s.Absent, Limit: 100, Titles: true}, "absent word, with titles", hasNoItems)
}

func (s *sweeper) graph() {
	timeQuery(s, core.Projects{}, "", hasItems)
	timeQuery(
		s,
		core.Branches{Folder: s.Repository},
		"",
		func(list core.BranchList) bool { return len(list.Branches) > 0 },
	)
	hasNodes := func(page core.GraphPage) bool { return len(page.Nodes) > 0 }
	timeQuery(s, core.Graph{Limit: 200}, "all projects", hasNodes)
	timeQuery(s, core.Graph{Folder: s.Repository, Limit: 200}, "busiest project", hasNodes)
	timeQuery(s, core.Graph{Folder: s.Rare, Limit: 200}, "seldom used project", hasNodes)
	s.read("graph", "seldom used project", `"prompted"`, "--repo", s.Rare)
	s.read("graph", "all of the busiest project", s.Worker, "--repo", s.Repository)
}

func hasText(briefing core.Briefing) bool { return briefing.Text != "" }

func (s *sweeper) briefs() {
	s.read("handoff", "--print", "renamed", s.Worker, "codex", "--print")
	s.read("review", "--print", "renamed", s.Worker, "claude-code", "--print")
	timeQuery(s, core.Brief{Session: s.Worker}, "", hasText)
	timeQuery(s, core.Brief{Session: s.Longest}, "longest session", hasText)
	timeQuery(s, core.ChatContext{Topic: core.Topic{Session: s.Longest}}, "longest session", hasText)
	timeQuery(s, core.ChatContext{Topic: core.Topic{Project: s.Repository}}, "project", hasText)
	timeQuery(s, core.ChatContext{Topic: core.Topic{Day: s.Built.AddDate(0, 0, -1)}}, "day", hasText)
}

func hasFiles(set core.ChangeSet) bool { return len(set.Files) > 0 }

func (s *sweeper) changes() {
	s.measureOften("git status", "as a baseline", func() error {
		return s.Command("git", "--no-optional-locks", "-C", s.Repository, "status").Run()
	})
	s.read("changes", "", "note1.md", s.Worker)
	s.read("changes", "--diff", "+renamed", s.Worker, "--diff")
	s.read("changes", "--git", "note1.md", s.Worker, "--git")
	s.read("changes", "--git --diff", "+renamed", s.Worker, "--git", "--diff")
	s.read("restore", "--dry-run", "file1.go", s.Worker, "--last", "--dry-run")
	scopes := []struct {
		remark string
		core.Scope
	}{
		{"session", core.Scope{Session: s.Worker}},
		{"small turn", core.Scope{Session: s.Worker, Turn: 1}},
		{"git's", core.Scope{Session: s.Worker, Git: true}},
		{"longest session's, from the log", core.Scope{Session: s.Longest}},
	}
	for _, scope := range scopes {
		set := timeQuery(s, core.ChangedFiles{Scope: scope.Scope}, scope.remark, hasFiles)
		diff := core.FileDiff{Scope: scope.Scope, File: set.Files[len(set.Files)/2].ID}
		timeQuery(s, diff, scope.remark, func(c core.Comparison) bool { return c.Diff != "" || len(c.Remarks) > 0 })
		if scope.Turn != 0 {
			s.do(core.MarkSeen{Scope: scope.Scope, Files: map[string]string{set.Files[0].ID: set.Files[0].Version}}, "")
			s.Succeed("skerry", "config", "set", "editor", "true")
			s.do(core.OpenInEditor{Scope: scope.Scope, File: diff.File}, "")
			timeQuery(s, core.FileDiffs{Scope: scope.Scope, Files: []string{set.Files[0].ID, diff.File}}, "", hasItems)
			lines := slices.Repeat([]string{`value := compute("text", 1) // a remark`}, 200)
			timeQuery(s, core.Colours{Session: scope.Session, File: "a.go", Lines: lines}, "200 lines", hasItems)
		}
	}
}

// turns times what an agent waits for in the largest repository, and then undoes its work there.
func (s *sweeper) turns() {
	s.measure("checkpoint", "first since the start", func() error {
		s.awaitCheckpoint(s.client)
		return nil
	})
	agent := s.actor("sweeper")
	agent.Send("SessionStart")
	session := s.sessionOf(s.client, agent.Native)
	scope := core.Scope{Session: session}
	hook := func(remark, event string, fields agenttest.Fields) {
		// Asking for the changes waits for a checkpoint that is still under way.
		_, err := core.Ask(s.T.Context(), s.client, core.ChangedFiles{Scope: scope})
		agenttest.Must(s.T, err)
		s.measure("checkpoint", remark, func() error {
			agent.Send(event, fields)
			return nil
		})
	}
	// A tool call of another session makes Skerry scan the files at once.
	// Without one, a session's scans are seconds apart in a repository of this size.
	neighbour := s.actor("neighbour")
	neighbour.Prompt("Look around")
	command := func(remark string) {
		neighbour.Run("true")
		call := agenttest.Bash("make")
		call["tool_use_id"] = core.NewID()
		hook(remark, "PreToolUse", call)
		agent.Send("PostToolUse", call)
	}
	for n := range repeats {
		hook("start of a turn", "UserPromptSubmit", agenttest.Fields{"prompt": "Tidy up"})
		command("before a command")
		agent.Write(sourceFile(s.size.files-1-n), "tidy\n")
		agent.Write(fmt.Sprint("tidy", n), "new\n")
		command("before a command, after a new file")
		hook("end of a turn", "Stop", agenttest.Fields{"last_assistant_message": "It is tidy."})
	}
	neighbour.Finish("All is well.")
	neighbour.Send("SessionEnd")
	s.run("restore", "a turn of two files", session, "--last")
	s.run("restore", "--undo", session, "--undo")
	agent.Prompt("Rename it everywhere")
	agent.Run(fmt.Sprintf("git ls-files | tail -%d | xargs sed -i '1s/^/tidy /'", s.size.files/50))
	hook("end of a turn that rewrote one file in 50", "Stop", nil)
	s.awaitTurn(s.client, session, repeats+3, false)
	s.run("restore", "that turn", session, "--last", "--force")
	s.do(core.CloseTurn{Session: session}, "")

	set := timeQuery(s, core.ChangedFiles{Scope: scope}, "live session", hasFiles)
	all := core.Restore{Scope: scope}
	for _, file := range set.Files {
		all.Files = append(all.Files, file.ID)
	}
	s.do(all, "six files")
	if left := s.Succeed("git", "-C", s.Repository, "status", "--short"); strings.Contains(left, "tidy") {
		s.T.Errorf("the restore has left %.300s", left)
	}
	agent.Send("SessionEnd")
}

func (s *sweeper) erasing() {
	s.do(core.Erase{Kind: core.RecordingData}, "recordings")
	s.run("erase", "chats", "chats", "--yes")
	s.run("erase", "context", "context", "--yes")
	s.run("erase", "history", "history", "--yes")
	past, err := core.Ask(context.Background(), s.client, core.History{Limit: 1})
	if err != nil || len(past) > 0 {
		s.T.Errorf("after erasing, the history is %+v, %v", past, err)
	}
}
