package link

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/flynn/noise"

	"skerry/core"
)

// What a sealed frame starts with.
const (
	dataMark    = 'd'
	ackMark     = 'a' // for ackEvery frames of data
	refusalMark = 'x'

	ackEvery = 3
	// lingerTime lets a last frame arrive before the end that could overtake it.
	lingerTime = 2 * time.Second
)

// A Refusal is the other end's own word that this one is not welcome.
type Refusal struct{ *core.Message }

func (r Refusal) Unwrap() error { return r.Message }

// A Channel is the encrypted stream of bytes in a [Pipe]. A reader that falls behind holds up the writer, and nobody else.
type Channel struct {
	pipe           *Pipe
	sending        sync.Mutex
	seal           *noise.CipherState
	unacknowledged chan struct{} // has one for each frame that is not yet acknowledged

	chunks     chan []byte
	unread     []byte
	chunksRead int
	ended      error // is set before chunks is closed
	done       chan struct{}
}

func newChannel(pipe *Pipe, seal, open *noise.CipherState) *Channel {
	c := &Channel{
		pipe:           pipe,
		seal:           seal,
		unacknowledged: make(chan struct{}, window),
		chunks:         make(chan []byte, window),
		done:           make(chan struct{}),
	}
	go func() {
		c.ended = c.receiveAll(open)
		pipe.end(c.ended)
		close(c.chunks)
		close(c.done)
	}()
	return c
}

func (c *Channel) receiveAll(open *noise.CipherState) error {
	for {
		sealed, err := c.pipe.receive()
		if err != nil {
			return err
		}
		plain, err := open.Decrypt(nil, nil, sealed)
		if err != nil || len(plain) == 0 {
			return Altered
		}
		switch plain[0] {
		case dataMark:
			if len(c.chunks) == window {
				return Malformed
			}
			c.chunks <- plain[1:]
		case ackMark:
			for range min(ackEvery, len(c.unacknowledged)) {
				<-c.unacknowledged
			}
		case refusalMark:
			refusal := Refusal{&core.Message{}}
			_ = json.Unmarshal(plain[1:], refusal.Message) // it is one all the same
			return refusal
		default:
			return Malformed
		}
	}
}

func (c *Channel) send(mark byte, data []byte) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	sealed, err := c.seal.Encrypt(nil, nil, append([]byte{mark}, data...))
	if err != nil {
		return err
	}
	return c.pipe.send(sealed)
}

// Read is for one goroutine.
func (c *Channel) Read(into []byte) (int, error) {
	for len(c.unread) == 0 {
		var open bool
		c.unread, open = <-c.chunks
		if !open {
			return 0, c.ended
		}
		c.chunksRead++
		if c.chunksRead%ackEvery == 0 {
			_ = c.send(ackMark, nil) // the end is seen above
		}
	}
	n := copy(into, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

// Write is for one goroutine.
func (c *Channel) Write(data []byte) (n int, err error) {
	for chunk := range slices.Chunk(data, maxChunk) {
		if err := c.waitForRoom(); err != nil {
			return n, err
		}
		if err := c.send(dataMark, chunk); err != nil {
			return n, err
		}
		n += len(chunk)
	}
	return n, nil
}

func (c *Channel) waitForRoom() error {
	patience := time.NewTimer(writeTime)
	defer patience.Stop()
	select {
	case c.unacknowledged <- struct{}{}:
	case <-patience.C:
		c.pipe.end(Slow)
	case <-c.pipe.ctx.Done():
	}
	return context.Cause(c.pipe.ctx)
}

// Refuse tells the other end why it is not welcome, and closes.
func (c *Channel) Refuse(why *core.Message) {
	data, _ := json.Marshal(why)
	go func() { _ = c.send(refusalMark, data) }() // or it learns that at its next try
	c.Linger()
}

// Linger closes once the other end has, or has had time to.
func (c *Channel) Linger() {
	defer time.AfterFunc(lingerTime, func() { _ = c.Close() }).Stop()
	<-c.done
}

// Close implements [io.Closer].
func (c *Channel) Close() error {
	c.pipe.end(Gone)
	return nil
}

// Err waits for the channel's end, and says what that was.
func (c *Channel) Err() error {
	<-c.done
	return c.ended
}
