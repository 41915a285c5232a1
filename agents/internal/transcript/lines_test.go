package transcript

import (
	"bufio"
	"encoding/json"
	"strings"
	"testing"
)

func TestALongStringIsCutBetweenLettersWhereverItsEscapesFall(t *testing.T) {
	const unit = `é\"\u00e9\\x`
	for shift := range len(unit) {
		text := strings.Repeat("a", shift) + strings.Repeat(unit, bufferSize/4)
		long := `{"long":"` + text + `","after":"kept \" too"}` + "\n"
		line, length, err := nextLine(bufio.NewReaderSize(strings.NewReader(long+"next\n"), bufferSize))
		var got struct{ Long, After string }
		if err == nil {
			err = json.Unmarshal(line, &got)
		}
		if err != nil || length != int64(len(long)) || got.After != `kept " too` || len(line) > maxString+100 ||
			!strings.HasSuffix(got.Long, "…") || strings.ContainsRune(got.Long, '\uFFFD') {
			t.Fatalf("shifted by %d: %v, %d bytes, ending %q", shift, err, len(line), line[max(len(line)-50, 0):])
		}
	}
}

func TestALongListIsCutAndWhatFollowsItIsKept(t *testing.T) {
	for _, item := range []string{`1`, `"],"`, `[1,2]`, `{"a":[1],"b":"\\"}`} {
		// The shorter lines fit the buffer.
		long := `{"list":[` + strings.Repeat(item+",", 3*maxValues) + item + `],"after":[1,2]}` + "\n"
		line, _, err := nextLine(bufio.NewReaderSize(strings.NewReader(long), bufferSize))
		var got struct{ List, After []json.RawMessage }
		if err == nil {
			err = json.Unmarshal(line, &got)
		}
		if err != nil || len(got.List) < maxValues/2 || len(got.List) > maxValues+1 || len(got.After) != 2 {
			t.Errorf("a list of %s has %d left, and %d after it: %v", item, len(got.List), len(got.After), err)
		}
	}
}
