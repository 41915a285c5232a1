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
	tooLong = lazy.Regexp(`(?i)context.(length|window|size)|too (long|large|many tokens)|` +
		`maximum (number of tokens|context|prompt)|input token count`)
	wrongKey = lazy.Regexp(`(?i)(invalid|incorrect).{0,12}api.?key|api.?key (not valid|expired)`)
	limited  = lazy.Regexp(`(?i)rate.?limit|quota`)
)

// explain turns a provider's error into a message for the user. A server may quote the key, so the key is masked.
func explain(err error, p provider, server adapter.ChatServer) *core.Message {
	describe := func(key, cause string) *core.Message {
		return core.NewMessage(key, "Provider", p.Label, "Cause", safeCause(cause, server.Key))
	}
	if message, ok := errors.AsType[*core.Message](err); ok {
		return message
	}
	refusal, refused := errors.AsType[*adapter.ChatError](err)
	_, unsent := errors.AsType[*url.Error](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return describe("chat.silent", "")
	case unsent:
		return describe("chat.unreachable", err.Error())
	case errors.Is(err, io.ErrUnexpectedEOF):
		return core.ErrCutShort
	case !refused:
		return describe("chat.failed", err.Error())
	case refusal.Status == http.StatusUnauthorized || wrongKey.MatchString(refusal.Text):
		return describe("chat.wrongKey", refusal.Text)
	case refusal.Status == http.StatusTooManyRequests || limited.MatchString(refusal.Text):
		return describe("chat.rateLimit", refusal.Text)
	case refusal.Status == http.StatusRequestEntityTooLarge || tooLong.MatchString(refusal.Text):
		return describe("chat.contextTooLong", refusal.Text)
	}
	return describe("chat.failed", strings.TrimSpace(http.StatusText(refusal.Status)+" "+refusal.Text))
}

// safeCause returns a server's words as one short line, without apiKey or any other secret.
func safeCause(cause, apiKey string) string {
	if apiKey != "" {
		cause = strings.ReplaceAll(cause, apiKey, brief.Masked)
	}
	cause = brief.Mask{}.Apply(core.Clip(cause, 10*maxCause))
	oneLine := strings.Join(strings.Fields(cause), " ")
	return core.Clip(oneLine, maxCause)
}
