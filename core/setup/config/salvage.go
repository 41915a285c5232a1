package config

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skerry/core"
	"skerry/core/rules"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

// salvage returns the rules that hold while the file, whose content is data, is broken.
func salvage(data []byte, lastGood []core.Rule) []core.Rule {
	_, text := files.CutBOM(data)
	found := wellFormedRules(text)
	var unclear []string // what may be the patterns of deny rules that cannot be made out
	for _, t := range looseTablesIn(text) {
		rule := t.rule()
		unclear = append(unclear, t.unclearPatterns(rule)...)
		switch {
		case rule.Effect == core.Allowed:
			if t.surelyAllows(rule, lastGood) {
				found = append(found, rule)
			}
		case rule.Effect == core.Denied && rules.Check(rule) == nil:
			found = append(found, rule)
		case t.startsRule || t.values["effect"] != "":
			unclear = slices.AppendSeq(unclear, maps.Values(t.values))
		}
	}
	// A rule that cannot be made out may be meant to deny, so nothing like it is allowed meanwhile.
	found = slices.DeleteFunc(found, func(rule core.Rule) bool {
		alike := func(pattern string) bool { return beginAlike(rule.Pattern, pattern) }
		return rule.Effect == core.Allowed && slices.ContainsFunc(unclear, alike)
	})
	return withRules(nil, slices.Concat(found, denyRules(lastGood))...)
}

// wellFormedRules returns the good rules of a file that is at least valid TOML.
func wellFormedRules(text []byte) []core.Rule {
	var decoded struct{ Rules []any }
	if toml.Unmarshal(text, &decoded) != nil {
		return nil
	}
	var found []core.Rule
	for _, table := range decoded.Rules {
		if rule, err := ruleFrom(table); err == nil {
			found = append(found, rule)
		}
	}
	return found
}

// A looseTable is a table that is read line by line, so that a mistake spoils only its own line.
type looseTable struct {
	startsRule bool              // the header is exactly that of a rule
	values     map[string]string // by key, as well as they can be made out
	lines      []string
	badKeys    []string // the keys of the lines that are no proper part of a rule
}

var (
	ruleHeader     = lazy.Regexp(`^\[\[\s*rules\s*\]\]\s*(#.*)?$`)
	looseLine      = lazy.Regexp(`^["']?([\w.-]*)["']?\s*[=:]?\s*(.*?)(?:\s+#.*)?$`)
	denial         = lazy.Regexp(`(?i)^(?:deny|denied|block|forbid|reject|disallow)$`)
	mentionsDenial = lazy.Regexp(`(?i)\b(?:deny|denied|block|forbid|reject|disallow)`)
	// narrowingKey matches a misspelt key that may have been meant to narrow the rule, as "project" and "agent" do.
	narrowingKey = lazy.Regexp(`^(pr|ag|dir|folder)`)
)

func looseTablesIn(text []byte) []*looseTable {
	text = bytes.ReplaceAll(text, []byte{0}, nil) // This makes ASCII of most of a UTF-16 file.
	current := &looseTable{values: map[string]string{}}
	found := []*looseTable{current}
	begin := func(startsRule bool) {
		current = &looseTable{startsRule: startsRule, values: map[string]string{}}
		found = append(found, current)
	}
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if line[0] == '[' {
			begin(ruleHeader.MatchString(line))
			continue
		}
		key, value, proper := readLine(line)
		if isSetting(key) {
			continue
		}
		if _, repeated := current.values[key]; repeated && isRuleKey(key) {
			current.badKeys = append(current.badKeys, key)
			begin(false) // The header between two rules is missing.
		}
		current.values[key] = value
		current.lines = append(current.lines, line)
		if !proper || !isRuleKey(key) {
			current.badKeys = append(current.badKeys, key)
		}
	}
	return found
}

// readLine returns the key and the value on a line. It also reads a line whose quotes are missing, unclosed or curly,
// but reports that such a line is not proper.
func readLine(line string) (key, value string, proper bool) {
	var decoded map[string]string
	if toml.Unmarshal([]byte(line), &decoded) == nil {
		for key, value := range decoded {
			return key, value, value != ""
		}
	}
	match := looseLine.FindStringSubmatch(line)
	return strings.ToLower(match[1]), strings.Trim(match[2], `"'“”‘’, `), false
}

// rule returns the rule that the table seems to mean.
// Unless the table plainly allows, a value such as "block" under any key makes the rule deny.
func (t *looseTable) rule() core.Rule {
	rule := core.Rule{
		Effect:  core.Verdict(strings.ToLower(t.values["effect"])),
		Project: t.values["project"],
		Agent:   t.values["agent"],
	}
	for _, kind := range core.RuleKinds() {
		if pattern := t.values[string(kind)]; pattern != "" {
			rule.Kind = kind
			rule.Pattern = pattern
		}
	}
	values := slices.Collect(maps.Values(t.values))
	if rule.Effect == core.Allowed || !slices.ContainsFunc(values, denial.MatchString) {
		return rule
	}
	rule.Effect = core.Denied
	if rules.Check(rule) != nil { // If the mistake is in the project or the agent, the rule holds everywhere meanwhile.
		rule.Project = ""
		rule.Agent = ""
	}
	return rule
}

// unclearPatterns returns what may be patterns to deny in a form that Skerry does not have, such as a list.
func (t *looseTable) unclearPatterns(rule core.Rule) []string {
	understood := rules.Check(rule) == nil && !strings.HasPrefix(rule.Pattern, "[")
	text := strings.Join(t.lines, "\n")
	if understood || rule.Effect == core.Allowed || !mentionsDenial.MatchString(text) {
		return nil
	}
	return strings.FieldsFunc(text, func(letter rune) bool { return strings.ContainsRune("\n\"'[](),=", letter) })
}

// surelyAllows reports whether an allow rule holds in a broken file. It does if its table has no mistake, or if it is
// a last good rule and the mistakes in its table cannot have been meant to narrow it.
func (t *looseTable) surelyAllows(rule core.Rule, lastGood []core.Rule) bool {
	if !t.startsRule {
		return false
	}
	if len(t.badKeys) > 0 {
		return slices.Contains(lastGood, rule) && !slices.ContainsFunc(t.badKeys, narrowingKey.MatchString)
	}
	fields := map[string]any{}
	for key, value := range t.values {
		fields[key] = value
	}
	_, err := ruleFrom(fields)
	return err == nil
}

// beginAlike reports whether two patterns could match one call, going by their first two words.
func beginAlike(a, b string) bool {
	wordsOfA := strings.Fields(a)
	wordsOfB := strings.Fields(b)
	compared := min(len(wordsOfA), len(wordsOfB), 2)
	for i := range compared {
		startOfA, _, _ := strings.Cut(strings.Trim(wordsOfA[i], `"'`), "*")
		startOfB, _, _ := strings.Cut(strings.Trim(wordsOfB[i], `"'`), "*")
		if !strings.HasPrefix(startOfA, startOfB) && !strings.HasPrefix(startOfB, startOfA) {
			return false
		}
	}
	return compared > 0
}
