package rules

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skerry/core"
	"skerry/core/shell"
)

// A commandPattern matches one command.
type commandPattern struct {
	words    []wordPattern
	anyAfter bool // more arguments may follow
}

type wordPattern struct {
	glob
	stem    bool // of a deny rule: the word may go on after punctuation, as deploy:prod does
	expands bool // it names a word that the shell matches against files
}

func (w wordPattern) alone() bool { return len(w.glob) == 2 && w.glob[0] == "" && w.glob[1] == "" }

func (w wordPattern) matches(word string) bool {
	if !w.stem {
		return w.glob.matches(word)
	}
	rest, ok := strings.CutPrefix(word, w.glob[0])
	return ok && (rest == "" || strings.IndexByte(":.-_/@=", rest[0]) >= 0)
}

// compileCommands gives nothing for a rule that only ever matches a whole line as it is written.
func compileCommands(r core.Rule, home string) ([]commandPattern, error) {
	line := shell.ParsePattern(r.Pattern, home)
	if line.Rough || line.Obstacle != nil && r.Effect == core.Allowed {
		return nil, line.Obstacle
	}
	if !slices.ContainsFunc(line.Commands, func(c *shell.Command) bool { return len(c.Words) > 0 }) {
		return nil, core.Say("rule.empty")
	}
	var patterns []commandPattern
	// Only the whole line says what is redirected, or which variables are set.
	wild, redirects := false, line.Obstacle != nil && line.Obstacle.Key == "ask.variables"
	for _, c := range line.Commands {
		redirects = redirects || len(c.Reads)+len(c.Writes) > 0 || c.Input != "" || len(c.Words) == 0
		wild = wild || strings.Contains(strings.Join(shell.Texts(slices.Concat(c.Words, c.Reads, c.Writes)), ""), shell.Wildcard)
		if len(c.Words) > 0 {
			patterns = append(patterns, compileCommand(c.Words, r.Effect))
		}
	}
	if wholeLine := redirects || len(patterns) > 1 && r.Effect == core.Allowed; wholeLine && wild {
		return nil, core.Say("rule.compound")
	} else if wholeLine {
		return nil, nil
	}
	return patterns, nil
}

func compileCommand(words []shell.Word, effect core.Verdict) (p commandPattern) {
	for i, word := range words {
		text, isStem := word.Text, false
		if i == 0 && effect == core.Denied && !strings.HasSuffix(text, "/"+shell.Wildcard) {
			text = strings.ToLower(path.Base(text))
		}
		if stem, starred := strings.CutSuffix(text, shell.Wildcard); starred && i == len(words)-1 {
			// "npm test*" ends with a whole word; in "npm run test:*" the wildcard finishes one.
			last, _ := utf8.DecodeLastRuneInString(stem)
			wholeWord := unicode.IsLetter(last) || unicode.IsDigit(last) || last == '.' && strings.Trim(path.Base(stem), ".") == ""
			if p.anyAfter = stem == "" || wholeWord || effect == core.Denied; stem == "" {
				break
			}
			if wholeWord && (effect == core.Allowed || stem[0] != '-' && !strings.Contains(stem, shell.Wildcard)) {
				text, isStem = stem, effect == core.Denied
			}
		}
		if effect == core.Denied && len(text) > 1 && strings.HasPrefix(text, shell.Wildcard) {
			p.words = append(p.words, wordPattern{glob: glob{"", ""}})
		}
		p.words = append(p.words, wordPattern{glob: strings.Split(text, shell.Wildcard), expands: word.Glob, stem: isStem})
	}
	return p
}

// names reports whether the pattern is this very command, with no wildcard.
func (p commandPattern) names(c *shell.Command) bool {
	return !p.anyAfter && slices.EqualFunc(p.words, c.Words, func(want wordPattern, word shell.Word) bool {
		return want.exact() && want.glob[0] == word.Text && want.expands == word.Glob
	})
}

// covers is the narrow reading, for allowing: a wildcard stands for one word, and stays says whether a path keeps to where it should.
func (p commandPattern) covers(c *shell.Command, stays func(word, prefix string) bool) bool {
	if len(c.Words) < len(p.words) || len(c.Words) > len(p.words) && !p.anyAfter {
		return false
	}
	for i, word := range c.Words {
		switch {
		case i >= len(p.words):
			if word.Glob && !strings.HasPrefix(word.Text, "/dev/fd/") {
				return false
			}
		case !p.words[i].matches(word.Text), word.Glob && (!p.words[i].exact() || !p.words[i].expands):
			return false
		case !p.words[i].exact() && !stays(word.Text, p.words[i].glob[0]):
			return false
		}
	}
	return true
}

// catches is the wide reading, for denying: a wildcard stands for any number of
// words, and where arguments may follow, options count in any order and grouping.
func (p commandPattern) catches(words []string) bool {
	if inOrder(p.words, words, p.anyAfter) {
		return true
	}
	if !p.anyAfter || len(p.words) == 0 || isOption(p.words[0].glob[0]) || !p.words[0].matches(words[0]) {
		return false
	}
	var operands []wordPattern
	for _, want := range p.words {
		if !isOption(want.glob[0]) {
			operands = append(operands, want)
		} else if !hasOption(words[1:], want) {
			return false
		}
	}
	// Before the subcommand, a word after an option may be that option's value.
	for at := 1; at <= min(len(words), maxLeadingOptions); at++ {
		if inOrder(operands[1:], slices.DeleteFunc(slices.Clone(words[at:]), isOption), true) {
			return true
		}
		if at < len(words) && !isOption(words[at]) && !isOption(words[at-1]) && !strings.Contains(words[at], "=") {
			break
		}
	}
	return false
}

const maxLeadingOptions = 16

func isOption(text string) bool { return len(text) > 1 && text[0] == '-' }

// synonyms are the spellings that most programs share.
var synonyms = [][]string{{"-f", "--force"}, {"-r", "-R", "--recursive"}}

func hasOption(args []string, want wordPattern) bool {
	given := func(option string) bool {
		spellings := []string{option}
		if at := slices.IndexFunc(synonyms, func(same []string) bool { return slices.Contains(same, option) }); at >= 0 {
			spellings = synonyms[at]
		}
		return slices.ContainsFunc(args, func(arg string) bool {
			return isOption(arg) && slices.ContainsFunc(spellings, func(spelling string) bool {
				return arg == spelling || len(spelling) == 2 && arg[1] != '-' && strings.Contains(arg, spelling[1:])
			})
		})
	}
	option := want.glob[0]
	if slices.ContainsFunc(args, want.matches) || option[1] == '-' || len(option) > 4 {
		return slices.ContainsFunc(args, want.matches) || given(option)
	}
	return !strings.ContainsFunc(option[1:], func(letter rune) bool { return !given("-" + string(letter)) })
}

func inOrder(pattern []wordPattern, words []string, anyAfter bool) bool {
	p, w, star, resume := 0, 0, -1, 0
	for w < len(words) {
		switch {
		case p == len(pattern) && anyAfter:
			return true
		case p < len(pattern) && pattern[p].alone():
			star, resume, p = p, w, p+1
		case p < len(pattern) && pattern[p].matches(words[w]):
			p, w = p+1, w+1
		case star >= 0:
			resume++
			p, w = star+1, resume
		default:
			return false
		}
	}
	return p == len(pattern)
}
