// Package awake keeps the machine from going to sleep by itself.
package awake

import (
	"errors"
	"runtime"

	"skerry/platform/win32"
)

// Hold lasts until release is called or this process ends. A closed lid still puts the machine to sleep.
func Hold(string) (release func(), err error) {
	const continuous, systemRequired = 0x80000000, 1
	held := make(chan bool)
	released := make(chan struct{})
	go func() {
		runtime.LockOSThread() // the state is the thread's, and ends with it
		taken := win32.Kernel.Call("SetThreadExecutionState", continuous|systemRequired) != 0
		held <- taken
		if taken {
			<-released
		}
	}()
	if !<-held {
		return nil, errors.New("the system has refused")
	}
	return func() { close(released) }, nil
}
