package hook

import (
	"bytes"
	"encoding/json"
	"testing"
	"testing/iotest"
)

func FuzzFirstObject(f *testing.F) {
	f.Add([]byte(` {"a": "}\"\\", "b": [{}]} {"c"`))
	f.Fuzz(func(t *testing.T, input []byte) {
		got, fault := firstObject(iotest.HalfReader(bytes.NewReader(input)))
		var want json.RawMessage
		if json.NewDecoder(bytes.NewReader(input)).Decode(&want) == nil && want[0] == '{' &&
			!bytes.Equal(bytes.TrimSpace(got), want) {
			t.Errorf("it reads %q, %q", got, fault)
		}
	})
}
