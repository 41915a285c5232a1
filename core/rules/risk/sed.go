package risk

import (
	"strings"

	"skerry/core/rules/shell"
	"skerry/platform/lazy"
)

// sedLongOptions are sed's long options that are known to be harmless.
const sedLongOptions = `--quiet --silent --regexp-extended --separate --unbuffered --null-data --posix --debug --sandbox
	--follow-symlinks --binary --help --version`

// unsafeInSed finds each option that is not known to be harmless, and each script that does more than print.
func unsafeInSed(words []shell.Word) (found []UnsafeArg) {
	hasScript := false
	checkScript := func(at int, script string) {
		hasScript = true
		if isFilledIn(words[at]) || !sedOnlyPrints(script) {
			found = append(found, UnsafeArg{At: at})
		}
	}
	optionsOver := false
	for at := 1; at < len(words); at++ {
		text := words[at].Text
		name, value, joined := strings.Cut(text, "=")
		// The harmless letters at the start of a group are of no interest.
		letters := strings.TrimLeft(strings.TrimPrefix(text, "-"), "nrEsuz")
		switch {
		case text == "":
			// This is the empty suffix in BSD's -i ''.
		case optionsOver || text == "-" || text[0] != '-':
			if !hasScript {
				checkScript(at, text)
			}
		case text == "--":
			optionsOver = true
		case letters == "", oneOf(text, sedLongOptions):
			// The option is harmless.
		case name == "--expression" && joined:
			checkScript(at, value)
		case (text == "--expression" || letters == "e") && at+1 < len(words):
			at++
			checkScript(at, words[at].Text)
		case letters[0] == 'e':
			checkScript(at, letters[1:])
		case letters[0] == 'i':
			found = append(found, UnsafeArg{At: at, Option: strings.TrimSuffix(text, letters[1:])})
		case name == "--in-place":
			found = append(found, UnsafeArg{At: at, Option: name})
		case (letters == "f" || text == "--file") && at+1 < len(words):
			hasScript = true
			found = append(found, UnsafeArg{At: at})
			at++
		default:
			found = append(found, UnsafeArg{At: at})
		}
	}
	return found
}

var (
	sedSpace    = lazy.Regexp(`^[\s;]*`)
	sedLine     = lazy.Regexp(`^(?:\d+(?:~\d+)?|[+~]\d+|\$)`)
	sedModifier = lazy.Regexp(`^[IM]*[ \t]*`)
	sedComma    = lazy.Regexp(`^,[ \t]*`)
	sedNegation = lazy.Regexp(`^[! \t]*`)
	// sedCommand matches the harmless commands that take no pattern. It leaves out e, which runs a program, w and W,
	// which write files, and r and R, which read files that the command line does not show.
	sedCommand = lazy.Regexp(`^(?:[{}=dDgGhHnNpPxzF]|[lqQ][ \t]*\d*|` +
		`[:btT][ \t]*\w*[ \t]*(?:[;\n}]|$)|[aic#][^\n]*)`)
	sedFlags = lazy.Regexp(`^[gpiImM\d \t]*(?:[;\n}]|$)`)
	// These two match a set of characters, in which a delimiter ends nothing.
	sedSetStart = lazy.Regexp(`^\[\^?\]?`)
	sedSetRest  = lazy.Regexp(`^(?:\[:\w+:\]|[^\[\]\n])*\[?\]`)
)

// A sedScript reads a script of sed. rest is the part that is left to read.
type sedScript struct{ rest string }

// sedOnlyPrints reports whether a script is understood to its end, and only edits and prints its input.
func sedOnlyPrints(script string) bool {
	s := sedScript{rest: script}
	s.skip(sedSpace)
	for s.rest != "" {
		if !s.addresses() {
			return false
		}
		s.skip(sedNegation)
		if !s.command() {
			return false
		}
		s.skip(sedSpace)
	}
	return true
}

// skip reads past a match of pattern, and reports whether there was one.
func (s *sedScript) skip(pattern *lazy.Pattern) bool {
	match := pattern.FindStringIndex(s.rest)
	if match != nil {
		s.rest = s.rest[match[1]:]
	}
	return match != nil
}

// addresses reads the one or two addresses before a command, if there are any. It reports whether it understood them.
func (s *sedScript) addresses() bool {
	if !s.address() {
		return false
	}
	if hasSecond := s.skip(sedComma); hasSecond {
		return s.address()
	}
	return true
}

// address reads an address, if there is one. It returns false for an address that it does not understand.
func (s *sedScript) address() bool {
	switch {
	case strings.HasPrefix(s.rest, "/"):
		s.rest = s.rest[1:]
		if !s.skipPast('/', true) {
			return false
		}
	case strings.HasPrefix(s.rest, `\`) && len(s.rest) > 1:
		delimiter := s.rest[1]
		s.rest = s.rest[2:]
		if !s.skipPast(delimiter, true) {
			return false
		}
	default:
		s.skip(sedLine)
	}
	return s.skip(sedModifier)
}

// command reads one command, and reports whether it is understood and harmless.
func (s *sedScript) command() bool {
	if len(s.rest) < 2 || s.rest[0] != 's' && s.rest[0] != 'y' {
		return s.skip(sedCommand)
	}
	isPattern := s.rest[0] == 's'
	delimiter := s.rest[1]
	s.rest = s.rest[2:]
	return s.skipPast(delimiter, isPattern) && s.skipPast(delimiter, false) && s.skip(sedFlags)
}

// skipPast reads up to and including the next delimiter. It returns false if the line has none, or if the delimiter
// is an unusual one.
func (s *sedScript) skipPast(delimiter byte, isPattern bool) bool {
	if strings.IndexByte("/|#,:@!%~_;=+", delimiter) < 0 {
		return false
	}
	for s.rest != "" && s.rest[0] != '\n' {
		switch next := s.rest[0]; {
		case next == delimiter:
			s.rest = s.rest[1:]
			return true
		case next == '\\' && len(s.rest) > 1 && s.rest[1] != '\n':
			s.rest = s.rest[2:]
		case next == '[' && isPattern:
			if !s.skip(sedSetStart) || !s.skip(sedSetRest) {
				return false
			}
		default:
			s.rest = s.rest[1:]
		}
	}
	return false
}
