// Package serverless is the relay as a function behind an API Gateway WebSocket, with its seats in DynamoDB.
package serverless

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"skerry/core/remote/link"
	"skerry/core/remote/relay/routing"
)

// A Handler takes the gateway's events.
type Handler struct {
	router routing.Router
	origin string
}

// New makes one from the variables that the template sets.
func New(config aws.Config, getenv func(string) string) Handler {
	b := registry{
		table:   aws.String(getenv("TABLE")),
		seats:   dynamodb.NewFromConfig(config),
		gateway: gateway{address: getenv("GATEWAY"), config: config},
	}
	return Handler{router: routing.Router{Registry: b, TokenHash: getenv("TOKEN_HASH")}, origin: getenv("ORIGIN")}
}

// Handle fails only for what is wrong with the relay itself, which its alarm counts. It logs nothing.
func (h Handler) Handle(
	ctx context.Context,
	event events.APIGatewayWebsocketProxyRequest,
) (events.APIGatewayProxyResponse, error) {
	id := event.RequestContext.ConnectionID
	done := events.APIGatewayProxyResponse{StatusCode: http.StatusOK}
	switch event.RequestContext.EventType {
	case "CONNECT":
		for name, value := range event.Headers {
			if strings.EqualFold(name, "Origin") && value != h.origin {
				done.StatusCode = http.StatusForbidden
			}
		}
		return done, nil
	case "DISCONNECT":
		return done, h.router.Drop(ctx, id, link.Gone)
	}
	f, err := link.Parse([]byte(event.Body))
	if err == nil {
		err = h.router.Receive(ctx, id, f)
	}
	if why, refused := errors.AsType[link.Reason](err); refused {
		err = h.router.Drop(ctx, id, why)
	} else if err != nil { // a frame is lost, so the link has to start again
		err = errors.Join(err, h.router.Drop(ctx, id, link.Gone))
	}
	return done, err
}
