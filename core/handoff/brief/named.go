package brief

import (
	"strings"

	"skerry/platform/lazy"
)

// How much a name says that its value is a secret.
type hint int

const (
	noHint   hint = iota
	weakHint      // as in sort_key, so only a value that looks random is one
	strongHint
)

var (
	possibleName = lazy.Regexp(
		`(?i)(?:(?:api|access|private|license) )?[\w-]*(?:secret|token|pass|pwd|credential|key|auth|session)[\w-]*`,
	)
	camelCaseBoundary = lazy.Regexp(`([a-z])([A-Z])`)
	strongName        = lazy.Regexp(
		`(?i)(secrets?|token|passw(or)?ds?|passphrase|_pwd|_pass|credentials?|(api|access|private|signing|encryption|account|license|auth|master)[ _-]?keys?)($|[_\d-])`,
	)
	describesSecret = lazy.Regexp(
		`(?i)[_-](count|len|length|url|uri|path|file|dir|name|id|type|kind|field|header|limit|size|ttl|expiry|endpoint|label|prefix|env|hint|error|sock)s?$`,
	)
	weakName = lazy.Regexp(`(?i)(^|[_-])(key|auth|session|pass|pwd)$`)
	capitals = lazy.Regexp(`^[A-Z][A-Z\d_]*$`)

	// What follows a name: the way that it is given a value, and that value in quotes or bare.
	assignment = lazy.Regexp(
		`^(\\?["']?\]?(?:[ \t]*:[ \t]*[A-Za-z]+| [a-z]+)?[ \t]*(?::=|=>|\?=|=)[ \t]*|\\?["']?[ \t]*:[ \t]*(?:[|>]-?\n[-+ \t]+)?|["'],[ \t]*|>|"?\n[-+ \t]+value:[ \t]*| is |[ \t]+)` +
			`(?:b?(\\?"[^"\n]+"|'[^'\n]+'|` + "`[^`\n]+`" + `)|([^\s"']+))`,
	)
	placeholder = lazy.Regexp(`^(\$[{(A-Za-z_]|\{\{|[<%=]|https?://|~?/|\./|\*+$)`)
	// These are code that names a secret or its type, and not one itself.
	codeExpression = lazy.Regexp(
		`^(?:[{\[(!]|[*&]?[A-Za-z_][\w.]*[(\[<]|[*&]?[A-Za-z_]+(?:\.[A-Za-z_]\w*)+$|[A-Za-z_]+[;,)]|[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+$|[A-Z][a-z]+(?:[A-Z][a-z]+)*$|[A-Z_]+$)`,
	)
	ordinaryWord = lazy.Regexp(
		`(?i)^(string|number|boolean|object|unknown|required|optional|undefined|default|password|secret|changeme|example|postgres|localhost|development)$`,
	)
)

func hintOf(name string) hint {
	name = camelCaseBoundary.ReplaceAllString(name, "${1}_$2")
	switch {
	case describesSecret.MatchString(name):
		return noHint
	case strongName.MatchString(name):
		return strongHint
	case weakName.MatchString(name):
		return weakHint
	}
	return noHint
}

func looksRandom(value string) bool {
	digits := len(
		value,
	) - len(
		strings.Map(func(r rune) rune { return map[bool]rune{true: -1, false: r}[r >= '0' && r <= '9'] }, value),
	)
	return len(value) >= 12 && digits >= 2 && digits < len(value) && !strings.ContainsAny(value, " ([")
}

// maskNamed masks the values that are given to a secret's name.
func maskNamed(text string) string {
	var out strings.Builder
	done := 0
	for _, at := range possibleName.FindAllStringIndex(text, -1) {
		name := text[at[0]:at[1]]
		if at[0] < done || hintOf(name) == noHint {
			continue
		}
		if match := assignment.FindStringSubmatch(text[at[1]:]); match != nil {
			if value := secretIn(name, match[1], match[2], match[3]); value != "" {
				from := at[1] + len(match[1]) + strings.Index(match[0][len(match[1]):], value)
				out.WriteString(text[done:from] + Masked)
				done = from + len(value)
			}
		}
	}
	return out.String() + text[done:]
}

// secretIn gives the part of a value that is a secret, or "".
func secretIn(name, how, quoted, bare string) string {
	value := strings.Trim(quoted, "\\\"'`")
	variable := capitals.MatchString(name) && (how == "=" || strings.Contains(how, "?="))
	if quoted == "" {
		value = bare
		if !variable {
			value = strings.TrimRight(bare[:strings.IndexAny(bare+"&", "&,;<")], ").:")
		}
	}
	sure := hintOf(name) == strongHint &&
		(strings.ContainsAny(how, "=:") || how == ">" || capitals.MatchString(name) && strings.Contains(how, ",") && !capitals.MatchString(value))
	switch {
	case len(value) < shortestSecret || strings.HasPrefix(value, Masked) || placeholder.MatchString(value) || ordinaryWord.MatchString(value):
	case quoted == "" && !variable && how != ">" && codeExpression.MatchString(bare):
	case sure || looksRandom(value):
		return value
	}
	return ""
}
