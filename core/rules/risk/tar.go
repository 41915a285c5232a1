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
	// remoteArchive matches host:file, which tar fetches with a remote shell.
	remoteArchive = lazy.Regexp(`^[^/]*[^/=]:`)
	// printsMembers matches a group of options with x and O, with which tar only prints what it extracts.
	printsMembers = lazy.Regexp(`^-[vzjJ]*(?:x[vzjJ]*O|O[vzjJ]*x)[vzjJ]*f?$`)
)

func unsafeInTar(words []shell.Word) []UnsafeArg {
	if len(words) < 2 {
		return nil
	}

	first := words[1].Text
	prints := printsMembers.MatchString("-" + strings.TrimPrefix(first, "-"))
	var found []UnsafeArg
	if !strings.HasPrefix(first, "-") {
		// In the old style every letter of the first word is an option, and their values follow.
		hasUnsafeLetter := !prints && strings.ContainsAny(first, "cruxAIFgM")
		if hasUnsafeLetter || isFilledIn(words[1]) {
			found = append(found, UnsafeArg{At: 1})
		}
	}
	for at, word := range words {
		if remoteArchive.MatchString(word.Text) {
			found = append(found, UnsafeArg{At: at})
		}
	}
	if prints {
		return append(found, tarManual.unsafeIn(words, 2)...)
	}
	return append(found, tarManual.unsafeIn(words, 1)...)
}

// tarExtracts reports whether tar is told to extract, by an option or in the old style, as in "tar xf".
func tarExtracts(a arguments) bool {
	oldStyle := len(a.words) > 0 && strings.HasPrefix(a.words[0].Text, "x")
	return oldStyle || a.has("-x", "--extract")
}

// tarCreates reports whether tar's second argument is an archive to create, as in "tar czf ARCHIVE".
func tarCreates(args []shell.Word) bool {
	return len(args) > 1 && strings.Contains(args[0].Text, "c") && strings.HasSuffix(args[0].Text, "f")
}
