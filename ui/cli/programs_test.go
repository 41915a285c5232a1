package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"skerry/test/agenttest"
)

// mcpProgram has the installed hook serve MCP, and returns the name of the program that does the work.
func mcpProgram(t *testing.T, box *agenttest.Box) string {
	if runtime.GOOS != "linux" {
		t.Skip("a process's program is read from /proc")
	}
	command := box.Command(box.Path(".skerry/bin/skerry-hook"), "--mcp", "--agent", "codex")
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &sdk.CommandTransport{Command: command}, nil)
	agenttest.Must(t, err)
	defer session.Close()
	contains(t, model{t, session}.call(t.Context(), "notify_user", "", fields{"message": "Hello"})(), "delivered")
	program, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", command.Process.Pid))
	agenttest.Must(t, err)
	return filepath.Base(program)
}

func TestTheHookHandsOverToTheSmallMCPServer(t *testing.T) {
	box := agenttest.NewBox(t)
	box.StartSkerry("serve")
	if program := mcpProgram(t, box); program != "skerry-mcp" {
		t.Errorf("%s serves MCP", program)
	}
}

// "go run" starts the main program like this, with no other programs beside it.
func TestTheMainProgramAloneServesMCPAndSaysWhatDeployingNeeds(t *testing.T) {
	box := agenttest.NewBox(t)
	program, err := os.ReadFile(filepath.Join(agenttest.Bin(), "skerry"))
	agenttest.Must(t, err)
	alone := box.Path("skerry")
	agenttest.Must(t, os.WriteFile(alone, program, 0o700))
	box.Start(box.Command(alone, "serve"))
	agenttest.Eventually(t, "Skerry answers", func() bool { return box.Run("skerry", "status").Status == 0 })
	if program := mcpProgram(t, box); program != "skerry-hook" {
		t.Errorf("%s serves MCP", program)
	}
	contains(t, box.Succeed(alone, "deploy", "aws", "--print"), "AWS::Lambda::Function")
	result := box.Run(alone, "deploy", "aws")
	contains(t, result.Err, box.Path("skerry-deploy"), "make build")
	if result.Status != 1 {
		t.Errorf("it ends with %d", result.Status)
	}
}
