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

// The plain text of an encrypted frame starts with one of these marks.
const (
	dataMark    = 'd'
	ackMark     = 'a'
	refusalMark = 'x'
)

const (
	// ackEvery is how many data frames one acknowledgement stands for.
	ackEvery = 3
	// lingerTime lets a last frame arrive before the close, which could otherwise overtake it.
	lingerTime = 2 * time.Second
)

// A Refusal says that this end is not welcome. It comes encrypted from the other end, so unlike a
// [Reason] it can be trusted.
type Refusal struct{ *core.Message }

func (r Refusal) Unwrap() error { return r.Message }

// A Channel is the encrypted stream of bytes in a [Pipe]. A reader that falls behind holds up only
// that channel's writer.
type Channel struct {
	pipe           *Pipe
	sending        sync.Mutex
	seal           *noise.CipherState
	unacknowledged chan struct{} // holds a value for each data frame that is not yet acknowledged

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

// receiveAll decrypts and handles frames until the channel ends, and returns why it ended.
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
			_ = json.Unmarshal(plain[1:], refusal.Message) // an unreadable refusal is still a refusal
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

// Read implements [io.Reader]. Only one goroutine may read at a time.
func (c *Channel) Read(into []byte) (int, error) {
	for len(c.unread) == 0 {
		var open bool
		c.unread, open = <-c.chunks
		if !open {
			return 0, c.ended
		}
		c.chunksRead++
		if c.chunksRead%ackEvery == 0 {
			_ = c.send(ackMark, nil) // a failure ends the channel, which a later read reports
		}
	}
	n := copy(into, c.unread)
	c.unread = c.unread[n:]
	return n, nil
}

// Write implements [io.Writer]. Only one goroutine may write at a time.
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

// waitForRoom takes a place in the window. It ends the pipe if the other end acknowledges nothing for too long.
func (c *Channel) waitForRoom() error {
	timeout := time.NewTimer(writeTime)
	defer timeout.Stop()
	select {
	case c.unacknowledged <- struct{}{}:
	case <-timeout.C:
		c.pipe.end(Slow)
	case <-c.pipe.ctx.Done():
	}
	return context.Cause(c.pipe.ctx)
}

// Refuse tells the other end why it is not welcome, and closes the channel.
func (c *Channel) Refuse(why *core.Message) {
	data, _ := json.Marshal(why)
	go func() { _ = c.send(refusalMark, data) }() // if this fails, the other end learns at its next try
	c.Linger()
}

// Linger waits for the other end to close the channel, and closes it after lingerTime at the latest.
func (c *Channel) Linger() {
	defer time.AfterFunc(lingerTime, func() { _ = c.Close() }).Stop()
	<-c.done
}

// Close implements [io.Closer].
func (c *Channel) Close() error {
	c.pipe.end(Gone)
	return nil
}

// Err waits for the channel to end, and returns the cause.
func (c *Channel) Err() error {
	<-c.done
	return c.ended
}
