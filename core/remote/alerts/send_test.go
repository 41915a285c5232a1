package alerts

import (
	"errors"
	"net/http"
	"net/http/httptest"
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
