//go:build unix

package sound

import (
	"context"
	"errors"
	"os"
	"os/exec"

	"skerry/platform/process"
)

// players are the sound players of macOS, PulseAudio, PipeWire and ALSA.
var players = []string{"afplay", "paplay", "pw-play", "aplay"}

// Player returns the path of the program that plays the chimes, or "".
func Player() string {
	for _, name := range players {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// Play plays the chime, and returns when it is over.
func (c Chime) Play(ctx context.Context) error {
	file, err := os.CreateTemp("", "skerry-*.wav")
	if err != nil {
		return err
	}
	defer os.RemoveAll(file.Name())
	_, err = file.Write(c.WAV())
	err = errors.Join(err, file.Close())
	if err != nil {
		return err
	}
	return process.Command(ctx, Player(), file.Name()).Run()
}
