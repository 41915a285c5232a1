package sound

import (
	"context"
	"errors"
	"unsafe"

	"skerry/platform/win32"
)

// Play plays the chime, and returns when it is over.
func (c Chime) Play(context.Context) error {
	const noDefault, inMemory = 2, 4
	wav := c.WAV()
	if win32.Media.Call("PlaySoundW", uintptr(unsafe.Pointer(&wav[0])), 0, noDefault|inMemory) == 0 {
		return errors.New("the system did not play the sound")
	}
	return nil
}
