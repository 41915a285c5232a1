package risk

import (
	"slices"
	"strings"

	"skerry/core/rules/shell"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

// gitValueOptions has the options that take a value, for the subcommands whose risk depends on their operands.
var gitValueOptions = map[string]string{
	"checkout": "-b -B --orphan --conflict",
	"switch":   "-c -C --create --force-create --orphan",
	"restore":  "-s --source",
	"clean":    "-e --exclude",
	"branch":   "--sort --format",
	"tag":      "-m -F -u --message --file --sort --format",
	"notes":    "-m -F -C -c --message --file --ref",
	"push":     "-o --push-option",
	"worktree": "-b -B --reason",
	"config":   "-f --file --type --default",
	"prune":    "--expire",
}

// gitProgramSetting matches the settings that name a program, or another file of settings.
var gitProgramSetting = lazy.Regexp(`(?i)^(?:alias|credential|pager|filter|include|includeif|` +
	`difftool|mergetool|url|hook)\.|` +
	`\.(?:hookspath|pager|editor|sshcommand|fsmonitor|askpass|gitproxy|external|textconv|command|cmd|driver|program|` +
	`uploadpack|receivepack|templatedir|difffilter|browser|allow|update)$`)

// gitRisk returns the catalogue key of the risk in a run of git, or "".
func gitRisk(c *shell.Command) string {
	name, at, a := subcommandOf(c.Words)
	definesAlias := func(word shell.Word) bool { return strings.HasPrefix(strings.ToLower(word.Text), "alias.") }
	switch {
	case slices.ContainsFunc(c.Words[:at], definesAlias):
		return "risk.gitConfig"
	case name == "config" && !configReads(a) && setsRiskyConfig(a):
		return "risk.gitConfig"
	case oneOf(name, "push send-pack") && rewritesRemote(a):
		return "risk.forcePush"
	case slices.ContainsFunc(c.Words[:at], setsExpiry):
		return "risk.gitWork"
	case dropsUncommitted(c, name, a), dropsRefs(name, a), dropsHistory(name, a):
		return "risk.gitWork"
	}
	return ""
}

// setsRiskyConfig reports whether git config is to change a setting beyond the repository, or one that runs a program.
func setsRiskyConfig(a arguments) bool {
	return a.has("--global", "--system") || a.mentions(gitProgramSetting.MatchString)
}

// expirySetting matches the settings that say how soon git forgets commits.
var expirySetting = lazy.Regexp(`(?i)^gc\..*expire`)

func setsExpiry(word shell.Word) bool { return expirySetting.MatchString(word.Text) }

func rewritesRemote(a arguments) bool {
	forcesOrDeletes := func(ref string) bool { return strings.HasPrefix(ref, "+") || strings.HasPrefix(ref, ":") }
	return a.has("-f", "-d", "--force", "--force-with-lease", "--delete", "--mirror", "--prune") ||
		a.mentions(forcesOrDeletes)
}

// isDryRun reports whether -n is given, and not taken back.
func isDryRun(a arguments) bool { return a.has("-n", "--dry-run") && !a.has("--no-dry-run") }

// dropsUncommitted reports whether the subcommand called name can lose work that is not committed.
func dropsUncommitted(c *shell.Command, name string, a arguments) bool {
	forced := a.has("-f", "--force")
	switch name {
	case "checkout":
		return forced || a.has("-p", "--patch", "--ours", "--theirs", "--pathspec-from-file") || checksOutFiles(c, a)
	case "restore":
		return !a.has("-S", "--staged") || a.has("-W", "--worktree", "--no-staged")
	case "switch":
		return forced || a.has("--discard-changes")
	case "reset":
		return a.has("--hard", "--merge")
	case "clean":
		return !isDryRun(a)
	case "rm":
		return forced && (!a.has("--cached") || a.has("--no-cached"))
	case "mv", "checkout-index":
		return forced
	case "submodule":
		return forced && (a.says("update") || a.says("deinit"))
	case "read-tree":
		return a.has("-u") && a.has("--reset")
	case "apply":
		return a.has("-R", "--reverse") && (!a.has("--check", "--stat", "--cached") || a.has("--apply"))
	case "merge", "rebase", "cherry-pick", "revert", "am": // Giving up resets the files, even resolved conflicts.
		return a.has("--abort", "--skip")
	case "worktree":
		return forced && !a.says("add")
	case "stash":
		return a.startsWith("drop clear")
	case "show", "cat-file":
		return overwritesWithObject(c, a)
	}
	return false
}

// checksOutFiles reports whether git checkout would take its operands for files rather than for a branch.
func checksOutFiles(c *shell.Command, a arguments) bool {
	if c.At > 0 && len(c.FedBy) > 0 { // The names come from xargs.
		return true
	}
	if a.dashes {
		return a.words[len(a.words)-1].Text != "--"
	}
	if len(a.operands) != 1 {
		return len(a.operands) > 1
	}
	if a.has("-b", "-B", "--orphan", "--detach") {
		return false
	}
	name := a.operands[0]
	cannotBeBranch := strings.ContainsAny(name.Text, `*?[\`) || strings.HasPrefix(name.Text, ":")
	if cannotBeBranch || isFilledIn(name) || name.Unknown {
		return true
	}
	exists := func(dir string) bool { return files.Exists(files.Under(dir, name.Text)) }
	return slices.ContainsFunc(c.WorksIn(), exists)
}

// overwritesWithObject reports whether a file is redirected over by its own old version, as in git show HEAD:a > a.
func overwritesWithObject(c *shell.Command, a arguments) bool {
	return slices.ContainsFunc(c.Writes, func(file shell.Word) bool {
		return a.mentions(func(object string) bool { return strings.HasSuffix(object, ":"+file.Text) })
	})
}

// dropsRefs reports whether the subcommand called name can delete or move a branch, a tag or another ref.
func dropsRefs(name string, a arguments) bool {
	forced := a.has("-f", "--force")
	switch name {
	case "branch": // With -d alone, git refuses to drop what is not merged.
		return forced || a.has("-D", "-M", "-C")
	case "checkout", "worktree":
		return a.has("-B")
	case "switch":
		return a.has("-C", "--force-create")
	case "tag", "replace":
		return forced || a.has("-d", "--delete")
	case "symbolic-ref":
		return a.has("-d", "--delete")
	case "update-ref":
		return true
	case "notes":
		return forced || a.says("remove") || a.says("prune")
	case "remote":
		return a.startsWith("remove rm")
	case "fetch", "pull":
		return fetchDropsRefs(a, forced)
	case "fast-import":
		return forced
	}
	return false
}

// fetchDropsRefs reports whether a fetch prunes or replaces tags, or overwrites a local branch.
func fetchDropsRefs(a arguments, forced bool) bool {
	overwrites := func(refspec string) bool {
		_, destination, _ := strings.Cut(refspec, ":")
		isLocal := destination != "" && !strings.HasPrefix(destination, "refs/remotes/")
		return isLocal && (forced || strings.HasPrefix(refspec, "+"))
	}
	prunesTags := slices.Contains(a.options, "--prune-tags") || a.has("-P")
	replacesTags := forced && a.has("-t", "--tags")
	return prunesTags || replacesTags || a.mentions(overwrites)
}

// dropsHistory reports whether the subcommand called name rewrites history, or removes the reflog or the commits
// that no ref leads to.
func dropsHistory(name string, a arguments) bool {
	switch name {
	case "reflog":
		return a.startsWith("expire delete drop") && !isDryRun(a)
	case "gc":
		return a.has("--prune") && !slices.Contains(a.options, "--prune=never")
	case "prune":
		return !isDryRun(a)
	case "repack":
		dropsUnreachable := a.has("-d") && a.has("-a", "--cruft-expiration", "--unpack-unreachable")
		return dropsUnreachable && !a.has("-k", "--keep-unreachable")
	case "lfs":
		return a.says("prune") || a.says("migrate import") || a.says("migrate export")
	}
	return oneOf(name, "filter-branch filter-repo")
}
