//go:build unix

package sound

import (
	"context"
	"errors"
	"os"
	"os/exec"

	"skerry/platform/process"
)

// players are macOS's, PulseAudio's, PipeWire's and ALSA's.
var players = []string{"afplay", "paplay", "pw-play", "aplay"}

// Player gives the program that plays them, or "".
func Player() string {
	for _, name := range players {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// Play returns when it is over.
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
