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

// salvage gives the rules that hold while the file, whose content is data, is broken.
func salvage(data []byte, lastGood []core.Rule) []core.Rule {
	_, text := files.CutMark(data)
	found := wellFormedRules(text)
	var unclear []string
	for _, d := range looseTablesIn(text) {
		rule := d.rule()
		unclear = append(unclear, d.unclearPatterns(rule)...)
		switch {
		case rule.Effect == core.Allowed:
			if d.surelyAllows(rule, lastGood) {
				found = append(found, rule)
			}
		case rule.Effect == core.Denied && rules.Check(rule) == nil:
			found = append(found, rule)
		case d.startsRule || d.values["effect"] != "":
			unclear = slices.AppendSeq(unclear, maps.Values(d.values))
		}
	}
	// A rule that cannot be made out may be meant to deny, so nothing like it is allowed meanwhile.
	found = slices.DeleteFunc(found, func(rule core.Rule) bool {
		alike := func(pattern string) bool { return beginAlike(rule.Pattern, pattern) }
		return rule.Effect == core.Allowed && slices.ContainsFunc(unclear, alike)
	})
	return withRules(nil, slices.Concat(found, denyRules(lastGood))...)
}

// wellFormedRules gives the good rules of a file that is at least valid TOML.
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

// A looseTable is a table, read line by line so that a slip spoils only its own line.
type looseTable struct {
	startsRule bool              // its header is exactly that of a rule
	values     map[string]string // as well as they can be made out
	lines      []string
	badKeys    []string // of the lines that are no proper part of a rule
}

var (
	ruleHeader     = lazy.Regexp(`^\[\[\s*rules\s*\]\]\s*(#.*)?$`)
	looseLine      = lazy.Regexp(`^["']?([\w.-]*)["']?\s*[=:]?\s*(.*?)(?:\s+#.*)?$`)
	denial         = lazy.Regexp(`(?i)^(?:deny|denied|block|forbid|reject|disallow)$`)
	mentionsDenial = lazy.Regexp(`(?i)\b(?:deny|denied|block|forbid|reject|disallow)`)
	// A slip in one of these keys may have been meant to narrow the rule.
	narrowingKey = lazy.Regexp(`^(pr|ag|dir|folder)`)
)

func looseTablesIn(text []byte) []*looseTable {
	text = bytes.ReplaceAll(text, []byte{0}, nil) // This makes ASCII of most of a UTF-16 file.
	current := &looseTable{values: map[string]string{}}
	drafts := []*looseTable{current}
	begin := func(startsRule bool) {
		current = &looseTable{startsRule: startsRule, values: map[string]string{}}
		drafts = append(drafts, current)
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
	return drafts
}

// readLine also reads a line whose quotes are missing, unclosed or curly. Such a line is not proper.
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

func (d *looseTable) rule() core.Rule {
	rule := core.Rule{
		Effect:  core.Verdict(strings.ToLower(d.values["effect"])),
		Project: d.values["project"],
		Agent:   d.values["agent"],
	}
	for _, kind := range core.RuleKinds() {
		if pattern := d.values[string(kind)]; pattern != "" {
			rule.Kind = kind
			rule.Pattern = pattern
		}
	}
	if rule.Effect == core.Allowed || !slices.ContainsFunc(slices.Collect(maps.Values(d.values)), denial.MatchString) {
		return rule
	}
	rule.Effect = core.Denied
	if rules.Check(rule) != nil { // If the slip is in where it holds, it holds everywhere meanwhile.
		rule.Project = ""
		rule.Agent = ""
	}
	return rule
}

// unclearPatterns gives what may be patterns to deny in a form that Skerry does not have, such as a list.
func (d *looseTable) unclearPatterns(rule core.Rule) []string {
	understood := rules.Check(rule) == nil && !strings.HasPrefix(rule.Pattern, "[")
	text := strings.Join(d.lines, "\n")
	if understood || rule.Effect == core.Allowed || !mentionsDenial.MatchString(text) {
		return nil
	}
	return strings.FieldsFunc(text, func(letter rune) bool { return strings.ContainsRune("\n\"'[](),=", letter) })
}

// surelyAllows accepts a rule without a slip, and a last good rule that only has an unrelated slip below it.
func (d *looseTable) surelyAllows(rule core.Rule, lastGood []core.Rule) bool {
	if !d.startsRule {
		return false
	}
	if len(d.badKeys) > 0 {
		return slices.Contains(lastGood, rule) && !slices.ContainsFunc(d.badKeys, narrowingKey.MatchString)
	}
	fields := map[string]any{}
	for key, value := range d.values {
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
