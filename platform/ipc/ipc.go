// Package ipc reaches the local socket, which on Windows is a named pipe. It stays clear
// of package net, which would slow the start of every hook; the other end is package listener.
package ipc

import "time"

// busyTime is how long connecting waits for a Skerry that takes no more connections.
const busyTime = time.Second
