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

// A Key is the key pair of a device or a workstation.
type Key noise.DHKey

// KeyOf returns the key pair that 32 secret bytes make.
func KeyOf(secret []byte) (Key, error) {
	key, err := suite.GenerateKeypair(bytes.NewReader(secret))
	return Key(key), err
}

func derive(secret []byte, purpose string) []byte {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(purpose))
	return mac.Sum(nil)
}

// Derive returns 32 secret bytes for another purpose.
func (k Key) Derive(purpose string) []byte { return derive(k.Private, purpose) }

// ChannelSecret returns the secret that owns this key's channel at one relay. The secret is of no use at another relay.
func (k Key) ChannelSecret(relay string) string {
	return hex.EncodeToString(derive(k.Private, "channel at "+relay))
}

// A Route is where a workstation can be dialled.
type Route struct {
	Address string `json:"address"`
	Channel string `json:"channel"`
	Direct  bool   `json:"direct,omitempty"`
}

// A Hello is what a device says about itself in the handshake.
type Hello struct {
	Name string `json:"name"`
}

// A Welcome is the workstation's answer to a [Hello].
type Welcome struct {
	core.Workstation
	Direct bool `json:"direct,omitempty"` // whether the route that has just worked is direct
	// Channel is the channel to dial from now on, at the address that has just worked.
	Channel string  `json:"channel"`
	Others  []Route `json:"others,omitempty"`
}

// Routes returns the routes to try from now on: the route that has just worked, the workstation's
// others, and as many earlier routes as there is room for. Direct routes come first.
func (w Welcome) Routes(worked string, earlier []Route) []Route {
	current := Route{Address: worked, Channel: w.Channel, Direct: w.Direct}
	var direct, relayed []Route
	listed := map[string]bool{}
	for _, route := range slices.Concat([]Route{current}, w.Others, earlier) {
		_, err := Address(route.Address)
		if err != nil || listed[route.Address] || len(listed) >= maxRoutes {
			continue
		}
		listed[route.Address] = true
		if route.Direct {
			direct = append(direct, route)
		} else {
			relayed = append(relayed, route)
		}
	}
	return append(direct, relayed...)
}

// A handshake is one end of Noise's XX handshake. The device sends the first and the third message,
// and the workstation the second.
type handshake struct {
	pipe  *Pipe
	state *noise.HandshakeState
	// The third message sets the ciphers for the two directions.
	toHost, toDevice *noise.CipherState
}

// runHandshake calls exchange to send and receive one end's messages. The code, if there is one, is
// the pre-shared key. A handshake that fails or takes too long ends the pipe.
func runHandshake(pipe *Pipe, key Key, code Code, isDevice bool, exchange func(*handshake) error) (*handshake, error) {
	defer time.AfterFunc(handshakeTime, func() { pipe.end(Slow) }).Stop()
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
	h := &handshake{pipe: pipe, state: state}
	if err == nil {
		err = exchange(h)
	}
	if err != nil {
		pipe.end(err)
		return nil, err
	}
	return h, nil
}

func (h *handshake) send(payload []byte) (err error) {
	var message []byte
	message, h.toHost, h.toDevice, err = h.state.WriteMessage(nil, payload)
	if err != nil {
		return err
	}
	return h.pipe.send(message)
}

func (h *handshake) receive() (payload []byte, err error) {
	message, err := h.pipe.receive()
	if err != nil {
		return nil, err
	}
	payload, h.toHost, h.toDevice, err = h.state.ReadMessage(nil, message)
	if err != nil {
		return nil, Altered
	}
	return payload, nil
}

// initiate is the device's part of the handshake, and returns the workstation's public key. The device
// sends its own key and its hello only after trusts has accepted the workstation's key.
func initiate(pipe *Pipe, key Key, code Code, hello Hello, trusts func(host []byte) bool) (*Channel, []byte, error) {
	h, err := runHandshake(pipe, key, code, true, func(h *handshake) error {
		if err := h.send(nil); err != nil {
			return err
		}
		if _, err := h.receive(); err != nil {
			return err
		}
		if !trusts(h.state.PeerStatic()) {
			return core.NewMessage("link.stranger")
		}
		payload, _ := json.Marshal(hello)
		return h.send(payload)
	})
	if err != nil {
		return nil, nil, err
	}
	return newChannel(pipe, h.toHost, h.toDevice), h.state.PeerStatic(), nil
}

// Accept is the workstation's part of the handshake, and returns the device's public key. The caller
// must then call [Channel.Welcome] or [Channel.Refuse].
func Accept(pipe *Pipe, key Key, code Code) (channel *Channel, device []byte, hello Hello, err error) {
	h, err := runHandshake(pipe, key, code, false, func(h *handshake) error {
		if _, err := h.receive(); err != nil {
			return err
		}
		if err := h.send(nil); err != nil {
			return err
		}
		payload, err := h.receive()
		if err != nil {
			return err
		}
		if json.Unmarshal(payload, &hello) != nil {
			return Altered
		}
		return nil
	})
	if err != nil {
		return nil, nil, hello, err
	}
	return newChannel(pipe, h.toDevice, h.toHost), h.state.PeerStatic(), hello, nil
}

// Welcome lets a device in.
func (c *Channel) Welcome(w Welcome) error { return json.NewEncoder(c).Encode(w) }

func (c *Channel) awaitWelcome() (w Welcome, err error) {
	defer time.AfterFunc(handshakeTime, func() { c.pipe.end(Slow) }).Stop()
	text := make([]byte, maxChunk) // a welcome fits one frame
	n, err := c.Read(text)
	if err == nil && json.Unmarshal(text[:n], &w) != nil {
		err = Malformed
	}
	return w, err
}
