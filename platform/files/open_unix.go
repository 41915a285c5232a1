//go:build unix

package files

import "syscall"

// openNonblocking keeps the opening of a named pipe from waiting for its writer.
const openNonblocking = syscall.O_NONBLOCK
