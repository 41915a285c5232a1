package service_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"skerry/core"
	"skerry/core/hub"
	"skerry/core/service"
	"skerry/core/store"
)

func TestOnlyANewerReleaseThatArrivesWholeIsInstalled(t *testing.T) {
	const whole = "the installer"
	list := func(version string) string {
		const lines = "%064d  skerry-%s-macos.dmg\r\n%x  skerry-%[2]s-windows-setup.exe\r\n"
		return fmt.Sprintf(lines, 0, version, sha256.Sum256([]byte(whole)))
	}
	serves := func(text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
	}
	cut := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "99")
		fmt.Fprint(w, whole)
	}
	toPlainHTTP := http.RedirectHandler("http://example.invalid/x", http.StatusFound).ServeHTTP
	for name, c := range map[string]struct {
		list           string
		installer      http.HandlerFunc
		offered, error string
	}{
		"newer":       {list("0.10.0"), serves(whole), "0.10.0", ""},
		"the same":    {list(core.Version), serves(whole), "", "no update"},
		"older":       {list("0.0.9"), serves(whole), "", "no update"},
		"a login":     {"<html>", serves(whole), "", "lists no release"},
		"damaged":     {list("0.10.0"), serves("the 1nstaller"), "0.10.0", "checksum"},
		"interrupted": {list("0.10.0"), cut, "0.10.0", "unchanged"},
		"missing":     {list("0.10.0"), http.NotFound, "0.10.0", "Not Found"},
		"in the open": {list("0.10.0"), toPlainHTTP, "0.10.0", "not HTTPS"},
	} {
		routes := http.NewServeMux()
		routes.Handle("/latest/download/SHA256SUMS", serves(c.list))
		routes.Handle("/download/v0.10.0/skerry-0.10.0-windows-setup.exe", c.installer)
		server := httptest.NewServer(routes)
		t.Cleanup(server.Close)
		db, _ := store.InMemory()
		h := hub.New(db, nil, nil, core.DefaultSettings(), false)
		started := ""
		start := func(path string) error {
			data, err := os.ReadFile(path)
			started = string(data)
			return err
		}
		u := service.NewUpdater(service.UpdaterDeps{Hub: h, Address: server.URL, Folder: t.TempDir(), Start: start})
		h.Register(u.Handlers()...)
		go h.Run(t.Context())
		err := core.Do(t.Context(), h, core.InstallUpdate{})
		left, _ := os.ReadDir(u.Folder)
		works := c.error == ""
		rightError := strings.Contains(fmt.Sprint(err), c.error)
		rightOffer := h.Latest().Update.Version == c.offered
		installed := started == whole
		kept := len(left) > 0
		if !rightError || !rightOffer || installed != works || kept != works {
			t.Errorf("%s: it gives %v, offers %+v, starts %q and leaves %v", name, err, h.Latest().Update, started, left)
		}
	}
}
