package brief

import (
	"strings"

	"skerry/platform/lazy"
)

// A hint is how strongly a name suggests that its value is a secret.
type hint int

const (
	noHint   hint = iota
	weakHint      // as in sort_key: the value is a secret only if it looks random
	strongHint
)

var (
	// possibleName finds the names in a text that are worth passing to hintOf.
	possibleName = lazy.Regexp(`(?i)(?:(?:api|access|private|license) )?` +
		`[\w-]*(?:secret|token|pass|pwd|credential|key|auth|session)[\w-]*`)
	camelCaseBoundary = lazy.Regexp(`([a-z])([A-Z])`)
	strongName        = lazy.Regexp(`(?i)(secrets?|token|passw(or)?ds?|passphrase|_pwd|_pass|credentials?|` +
		`(api|access|private|signing|encryption|account|license|auth|master)[ _-]?keys?)($|[_\d-])`)
	// describesSecret matches a name, such as token_length, whose value is only a fact about a secret.
	describesSecret = lazy.Regexp(`(?i)[_-](count|len|length|url|uri|path|file|dir|name|id|type|kind|field|header|` +
		`limit|size|ttl|expiry|endpoint|label|prefix|env|hint|error|sock)s?$`)
	weakName = lazy.Regexp(`(?i)(^|[_-])(key|auth|session|pass|pwd)$`)
	capitals = lazy.Regexp(`^[A-Z][A-Z\d_]*$`)

	// assignment matches what follows a name. Its groups are the operator, a value in quotes, and a bare value.
	assignment = lazy.Regexp(`^(` +
		`\\?["']?\]?(?:[ \t]*:[ \t]*[A-Za-z]+| [a-z]+)?[ \t]*(?::=|=>|\?=|=)[ \t]*|` + // =, perhaps after a type
		`\\?["']?[ \t]*:[ \t]*(?:[|>]-?\n[-+ \t]+)?|` + // a colon, as in JSON and YAML
		`["'],[ \t]*|` + // the next argument of a call
		`>|` + // the end of an XML tag
		`"?\n[-+ \t]+value:[ \t]*|` + // a "value:" on the next line
		` is |[ \t]+)` +
		`(?:b?(\\?"[^"\n]+"|'[^'\n]+'|` + "`[^`\n]+`" + `)|([^\s"']+))`)
	placeholder = lazy.Regexp(`^(\$[{(A-Za-z_]|\{\{|[<%=]|https?://|~?/|\./|\*+$)`)
	// codeExpression matches a bare value that is code. It names a secret or its type, and is not a secret itself.
	codeExpression = lazy.Regexp(`^(?:[{\[(!]|[*&]?[A-Za-z_][\w.]*[(\[<]|[*&]?[A-Za-z_]+(?:\.[A-Za-z_]\w*)+$|` +
		`[A-Za-z_]+[;,)]|[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+$|[A-Z][a-z]+(?:[A-Z][a-z]+)*$|[A-Z_]+$)`)
	ordinaryWord = lazy.Regexp(`(?i)^(string|number|boolean|object|unknown|required|optional|undefined|default|` +
		`password|secret|changeme|example|postgres|localhost|development)$`)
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
	digits := 0
	for _, r := range value {
		if r >= '0' && r <= '9' {
			digits++
		}
	}
	return len(value) >= 12 && digits >= 2 && digits < len(value) && !strings.ContainsAny(value, " ([")
}

// couldBeSecret rules out a value that is too short, a placeholder or an ordinary word.
func couldBeSecret(value string) bool {
	return len(value) >= shortestSecret && !placeholder.MatchString(value) && !ordinaryWord.MatchString(value)
}

// maskNamed masks the values that a text assigns to the names of secrets.
func maskNamed(text string) string {
	var out strings.Builder
	done := 0
	for _, at := range possibleName.FindAllStringIndex(text, -1) {
		nameStart, nameEnd := at[0], at[1]
		name := text[nameStart:nameEnd]
		if nameStart < done || hintOf(name) == noHint {
			continue
		}
		match := assignment.FindStringSubmatch(text[nameEnd:])
		if match == nil {
			continue
		}
		operator := match[1]
		secret := secretIn(name, operator, match[2], match[3])
		if secret == "" {
			continue
		}
		value := match[0][len(operator):]
		secretStart := nameEnd + len(operator) + strings.Index(value, secret)
		out.WriteString(text[done:secretStart] + Masked)
		done = secretStart + len(secret)
	}
	return out.String() + text[done:]
}

// secretIn returns the part of an assigned value that is a secret, or "". Only one of quoted and bare is set.
func secretIn(name, operator, quoted, bare string) string {
	// The bare value of a shell or make variable is literal text, and never code.
	isVariable := capitals.MatchString(name) && (operator == "=" || strings.Contains(operator, "?="))
	var value string
	switch {
	case quoted != "":
		value = strings.Trim(quoted, "\\\"'`")
	case isVariable:
		value = bare
	default:
		value = withoutTrailingSyntax(bare)
	}
	if !couldBeSecret(value) || strings.HasPrefix(value, Masked) {
		return ""
	}
	mayBeCode := quoted == "" && !isVariable && operator != ">"
	if mayBeCode && codeExpression.MatchString(bare) {
		return ""
	}
	certain := hintOf(name) == strongHint && isClearAssignment(name, operator, value)
	if certain || looksRandom(value) {
		return value
	}
	return ""
}

// withoutTrailingSyntax cuts a bare value where the URL, list, markup or sentence around it continues.
func withoutTrailingSyntax(bare string) string {
	if end := strings.IndexAny(bare, "&,;<"); end >= 0 {
		bare = bare[:end]
	}
	return strings.TrimRight(bare, ").:")
}

// isClearAssignment reports whether a value is surely given to a name, and does not merely follow it.
// A comma counts only as in Setenv("API_KEY", "value"), and not in a list of variables' names.
func isClearAssignment(name, operator, value string) bool {
	if strings.ContainsAny(operator, "=:") || operator == ">" {
		return true
	}
	return strings.Contains(operator, ",") && capitals.MatchString(name) && !capitals.MatchString(value)
}
