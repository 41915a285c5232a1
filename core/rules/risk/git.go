package risk

import (
	"slices"
	"strings"

	"skerry/core/rules/shell"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

// gitValueOptions gives the options that take a value, for the subcommands where that decides what they do.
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

// Settings that name a program, or another file of settings.
var gitProgramSetting = lazy.Regexp(`(?i)^(?:alias|credential|pager|filter|include|includeif|` +
	`difftool|mergetool|url|hook)\.|` +
	`\.(?:hookspath|pager|editor|sshcommand|fsmonitor|askpass|gitproxy|external|textconv|command|cmd|driver|program|` +
	`uploadpack|receivepack|templatedir|difffilter|browser|allow|update)$`)

// gitRisk gives the risk in a run of git, or "".
func gitRisk(c *shell.Command) string {
	name, at, a := subcommandOf(c.Words)
	definesAlias := func(word shell.Word) bool { return strings.HasPrefix(strings.ToLower(word.Text), "alias.") }
	switch {
	case slices.ContainsFunc(c.Words[:at], definesAlias):
		return "risk.gitConfig"
	case name == "config" && !configReads(a) && (a.has("--global", "--system") || a.mentions(gitProgramSetting.MatchString)):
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

var expirySetting = lazy.Regexp(`(?i)^gc\..*expire`)

func setsExpiry(word shell.Word) bool { return expirySetting.MatchString(word.Text) }

func rewritesRemote(a arguments) bool {
	forcesOrDeletes := func(ref string) bool { return strings.HasPrefix(ref, "+") || strings.HasPrefix(ref, ":") }
	return a.has("-f", "-d", "--force", "--force-with-lease", "--delete", "--mirror", "--prune") ||
		a.mentions(forcesOrDeletes)
}

// isDryRun reports whether -n is given, and not taken back.
func isDryRun(a arguments) bool { return a.has("-n", "--dry-run") && !a.has("--no-dry-run") }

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
	case "merge", "rebase", "cherry-pick", "revert", "am": // These reset the files, and resolved conflicts with them.
		return a.has("--abort", "--skip")
	case "worktree":
		return forced && !a.says("add")
	case "stash":
		return len(a.operands) > 0 && oneOf(a.operands[0].Text, "drop clear")
	case "show", "cat-file": // git show HEAD:a.go > a.go
		return slices.ContainsFunc(c.Writes, func(file shell.Word) bool {
			return a.mentions(func(object string) bool { return strings.HasSuffix(object, ":"+file.Text) })
		})
	}
	return false
}

// checksOutFiles tells files from a branch, as git does.
func checksOutFiles(c *shell.Command, a arguments) bool {
	if c.At > 0 && len(c.FedBy) > 0 { // Its names come from xargs.
		return true
	}
	if a.dashes {
		return a.words[len(a.words)-1].Text != "--"
	}
	if len(a.operands) != 1 {
		return len(a.operands) > 1
	}
	name := a.operands[0]
	if a.has("-b", "-B", "--orphan", "--detach") {
		return false
	}
	// No branch has such a name.
	if strings.ContainsAny(name.Text, `*?[\`) || strings.HasPrefix(name.Text, ":") || isFilledIn(name) {
		return true
	}
	exists := func(dir string) bool { return files.Exists(files.Under(dir, name.Text)) }
	return name.Unknown || slices.ContainsFunc(c.WorksIn(), exists)
}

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
		return len(a.operands) > 0 && oneOf(a.operands[0].Text, "remove rm")
	case "fetch", "pull":
		overwrites := func(refspec string) bool {
			_, local, _ := strings.Cut(refspec, ":")
			return (forced || strings.HasPrefix(refspec, "+")) && local != "" &&
				!strings.HasPrefix(local, "refs/remotes/")
		}
		prunesTags := slices.Contains(a.options, "--prune-tags") || a.has("-P")
		return prunesTags || forced && a.has("-t", "--tags") || a.mentions(overwrites)
	case "fast-import":
		return forced
	}
	return false
}

// dropsHistory is about the reflog, and the commits that only it or nothing leads to.
func dropsHistory(name string, a arguments) bool {
	switch name {
	case "reflog":
		return len(a.operands) > 0 && oneOf(a.operands[0].Text, "expire delete drop") && !isDryRun(a)
	case "gc":
		return a.has("--prune") && !slices.Contains(a.options, "--prune=never")
	case "prune":
		return !isDryRun(a)
	case "repack":
		return a.has("-d") && a.has("-a", "--cruft-expiration", "--unpack-unreachable") &&
			!a.has("-k", "--keep-unreachable")
	case "lfs":
		return a.says("prune") || a.says("migrate import") || a.says("migrate export")
	}
	return oneOf(name, "filter-branch filter-repo")
}
