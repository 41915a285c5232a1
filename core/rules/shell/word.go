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

// expand gives the words that one argument becomes: several, where it has braces or a file-name pattern.
func (w *walker) expand(arg *syntax.Word, dirs []string) []Word {
	if source := w.sourceOf(arg); source == "$?" || source == `"$?"` { // A number alone is no option, and no secret.
		w.words++
		return []Word{{Text: "$?", Span: spanOf(arg)}}
	}
	split := &syntax.Word{Parts: slices.Clone(arg.Parts)}
	syntax.SplitBraces(split)
	braces := slices.ContainsFunc(
		split.Parts,
		func(part syntax.WordPart) bool { _, ok := part.(*syntax.BraceExp); return ok },
	)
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
		w.tooDeep = w.tooDeep || err != nil
		if w.spent() {
			break
		}
		add(variant.Parts)
	}
	return words
}

func (w *walker) word(parts []syntax.WordPart, dirs []string, in quoting) (word Word) {
	var text strings.Builder
	unknown := func(part syntax.WordPart, shown string) {
		word.Unknown = true
		text.WriteString(shown)
		if !w.printing || !w.isPrintable(part) {
			w.block(core.NewMessage("ask.expansion", "Part", core.Headline(w.sourceOf(part))))
		}
	}
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			value := part.Value
			if i == 0 && in == unquoted {
				if strings.HasPrefix(value, "~/") || value == "~" && len(parts) == 1 {
					text.WriteString(w.home)
					value = value[1:]
				} else if strings.HasPrefix(value, "~") || len(value) > 1 && value[0] == '=' && value[1] != '=' { // the latter is zsh's
					unknown(part, "")
				}
			}
			word.Glob = w.unescape(&text, value, in) || word.Glob
		case *syntax.SglQuoted:
			value := part.Value
			if part.Dollar {
				value, _ = expand.Literal(&expand.Config{}, &syntax.Word{Parts: []syntax.WordPart{part}})
			}
			text.WriteString(value)
		case *syntax.DblQuoted:
			inner := w.word(part.Parts, dirs, quoted)
			word.Unknown = word.Unknown || inner.Unknown
			text.WriteString(inner.Text)
		case *syntax.ProcSubst:
			w.statements(part.Stmts, dirs, nil)
			word.Glob = true // it equals no word of a rule's
			text.WriteString("/dev/fd/63")
		case *syntax.CmdSubst:
			w.statements(part.Stmts, dirs, nil)
			if value, ok := w.hereDocumentValue(part); ok && in == quoted {
				text.WriteString(value)
			} else {
				unknown(part, w.sourceOf(part))
			}
		default:
			w.findCommandsIn(part, dirs, nil)
			if value, known := w.valueOf(part, dirs, in); known {
				text.WriteString(value)
			} else {
				unknown(part, value)
			}
		}
	}
	word.Text = text.String()
	return word
}

// hereDocumentValue gives the value of "$(cat <<'EOF' … EOF)", which is how agents write commit messages.
func (w *walker) hereDocumentValue(substitution *syntax.CmdSubst) (string, bool) {
	if len(substitution.Stmts) != 1 || substitution.Backquotes || len(w.commands) == 0 {
		return "", false
	}
	s := substitution.Stmts[0]
	c := w.commands[len(w.commands)-1]
	_, simple := s.Cmd.(*syntax.CallExpr)
	plainCat := simple && len(c.Words) == 1 && c.Words[0].Text == "cat" && len(s.Redirs) == 1 &&
		s.Redirs[0].Op == syntax.Hdoc
	return strings.TrimRight(c.Input, "\n"), plainCat && s.Redirs[0].N == nil
}

// unescape removes backslashes, and reports whether the shell would match the text against file names.
func (w *walker) unescape(text *strings.Builder, value string, in quoting) (glob bool) {
	for i := 0; i < len(value); i++ {
		switch b := value[i]; {
		case b == '\\' && i+1 < len(value) && (in == unquoted || strings.IndexByte("$`\"\\", value[i+1]) >= 0):
			i++
			text.WriteByte(value[i])
			glob = glob || w.pattern && value[i] == '*'
		case b == '*' && in == unquoted && w.pattern:
			text.WriteString(Wildcard)
		default:
			text.WriteByte(b)
			glob = glob || in == unquoted && (b == '*' || b == '?' || b == '[' && value != "[")
		}
	}
	return glob
}
