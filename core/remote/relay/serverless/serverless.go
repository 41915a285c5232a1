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

// New returns a handler that is configured by the environment variables that the template sets.
func New(config aws.Config, getenv func(string) string) Handler {
	seats := registry{
		table:   aws.String(getenv("TABLE")),
		seats:   dynamodb.NewFromConfig(config),
		gateway: gateway{address: getenv("GATEWAY"), config: config},
	}
	router := routing.Router{Registry: seats, TokenHash: getenv("TOKEN_HASH")}
	return Handler{router: router, origin: getenv("ORIGIN")}
}

// Handle handles one event. It fails only for a fault of the relay itself, because the relay's alarm
// counts the failures. It logs nothing.
func (h Handler) Handle(
	ctx context.Context,
	event events.APIGatewayWebsocketProxyRequest,
) (events.APIGatewayProxyResponse, error) {
	id := event.RequestContext.ConnectionID
	response := events.APIGatewayProxyResponse{StatusCode: http.StatusOK}
	switch event.RequestContext.EventType {
	case "CONNECT":
		for name, value := range event.Headers {
			if strings.EqualFold(name, "Origin") && value != h.origin {
				response.StatusCode = http.StatusForbidden
			}
		}
		return response, nil
	case "DISCONNECT":
		return response, h.router.Drop(ctx, id, link.Gone)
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
	return response, err
}
