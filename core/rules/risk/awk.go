package risk

import (
	"strings"

	"skerry/core/rules/shell"
	"skerry/platform/lazy"
)

// unsafeInAwk finds each option but -F and -v, a file that is a socket, and a program that does more than print.
func unsafeInAwk(words []shell.Word) (found []UnsafeArg) {
	hasProgram := false
	optionsOver := false
	for at := 1; at < len(words); at++ {
		text := words[at].Text
		switch {
		case optionsOver || text == "-" || !strings.HasPrefix(text, "-"):
			isSocket := strings.HasPrefix(text, "/inet")
			isUnsafeProgram := !hasProgram && (isFilledIn(words[at]) || !awkOnlyPrints(text))
			if isSocket || isUnsafeProgram {
				found = append(found, UnsafeArg{At: at})
			}
			hasProgram = true
			optionsOver = true
		case text == "--":
			optionsOver = true
		case (text == "-F" || text == "-v") && at+1 < len(words) && !isFilledIn(words[at+1]):
			at++
		case len(text) > 2 && (text[1] == 'F' || text[1] == 'v'):
			// The value is joined to its harmless option.
		case text == "-f":
			hasProgram = true
			found = append(found, UnsafeArg{At: at})
			at++
		default:
			found = append(found, UnsafeArg{At: at})
		}
	}
	return found
}

var (
	// awkEscapes matches what runs a program, loads code, or reads something that the command line does not show.
	// A match counts even in a string, since awks differ about where a string or a regular expression ends.
	awkEscapes = lazy.Regexp(`system\s*\(|ARGV|ENVIRON|SYMTAB|\\\n|@\s*(?:load|include|[\w:]+\s*\()|` +
		`(?s:getline.*<|\|.*getline)`)
	awkString = lazy.Regexp(`^"(?:[^"\\\n]|\\.)*"`)
)

func awkOnlyPrints(program string) bool {
	if awkEscapes.MatchString(program) {
		return false
	}
	const tooMany = 200 // At worst, each print statement is read on to the program's end.
	prints := strings.Count(program, "print")
	if prints >= tooMany {
		return false
	}
	rest := program
	for range prints {
		_, rest, _ = strings.Cut(rest, "print")
		if awkRedirects(rest) {
			return false
		}
	}
	return true
}

// awkRedirects reports whether a print statement may print to a file or a program.
// rest is the program's text after the word "print".
func awkRedirects(rest string) bool {
	depth := 0
	for ; rest != ""; rest = rest[1:] {
		switch rest[0] {
		case '"':
			text := awkString.FindString(rest)
			if text == "" {
				return strings.ContainsAny(rest, ">|")
			}
			rest = rest[len(text)-1:]
		case '/', '#': // A regular expression or a comment may begin, and hide where the statement ends.
			return strings.ContainsAny(rest, ">|")
		case '(':
			depth++
		case ')':
			depth--
		case '>', '|':
			if depth <= 0 {
				return true
			}
		case ';', '}':
			return false
		}
	}
	return false
}
