package chat

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/handoff/brief"
	"skerry/platform/lazy"
)

const maxCause = 400

var (
	tooLong = lazy.Regexp(
		`(?i)context.(length|window|size)|too (long|large|many tokens)|maximum (number of tokens|context|prompt)|input token count`,
	)
	wrongKey = lazy.Regexp(`(?i)(invalid|incorrect).{0,12}api.?key|api.?key (not valid|expired)`)
	limited  = lazy.Regexp(`(?i)rate.?limit|quota`)
)

// explain names the cause of a failure. A server may quote the key, which never goes further.
func explain(err error, p provider, server adapter.ChatServer) *core.Message {
	tell := func(key, cause string) *core.Message {
		if server.Key != "" {
			cause = strings.ReplaceAll(cause, server.Key, brief.Masked)
		}
		cause = core.Clip(strings.Join(strings.Fields(brief.Mask{}.Apply(core.Clip(cause, 10*maxCause))), " "), maxCause)
		return core.NewMessage(key, "Provider", p.Label, "Cause", cause)
	}
	if message, ok := errors.AsType[*core.Message](err); ok {
		return message
	}
	refusal, refused := errors.AsType[*adapter.ChatError](err)
	_, unsent := errors.AsType[*url.Error](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return tell("chat.silent", "")
	case unsent:
		return tell("chat.unreachable", err.Error())
	case errors.Is(err, io.ErrUnexpectedEOF):
		return core.ErrCutShort
	case !refused:
		return tell("chat.failed", err.Error())
	case refusal.Status == http.StatusUnauthorized || wrongKey.MatchString(refusal.Text):
		return tell("chat.wrongKey", refusal.Text)
	case refusal.Status == http.StatusTooManyRequests || limited.MatchString(refusal.Text):
		return tell("chat.rateLimit", refusal.Text)
	case refusal.Status == http.StatusRequestEntityTooLarge || tooLong.MatchString(refusal.Text):
		return tell("chat.contextTooLong", refusal.Text)
	}
	return tell("chat.failed", strings.TrimSpace(http.StatusText(refusal.Status)+" "+refusal.Text))
}
