package alerts

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"skerry/core"
)

func TestAWrongTopicDoesNotHideThatAPushFailed(t *testing.T) {
	ntfy := httptest.NewServer(http.NotFoundHandler())
	defer ntfy.Close()
	withoutKeys := core.WebPush{Endpoint: ntfy.URL}
	err := Deliver(t.Context(), core.Subscribe{Push: withoutKeys, Ntfy: ntfy.URL + "/topic"}, core.Alert{Item: "i"})
	if !errors.Is(err, ErrNotSent) || !errors.Is(err, core.NewMessage("alert.notATopic")) {
		t.Errorf("the error is %v", err)
	}
	if errors.Is(err, ErrExpired) {
		t.Error("the subscription counts as expired")
	}
}

func TestOnlyAFailureThatMayPassIsTriedAgainAndApplesReasonShows(t *testing.T) {
	for status, again := range map[int]bool{400: false, 403: false, 413: false, 429: true, 500: true, 503: true} {
		answer := httptest.NewRecorder()
		answer.WriteHeader(status)
		_, _ = answer.WriteString(`{"reason":"BadJwtToken"}`)
		err := errorOf(answer.Result(), nil)
		if errors.Is(err, ErrNotSent) != again || !strings.Contains(err.Error(), "BadJwtToken") {
			t.Errorf("%d gives %v", status, err)
		}
	}
}
