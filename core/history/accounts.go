package history

import (
	"context"
	"log/slog"
	"slices"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/files"
)

type account struct{ agent, folder string }

// noteAccount has the earlier conversations of an account imported, once one of its sessions has been seen.
func (h *History) noteAccount(agent adapter.Agent, folder string) {
	seen := account{agent: agent.Identity().Name, folder: folder}
	if folder == "" || h.accounts[seen] {
		return
	}
	h.accounts[seen] = true
	if err := h.Store.AddAccount(seen.agent, folder); err != nil {
		slog.Warn("cannot store an account's folder", "error", err)
	}
	core.SendLatest(h.newAccount, struct{}{})
}

// transcripts lists those of all the agent's known accounts. Accounts that share them through a link give each once.
func (h *History) transcripts(
	ctx context.Context,
	agent adapter.Connector,
	historian adapter.TranscriptReader,
) []string {
	paths := historian.Transcripts(h.Host)
	folders, _ := h.Store.Accounts(ctx, agent.Identity().Name) // the next import asks again
	if len(folders) == 0 {
		return paths
	}
	for _, folder := range folders {
		paths = append(paths, historian.Transcripts(h.Host.WithAccount(agent, folder))...)
	}
	listed := map[string]bool{}
	return slices.DeleteFunc(paths, func(path string) bool {
		file := files.Resolve(path)
		again := listed[file]
		listed[file] = true
		return again
	})
}
