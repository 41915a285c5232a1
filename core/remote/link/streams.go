package link

import (
	"bytes"
	"io"
	"sync"
	"time"

	"github.com/xtaci/smux"
)

const maxStreams = 32

// streamConfig makes each of smux's writes fit one frame, and an idle link send almost nothing.
var streamConfig = &smux.Config{
	Version:           2,
	KeepAliveInterval: 25 * time.Second,
	KeepAliveTimeout:  40 * time.Second,
	MaxFrameSize:      maxChunk - 8,
	MaxStreamBuffer:   256 << 10,
	MaxReceiveBuffer:  maxStreams * 256 << 10,
}

type stream struct{ *smux.Stream }

// Write copies p, because smux may still send from a buffer after a failed write has returned.
func (s stream) Write(p []byte) (int, error) { return s.Stream.Write(bytes.Clone(p)) }

// Streams carries many connections over conn, so that a terminal's output does not hold up a request.
// The closer that it returns closes them all.
func Streams(conn io.ReadWriteCloser) (dial func() (io.ReadWriteCloser, error), _ io.Closer) {
	session, _ := smux.Client(conn, streamConfig) // only a bad config can fail
	return func() (io.ReadWriteCloser, error) {
		opened, err := session.OpenStream()
		if err != nil {
			return nil, err
		}
		return stream{opened}, nil
	}, session
}

// ServeStreams is the other end of [Streams], and calls serve for each stream. When the connection
// ends it calls stop, which must make those calls return, and waits for them.
func ServeStreams(conn io.ReadWriteCloser, stop func(), serve func(io.ReadWriteCloser)) {
	session, _ := smux.Server(conn, streamConfig)
	var serving sync.WaitGroup
	defer serving.Wait()
	defer stop()
	defer session.Close()
	for {
		accepted, err := session.AcceptStream()
		if err != nil || session.NumStreams() > maxStreams {
			return
		}
		serving.Go(func() {
			defer accepted.Close()
			serve(stream{accepted})
		})
	}
}
