// Package link carries encrypted bytes between a device and a workstation, in text frames that a relay passes on.
// docs/reference/link.md describes the protocol.
package link

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"

	"skerry/core"
)

// Version is the version of the protocol.
const Version = 1

// Limits of the protocol.
const (
	MaxFrame = 32_000
	// maxChunk is the most data in one frame. It leaves room for base64, the authentication tag and the other fields.
	maxChunk = 23_000
	maxField = 200
	// window is how many data frames may be unacknowledged. Each frame is a call of a Lambda function, and
	// a new AWS account may run only ten calls at once.
	window = 6
	// MaxInFlight also allows for acknowledgements. It bounds every buffer between the two ends.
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
	Ping  Kind = "ping" // the relay sends a Ping back
)

// A Frame is all that a relay sees.
type Frame struct {
	Kind    Kind `json:"t"`
	Version int  `json:"v,omitempty"`
	// Channel is the channel's name when a guest sends it. A host sends the secret whose hash is that name.
	Channel string `json:"c,omitempty"`
	Token   string `json:"token,omitempty"`
	Guest   string `json:"g,omitempty"` // the guest's connection, only between the relay and a host
	Number  uint64 `json:"n,omitempty"`
	Data    []byte `json:"d,omitempty"`
	Why     Reason `json:"why,omitempty"`
}

// A Reason says why a connection ended. Anyone on the way could have written it, so no reason is final.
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

// Message returns the reason in words for the user.
func (r Reason) Message() *core.Message {
	switch r {
	case OtherVersion, WrongToken, Nobody, Replaced, Full, Malformed, Oversized, Altered, Replayed, Missing, Slow:
		return core.NewMessage("reason." + string(r))
	default:
		return core.NewMessage("reason.gone")
	}
}

func (r Reason) Error() string { return r.Message().Error() }

// Unwrap returns the reason's message, which is how a reason crosses a connection.
func (r Reason) Unwrap() error { return r.Message() }

// ReasonFor returns the Reason in err, or Gone if err has none.
func ReasonFor(err error) Reason {
	if reason, ok := errors.AsType[Reason](err); ok {
		return reason
	}
	return Gone
}

// Parse decodes and checks a frame. Its error is always a [Reason].
func Parse(text []byte) (Frame, error) {
	if len(text) > MaxFrame {
		return Frame{}, Oversized
	}
	var f Frame
	err := json.Unmarshal(text, &f)
	// The version is checked before the error, because a newer version may have other fields and kinds.
	if f.Version != 0 && f.Version != Version {
		return Frame{}, OtherVersion
	}
	longestField := max(len(f.Channel), len(f.Token), len(f.Guest), len(f.Why))
	if err != nil || longestField > maxField {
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
		if bytes.Contains(text, []byte(`"connectionId"`)) { // API Gateway reports that it dropped a frame
			return Frame{}, Full
		}
		return Frame{}, Malformed
	default:
		return Frame{}, Malformed
	}
	return f, nil
}

// ChannelOf returns the name of the channel that a secret owns.
func ChannelOf(secret string) string {
	sum := sha256.Sum256([]byte("skerry channel " + secret))
	return hex.EncodeToString(sum[:16])
}
