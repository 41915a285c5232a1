package adapter

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skerry/core"
	"skerry/platform/files"
)

// An AccountHolder is an [Agent] that keeps its login and its conversations in a folder which a variable can move.
// People give each of their accounts such a folder.
type AccountHolder interface {
	// Accounts says how that folder is found.
	Accounts() Accounts
}

// Accounts describes an agent's account folders.
type Accounts struct {
	Variable string
	// Usual is the folder, from the home, when the variable is not set.
	Usual string
	// Transcripts matches a transcript's path from the folder, if that always tells which folder it is.
	Transcripts string
}

// AccountOf gives the folder that a session of the agent uses, from its hook's variables or its transcript's path.
// It gives "" if neither tells.
func AccountOf(agent Agent, env map[string]string, transcript string) string {
	holder, holds := agent.(AccountHolder)
	if !holds {
		return ""
	}
	accounts := holder.Accounts()
	if named := env[accounts.Variable]; filepath.IsAbs(named) {
		return filepath.Clean(named)
	}
	if accounts.Transcripts == "" || !filepath.IsAbs(transcript) {
		return ""
	}
	folder := transcript
	for range strings.Count(accounts.Transcripts, "/") + 1 {
		folder = filepath.Dir(folder)
	}
	inside, _ := filepath.Rel(folder, transcript)
	if matches, _ := path.Match(accounts.Transcripts, filepath.ToSlash(inside)); !matches {
		return ""
	}
	return folder
}

// IsUsualAccount reports whether a folder is the one that the agent uses when no variable is set.
func (h Host) IsUsualAccount(agent Agent, folder string) bool {
	holder, holds := agent.(AccountHolder)
	return !holds || folder == "" || sameFolder(folder, filepath.Join(h.UserHome, holder.Accounts().Usual))
}

func sameFolder(a, b string) bool { return a == b || files.Resolve(a) == files.Resolve(b) }

// WithAccount gives the host on which the agent uses that folder. With no folder it is the host as it is.
func (h Host) WithAccount(agent Agent, folder string) Host {
	holder, holds := agent.(AccountHolder)
	if !holds || folder == "" {
		return h
	}
	variable := holder.Accounts().Variable
	if named := h.Getenv(variable); named != "" && sameFolder(named, folder) {
		return h
	}
	// Naming the usual folder is not the same as naming none: Claude Code then looks elsewhere for its login.
	if h.IsUsualAccount(agent, folder) {
		folder = ""
	}
	h.Environ = slices.DeleteFunc(slices.Clone(h.Environ), func(pair string) bool {
		return strings.HasPrefix(pair, variable+"=")
	})
	if folder != "" {
		h.Environ = append(h.Environ, variable+"="+folder)
	}
	others := h.Getenv
	h.Getenv = func(name string) string {
		if name == variable {
			return folder
		}
		return others(name)
	}
	return h
}

// WithAccountOf is [Host.WithAccount] for the account that a session of the agent has used.
func (h Host) WithAccountOf(agent Agent, session core.Facts) Host {
	if session.Account == "" {
		return h.WithAccount(agent, AccountOf(agent, nil, session.Transcript))
	}
	return h.WithAccount(agent, session.Account)
}

// MarkLimits says which account some limits are of, unless it is the usual one.
func (h Host) MarkLimits(agent Agent, folder string, limits []core.Limit) {
	if len(limits) == 0 || h.IsUsualAccount(agent, folder) {
		return
	}
	for i := range limits {
		limits[i] = limits[i].Of(files.Resolve(folder), filepath.Base(folder))
	}
}
