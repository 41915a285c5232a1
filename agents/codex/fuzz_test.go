package codex

import (
	"encoding/json"
	"testing"

	"skerry/agents/codex/appserver"
	"skerry/core"
)

func FuzzServerMessage(f *testing.F) {
	for _, seed := range []string{
		`{"id":{},"method":"item/commandExecution/requestApproval",` +
			`"params":{"itemId":"i","command":"/bin/bash -lc 'ls'","requestId":[]}}`,
		`{"id":1,"method":"item/tool/requestUserInput",` +
			`"params":{"questions":[{"id":"q","question":"Which?","options":[{"label":"a"}]}]}}`,
		`{"method":"item/started","params":{"item":{"id":"i","type":"fileChange",` +
			`"changes":[{"path":"a","kind":{"type":"update"},"diff":"@@ -1 +1 @@\n-a\n+b\n"}]}}}`,
		`{"method":"item/completed",` +
			`"params":{"item":{"id":"i","type":"commandExecution","command":"sh -c \"ls\"","exitCode":1}}}`,
		`{"method":"turn/completed","params":{"turn":{"status":"failed","error":{"message":"no"}}}}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var m appserver.Message
		if json.Unmarshal(data, &m) != nil {
			return
		}
		c := &conversation{thread: m.Params.Text("threadId"), startedCalls: map[string]core.Call{}, dropPlan: func() {}}
		c.closeRequest(m.Params["requestId"])
		events := c.notificationEvents(t.Context(), m)
		if r, known := c.requestIn(m); known {
			events = append(events, r.Event)
		}
		if _, err := json.Marshal(events); err != nil {
			t.Errorf("what it gives cannot be stored: %v", err)
		}
	})
}
