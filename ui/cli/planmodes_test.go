package cli_test

import (
	"strings"
	"testing"

	"skerry/test/agenttest"
)

func TestAPlanIsApprovedOnlyInAModeThatItOffers(t *testing.T) {
	box := agenttest.NewBox(t)
	box.StartSkerry("serve")
	refuses := func(request, mode, why string) {
		t.Helper()
		if got := box.Run("skerry", "allow", request, "--mode", mode); got.Status == 0 || !strings.Contains(got.Err, why) {
			t.Errorf("the mode %s gave %+v", mode, got)
		}
	}
	plan := agenttest.Fields{"tool_name": "ExitPlanMode", "tool_input": agenttest.Fields{"plan": "Row out."}}
	hook := box.Hook("claude-code", agenttest.Event("s", "PermissionRequest", plan))
	request := box.UntilRequests(1)[0].ID
	refuses(request, "bypassPermissions", "acceptEdits, default")
	box.Succeed("skerry", "allow", request, "--mode", "acceptEdits")
	const want = `"updatedPermissions":[{"destination":"session","mode":"acceptEdits","type":"setMode"}]`
	if got := hook.Wait().Out; !strings.Contains(got, want) {
		t.Errorf("the agent was told %s", got)
	}

	box.Hook("claude-code", agenttest.Event("s", "PermissionRequest", agenttest.Bash("make")))
	refuses(box.UntilRequests(1)[0].ID, "acceptEdits", "offers no modes")
}
