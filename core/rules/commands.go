package rules

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skerry/core"
	"skerry/core/rules/risk"
	"skerry/core/rules/shell"
	"skerry/platform/lazy"
)

// A commandPattern matches one command.
type commandPattern struct {
	words    []wordPattern
	anyAfter bool // more arguments may follow
	// phrase is all of a deny rule such as *DROP TABLE*, in lower case. Its words may be inside one argument.
	phrase glob
}

type wordPattern struct {
	glob
	stem    bool // of a deny rule: the word may go on after punctuation, as deploy:prod does
	expands bool // it names a word that the shell matches against files
}

func (w wordPattern) isLoneWildcard() bool {
	return len(w.glob) == 2 && w.glob[0] == "" && w.glob[1] == ""
}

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
		return nil, core.NewMessage("rule.empty")
	}
	var patterns []commandPattern
	// Only the whole line says what is redirected, or which variables are set.
	wild := false
	redirects := line.SetsVariables && r.Effect == core.Denied
	if line.Obstacle != nil {
		redirects = line.Obstacle.Key == "ask.variables"
	}
	for _, c := range line.Commands {
		redirects = redirects || len(c.Reads)+len(c.Writes) > 0 || c.Input != "" || len(c.Words) == 0
		wild = wild ||
			strings.Contains(strings.Join(shell.Texts(slices.Concat(c.Words, c.Reads, c.Writes)), ""), shell.Wildcard)
		if len(c.Words) > 0 {
			patterns = append(patterns, compileCommand(c.Words, r.Effect))
		}
	}
	if wholeLine := redirects || len(patterns) > 1 && r.Effect == core.Allowed; wholeLine && wild {
		return nil, core.NewMessage("rule.compound")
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
			wholeWord := unicode.IsLetter(last) || unicode.IsDigit(last) ||
				last == '.' && strings.Trim(path.Base(stem), ".") == ""
			p.anyAfter = stem == "" || wholeWord || effect == core.Denied
			if stem == "" {
				break
			}
			if wholeWord && (effect == core.Allowed || stem[0] != '-' && !strings.Contains(stem, shell.Wildcard)) {
				text = stem
				isStem = effect == core.Denied
			}
		}
		if effect == core.Denied && len(text) > 1 && strings.HasPrefix(text, shell.Wildcard) {
			p.words = append(p.words, wordPattern{glob: glob{"", ""}})
		}
		p.words = append(p.words, wordPattern{glob: strings.Split(text, shell.Wildcard), expands: word.Glob, stem: isStem})
	}
	if effect == core.Denied {
		p.anyAfter = true
		if text := strings.Join(shell.Texts(words), " "); endsInPhrase.MatchString(text) {
			p.phrase = strings.Split(strings.ToLower(text), shell.Wildcard)
		}
	}
	return p
}

var endsInPhrase = lazy.Regexp(`\x00[^\x00 ]+(?: [^\x00 ]+)+ ?\x00$`)

// hasPhrase looks for the phrase in a command's arguments and in what it is fed, in either case.
func (p commandPattern) hasPhrase(s spelling) bool {
	if p.phrase == nil {
		return false
	}
	texts := append(slices.Clone(s.words), s.command.Input)
	if fed := s.command.FedBy; len(fed) > 0 {
		source := fed[len(fed)-1]
		texts = append(append(texts, source.Input), shell.Texts(source.Words)...)
	}
	spaced := strings.Join(strings.Fields(strings.Join(texts, " ")), " ")
	return p.phrase.matches(strings.ToLower(spaced))
}

// spellsOut reports whether a pattern's words name the argument by which a command runs a program or writes a file.
func spellsOut(pattern []wordPattern, c *shell.Command, arg risk.UnsafeArg) bool {
	if arg.At >= min(len(pattern), len(c.Words)) {
		return false
	}
	want := pattern[arg.At]
	if want.exact() {
		return want.glob[0] == c.Words[arg.At].Text
	}
	return arg.Option != "" && strings.HasPrefix(want.glob[0], arg.Option)
}

