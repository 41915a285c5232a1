//go:build agents

package real_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/coder/websocket"

	"skerry/core"
	"skerry/core/remote/link"
	"skerry/core/remote/relay/routing"
	"skerry/core/remote/relay/serverless"
	"skerry/test/agenttest"
)

// These are API Gateway's documented limits.
const (
	gatewayFrame    = 32 << 10
	gatewayIdle     = 10 * time.Minute
	gatewayLifetime = 2 * time.Hour
)

const motoAddress = "http://127.0.0.1:5055"

// startMoto runs moto, which imitates AWS's services, and returns a configuration that reaches it.
func startMoto(t *testing.T) aws.Config {
	box := agenttest.NewBox(t)
	box.Start(box.Command(findTool(t, "cloud", "moto_server"), "-H", "127.0.0.1", "-p", "5055"))
	agenttest.Eventually(t, "moto is up", func() bool { return fetch(motoAddress+"/moto-api/") != "" })
	return aws.Config{
		Region:       "eu-west-1",
		BaseEndpoint: aws.String(motoAddress),
		Credentials:  credentials.NewStaticCredentialsProvider("made-up", "made-up", ""),
	}
}

// A gateway imitates API Gateway in front of the relay's Lambda function.
// It passes each message in an invocation of its own, so messages can overtake each other.
type gateway struct {
	running   atomic.Int32 // counts the invocations for messages that are under way
	t         *testing.T
	URL       string
	handler   serverless.Handler
	seats     *dynamodb.Client
	conns     sync.Map // each *websocket.Conn by its id
	invoking  sync.WaitGroup
	forgetful atomic.Bool // if true, the function is not told of disconnections
}

// oneAtATime is an HTTP client that sends one request at a time, which makes moto's updates as atomic as DynamoDB's.
type oneAtATime struct{ sync.Mutex }

func (o *oneAtATime) Do(request *http.Request) (*http.Response, error) {
	o.Lock()
	defer o.Unlock()
	return http.DefaultClient.Do(request)
}

func startGateway(t *testing.T) *gateway {
	config := startMoto(t)
	mux := http.NewServeMux()
	config.HTTPClient = &oneAtATime{}
	g := &gateway{t: t, seats: dynamodb.NewFromConfig(config)}
	server := httptest.NewServer(mux)
	_, err := g.seats.CreateTable(t.Context(), &dynamodb.CreateTableInput{
		TableName:   aws.String("seats"),
		BillingMode: types.BillingModePayPerRequest,
		KeySchema:   []types.KeySchemaElement{{AttributeName: aws.String("id"), KeyType: types.KeyTypeHash}},
		AttributeDefinitions: []types.AttributeDefinition{
			{AttributeName: aws.String("id"), AttributeType: types.ScalarAttributeTypeS},
		},
	})
	agenttest.Must(t, err)
	variables := map[string]string{
		"TABLE":      "seats",
		"GATEWAY":    server.URL + "/link",
		"ORIGIN":     "https://mine.test",
		"TOKEN_HASH": routing.HashOf(agenttest.RelayToken),
	}
	g.URL = server.URL
	g.handler = serverless.New(config, func(name string) string { return variables[name] })
	mux.HandleFunc("GET /link", g.connect)
	mux.HandleFunc("/link/@connections/{id}", g.manage)
	t.Cleanup(func() {
		g.forgetful.Store(true)
		g.conns.Range(func(_, conn any) bool {
			_ = conn.(*websocket.Conn).CloseNow()
			return true
		})
		g.invoking.Wait()
		server.Close()
	})
	return g
}

// invoke calls the function after a random delay, and returns its status code.
func (g *gateway) invoke(kind, id, body string, headers map[string]string) int {
	time.Sleep(rand.N(20 * time.Millisecond))
	event := events.APIGatewayWebsocketProxyRequest{
		Body:           body,
		Headers:        headers,
		RequestContext: events.APIGatewayWebsocketProxyRequestContext{EventType: kind, ConnectionID: id},
	}
	response, err := g.handler.Handle(context.Background(), event)
	if err != nil {
		g.t.Errorf("the function has failed: %v", err)
	}
	return response.StatusCode
}

