package link

import (
	"crypto/rand"
	"encoding/hex"
	"net/url"
	"slices"
	"strings"

	"skerry/core"
)

const (
	// alphabet is Crockford's base 32, in which no letter is easily taken for another.
	alphabet   = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	codeLength = 20 // 100 bits
	fragment   = "#pair="
	maxLink    = 2000
)

// A Code is the secret of one pairing.
type Code string

// NewCode returns a random code.
func NewCode() Code {
	code := make([]byte, codeLength)
	_, _ = rand.Read(code) // documented never to fail
	for i, b := range code {
		code[i] = alphabet[int(b)%len(alphabet)]
	}
	return Code(code)
}

// Grouped returns the code in groups of four, as it is read out and typed.
func (c Code) Grouped() string {
	var groups []string
	for group := range slices.Chunk([]byte(c), 4) {
		groups = append(groups, string(group))
	}
	return strings.Join(groups, "-")
}

// ChannelSecret returns the secret that owns the channel on which the workstation answers this code.
func (c Code) ChannelSecret() string { return hex.EncodeToString(derive([]byte(c), "pairing channel")) }

// Link returns the address with the code in its fragment, which a browser never sends.
func (c Code) Link(address string) string { return address + "/" + fragment + c.Grouped() }

// typos removes separators from a typed code, and corrects the letters that look like digits.
var typos = strings.NewReplacer("-", "", " ", "", "O", "0", "I", "1", "L", "1")

// ParseLink reads a pairing link, or an address followed by a code.
func ParseLink(text string) (address string, code Code, err error) {
	text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff"))
	address, typed, found := strings.Cut(text, fragment)
	if words := strings.Fields(text); !found && len(words) > 0 {
		address = words[0]
		typed = strings.Join(words[1:], "")
	}
	address, err = Address(address)
	if err != nil || typed == "" || len(text) > maxLink {
		return "", "", core.NewMessage("link.notALink")
	}
	typed = typos.Replace(strings.ToUpper(typed))
	if len(typed) != codeLength || strings.Trim(typed, alphabet) != "" {
		return "", "", core.NewMessage("link.notACode")
	}
	return address, Code(typed), nil
}

// Address returns the canonical spelling of a relay's or a workstation's address. The default scheme is https.
func Address(text string) (string, error) {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return "", core.NewMessage("link.notAnAddress")
	}
	var scheme string
	switch u.Scheme {
	case "http", "ws":
		scheme = "http"
	case "https", "wss":
		scheme = "https"
	default:
		return "", core.NewMessage("link.notAnAddress")
	}
	return scheme + "://" + strings.ToLower(u.Host) + strings.TrimRight(u.EscapedPath(), "/"), nil
}
