// Package ipc connects to the local socket, which on Windows is a named pipe. It avoids package net,
// which would slow the start of every hook. The other end is package listener.
package ipc

import "time"

// busyTime is how long connecting waits for a Skerry that accepts no more connections.
const busyTime = time.Second
