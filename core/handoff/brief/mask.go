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

// Masked is the text that replaces a secret.
const Masked = "[masked]"

const (
	shortestSecret = 6
	maxSecretFile  = 64 << 10
	secretName     = `(?:secret|token|passw(?:or)?d|passphrase|pwd|credentials?|` +
		`(?:api|access|private|signing|encryption|account|license|auth)[_-]?key|[_-]key|[_-]pass|[_-]auth)`
)

// secretShapes match the secrets that can be recognised by their form.
// The first group of each is the text to keep before the secret, and the second is the text to keep after it.
var secretShapes = []*lazy.Pattern{
	// A private key in PEM form.
	lazy.Regexp(`()-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----` +
		`(?:(?:\W|\\[rn]){0,24}(?:[A-Za-z0-9+/=]{16,}|[\w-]+: \S+))+(?:[^-]{0,40}-+END [A-Z ]*-----)?`),
	// A token with a vendor's prefix, or a JSON web token.
	lazy.Regexp(`(^|[^A-Za-z0-9]|\\[nt])(?:[sr]k[-_](?:live|test|proj|ant|or)[-_][\w-]{4,}|sk-[\w-]{16,}|` +
		`(?:gh[pousr]|github_pat|gsk|npm|hf|whsec|shp[a-z]{2}|dop_v1|lin_api|tgp_v1)_\w{16,}|` +
		`(?:glpat|xai|xox[a-z]|xapp|pypi|pplx)-[\w.-]{12,}|A[KS]IA[A-Z0-9]{12,}|AIza[\w-]{16,}|` +
		`ya29\.[\w.-]{16,}|SG\.[\w-]{16,}\.[\w-]+|AGE-SECRET-KEY-\w+|eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?)`),
	// A password or a token in a URL.
	lazy.Regexp(`(://[^/\s:@]*:)(?:[^\s/]+|[^\s/\d]\S*)(@)`),
	lazy.Regexp(`(://)\w{20,}(@)`),
	// The address of a webhook.
	lazy.Regexp(`(?i)(hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/)[\w/-]+`),
	// An HTTP header.
	lazy.Regexp(`(?i)((?:authorization|cookie)["']?\s*[:=]\s*["']?(?:bearer |basic |token )?|\bbearer )` +
		`[\w~+/=.-]{12,}`),
	// The value of a flag on a command line.
	lazy.Regexp(`(?i)(\s--?[\w-]*` + secretName + `[ =]["']?|` +
		`\bcurl\b[^\n]*\s(?:-u|--user)[ =]["']?[^\s:]+:|\bmysql\w*\b[^\n]*\s-p["']?)[^\s"'$<-][^\s"']{3,}`),
}

var (
	passwordInURL = lazy.Regexp(`://[^/\s:@]*:(\S+)@`)
	// keyLine matches a whole line of base64, as in the body of a key, perhaps after a diff's sign.
	keyLine = lazy.Regexp(`(?m)^([-+ ]?\s*)[A-Za-z0-9+/]{60,}={0,2}\r?$`)
	// envSetting matches a line of an env file. Its groups are the name, and the value in each of its three forms.
	envSetting = lazy.Regexp(`(?m)^\W*(?:export\s+)?(\w+)\s*=\s*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s#]*))`)
)

// A Mask hides secrets. It recognises them by their shapes, by the names that they are assigned to,
// and by comparing with the values of the secrets on this machine.
type Mask struct{ values []string }

// NewMask returns a mask that knows the secrets in an environment, and in the env files of some folders.
func NewMask(environ []string, folders ...string) Mask {
	var secretFiles []string
	for _, folder := range folders {
		secretFiles = append(secretFiles, risk.SecretsIn(folder)...)
	}
	return maskOf(environ, secretFiles)
}

func maskOf(environ, secretFiles []string) Mask {
	var m Mask
	for _, variable := range environ {
		name, value, _ := strings.Cut(variable, "=")
		m.learn(name, value, false)
	}
	for _, path := range secretFiles {
		if !isEnvFile(filepath.Base(path)) {
			continue
		}
		data, _ := files.Read(path, maxSecretFile)
		for _, match := range envSetting.FindAllStringSubmatch(string(data), -1) {
			value := cmp.Or(match[2:]...)
			m.learn(match[1], value, true)
		}
	}
	// The longest value comes first, since it may contain a shorter one.
	slices.SortFunc(m.values, func(a, b string) int { return len(b) - len(a) })
	return m
}

// learn remembers a variable's value if it seems to be a secret.
// In an env file, a value that looks random counts as a secret whatever its name.
func (m *Mask) learn(name, value string, inEnvFile bool) {
	if match := passwordInURL.FindStringSubmatch(value); match != nil {
		name = "password"
		value = match[1]
	}
	if !couldBeSecret(value) {
		return
	}
	hint := hintOf(name)
	suspect := hint == weakHint || inEnvFile
	if hint == strongHint || (suspect && looksRandom(value)) {
		m.values = append(m.values, value)
	}
}

// Apply returns a text with its secrets replaced by [Masked].
func (m Mask) Apply(text string) string {
	for _, value := range m.values {
		text = maskValue(text, value)
	}
	for _, shape := range secretShapes {
		text = shape.ReplaceAllString(text, "${1}"+Masked+"${2}")
	}
	text = maskNamed(text)
	return keyLine.ReplaceAllStringFunc(text, maskKeyLine)
}

// maskValue masks a known secret, also where the log has clipped it and ended it with "…".
func maskValue(text, value string) string {
	text = strings.ReplaceAll(text, value, Masked)
	for n := len(value) - 1; n >= shortestSecret; n-- {
		if !strings.Contains(text, value[:shortestSecret]) {
			break
		}
		text = strings.ReplaceAll(text, value[:n]+"…", Masked+"…")
	}
	return text
}

// maskKeyLine masks a line that keyLine matches, unless it seems to be a hash or a path.
func maskKeyLine(line string) string {
	oneCase := strings.ToLower(line) == line || strings.ToUpper(line) == line
	if oneCase || !looksRandom(strings.TrimSpace(line[1:])) {
		return line
	}
	return keyLine.ReplaceAllString(line, "${1}"+Masked)
}
