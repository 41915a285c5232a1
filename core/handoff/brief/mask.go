package brief

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"skerry/core/rules/risk"
	"skerry/platform/files"
	"skerry/platform/lazy"
)

// Masked stands for a secret.
const Masked = "[masked]"

const (
	shortestSecret = 6
	maxSecretFile  = 64 << 10
	secretName     = `(?:secret|token|passw(?:or)?d|passphrase|pwd|credentials?|(?:api|access|private|signing|encryption|account|license|auth)[_-]?key|[_-]key|[_-]pass|[_-]auth)`
)

var (
	// Each has what stays in its first group.
	secretShapes = []*lazy.Pattern{
		lazy.Regexp(
			`()-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:(?:\W|\\[rn]){0,24}(?:[A-Za-z0-9+/=]{16,}|[\w-]+: \S+))+(?:[^-]{0,40}-+END [A-Z ]*-----)?`,
		),
		lazy.Regexp(
			`(^|[^A-Za-z0-9]|\\[nt])(?:[sr]k[-_](?:live|test|proj|ant|or)[-_][\w-]{4,}|sk-[\w-]{16,}|(?:gh[pousr]|github_pat|gsk|npm|hf|whsec|shp[a-z]{2}|dop_v1|lin_api|tgp_v1)_\w{16,}|` +
				`(?:glpat|xai|xox[a-z]|xapp|pypi|pplx)-[\w.-]{12,}|A[KS]IA[A-Z0-9]{12,}|AIza[\w-]{16,}|ya29\.[\w.-]{16,}|SG\.[\w-]{16,}\.[\w-]+|AGE-SECRET-KEY-\w+|eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?)`,
		),
		lazy.Regexp(`(://[^/\s:@]*:)(?:[^\s/]+|[^\s/\d]\S*)(@)`),
		lazy.Regexp(`(://)\w{20,}(@)`),
		lazy.Regexp(`(?i)(hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/)[\w/-]+`),
		lazy.Regexp(`(?i)((?:authorization|cookie)["']?\s*[:=]\s*["']?(?:bearer |basic |token )?|\bbearer )[\w~+/=.-]{12,}`),
		lazy.Regexp(
			`(?i)(\s--?[\w-]*` + secretName + `[ =]["']?|\bcurl\b[^\n]*\s(?:-u|--user)[ =]["']?[^\s:]+:|\bmysql\w*\b[^\n]*\s-p["']?)[^\s"'$<-][^\s"']{3,}`,
		),
	}
	passwordInURL = lazy.Regexp(`://[^/\s:@]*:(\S+)@`)
	keyLine       = lazy.Regexp(`(?m)^([-+ ]?\s*)[A-Za-z0-9+/]{60,}={0,2}\r?$`)
	envSetting    = lazy.Regexp(`(?m)^\W*(?:export\s+)?(\w+)\s*=\s*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s#]*))`)
)

// A Mask hides secrets: by their shapes, by the names that they are given, and by the values that are known here.
type Mask struct{ values []string }

// NewMask knows the secrets in an environment, and in the env files of some folders.
func NewMask(environ []string, folders ...string) Mask {
	var secretFiles []string
	for _, folder := range folders {
		secretFiles = append(secretFiles, risk.SecretsIn(folder)...)
	}
	return maskOf(environ, secretFiles)
}

func maskOf(environ, secretFiles []string) (m Mask) {
	learn := func(name, value string, anyName bool) {
		if match := passwordInURL.FindStringSubmatch(value); match != nil {
			name = "password"
			value = match[1]
		}
		hint := hintOf(name)
		if len(value) >= shortestSecret && !placeholder.MatchString(value) && !ordinaryWord.MatchString(value) &&
			(hint == strongHint || (hint == weakHint || anyName) && looksRandom(value)) {
			m.values = append(m.values, value)
		}
	}
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		learn(name, value, false)
	}
	for _, path := range secretFiles {
		if isEnvFile(filepath.Base(path)) {
			data, _ := files.Read(path, maxSecretFile)
			for _, match := range envSetting.FindAllStringSubmatch(string(data), -1) {
				learn(match[1], cmp.Or(match[2:]...), true)
			}
		}
	}
	slices.SortFunc(m.values, func(a, b string) int { return len(b) - len(a) }) // one may hold another
	return m
}

// Apply gives text without them.
func (m Mask) Apply(text string) string {
	for _, value := range m.values {
		text = strings.ReplaceAll(text, value, Masked)
		for n := len(value) - 1; n >= shortestSecret && strings.Contains(text, value[:shortestSecret]); n-- { // where the log has clipped it
			text = strings.ReplaceAll(text, value[:n]+"…", Masked+"…")
		}
	}
	for _, shape := range secretShapes {
		text = shape.ReplaceAllString(text, "${1}"+Masked+"${2}")
	}
	return keyLine.ReplaceAllStringFunc(maskNamed(text), func(line string) string {
		if strings.ToLower(line) == line || strings.ToUpper(line) == line ||
			!looksRandom(strings.TrimSpace(line[1:])) { // a hash or a path
			return line
		}
		return keyLine.ReplaceAllString(line, "${1}"+Masked)
	})
}
