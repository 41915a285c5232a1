package alerts

import (
	"bytes"
	"cmp"
	"context"
	"crypto/ecdh"
	"encoding/base64"
	"encoding/json"
	"errors"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"

	"skerry/core"
	"skerry/translations"
)

const (
	sendTime = 20 * time.Second
	keptFor  = time.Hour
	// With its title and JSON's escapes, this fits a push, which Firefox on Android wants under 3 KB.
	maxBody    = 400
	pushSize   = 2560
	maxAddress = 2000
)

// ErrExpired means that a subscription is over for good, and ErrNotSent that another try may work.
var (
	ErrExpired = core.NewMessage("alert.expired")
	ErrNotSent = &core.Message{Key: "alert.failed"}
)

var client = &http.Client{
	Timeout:       sendTime,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Check refuses a subscription that nothing could be sent to.
func Check(s core.Subscribe) error {
	if push := s.Push; push != (core.WebPush{}) {
		decode := func(text string) []byte {
			data, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(text, "="))
			return data
		}
		_, publicErr := ecdh.P256().NewPublicKey(decode(push.P256dh))
		_, privateErr := ecdh.P256().NewPrivateKey(decode(push.PrivateKey))
		if u, err := url.Parse(
			push.Endpoint,
		); err != nil || u.Scheme != "https" || u.Host == "" ||
			len(push.Endpoint+push.Contact+push.PublicKey) > maxAddress {
			return core.NewMessage("alert.notHTTPS")
		} else if errors.Join(publicErr, privateErr) != nil ||
			len(decode(push.Auth)) != 16 {
			return core.NewMessage("alert.badKeys")
		}
	}
	if u, err := url.Parse(
		s.Ntfy,
	); s.Ntfy != "" &&
		(err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Host == "" || len(u.Path) < 2 || len(s.Ntfy) > maxAddress) {
		return core.NewMessage("alert.notATopic")
	}
	return nil
}

// Deliver sends an alert in each way that a subscription has.
func Deliver(ctx context.Context, s core.Subscribe, alert core.Alert) (err error) {
	alert.Title = core.Clip(alert.Title, maxBody/2)
	alert.Body = core.Clip(alert.Body, maxBody)
	// Safari cannot close a fresh notification, so a withdrawal would only add another. The app clears them when it opens.
	if s.Push != (core.WebPush{}) && (!alert.Withdrawn || !strings.Contains(s.Push.Endpoint, ".push.apple.com/")) {
		err = errorOf(sendPush(ctx, s.Push, alert))
	}
	if s.Ntfy != "" {
		if failed := errorOf(
			sendNtfy(ctx, s, alert),
		); errors.Is(failed, ErrExpired) &&
			!alert.Withdrawn { // a topic does not expire
			err = core.NewMessage("alert.notATopic")
		} else if !alert.Withdrawn { // an older server cannot take one back
			err = errors.Join(err, failed)
		}
	}
	return err
}

// errorOf names no address, since that is a secret.
func errorOf(response *http.Response, err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if err != nil {
		return core.NewMessage("alert.failed", "Cause", err)
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusNotFound || status == http.StatusGone:
		return ErrExpired
	case status >= http.StatusMultipleChoices:
		return core.NewMessage("alert.failed", "Cause", http.StatusText(status))
	}
	return nil
}

// tagOf names an item to a service, which learns nothing by it.
func tagOf(alert core.Alert) string { return core.Digest("alert", alert.Item)[:32] }

func sendPush(ctx context.Context, to core.WebPush, alert core.Alert) (*http.Response, error) {
	var message bytes.Buffer
	encoder := json.NewEncoder(&message)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(alert)
	urgency := map[bool]webpush.Urgency{true: webpush.UrgencyHigh, false: webpush.UrgencyNormal}[alert.Blocks]
	return webpush.SendNotificationWithContext(
		ctx,
		message.Bytes(),
		&webpush.Subscription{Endpoint: to.Endpoint, Keys: webpush.Keys{P256dh: to.P256dh, Auth: to.Auth}},
		&webpush.Options{
			HTTPClient:      client,
			RecordSize:      pushSize,
			Subscriber:      to.Contact,
			VAPIDPublicKey:  to.PublicKey,
			VAPIDPrivateKey: to.PrivateKey,
			TTL:             int(keptFor.Seconds()),
			Topic:           tagOf(alert),
			Urgency:         urgency,
		},
	)
}

// withoutDetails says only what sort of thing waits.
func withoutDetails(alert core.Alert) string {
	switch {
	case alert.Blocks:
		return translations.T("alert.needsYou")
	case alert.Warning:
		return translations.T("alert.warning")
	}
	return translations.T("alert.news")
}

func sendNtfy(ctx context.Context, s core.Subscribe, alert core.Alert) (*http.Response, error) {
	address, _ := url.Parse(s.Ntfy)
	method := http.MethodPost
	title := "Skerry"
	body := withoutDetails(alert)
	if alert.Withdrawn {
		address = address.JoinPath(tagOf(alert))
		method = http.MethodDelete
		body = ""
	} else if s.Details {
		title = alert.Title
		body = cmp.Or(alert.Body, alert.Title)
	}
	request, err := http.NewRequestWithContext(ctx, method, address.String(), strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{
		"X-Title":       {mime.BEncoding.Encode("utf-8", title)},
		"X-Sequence-Id": {tagOf(alert)},
		"X-Priority":    {map[bool]string{true: "high", false: "default"}[alert.Blocks]},
	}
	return client.Do(request)
}
