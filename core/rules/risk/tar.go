package risk

import (
	"strings"

	"skerry/core/rules/shell"
	"skerry/platform/lazy"
)

var tarManual = manual{
	options: `-c -r -u -x -A -I -F -g -M --create --append --update --extract --get --delete --catenate --concatenate
		--use-compress-program --to-command --checkpoint-action --info-script --new-volume-script --multi-volume
		--rsh-command --rmt-command --index-file --volno-file --listed-incremental --remove-files`,
	valueLetters: "CfTX",
	harmless:     "--list --checkpoint",
}

var (
	// An archive named host:file is fetched with a remote shell.
	remoteArchive = lazy.Regexp(`^[^/]*[^/=]:`)
	// With O, what is extracted is only printed.
	printsMembers = lazy.Regexp(`^-[vzjJ]*(?:x[vzjJ]*O|O[vzjJ]*x)[vzjJ]*f?$`)
)

func unsafeInTar(words []shell.Word) []UnsafeArg {
	if len(words) < 2 {
		return nil
	}

	prints := printsMembers.MatchString("-" + strings.TrimPrefix(words[1].Text, "-"))
	var unsafe []UnsafeArg
	if first := words[1].Text; !strings.HasPrefix(first, "-") {
		// In the old style every letter of the first word is an option, and their values follow.
		if !prints && strings.ContainsAny(first, "cruxAIFgM") || isFilledIn(words[1]) {
			unsafe = append(unsafe, UnsafeArg{At: 1})
		}
	}
	for at, word := range words {
		if remoteArchive.MatchString(word.Text) {
			unsafe = append(unsafe, UnsafeArg{At: at})
		}
	}
	if prints {
		return append(unsafe, tarManual.unsafeIn(words, 2)...)
	}
	return append(unsafe, tarManual.unsafeIn(words, 1)...)
}
