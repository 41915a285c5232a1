package awake

import (
	"errors"
	"runtime"

	"skerry/platform/win32"
)

// Hold keeps the machine awake until release is called or this process ends. A closed lid still puts it to sleep.
func Hold(string) (release func(), err error) {
	const continuous, systemRequired = 0x80000000, 1
	held := make(chan bool)
	released := make(chan struct{})
	go func() {
		runtime.LockOSThread() // the state belongs to the thread, and ends with the thread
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
