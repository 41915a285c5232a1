package hook

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"skerry/core/adapter/hookwire"
)

func TestTheFirstObjectEndsWhereJSONSaysItDoes(t *testing.T) {
	for _, object := range []string{`{}`, "\ufeff \n" + `{"a":{"b":"}"}}`, `{"a":"\"}\\","b":[{}]}`} {
		// Reading past the object fails here. With an agent that leaves its input open, it would hang.
		input := io.MultiReader(iotest.OneByteReader(strings.NewReader(object)), iotest.ErrReader(io.ErrNoProgress))
		if got, fault := firstObject(input); string(got) != object || fault != "" {
			t.Errorf("%q gave %q, %q", object, got, fault)
		}
	}
	if got, _ := firstObject(strings.NewReader(`{"a":1}{"b":2}`)); string(got) != `{"a":1}` {
		t.Errorf("two objects gave %q", got)
	}
	for _, broken := range []string{"", "garbage", `{"a":"}`, `}{`} {
		if got, fault := firstObject(strings.NewReader(broken)); got != nil || fault != hookwire.Incomplete {
			t.Errorf("%q gave %q, %q", broken, got, fault)
		}
	}
}

func TestTheLimitIsExactAndWhatIsOverItIsStillRead(t *testing.T) {
	for size, want := range map[int]hookwire.Fault{
		hookwire.MaxPayload: "", hookwire.MaxPayload + 1: hookwire.TooLarge, 3 * hookwire.MaxPayload: hookwire.TooLarge,
	} {
		input := strings.NewReader(`{"a":"` + strings.Repeat("x", size-8) + `"}`)
		if got, fault := firstObject(input); fault != want || input.Len() > 0 || (len(got) == size) != (want == "") {
			t.Errorf("%d bytes gave %d, %q, with %d unread", size, len(got), fault, input.Len())
		}
	}
}

func TestAPanicIsNeutral(t *testing.T) {
	if reply := neutralOnPanic(func() hookwire.Reply { panic("bug") }); reply.Status != 0 || reply.Output != nil {
		t.Errorf("got %+v", reply)
	}
}

func TestOnlyNamedVariablesAreForwarded(t *testing.T) {
	t.Setenv("TMUX_PANE", "%3")
	t.Setenv("CLAUDE_CODE_MESSAGING_TOKEN", "secret")
	call, _ := parseArgs([]string{"--agent=x", "--from-the-future", "Stop"})
	call.Env = Environment()
	_, leaked := call.Env["CLAUDE_CODE_MESSAGING_TOKEN"]
	if leaked || call.Env["TMUX_PANE"] != "%3" || call.Agent != "x" || call.Event != "Stop" {
		t.Errorf("agent %q, event %q, leaked %v", call.Agent, call.Event, leaked)
	}
}
