//go:build agents

package real_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
)

// openSSH returns the path of one of OpenSSH's programs.
func openSSH(t *testing.T, name string) string {
	for _, folder := range []string{filepath.Join(agenttest.Root(), ".tools/openssh/bin"), "/usr/sbin", "/usr/bin"} {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return path
		}
	}
	t.Fatalf("%s is not installed; run make test-agents", name)
	return ""
}

const sshdConfig = `ListenAddress 127.0.0.1:2222
HostKey %q
AuthorizedKeysFile allowed
StrictModes no
PidFile none
PasswordAuthentication no
`

const sshConfig = `Host far
HostName 127.0.0.1
Port 2222
IdentityFile %q
IdentitiesOnly yes
UserKnownHostsFile %q
GlobalKnownHostsFile none
`

// serveSSH runs a real sshd for a made-up user whose home is the server's. The desk's ssh knows that host as "far".
func serveSSH(t *testing.T, server, desk *agenttest.Box) {
	for box, name := range map[*agenttest.Box]string{server: "host", desk: "id"} {
		box.Succeed(openSSH(t, "ssh-keygen"), "-q", "-N", "", "-t", "ed25519", "-f", name)
	}
	server.Write("allowed", desk.Read("id.pub"))
	server.Write(".bashrc", "echo Welcome to the server\n")
	server.Write("passwd", "dev:x:1000:1000::"+server.Home+":/bin/bash\n")
	server.Write("sshd", fmt.Sprintf(sshdConfig, server.Path("host")))
	const asMadeUpUser = `PATH=/usr/bin:/bin; mount --bind passwd /etc/passwd && ` +
		`exec unshare --map-user=1000 --map-group=1000 "$0" -D -e -f "$PWD/sshd" 2>&1`
	sshd := server.Start(server.Command("unshare", "--mount", "sh", "-c", asMadeUpUser, openSSH(t, "sshd")))
	agenttest.Eventually(t, "sshd listens", func() bool {
		if sshd.Ended() {
			t.Fatalf("%+v", sshd.Wait())
		}
		return strings.Contains(sshd.Output(), "listening")
	})
	desk.Write("known", "[127.0.0.1]:2222 "+server.Read("host.pub"))
	desk.Write("config", fmt.Sprintf(sshConfig, desk.Path("id"), desk.Path("known")))
	desk.Script("ssh", fmt.Sprintf(`exec %q -F "$HOME/config" "$@"`, openSSH(t, "ssh")))
}

func TestADesktopAnswersASecondSkerryThroughARealSSHD(t *testing.T) {
	server := newWorld(t)
	desk := newWorld(t)
	serveSSH(t, server.Box, desk.Box)
	screen := desk.atDesk()
	server.Succeed("skerry", "connect", "claude-code")
	for address, cause := range map[string]string{"ssh://nobody@far": "Permission denied", "ssh://dev@far": "skerry"} {
		if result := desk.Run("skerry", "join", address); result.Status == 0 || !strings.Contains(result.Err, cause) {
			t.Errorf("%s gives %+v", address, result)
		}
	}
	serving := server.StartSkerry("serve")
	desk.Succeed("skerry", "join", "ssh://dev@far", "--name", "far")
	desk.Succeed("skerry", "join", server.Pair().Link)
	desk.Succeed("skerry", "join", "ssh://dev@far")
	if machines := desk.Status().Machines; len(machines) != 1 || machines[0].Name != "far" {
		t.Fatalf("joined three times, it is %+v", machines)
	}
	server.model.On("make a file", claudeRuns("touch made.txt"), says("Made it."))
	id := desk.Launch("claude-code", "--on", "far", "--in", "api", "--mode", "default", "--", "make a file")
	desk.untilAsked("touch made.txt")
	screen.Press(agenttest.AllowButton)
	row := desk.untilResult("Made it.")
	changes := desk.Succeed("skerry", "changes", id)
	if row.Machine != "far" || !server.Has("api/made.txt") || !strings.Contains(changes, "made.txt") {
		t.Errorf("the row is %+v", row)
	}
	desk.OpenPane("attached", "", "skerry", "attach", id).Shows("Made it.")

	serving.Stop(syscall.SIGKILL)
	desk.Until("the server is offline", func(s agenttest.Status) bool {
		return strings.Contains(s.Sessions[0].Status, "Offline since")
	})
	server.StartSkerry("serve")
	desk.Until("it is back", func(s agenttest.Status) bool {
		return s.Machines[0].State == core.LinkUp && s.Sessions[0].Status == "Done"
	})
}
