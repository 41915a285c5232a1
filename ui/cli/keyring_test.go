package cli_test

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
)

func TestAKeyLivesInARealSecretServiceAndGoesToItsOwnAddressOnly(t *testing.T) {
	const key = "made-up-and-kept-in-the-keyring"
	box := newBox(t)
	box.StartBus()
	keyring := box.Command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	keyring.Stdin = strings.NewReader("a password")
	box.Start(keyring)
	agenttest.Eventually(t, "the keyring answers", func() bool {
		names := box.Run("dbus-send", "--print-reply", "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames")
		return strings.Contains(names.Out, "org.freedesktop.secrets")
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte(`{"data":[{"id":"` + r.Header.Get("Authorization") + `"}]}`))
	}))
	defer server.Close()
	box.Succeed("skerry", "config", "set", "chat_address", server.URL+"/one")
	skerry := box.StartSkerry("serve")
	agenttest.Must(t, core.Do(t.Context(), box.Dial(), core.SetKey{Provider: "custom", Key: " " + key + "\n"}))
	logged := skerry.Stop(syscall.SIGTERM)

	box.StartSkerry("serve")
	client := box.Dial()
	sends := func(want string) {
		t.Helper()
		if got, err := core.Ask(t.Context(), client, core.Models{Provider: "custom"}); err != nil || got[0] != want {
			t.Errorf("it sends %q, not %q: %v", got, want, err)
		}
	}
	sends("Bearer " + key)
	lacks(t, logged.Out+logged.Err+box.Succeed("skerry", "status", "--json"), key)
	agenttest.Must(t, filepath.WalkDir(box.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(box.Read(strings.TrimPrefix(path, box.Home)), key) {
			t.Errorf("the key is in %s", path)
		}
		return err
	}))
	move := func(path string) {
		agenttest.Must(t, core.Do(t.Context(), client, core.SetSetting{Key: "chat_address", Value: server.URL + path}))
	}
	move("/two")
	sends("")
	move("/one")
	sends("Bearer " + key)
	agenttest.Must(t, core.Do(t.Context(), client, core.SetKey{Provider: "custom"}))
	sends("")
}
