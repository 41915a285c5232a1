package risk

import (
	"strings"

	"skerry/core/rules/shell"
	"skerry/platform/lazy"
)

const sedLongOptions = `--quiet --silent --regexp-extended --separate --unbuffered --null-data --posix --debug --sandbox
	--follow-symlinks --binary --help --version`

// unsafeInSed finds each option that is not known to be harmless, and each script that does more than print.
func unsafeInSed(words []shell.Word) (unsafe []UnsafeArg) {
	hasScript := false
	checkScript := func(at int, script string) {
		hasScript = true
		if isFilledIn(words[at]) || !sedOnlyPrints(script) {
			unsafe = append(unsafe, UnsafeArg{At: at})
		}
	}
	optionsOver := false
	for at := 1; at < len(words); at++ {
		text := words[at].Text
		name, value, joined := strings.Cut(text, "=")
		// The harmless letters at the start of a group are of no interest.
		letters := strings.TrimLeft(strings.TrimPrefix(text, "-"), "nrEsuz")
		switch {
		case text == "": // as in BSD's -i ''
		case optionsOver || text == "-" || text[0] != '-':
			if !hasScript {
				checkScript(at, text)
			}
		case text == "--":
			optionsOver = true
		case letters == "", oneOf(text, sedLongOptions):
		case name == "--expression" && joined:
			checkScript(at, value)
		case (text == "--expression" || letters == "e") && at+1 < len(words):
			at++
			checkScript(at, words[at].Text)
		case letters[0] == 'e':
			checkScript(at, letters[1:])
		case letters[0] == 'i':
			unsafe = append(unsafe, UnsafeArg{At: at, Option: strings.TrimSuffix(text, letters[1:])})
		case name == "--in-place":
			unsafe = append(unsafe, UnsafeArg{At: at, Option: name})
		case (letters == "f" || text == "--file") && at+1 < len(words):
			hasScript = true
			unsafe = append(unsafe, UnsafeArg{At: at})
			at++
		default:
			unsafe = append(unsafe, UnsafeArg{At: at})
		}
	}
	return unsafe
}

var (
	sedSpace    = lazy.Regexp(`^[\s;]*`)
	sedLine     = lazy.Regexp(`^(?:\d+(?:~\d+)?|[+~]\d+|\$)`)
	sedModifier = lazy.Regexp(`^[IM]*[ \t]*`)
	sedComma    = lazy.Regexp(`^,[ \t]*`)
	sedNegation = lazy.Regexp(`^[! \t]*`)
	// The commands that take no pattern. Those left out are e, which runs, w and W, which write, and r and R,
	// which read files that the command line does not show.
	sedCommand = lazy.Regexp(`^(?:[{}=dDgGhHnNpPxzF]|[lqQ][ \t]*\d*|` +
		`[:btT][ \t]*\w*[ \t]*(?:[;\n}]|$)|[aic#][^\n]*)`)
	sedFlags = lazy.Regexp(`^[gpiImM\d \t]*(?:[;\n}]|$)`)
	// In a set of characters the delimiter ends nothing.
	sedSetStart = lazy.Regexp(`^\[\^?\]?`)
	sedSetRest  = lazy.Regexp(`^(?:\[:\w+:\]|[^\[\]\n])*\[?\]`)
)

// A sedScript is what is left to read of one.
type sedScript struct{ rest string }

// sedOnlyPrints reports whether a script is understood to its end, and only edits and prints its input.
func sedOnlyPrints(script string) bool {
	s := sedScript{rest: script}
	for s.skip(sedSpace); s.rest != ""; s.skip(sedSpace) {
		if !s.address() || s.skip(sedComma) && !s.address() {
			return false
		}
		s.skip(sedNegation)
		if !s.command() {
			return false
		}
	}
	return true
}

func (s *sedScript) skip(pattern *lazy.Pattern) bool {
	match := pattern.FindStringIndex(s.rest)
	if match != nil {
		s.rest = s.rest[match[1]:]
	}
	return match != nil
}

// address reads one if there is one, and reports whether all is well.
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

func (s *sedScript) command() bool {
	if len(s.rest) < 2 || s.rest[0] != 's' && s.rest[0] != 'y' {
		return s.skip(sedCommand)
	}
	isPattern := s.rest[0] == 's'
	delimiter := s.rest[1]
	s.rest = s.rest[2:]
	return s.skipPast(delimiter, isPattern) && s.skipPast(delimiter, false) && s.skip(sedFlags)
}

// skipPast reads up to the next delimiter, on the same line.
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