// connect serves one WebSocket connection, and invokes the function for its start, its messages and its end.
func (g *gateway) connect(w http.ResponseWriter, r *http.Request) {
	id := base64.URLEncoding.EncodeToString([]byte(core.NewID()[:11]))
	headers := map[string]string{}
	for name := range r.Header {
		headers[name] = r.Header.Get(name)
	}
	g.invoking.Add(1)
	defer g.invoking.Done()
	if status := g.invoke("CONNECT", id, "", headers); status != http.StatusOK {
		w.WriteHeader(status)
		return
	}
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return
	}
	g.conns.Store(id, conn)
	conn.SetReadLimit(gatewayFrame)
	lifetime, cancel := context.WithTimeout(context.Background(), gatewayLifetime)
	defer cancel()
	for {
		idle, cancel := context.WithTimeout(lifetime, gatewayIdle)
		kind, text, err := conn.Read(idle)
		cancel()
		if err != nil || kind != websocket.MessageText {
			break
		}
		g.invoking.Go(func() {
			const newAccountsQuota = 10 // concurrent invocations; a message beyond these is dropped
			defer g.running.Add(-1)
			if g.running.Add(1) <= newAccountsQuota {
				g.invoke("MESSAGE", id, string(text), nil)
			}
		})
	}
	g.conns.Delete(id)
	_ = conn.CloseNow()
	if !g.forgetful.Load() {
		g.invoke("DISCONNECT", id, "", nil)
	}
}

// manage serves the API through which the function writes to a connection or closes it.
func (g *gateway) manage(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	value, _ := g.conns.Load(r.PathValue("id"))
	conn, known := value.(*websocket.Conn)
	switch {
	case !strings.Contains(r.Header.Get("Authorization"), "/eu-west-1/execute-api/aws4_request"):
		w.WriteHeader(http.StatusForbidden)
	case len(body) > gatewayFrame:
		w.WriteHeader(http.StatusRequestEntityTooLarge)
	case !known:
		w.WriteHeader(http.StatusGone)
	case r.Method == http.MethodDelete:
		_ = conn.CloseNow()
	default:
		if err := conn.Write(r.Context(), websocket.MessageText, body); err != nil {
			w.WriteHeader(http.StatusGone)
		}
	}
}

func TestTheLinksTestsPassThroughTheLambdaHandler(t *testing.T) {
	g := startGateway(t)
	otherOrigin := &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"https://other.test"}}}
	_, response, err := websocket.Dial(t.Context(), g.URL+link.Path, otherOrigin)
	if err == nil || response.StatusCode != http.StatusForbidden {
		t.Errorf("another origin gets %v", err)
	}
	listener := link.Listener{Address: g.URL, Token: "wrong", ChannelSecret: "a secret"}
	if err := listener.Listen(t.Context(), nil, nil); link.ReasonFor(err) != link.WrongToken {
		t.Errorf("a wrong token gives %v", err)
	}

	g.forgetful.Store(true)
	ctx, vanish := context.WithCancel(t.Context())
	listener.Token = agenttest.RelayToken
	_ = listener.Listen(ctx, vanish, nil)
	items, err := g.seats.Scan(t.Context(), &dynamodb.ScanInput{TableName: aws.String("seats")})
	agenttest.Must(t, err)
	for _, item := range items.Items {
		text := asText(item)
		holdsSecret := strings.Contains(text, agenttest.RelayToken) || strings.Contains(text, "a secret")
		if item["expires"] == nil || holdsSecret {
			t.Errorf("the table has %s", text)
		}
	}
	key, _ := link.KeyOf(make([]byte, 32))
	caller := link.Caller{Key: key}
	route := link.Route{Address: g.URL, Channel: link.ChannelOf("a secret")}
	agenttest.Eventually(t, "the seat of a host that has vanished is given up", func() bool {
		_, _, _, err := caller.Dial(t.Context(), route)
		return len(items.Items) == 2 && link.ReasonFor(err) == link.Nobody
	})
	g.forgetful.Store(false)

	tests := exec.Command("go", "test", "-count", "1", "-vet=off", "./core/remote/fleet")
	tests.Dir = agenttest.Root()
	tests.Env = append(os.Environ(), agenttest.RelayVariable+"="+g.URL)
	if output, err := tests.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func asText(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
