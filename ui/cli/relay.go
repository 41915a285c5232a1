package cli

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"strings"

	"skerry/core"
	"skerry/core/remote/devices"
	"skerry/core/remote/relay"
	"skerry/ui/web"
)

const (
	minToken = 16
	maxToken = 200
	// A relay's memory is nearly all idle connections, so it collects garbage sooner than Go's default.
	relayGCPercent = 40
)

type relayCommand struct {
	Listen      string `placeholder:"ADDR" required:""`
	Connections int    `default:"12000"`
	Check       bool
}

func (c relayCommand) Run(r *run) error {
	if c.Check {
		return c.check(r.ctx)
	}
	token := strings.TrimSpace(os.Getenv(devices.TokenVariable))
	if err := checkToken(token); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return core.NewMessage("devices.cannotListen", "Address", c.Listen, "Cause", err)
	}
	debug.SetGCPercent(relayGCPercent)
	r.say("relay.ready", "Address", listener.Addr())
	server := relay.New(token, c.Connections)
	err = server.Serve(r.ctx, listener, http.HandlerFunc(web.Serve))
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// check asks a running relay whether it is healthy. It is for containers, which have no other program to ask with.
func (c relayCommand) check(ctx context.Context) error {
	client := http.Client{Timeout: answerTime, Transport: &http.Transport{}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+c.Listen+relay.HealthPath, nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return core.NewMessage("link.notARelay", "Address", c.Listen, "Status", response.StatusCode)
	}
	return nil
}

func checkToken(token string) error {
	if len(token) < minToken || len(token) > maxToken {
		return core.NewMessage("relay.noToken", "Variable", devices.TokenVariable, "Least", minToken, "Most", maxToken)
	}
	return nil
}
