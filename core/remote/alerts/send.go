package alerts

import (
	"bytes"
	"cmp"
	"context"
	"crypto/ecdh"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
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
	// keptFor is how long a push service keeps an alert that it cannot deliver yet.
	keptFor = time.Hour
	// maxBody, with the title and JSON's escapes, fits a push, which Firefox on Android wants under 3 KB.
	maxBody    = 400
	maxFrom    = 64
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
	if s.Push != (core.WebPush{}) {
		if err := checkPush(s.Push); err != nil {
			return err
		}
	}
	if s.Ntfy != "" && !isTopic(s.Ntfy) {
		return core.NewMessage("alert.notATopic")
	}
	return nil
}

func checkPush(push core.WebPush) error {
	u, err := url.Parse(push.Endpoint)
	tooLong := len(push.Endpoint)+len(push.Contact)+len(push.PublicKey) > maxAddress
	if err != nil || u.Scheme != "https" || u.Host == "" || tooLong {
		return core.NewMessage("alert.notHTTPS")
	}
	decode := func(text string) []byte {
		data, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(text, "="))
		return data
	}
	_, publicErr := ecdh.P256().NewPublicKey(decode(push.P256dh))
	_, privateErr := ecdh.P256().NewPrivateKey(decode(push.PrivateKey))
	if publicErr != nil || privateErr != nil || len(decode(push.Auth)) != 16 {
		return core.NewMessage("alert.badKeys")
	}
	return nil
}

// isTopic reports whether an address could be that of an ntfy topic.
func isTopic(address string) bool {
	u, err := url.Parse(address)
	if err != nil || len(address) > maxAddress {
		return false
	}
	isWeb := u.Scheme == "https" || u.Scheme == "http"
	return isWeb && u.Host != "" && len(u.Path) >= 2
}

// Deliver sends an alert in each way that a subscription has.
func Deliver(ctx context.Context, s core.Subscribe, alert core.Alert) error {
	alert.Title = core.Clip(alert.Title, maxBody/2)
	alert.Body = core.Clip(alert.Body, maxBody)
	alert.From = core.Clip(alert.From, maxFrom)
	var pushErr error
	// Safari cannot close a fresh notification, so a withdrawal would only add another. The app clears them when it opens.
	withdrawsFromSafari := alert.Withdrawn && strings.Contains(s.Push.Endpoint, ".push.apple.com/")
	if s.Push != (core.WebPush{}) && !withdrawsFromSafari {
		pushErr = errorOf(sendPush(ctx, s.Push, alert))
	}
	if s.Ntfy == "" {
		return pushErr
	}
	ntfyErr := errorOf(sendNtfy(ctx, s, alert))
	switch {
	case alert.Withdrawn: // an older ntfy server cannot withdraw an alert, so a failure does not count
		return pushErr
	case errors.Is(ntfyErr, ErrExpired): // a topic does not expire, so the address is wrong
		return errors.Join(pushErr, core.NewMessage("alert.notATopic"))
	default:
		return errors.Join(pushErr, ntfyErr)
	}
}

// errorOf returns the error that a request's result stands for. The error names no address, because that is a secret.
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
	case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		return core.NewMessage("alert.failed", "Cause", causeOf(response))
	case status >= http.StatusMultipleChoices:
		return core.NewMessage("alert.refused", "Cause", causeOf(response))
	}
	return nil
}

// causeOf names a response's status, with the reason that Apple's push service gives in the body, such as BadJwtToken.
func causeOf(response *http.Response) string {
	const longestBody = 1 << 10
	var body struct{ Reason string }
	_ = json.NewDecoder(io.LimitReader(response.Body, longestBody)).Decode(&body) // other services give none
	if body.Reason == "" {
		return http.StatusText(response.StatusCode)
	}
	return http.StatusText(response.StatusCode) + ": " + core.FirstLine(body.Reason)
}

// tagOf returns a name for an alert's item from which a service learns nothing.
func tagOf(alert core.Alert) string { return core.Digest("alert", alert.Item)[:32] }

func sendPush(ctx context.Context, to core.WebPush, alert core.Alert) (*http.Response, error) {
	var message bytes.Buffer
	encoder := json.NewEncoder(&message)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(alert)
	urgency := webpush.UrgencyNormal
	if alert.Blocks {
		urgency = webpush.UrgencyHigh
	}
	subscription := &webpush.Subscription{Endpoint: to.Endpoint, Keys: webpush.Keys{P256dh: to.P256dh, Auth: to.Auth}}
	return webpush.SendNotificationWithContext(ctx, message.Bytes(), subscription, &webpush.Options{
		HTTPClient:      client,
		RecordSize:      pushSize,
		Subscriber:      to.Contact,
		VAPIDPublicKey:  to.PublicKey,
		VAPIDPrivateKey: to.PrivateKey,
		TTL:             int(keptFor.Seconds()),
		Topic:           tagOf(alert),
		Urgency:         urgency,
	})
}

// withoutDetails returns a text that says only what kind of thing is waiting.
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
	priority := "default"
	if alert.Blocks {
		priority = "high"
	}
	request.Header = http.Header{
		"X-Title":       {mime.BEncoding.Encode("utf-8", title)},
		"X-Sequence-Id": {tagOf(alert)},
		"X-Priority":    {priority},
	}
	return client.Do(request)
}
