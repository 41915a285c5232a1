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
	// Crockford's: no letter is easily taken for another.
	alphabet   = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	codeLength = 20 // which is 100 bits
	fragment   = "#pair="
	maxLink    = 2000
)

// A Code is the secret of one pairing.
type Code string

// NewCode makes one.
func NewCode() Code {
	code := make([]byte, codeLength)
	_, _ = rand.Read(code) // documented never to fail
	for i, b := range code {
		code[i] = alphabet[int(b)%len(alphabet)]
	}
	return Code(code)
}

// Grouped gives it as it is read out and typed.
func (c Code) Grouped() string {
	var groups []string
	for group := range slices.Chunk([]byte(c), 4) {
		groups = append(groups, string(group))
	}
	return strings.Join(groups, "-")
}

// ChannelSecret gives the secret that owns the channel on which it is answered.
func (c Code) ChannelSecret() string { return hex.EncodeToString(derive([]byte(c), "pairing channel")) }

// Link gives the address with the code in its fragment, which a browser never sends.
func (c Code) Link(address string) string { return address + "/" + fragment + c.Grouped() }

var typos = strings.NewReplacer("-", "", " ", "", "O", "0", "I", "1", "L", "1")

// ParseLink reads a link, or an address and then a code.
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

// Address gives a relay's or a workstation's in its one spelling. Without a scheme it is https.
func Address(text string) (string, error) {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return "", core.NewMessage("link.notAnAddress")
	}
	scheme, known := map[string]string{"http": "http", "https": "https", "ws": "http", "wss": "https"}[u.Scheme]
	if !known {
		return "", core.NewMessage("link.notAnAddress")
	}
	return scheme + "://" + strings.ToLower(u.Host) + strings.TrimRight(u.EscapedPath(), "/"), nil
}
