package config

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"

	"skerry/core"
	"skerry/core/rules"
	"skerry/core/setup/tomlfile"
)

const rulesKey = "rules"

// rulesIn checks and returns the rules of a file. value is what TOML has decoded under rulesKey.
func rulesIn(path string, text []byte, value any) ([]core.Rule, error) {
	ruleTables, isList := value.([]any)
	if value != nil && !isList {
		return nil, brokenAt(path, text, bytes.Index(text, []byte(rulesKey)), core.NewMessage("config.wantRules"))
	}
	if name, offset, found := settingAmongRules(text); found {
		return nil, brokenAt(path, text, offset, core.NewMessage("config.afterRules", "Key", name))
	}
	list := make([]core.Rule, len(ruleTables))
	for i, table := range ruleTables {
		rule, err := ruleFrom(table)
		if err != nil {
			return nil, brokenAt(path, text, tableOffset(text, rulesKey, i), err)
		}
		list[i] = rule
	}
	return list, nil
}

// settingAmongRules finds a setting that TOML takes for a part of the rule above it.
func settingAmongRules(text []byte) (name string, offset int, found bool) {
	var parser unstable.Parser
	parser.Reset(text)
	inRule := false
	for parser.NextExpression() {
		node := parser.Expression()
		key, keyEnd := tomlfile.DottedKey(node)
		if node.Kind != unstable.KeyValue {
			inRule = key == rulesKey
		} else if inRule && isSetting(key) {
			return key, keyEnd, true
		}
	}
	return "", 0, false
}

func isRuleKey(name string) bool {
	isKind := slices.Contains(core.RuleKinds(), core.RuleKind(name))
	return isKind || name == "effect" || name == "project" || name == "agent"
}

// ruleFrom returns the rule in a decoded table. It refuses keys that it does not know, since a misspelt "project"
// would widen the rule to all projects.
func ruleFrom(table any) (rule core.Rule, err error) {
	fields, _ := table.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		text, isText := fields[name].(string)
		switch kind := core.RuleKind(name); {
		case !isRuleKey(name):
			return rule, core.NewMessage("config.ruleKey", "Key", name)
		case !isText || text == "":
			return rule, core.NewMessage("config.wantText", "Key", name)
		case name == "effect":
			rule.Effect = core.Verdict(text)
		case name == "project":
			rule.Project = text
		case name == "agent":
			rule.Agent = text
		case rule.Kind != "":
			return rule, core.NewMessage("rule.malformed", "Pattern", text, "Cause", core.NewMessage("rule.kind"))
		default:
			rule.Kind = kind
			rule.Pattern = text
		}
	}
	return rule, rules.Check(rule)
}

// ChangeRules edits the file's rules in one step. It removes the rules whose ids are in remove, and adds the rules in
// add that the file does not have yet.
func ChangeRules(path string, add []core.Rule, remove []string) error {
	for _, rule := range add {
		if err := rules.Check(rule); err != nil {
			return err
		}
	}
	return rewrite(path, rulesKey, func(text []byte, now Config) ([]byte, error) {
		places := tablePlaces(text, rulesKey)
		if len(places) != len(now.Rules) {
			return nil, core.NewMessage("config.byHand", "Key", rulesKey, "File", path)
		}
		for i, rule := range slices.Backward(now.Rules) {
			if slices.Contains(remove, rule.ID()) {
				text = tomlfile.CutTable(text, places[i].start, places[i].end)
				now.Rules = slices.Delete(now.Rules, i, i+1)
			}
		}
		for _, rule := range add {
			if !slices.Contains(now.Rules, rule) {
				text = tomlfile.AppendTable(text, tableOf(rule))
				now.Rules = append(now.Rules, rule)
			}
		}
		return text, nil
	})
}

// tableOf writes a rule as a TOML table.
func tableOf(rule core.Rule) string {
	table := "[[" + rulesKey + "]]\n"
	add := func(name, value string) {
		if value != "" {
			table += fmt.Sprintf("%s = %s\n", name, tomlfile.Quote(value))
		}
	}
	add("effect", string(rule.Effect))
	add(string(rule.Kind), rule.Pattern)
	add("project", rule.Project)
	add("agent", rule.Agent)
	return table
}
