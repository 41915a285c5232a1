package link

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/flynn/noise"

	"skerry/core"
)

const (
	handshakeTime = 15 * time.Second
	maxRoutes     = 3
)

var suite = noise.NewCipherSuite(noise.DH25519, noise.CipherChaChaPoly, noise.HashSHA256)

// A Key is a device's or a workstation's own.
type Key noise.DHKey

// KeyOf gives the key that 32 secret bytes make.
func KeyOf(secret []byte) (Key, error) {
	key, err := suite.GenerateKeypair(bytes.NewReader(secret))
	return Key(key), err
}

func derive(secret []byte, purpose string) []byte {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(purpose))
	return mac.Sum(nil)
}

// Derive gives 32 secret bytes for another purpose.
func (k Key) Derive(purpose string) []byte { return derive(k.Private, purpose) }

// ChannelSecret gives the secret that owns this key's channel at one relay, and is of no use at another.
func (k Key) ChannelSecret(relay string) string {
	return hex.EncodeToString(derive(k.Private, "channel at "+relay))
}

// A Route is where a workstation can be dialled.
type Route struct {
	Address string `json:"address"`
	Channel string `json:"channel"`
	Direct  bool   `json:"direct,omitempty"`
}

// A Hello is what a device says of itself.
type Hello struct {
	Name string `json:"name"`
}

// A Welcome is the workstation's answer.
type Welcome struct {
	core.Workstation
	Direct bool `json:"direct,omitempty"` // this route is
	// Channel is the one to dial from now on, at the address that has just worked.
	Channel string  `json:"channel"`
	Others  []Route `json:"others,omitempty"`
}

// Routes gives those to try from now on: the one that has worked, the others, and any earlier ones that there is room for. Direct ones come first.
func (w Welcome) Routes(worked string, earlier []Route) (routes []Route) {
	for _, route := range slices.Concat([]Route{{Address: worked, Channel: w.Channel, Direct: w.Direct}}, w.Others, earlier) {
		if _, err := Address(
			route.Address,
		); err == nil && len(routes) < maxRoutes &&
			!slices.ContainsFunc(routes, func(r Route) bool { return r.Address == route.Address }) {
			routes = append(routes, route)
		}
	}
	slices.SortStableFunc(
		routes,
		func(a, b Route) int { return map[bool]int{true: -1}[a.Direct] + map[bool]int{true: 1}[b.Direct] },
	)
	return routes
}

// handshake does Noise's XX handshake, with the code as its pre-shared key if there is one.
// The device sends its own key and hello only after trusted has accepted the workstation's.
func handshake(
	pipe *Pipe,
	key Key,
	code Code,
	isDevice bool,
	hello *Hello,
	trusted func(peer []byte) bool,
) (_ *Channel, peer []byte, err error) {
	defer time.AfterFunc(handshakeTime, func() { pipe.end(Slow) }).Stop()
	defer func() {
		if err != nil {
			pipe.end(err)
		}
	}()
	config := noise.Config{
		CipherSuite:   suite,
		Pattern:       noise.HandshakeXX,
		Initiator:     isDevice,
		Prologue:      fmt.Append(nil, "skerry link ", Version),
		StaticKeypair: noise.DHKey(key),
	}
	if code != "" {
		config.PresharedKey = derive([]byte(code), "pairing key")
	}
	state, err := noise.NewHandshakeState(config)
	if err != nil {
		return nil, nil, err
	}
	var toHost, toDevice *noise.CipherState
	for step := range 3 {
		var message, payload []byte
		if isDevice == (step == 1) {
			message, err = pipe.receive()
			if err != nil {
				return nil, nil, err
			}
			payload, toHost, toDevice, err = state.ReadMessage(nil, message)
			if err != nil || step == 2 && json.Unmarshal(payload, hello) != nil {
				return nil, nil, Altered
			}
			continue
		}
		if step == 2 {
			payload, _ = json.Marshal(hello)
			if !trusted(state.PeerStatic()) {
				return nil, nil, core.NewMessage("link.stranger")
			}
		}
		message, toHost, toDevice, err = state.WriteMessage(nil, payload)
		if err == nil {
			err = pipe.send(message)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if isDevice {
		return newChannel(pipe, toHost, toDevice), state.PeerStatic(), nil
	}
	return newChannel(pipe, toDevice, toHost), state.PeerStatic(), nil
}

// Accept is the workstation's part. The caller then has to [Channel.Welcome] or [Channel.Refuse] the device with that key.
func Accept(pipe *Pipe, key Key, code Code) (channel *Channel, device []byte, hello Hello, err error) {
	channel, device, err = handshake(pipe, key, code, false, &hello, nil)
	return channel, device, hello, err
}

// Welcome lets a device in.
func (c *Channel) Welcome(w Welcome) error { return json.NewEncoder(c).Encode(w) }

func (c *Channel) awaitWelcome() (w Welcome, err error) {
	defer time.AfterFunc(handshakeTime, func() { c.pipe.end(Slow) }).Stop()
	text := make([]byte, maxChunk) // it comes in one
	n, err := c.Read(text)
	if err == nil && json.Unmarshal(text[:n], &w) != nil {
		err = Malformed
	}
	return w, err
}
