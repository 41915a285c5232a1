// Package link carries bytes between a device and a workstation, encrypted, as text frames that a relay passes on.
// docs/link.md describes the protocol.
package link

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"

	"skerry/core"
)

// Version is that of all that is spoken here.
const Version = 1

// Limits of the protocol.
const (
	MaxFrame = 32_000
	// maxChunk fits a frame in base64, with its seal and its fields.
	maxChunk = 23_000
	maxField = 200
	// window is how many frames of data may be on their way. Each is a Lambda's call, and a new AWS account may run only ten at once.
	window = 6
	// MaxInFlight adds the acknowledgements. It bounds every buffer between the two ends.
	MaxInFlight = 64
)

// Kind says what a frame is for.
type Kind string

// The kinds. A connection opens with Host or Guest, which Ready or Close answers.
const (
	Host  Kind = "host"
	Guest Kind = "guest"
	Ready Kind = "ready"
	Data  Kind = "data"
	Close Kind = "close"
	Ping  Kind = "ping" // which the relay sends back
)

// A Frame is all that a relay sees.
type Frame struct {
	Kind    Kind `json:"t"`
	Version int  `json:"v,omitempty"`
	// Channel is a channel's name from a guest, and from a host the secret of which that is the hash.
	Channel string `json:"c,omitempty"`
	Token   string `json:"token,omitempty"`
	Guest   string `json:"g,omitempty"` // between the relay and a host
	Number  uint64 `json:"n,omitempty"`
	Data    []byte `json:"d,omitempty"`
	Why     Reason `json:"why,omitempty"`
}

// A Reason says why a connection is over. Anyone on the way could have written it, so it is never final.
type Reason string

// The reasons.
const (
	OtherVersion Reason = "version"
	WrongToken   Reason = "token"
	Nobody       Reason = "nobody"
	Replaced     Reason = "replaced"
	Full         Reason = "full"
	Malformed    Reason = "malformed"
	Oversized    Reason = "oversized"
	Altered      Reason = "altered"
	Replayed     Reason = "replayed"
	Missing      Reason = "missing"
	Slow         Reason = "slow"
	Gone         Reason = "gone"
)

// Message gives it in words.
func (r Reason) Message() *core.Message {
	switch r {
	case OtherVersion, WrongToken, Nobody, Replaced, Full, Malformed, Oversized, Altered, Replayed, Missing, Slow:
		return core.NewMessage("reason." + string(r))
	default:
		return core.NewMessage("reason.gone")
	}
}

func (r Reason) Error() string { return r.Message().Error() }

// Unwrap lets it cross a connection as a message.
func (r Reason) Unwrap() error { return r.Message() }

// ReasonFor gives the one in err, or else Gone.
func ReasonFor(err error) Reason {
	if reason, ok := errors.AsType[Reason](err); ok {
		return reason
	}
	return Gone
}

// Parse reads a frame.
func Parse(text []byte) (f Frame, err error) {
	if len(text) > MaxFrame {
		return f, Oversized
	}
	// A newer version may have other fields and kinds.
	if err := json.Unmarshal(text, &f); f.Version != 0 && f.Version != Version {
		return Frame{}, OtherVersion
	} else if err != nil || max(len(f.Channel), len(f.Token), len(f.Guest), len(f.Why)) > maxField {
		return Frame{}, Malformed
	}
	switch f.Kind {
	case Host, Guest:
		if f.Version == 0 || f.Channel == "" {
			return Frame{}, Malformed
		}
	case Data:
		if len(f.Data) > maxChunk+100 {
			return Frame{}, Oversized
		}
	case Ready, Close, Ping:
	case "":
		if bytes.Contains(text, []byte(`"connectionId"`)) { // API Gateway's own word that it has dropped a frame
			return Frame{}, Full
		}
		return Frame{}, Malformed
	default:
		return Frame{}, Malformed
	}
	return f, nil
}

// ChannelOf gives the name of the channel that a secret owns.
func ChannelOf(secret string) string {
	sum := sha256.Sum256([]byte("skerry channel " + secret))
	return hex.EncodeToString(sum[:16])
}
