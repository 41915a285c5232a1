package risk

import (
	"slices"
	"strings"

	"skerry/core/rules/shell"
	"skerry/platform/lazy"
)

// gitRunners are the subcommands whose purpose is to run other programs.
const gitRunners = `difftool mergetool instaweb web--browse send-email daemon hook for-each-repo merge-index credential
	remote-ext shell gui citool maintenance`

// gitReaders are the subcommands that print, and change neither files nor refs.
const gitReaders = `status diff log show blame annotate grep shortlog describe whatchanged rev-parse rev-list ls-files
	ls-tree ls-remote cat-file show-ref show-branch for-each-ref merge-base name-rev diff-tree diff-index diff-files
	range-diff cherry check-ignore check-attr count-objects verify-commit verify-tag var version help archive fsck`

// plainGitSetting matches settings that name no program and no other file of settings.
var plainGitSetting = lazy.Regexp(`(?i)^(?:user\.(?:name|email)|` +
	`(?:color|advice|pull|push|fetch|status|log)\.\w+|` +
	`init\.defaultbranch|core\.(?:autocrlf|eol|filemode|ignorecase|quotepath|longpaths)|branch\..+|rerere\.enabled)$`)

// subcommandOf returns git's subcommand, its index among words, and the arguments after it.
func subcommandOf(words []shell.Word) (name string, at int, a arguments) {
	rest, _ := shell.GitArguments(words[1:])
	if len(rest) == 0 {
		return "", len(words), a
	}
	name = rest[0].Text
	return name, len(words) - len(rest), argumentsWithValues(rest[1:], gitValueOptions[name])
}

// unsafeInGit finds git's unsafe arguments: among its global options, in its subcommand, and after that.
func unsafeInGit(words []shell.Word) (found []UnsafeArg) {
	name, at, a := subcommandOf(words)
	for i, word := range words[:at] {
		// Another repository brings settings of its own, which can name programs.
		option, _, _ := strings.Cut(word.Text, "=")
		if oneOf(option, "-p --paginate --git-dir --bare") {
			found = append(found, UnsafeArg{At: i, Option: option})
		}
	}
	if name == "" {
		return found
	}
	if oneOf(name, gitRunners) || isFilledIn(words[at]) {
		found = append(found, UnsafeArg{At: at})
	}
	if name == "config" && !configReads(a) && !setsPlainly(a) {
		found = append(found, UnsafeArg{At: at + 1})
	}
	if name == "symbolic-ref" && len(a.operands) > 1 {
		found = append(found, UnsafeArg{At: slices.Index(words, a.operands[1])})
	}
	found = append(found, manuals["git"].unsafeIn(words, at+1)...)
	return append(found, manuals["git "+name].unsafeIn(words, at+1)...)
}

const configReadOptions = `-l -z -f --list --get --get-all --get-regexp --get-urlmatch --global --system
	--local --worktree --file --show-origin --show-scope --name-only --null --bool --int
	--type --default --includes --all --regexp`

// configReads reports whether git config, with these arguments, only reads.
func configReads(a arguments) bool {
	for _, option := range a.options {
		if name, _, _ := strings.Cut(option, "="); !oneOf(name, configReadOptions) {
			return false
		}
	}
	if len(a.operands) == 0 || a.startsWith("get list") {
		return true
	}
	// Git takes an option that follows the key for the key's value, so only the options before the key count.
	isLast := a.operands[0] == a.words[len(a.words)-1]
	if len(a.operands) == 1 && isLast {
		return a.operands[0].Text != "edit" && !isFilledIn(a.operands[0])
	}
	leading := argumentsOf(a.words[:slices.Index(a.words, a.operands[0])])
	return slices.ContainsFunc(leading.options, func(option string) bool { return strings.HasPrefix(option, "--get") })
}

// setsPlainly reports whether git config sets one harmless setting, and only for this repository.
func setsPlainly(a arguments) bool {
	elsewhere := slices.ContainsFunc(a.options, func(option string) bool { return option != "--local" })
	return !elsewhere && len(a.operands) == 2 && plainGitSetting.MatchString(a.operands[0].Text)
}

// StopsListing reports whether a run of git begins as a listing, as "git remote -v" does in its first n words,
// and then goes on to change something.
func StopsListing(c *shell.Command, n int) bool {
	if c.Program() != "git" || n < 3 || n >= len(c.Words) || !strings.HasPrefix(c.Words[2].Text, "-") {
		return false
	}
	startsAsListing := oneOf(c.Words[1].Text, "branch tag remote") && gitOnlyReads(c.Words[:n])
	return startsAsListing && !gitOnlyReads(c.Words)
}

// gitOnlyReads reports whether a run of git is known to leave the repository as it is.
func gitOnlyReads(words []shell.Word) bool {
	name, _, a := subcommandOf(words)
	switch name {
	case "config":
		return configReads(a)
	case "branch", "tag":
		changes := a.has("-d", "-D", "-m", "-M", "-c", "-C", "-f", "-u", "-t", "-s", "--delete", "--move", "--copy",
			"--force", "--track", "--set-upstream-to", "--unset-upstream", "--edit-description", "--no-list")
		annotates := name == "tag" && a.has("-a", "--annotate", "--sign")
		filters := a.has("-l", "--list", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at")
		return !changes && !annotates && (len(a.operands) == 0 || filters)
	case "remote", "reflog", "submodule", "notes":
		return len(a.operands) == 0 || a.startsWith("show list status get-url")
	case "stash", "worktree":
		return a.startsWith("list show")
	}
	return name == "" || oneOf(name, gitReaders)
}
