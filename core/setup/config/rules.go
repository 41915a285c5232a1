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

func rulesIn(path string, text []byte, value any) ([]core.Rule, error) {
	tables, isList := value.([]any)
	if value != nil && !isList {
		return nil, tomlfile.Broken(
			path,
			lineAt(text, bytes.Index(text, []byte(rulesKey))),
			core.NewMessage("config.wantRules"),
		)
	}
	if name, offset, found := settingAmongRules(text); found {
		return nil, tomlfile.Broken(path, lineAt(text, offset), core.NewMessage("config.afterRules", "Key", name))
	}
	list := make([]core.Rule, len(tables))
	for i, table := range tables {
		var err error
		list[i], err = ruleFrom(table)
		if err != nil {
			at := bytes.Index(text, []byte(rulesKey))
			if places := rulePlaces(text); i < len(places) {
				at = places[i].start
			}
			return nil, tomlfile.Broken(path, lineAt(text, at), err)
		}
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

func isSetting(name string) bool {
	return agentKey.MatchString(name) || slices.ContainsFunc(keys, func(k key) bool { return k.name == name })
}

func isRuleKey(name string) bool {
	isKind := slices.Contains(core.RuleKinds(), core.RuleKind(name))
	return isKind || name == "effect" || name == "project" || name == "agent"
}

// ruleFrom refuses keys that it does not know: a misspelt "project" would widen the rule to all of them.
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

// rulePlaces gives the lines of each [[rules]] table, from its header to its last value.
func rulePlaces(text []byte) []place {
	var parser unstable.Parser
	parser.Reset(text)
	var places []place
	for inRule := false; parser.NextExpression(); {
		node := parser.Expression()
		key, keyEnd := tomlfile.DottedKey(node)
		if node.Kind != unstable.KeyValue {
			inRule = node.Kind == unstable.ArrayTable && key == rulesKey
			if inRule {
				places = append(
					places,
					place{start: bytes.LastIndexByte(text[:keyEnd], '\n') + 1, end: tomlfile.LineAfter(text, keyEnd)},
				)
			}
		} else if inRule {
			places[len(places)-1].end = tomlfile.LineAfter(text, int(node.Raw.Offset+node.Raw.Length))
		}
	}
	return places
}

// ChangeRules removes the rules with these ids and adds those that are not there yet, in one step.
func ChangeRules(path string, add []core.Rule, remove []string) error {
	for _, rule := range add {
		if err := rules.Check(rule); err != nil {
			return err
		}
	}
	return rewrite(path, rulesKey, func(text []byte, now Config) ([]byte, error) {
		places := rulePlaces(text)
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

func tableOf(rule core.Rule) string {
	table := "[[" + rulesKey + "]]\n"
	for _, field := range [][2]string{
		{"effect", string(rule.Effect)}, {string(rule.Kind), rule.Pattern}, {"project", rule.Project}, {"agent", rule.Agent},
	} {
		if field[1] != "" {
			table += fmt.Sprintf("%s = %s\n", field[0], tomlfile.Quote(field[1]))
		}
	}
	return table
}
