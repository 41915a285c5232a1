package recording

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"skerry/core"
)

func TestALetterThatComesInPiecesIsRecordedWhole(t *testing.T) {
	r := &Recorder{Folder: t.TempDir(), ID: "s", Size: func() core.Size { return core.Size{Columns: 80, Rows: 24} }}
	const text = "a日🙂\x1b[m"
	for i := range len(text) {
		_, _ = r.Write([]byte{text[i]})
	}
	r.Close()
	data, _ := Read(r.Folder, core.RecordingPart{Name: "../" + List(r.Folder, "s")[0].Name})
	var got string
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		var event []any
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatal(err)
		}
		got += event[2].(string)
	}
	if got != text {
		t.Errorf("%q was recorded", got)
	}
}

func TestTheOldestGoByAgeAndBySize(t *testing.T) {
	folder := t.TempDir()
	now := time.Now()
	for name, days := range map[string]time.Duration{"a": 8, "b": 3, "c": 2, "d": 1} {
		path := filepath.Join(folder, name+extension)
		if err := os.WriteFile(path, make([]byte, 100), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, now, now.Add(-days*24*time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []struct {
		total  int64
		oldest string
	}{{MaxTotal, "b.cast"}, {250, "c.cast"}} {
		Prune(folder, now.AddDate(0, 0, -7), step.total)
		if List(folder, "")[0].Name != step.oldest {
			t.Errorf("within %d there are %v", step.total, List(folder, ""))
		}
	}
}
