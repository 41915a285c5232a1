package serverless

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"skerry/core/remote/link"
)

// A gateway reaches connections through API Gateway's @connections. It never retries, because a frame
// that arrived twice would end its link.
type gateway struct {
	address string
	config  aws.Config
}

func (g gateway) call(ctx context.Context, method, id string, body []byte) error {
	address := g.address + "/@connections/" + url.QueryEscape(id)
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	if err := g.sign(ctx, request, body); err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return errors.Unwrap(err) // the outer error has the URL, and so the connection's id
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusGone:
		return link.Gone
	case status == http.StatusTooManyRequests:
		return link.Slow
	case status >= http.StatusMultipleChoices:
		return fmt.Errorf("the gateway has answered %s", response.Status)
	}
	return nil
}

func (g gateway) Send(ctx context.Context, id string, f link.Frame) error {
	data, _ := json.Marshal(f)
	return g.call(ctx, http.MethodPost, id, data)
}

func (g gateway) Disconnect(ctx context.Context, id string, why link.Reason) {
	if !errors.Is(g.Send(ctx, id, link.Frame{Kind: link.Close, Why: why}), link.Gone) {
		_ = g.call(ctx, http.MethodDelete, id, nil) // if this fails, the connection ends once it is idle
	}
}

func (g gateway) sign(ctx context.Context, request *http.Request, body []byte) error {
	credentials, err := g.config.Credentials.Retrieve(ctx)
	if err != nil {
		return err
	}
	sum := sha256.Sum256(body)
	bodyHash := hex.EncodeToString(sum[:])
	return v4.NewSigner().SignHTTP(ctx, credentials, request, bodyHash, "execute-api", g.config.Region, time.Now())
}
