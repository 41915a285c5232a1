package link

import (
	"bytes"
	"io"
	"sync"
	"time"

	"github.com/xtaci/smux"
)

const maxStreams = 32

// Each write is one frame, and an idle link sends next to nothing.
var streamConfig = &smux.Config{
	Version: 2, KeepAliveInterval: 25 * time.Second, KeepAliveTimeout: 40 * time.Second,
	MaxFrameSize: maxChunk - 8, MaxStreamBuffer: 256 << 10, MaxReceiveBuffer: maxStreams * 256 << 10,
}

type stream struct{ *smux.Stream }

// Write copies, because smux may still send from a buffer after it has failed and given that back.
func (s stream) Write(p []byte) (int, error) { return s.Stream.Write(bytes.Clone(p)) }

// Streams makes many connections of one, so that a terminal's output does not hold up a request. Closing closes them all.
func Streams(conn io.ReadWriteCloser) (dial func() (io.ReadWriteCloser, error), _ io.Closer) {
	session, _ := smux.Client(conn, streamConfig) // fails only for its settings
	return func() (io.ReadWriteCloser, error) {
		opened, err := session.OpenStream()
		if err != nil {
			return nil, err
		}
		return stream{opened}, nil
	}, session
}

// ServeStreams is the other end of [Streams]. It returns when the connection is over, and calls over to have serve return too.
func ServeStreams(conn io.ReadWriteCloser, over func(), serve func(io.ReadWriteCloser)) {
	session, _ := smux.Server(conn, streamConfig)
	var serving sync.WaitGroup
	defer serving.Wait()
	defer over()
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