// isExactly reports whether the pattern is this very command, with no wildcard.
func (p commandPattern) isExactly(c *shell.Command) bool {
	return !p.anyAfter && slices.EqualFunc(p.words, c.AsWritten(), func(want wordPattern, word shell.Word) bool {
		return want.exact() && want.glob[0] == word.Text && want.expands == word.Glob
	})
}

// covers is the narrow reading, for allowing: a wildcard stands for one word, and stays says whether a path keeps to where it should.
func (p commandPattern) covers(words []shell.Word, stays func(word, prefix string) bool) bool {
	if len(words) < len(p.words) || len(words) > len(p.words) && !p.anyAfter {
		return false
	}
	for i, word := range words {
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
// words, more arguments may follow, and options count in any order and grouping.
func (p commandPattern) catches(words []string) bool {
	// Most rules fail this quick test: the subcommand has to be there somewhere.
	if len(p.words) > 1 && !p.words[1].isLoneWildcard() && !isOption(p.words[1].glob[0]) &&
		!slices.ContainsFunc(words, p.words[1].matches) {
		return false
	}
	if inOrder(p.words, words) {
		return true
	}
	if isOption(p.words[0].glob[0]) || !p.words[0].matches(words[0]) {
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
	return amongOperands(operands[1:], words)
}

// These take any number of targets, so that a denied one need not be the first.
var (
	programsWithTargets    = strings.Fields("make gmake just rake mvn mvnw gradle gradlew rm")
	subcommandsWithTargets = []string{
		"git push",
		"git branch",
		"git tag",
		"npm install",
		"pnpm add",
		"yarn add",
		"pip install",
	}
)

// amongOperands reports whether a command's operands begin as the pattern says.
// It passes over options and over any word that may be an option's value.
func amongOperands(pattern []wordPattern, words []string) bool {
	targetsFrom := len(words)
	if slices.Contains(programsWithTargets, words[0]) {
		targetsFrom = 1
	} else if len(words) > 1 && slices.Contains(subcommandsWithTargets, words[0]+" "+words[1]) {
		targetsFrom = 2
	}
	// reached[n] says that the words so far can be read as the first n of the pattern.
	reached := make([]bool, len(pattern)+1)
	reached[0] = true
	for at := 1; at < len(words) && !reached[len(pattern)]; at++ {
		word := words[at]
		if isOption(word) {
			continue
		}
		// As in "make V=1 deploy" and "cargo +nightly publish".
		setting := strings.Contains(word, "=") || at == 1 && strings.HasPrefix(word, "+")
		passable := at >= targetsFrom || isOption(words[at-1]) || setting
		for n := len(pattern) - 1; n >= 0; n-- {
			if reached[n] && pattern[n].isLoneWildcard() && n+1 < len(pattern) && pattern[n+1].matches(word) {
				reached[n+2] = true
			}
			if reached[n] && pattern[n].matches(word) {
				reached[n+1] = true
			}
			reached[n] = reached[n] && (passable || pattern[n].isLoneWildcard())
		}
	}
	return reached[len(pattern)]
}

func isOption(text string) bool { return len(text) > 1 && text[0] == '-' }

func hasOption(args []string, want wordPattern) bool {
	option := want.glob[0]
	if slices.ContainsFunc(args, want.matches) {
		return true
	}
	if option[1] == '-' || len(option) > 4 {
		return isGiven(option, args)
	}
	return !strings.ContainsFunc(option[1:], func(letter rune) bool { return !isGiven("-"+string(letter), args) })
}

// inOrder reports whether words begin as the pattern says.
func inOrder(pattern []wordPattern, words []string) bool {
	p := 0
	w := 0
	star := -1
	resume := 0
	for w < len(words) {
		switch {
		case p == len(pattern):
			return true
		case pattern[p].isLoneWildcard():
			star = p
			resume = w
			p++
		case pattern[p].matches(words[w]):
			p++
			w++
		case star >= 0:
			resume++
			p = star + 1
			w = resume
		default:
			return false
		}
	}
	return p == len(pattern)
}
