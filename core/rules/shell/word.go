package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"skerry/core"
)

type quoting bool

const (
	unquoted quoting = false
	quoted   quoting = true
)

// expand returns the words that one argument becomes. Braces or a file-name pattern can make several.
func (w *walker) expand(arg *syntax.Word, dirs []string) []Word {
	// An exit status alone is a number, so it is neither an option nor a secret.
	if source := w.sourceOf(arg); source == "$?" || source == `"$?"` {
		w.words++
		return []Word{{Text: "$?", Span: spanOf(arg)}}
	}
	split := &syntax.Word{Parts: slices.Clone(arg.Parts)}
	syntax.SplitBraces(split)
	braces := slices.ContainsFunc(split.Parts, isBraces)
	var words []Word
	add := func(parts []syntax.WordPart) {
		word := w.word(parts, dirs, unquoted)
		word.Span = spanOf(arg)
		word.Glob = word.Glob || braces
		words = append(words, w.fillIn(word, parts, dirs)...)
		w.words += len(dirs) + len(word.Text)/4096
	}
	if !braces {
		add(arg.Parts)
		return words
	}
	for variant, err := range expand.BracesSeq(nil, split) {
		if err != nil {
			w.tooDeep = true
		}
		if w.spent() {
			break
		}
		add(variant.Parts)
	}
	return words
}

func isBraces(part syntax.WordPart) bool {
	_, ok := part.(*syntax.BraceExp)
	return ok
}

// word joins the parts of a word into its text, and collects the commands in its substitutions.
func (w *walker) word(parts []syntax.WordPart, dirs []string, in quoting) (word Word) {
	var text strings.Builder
	addUnknown := func(part syntax.WordPart, shown string) {
		word.Unknown = true
		text.WriteString(shown)
		w.blockUnlessPrinted(part)
	}
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			value := part.Value
			switch {
			case i > 0 || in == quoted:
				// Only the unquoted start of a word is expanded.
			case startsAtHome(value, len(parts)):
				text.WriteString(w.home)
				value = value[1:]
			case startsAtUnknownPath(value):
				addUnknown(part, "")
			}
			if isGlob := w.unescape(&text, value, in); isGlob {
				word.Glob = true
			}
		case *syntax.SglQuoted:
			text.WriteString(singleQuotedValue(part))
		case *syntax.DblQuoted:
			inner := w.word(part.Parts, dirs, quoted)
			word.Unknown = word.Unknown || inner.Unknown
			text.WriteString(inner.Text)
		case *syntax.ProcSubst:
			w.statements(part.Stmts, dirs, nil)
			word.Glob = true // This keeps the word from being equal to any word of a rule.
			text.WriteString("/dev/fd/63")
		case *syntax.CmdSubst:
			w.statements(part.Stmts, dirs, nil)
			if value, ok := w.hereDocumentValue(part); ok && in == quoted {
				text.WriteString(value)
			} else {
				addUnknown(part, w.sourceOf(part))
			}
		default:
			w.findCommandsIn(part, dirs, nil)
			if value, known := w.valueOf(part, dirs, in); known {
				text.WriteString(value)
			} else {
				addUnknown(part, value)
			}
		}
	}
	word.Text = text.String()
	return word
}

// blockUnlessPrinted blocks the line for an expansion of unknown value, unless echo prints it and that is harmless.
func (w *walker) blockUnlessPrinted(part syntax.WordPart) {
	if !w.printing || !w.isPrintable(part) {
		w.block(core.NewMessage("ask.expansion", "Part", core.FirstLine(w.sourceOf(part))))
	}
}

// startsAtHome reports whether a word of so many parts begins with a ~ that means the user's home.
func startsAtHome(firstPart string, parts int) bool {
	return strings.HasPrefix(firstPart, "~/") || firstPart == "~" && parts == 1
}

// startsAtUnknownPath reports whether a word begins as ~user does, or as =program does in zsh.
func startsAtUnknownPath(firstPart string) bool {
	namesProgram := len(firstPart) > 1 && firstPart[0] == '=' && firstPart[1] != '='
	return namesProgram || strings.HasPrefix(firstPart, "~")
}

// singleQuotedValue returns the text of '…', or of $'…' with its escapes replaced.
func singleQuotedValue(part *syntax.SglQuoted) string {
	if !part.Dollar {
		return part.Value
	}
	value, _ := expand.Literal(&expand.Config{}, &syntax.Word{Parts: []syntax.WordPart{part}})
	return value
}

// hereDocumentValue returns the value of "$(cat <<'EOF' … EOF)", which is how agents write commit messages.
// The substitution must just have been walked, so that its command is the last one collected.
func (w *walker) hereDocumentValue(substitution *syntax.CmdSubst) (string, bool) {
	if len(substitution.Stmts) != 1 || substitution.Backquotes || len(w.commands) == 0 {
		return "", false
	}
	s := substitution.Stmts[0]
	c := w.commands[len(w.commands)-1]
	_, simple := s.Cmd.(*syntax.CallExpr)
	isBareCat := simple && len(c.Words) == 1 && c.Words[0].Text == "cat"
	readsOnlyDocument := len(s.Redirs) == 1 && s.Redirs[0].Op == syntax.Hdoc && s.Redirs[0].N == nil
	return strings.TrimRight(c.Input, "\n"), isBareCat && readsOnlyDocument
}

// unescape adds value to text without its escaping backslashes.
// It reports whether the shell would match the value against file names.
func (w *walker) unescape(text *strings.Builder, value string, in quoting) (glob bool) {
	for i := 0; i < len(value); i++ {
		switch b := value[i]; {
		case b == '\\' && i+1 < len(value) && canBeEscaped(value[i+1], in):
			i++
			text.WriteByte(value[i])
			if w.pattern && value[i] == '*' { // In a rule, \* is the shell's own *.
				glob = true
			}
		case b == '*' && in == unquoted && w.pattern:
			text.WriteString(Wildcard)
		default:
			text.WriteByte(b)
			opensSet := b == '[' && value != "[" // A [ alone is the program test.
			if in == unquoted && (b == '*' || b == '?' || opensSet) {
				glob = true
			}
		}
	}
	return glob
}

// canBeEscaped reports whether a backslash before b escapes it. Between double quotes, only a few characters can be.
func canBeEscaped(b byte, in quoting) bool {
	return in == unquoted || strings.IndexByte("$`\"\\", b) >= 0
}
