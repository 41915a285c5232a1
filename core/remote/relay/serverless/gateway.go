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

// gateway reaches connections through API Gateway's @connections. It never retries, since a frame that came twice would end its link.
type gateway struct {
	address string
	config  aws.Config
}

func (g gateway) call(ctx context.Context, method, id string, body []byte) error {
	request, err := http.NewRequestWithContext(
		ctx,
		method,
		g.address+"/@connections/"+url.QueryEscape(id),
		bytes.NewReader(body),
	)
	if err != nil {
		return err
	}
	credentials, err := g.config.Credentials.Retrieve(ctx)
	if sum := sha256.Sum256(body); err == nil {
		err = v4.NewSigner().
			SignHTTP(ctx, credentials, request, hex.EncodeToString(sum[:]), "execute-api", g.config.Region, time.Now())
	}
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return errors.Unwrap(err) // without the connection's id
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
		_ = g.call(ctx, http.MethodDelete, id, nil) // or it ends when it is idle
	}
}
