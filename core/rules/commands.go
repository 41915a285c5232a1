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
	// phrase is the whole of a deny rule such as *DROP TABLE*, in lower case. Its words may be inside one argument.
	phrase glob
}

// A wordPattern matches one word of a command.
type wordPattern struct {
	glob
	// stem says that the word may go on after punctuation, as deploy:prod goes on from deploy. Only deny rules have it.
	stem bool
	// expands says that the pattern names a word which the shell matches against files.
	expands bool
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

// compileCommands returns a pattern for each command in a rule.
// It returns none for a rule that only ever matches a whole line as it is written.
func compileCommands(r core.Rule, home string) ([]commandPattern, error) {
	line := shell.ParsePattern(r.Pattern, home)
	if line.Rough || line.Obstacle != nil && r.Effect == core.Allowed {
		return nil, line.Obstacle
	}
	var patterns []commandPattern
	for _, c := range line.Commands {
		if len(c.Words) > 0 {
			patterns = append(patterns, compileCommand(c.Words, r.Effect))
		}
	}
	if len(patterns) == 0 {
		return nil, core.NewMessage("rule.empty")
	}
	// Only the whole line says what is redirected, or which variables are set.
	allowsSeveral := len(patterns) > 1 && r.Effect == core.Allowed
	needsWholeLine := allowsSeveral || variablesMatter(line, r.Effect) || slices.ContainsFunc(line.Commands, redirects)
	if !needsWholeLine {
		return patterns, nil
	}
	if slices.ContainsFunc(line.Commands, hasWildcard) {
		return nil, core.NewMessage("rule.compound")
	}
	return nil, nil
}

// variablesMatter reports whether a rule's line sets variables that are a part of what the rule means.
// Harmless variables matter only to a deny rule.
func variablesMatter(line shell.Line, effect core.Verdict) bool {
	if line.Obstacle != nil {
		return line.Obstacle.Key == "ask.variables"
	}
	return line.SetsVariables && effect == core.Denied
}

func redirects(c *shell.Command) bool {
	return len(c.Reads) > 0 || len(c.Writes) > 0 || c.Input != "" || len(c.Words) == 0
}

func hasWildcard(c *shell.Command) bool {
	words := slices.Concat(c.Words, c.Reads, c.Writes)
	return strings.Contains(joinWords(words), shell.Wildcard)
}

func compileCommand(words []shell.Word, effect core.Verdict) commandPattern {
	denies := effect == core.Denied
	p := commandPattern{anyAfter: denies}
	for i, word := range words {
		text := word.Text
		// A deny rule's program counts in any folder and in either case.
		if i == 0 && denies && !strings.HasSuffix(text, "/"+shell.Wildcard) {
			text = strings.ToLower(path.Base(text))
		}
		isLast := i == len(words)-1
		if isLast && text == shell.Wildcard {
			p.anyAfter = true
			break
		}
		isStem := false
		if stem, ok := wholeWordBeforeWildcard(text, effect); isLast && ok {
			p.anyAfter = true
			text = stem
			isStem = denies
		}
		// A wildcard that begins a deny rule's word also stands for any words before that word.
		if denies && len(text) > 1 && strings.HasPrefix(text, shell.Wildcard) {
			p.words = append(p.words, wordPattern{glob: glob{"", ""}})
		}
		parts := strings.Split(text, shell.Wildcard)
		p.words = append(p.words, wordPattern{glob: parts, expands: word.Glob, stem: isStem})
	}
	if text := joinWords(words); denies && endsInPhrase.MatchString(text) {
		p.phrase = strings.Split(strings.ToLower(text), shell.Wildcard)
	}
	return p
}

// wholeWordBeforeWildcard returns a pattern's last word without its final wildcard, if that wildcard stands for
// further arguments, as in "npm test*". It reports false if the wildcard finishes the word, as in "npm run test:*".
func wholeWordBeforeWildcard(text string, effect core.Verdict) (string, bool) {
	stem, starred := strings.CutSuffix(text, shell.Wildcard)
	if !starred {
		return "", false
	}
	last, _ := utf8.DecodeLastRuneInString(stem)
	endsInDots := last == '.' && strings.Trim(path.Base(stem), ".") == "" // As in "./...*".
	if !unicode.IsLetter(last) && !unicode.IsDigit(last) && !endsInDots {
		return "", false
	}
	// In a deny rule, the wildcard does finish an option, and a word that has other wildcards.
	if effect == core.Denied && (stem[0] == '-' || strings.Contains(stem, shell.Wildcard)) {
		return "", false
	}
	return stem, true
}

// endsInPhrase matches a pattern that ends with several words between two wildcards.
var endsInPhrase = lazy.Regexp(`\x00[^\x00 ]+(?: [^\x00 ]+)+ ?\x00$`)

// hasPhrase looks for the phrase in a command's arguments and in what it is fed, in either case.
func (p commandPattern) hasPhrase(s spelling) bool {
	if p.phrase == nil {
		return false
	}
	texts := append(slices.Clone(s.words), s.command.Input)
	if fed := s.command.FedBy; len(fed) > 0 {
		source := fed[len(fed)-1]
		texts = append(texts, source.Input)
		texts = append(texts, shell.Texts(source.Words)...)
	}
	spaced := strings.Join(strings.Fields(strings.Join(texts, " ")), " ")
	return p.phrase.matches(strings.ToLower(spaced))
}

// spellsOut reports whether a pattern's words name an unsafe argument of c, rather than leave it to a wildcard.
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

// covers is the narrow reading, for allowing, in which a wildcard stands for one word.
// The function stays reports whether a word that a wildcard has finished stays in the folder that the prefix names.
func (p commandPattern) covers(words []shell.Word, stays func(word, prefix string) bool) bool {
	if len(words) < len(p.words) || len(words) > len(p.words) && !p.anyAfter {
		return false
	}
	for i, want := range p.words {
		word := words[i]
		if !want.matches(word.Text) {
			return false
		}
		// A word that the shell may still expand is covered only by a pattern that is that very word.
		if word.Glob && (!want.exact() || !want.expands) {
			return false
		}
		if !want.exact() && !stays(word.Text, want.glob[0]) {
			return false
		}
	}
	for _, word := range words[len(p.words):] {
		isSubstitution := strings.HasPrefix(word.Text, "/dev/fd/")
		if word.Glob && !isSubstitution {
			return false
		}
	}
	return true
}

// catches is the wide reading, for denying: a wildcard stands for any number of
// words, more arguments may follow, and options count in any order and grouping.
func (p commandPattern) catches(words []string) bool {
	// Most rules fail this quick test: the subcommand has to be there somewhere.
	hasSubcommand := len(p.words) > 1 && !p.words[1].isLoneWildcard() && !isOption(p.words[1].glob[0])
	if hasSubcommand && !slices.ContainsFunc(words, p.words[1].matches) {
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

// These commands take any number of targets, so a denied target need not be the first.
var (
	programsWithTargets    = strings.Fields("make gmake just rake mvn mvnw gradle gradlew rm")
	subcommandsWithTargets = []string{
		"git push", "git branch", "git tag", "npm install", "pnpm add", "yarn add", "pip install",
	}
)

// firstTarget returns the index of the word at which a command's list of targets begins, or len(words).
func firstTarget(words []string) int {
	if slices.Contains(programsWithTargets, words[0]) {
		return 1
	}
	if len(words) > 1 && slices.Contains(subcommandsWithTargets, words[0]+" "+words[1]) {
		return 2
	}
	return len(words)
}

// amongOperands reports whether a command's operands begin as the pattern says.
// It passes over options and over any word that may be an option's value.
func amongOperands(pattern []wordPattern, words []string) bool {
	targetsFrom := firstTarget(words)
	// reached[n] says that the words so far can be read as the first n words of the pattern.
	reached := make([]bool, len(pattern)+1)
	reached[0] = true
	for at := 1; at < len(words) && !reached[len(pattern)]; at++ {
		word := words[at]
		if isOption(word) {
			continue
		}
		// A setting is as in "make V=1 deploy" and "cargo +nightly publish".
		isSetting := strings.Contains(word, "=") || at == 1 && strings.HasPrefix(word, "+")
		passable := at >= targetsFrom || isOption(words[at-1]) || isSetting
		advance(reached, pattern, word, passable)
	}
	return reached[len(pattern)]
}

// advance updates amongOperands' table for one more word. passable says that the word may be passed over.
func advance(reached []bool, pattern []wordPattern, word string, passable bool) {
	// Going backwards keeps one word from counting for two places in the pattern.
	for n := len(pattern) - 1; n >= 0; n-- {
		if !reached[n] {
			continue
		}
		isWildcard := pattern[n].isLoneWildcard()
		if isWildcard && n+1 < len(pattern) && pattern[n+1].matches(word) {
			reached[n+2] = true // The wildcard stands for no word.
		}
		if pattern[n].matches(word) {
			reached[n+1] = true
		}
		reached[n] = passable || isWildcard
	}
}

func isOption(text string) bool { return len(text) > 1 && text[0] == '-' }

// hasOption reports whether args have the wanted option. The letters of a short group, such as -rf, may come apart.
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

// inOrder reports whether words begin as the pattern says. A lone wildcard stands for any number of words.
func inOrder(pattern []wordPattern, words []string) bool {
	p := 0      // the next index in pattern
	w := 0      // the next index in words
	star := -1  // the index in pattern of the last lone wildcard
	resume := 0 // the index in words just after those that this wildcard stands for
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
