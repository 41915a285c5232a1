package present

import (
	"strings"

	"skerry/core"
	"skerry/platform/lazy"
	"skerry/translations"
)

var errorCode = lazy.Regexp(`^[a-z]+(_[a-z]+)*$`)

// Failure says why a turn failed. An agent may give only a code, such as "server_error", which is put in words.
func Failure(text string) string {
	if !errorCode.MatchString(text) {
		return SafeLine(text)
	}
	if key := "failure." + text; translations.T(key) != key {
		return t(key)
	}
	return Sentence(strings.ReplaceAll(text, "_", " "))
}

// Result gives the line on how a session's last turn ended. It may be empty.
func Result(s *core.Session) string {
	if s.State == core.Failed {
		return Failure(s.Result)
	}
	return SafeLine(s.Result)
}
