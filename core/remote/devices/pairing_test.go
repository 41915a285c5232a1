package devices

import (
	"errors"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/remote/pairings"
)

func TestACodeAdmitsOneDeviceForFiveMinutes(t *testing.T) {
	d := New(Deps{Pairings: &pairings.Store{Folder: t.TempDir()}})
	made := time.Now()
	i := &invitation{expires: made.Add(validFor)}
	for _, try := range []struct {
		key   string
		after time.Duration
		want  error
	}{
		{"a", 5*time.Minute + time.Second, core.NewMessage("link.expired")},
		{"a", 299 * time.Second, nil},
		{"b", 0, core.NewMessage("link.used")},
		{"a", 0, nil},
	} {
		if err := d.admit(i, []byte(try.key), "Phone", made.Add(try.after)); !errors.Is(err, try.want) {
			t.Errorf("%+v gives %v", try, err)
		}
	}
	d.paired = nil
	if !errors.Is(d.admit(i, []byte("a"), "Phone", made), core.NewMessage("link.used")) {
		t.Error("a revoked device came back by its old code")
	}
}
