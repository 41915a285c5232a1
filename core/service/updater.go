package service

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"golang.org/x/mod/semver"

	"skerry/core"
	"skerry/core/hub"
	"skerry/platform/lazy"
	"skerry/platform/paths"
	"skerry/platform/process"
)

const (
	firstCheck, checkEvery  = time.Minute, 24 * time.Hour
	checkTime, downloadTime = 30 * time.Second, 30 * time.Minute
	maxList, maxInstaller   = 64 << 10, 512 << 20
)

// installerLine is in a release's list of checksums, and so names its version.
var installerLine = lazy.Regexp(`(?m)^([0-9a-f]{64}) [ *](skerry-(\d+\.\d+\.\d+)-windows-setup\.exe)\r?$`)

// UpdaterDeps is what an updater works with.
type UpdaterDeps struct {
	Hub     *hub.Hub
	Address string
	// Folder takes the download. Start runs it, and is nil where there is no installer.
	Folder string
	Start  func(installer string) error
}

// An Updater follows one address, laid out as GitHub's releases are.
type Updater struct {
	UpdaterDeps

	installing sync.Mutex
}

type release struct{ sum, installer, version string }

// NewUpdater returns an updater.
func NewUpdater(deps UpdaterDeps) *Updater { return &Updater{UpdaterDeps: deps} }

// Handlers returns the actions and queries that this feature serves.
func (u *Updater) Handlers() []core.Handler {
	return []core.Handler{
		core.OnAction(u.checkNow),
		core.OnAction(u.installNow),
	}
}

func (u *Updater) checkNow(ctx context.Context, _ core.CheckForUpdate) error {
	_, err := u.check(ctx)
	return err
}

func (u *Updater) installNow(ctx context.Context, _ core.InstallUpdate) error { return u.install(ctx) }

// Run checks once a day while the settings allow it, until ctx ends.
func (u *Updater) Run(ctx context.Context) {
	if u.Address == "" {
		return
	}
	u.Hub.SetUpdate(core.Update{Possible: true})
	for wait := firstCheck; ; wait = time.Hour {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		// By the wall clock, which runs on while the machine sleeps.
		if s := u.Hub.Latest(); s.Settings.CheckUpdates && time.Since(s.Update.CheckedAt.Round(0)).Abs() > checkEvery {
			if _, err := u.check(ctx); err != nil {
				slog.Info("cannot check for an update", "error", err)
			}
		}
	}
}

// secure is all that vouches for a release, so it is asked of every step of a redirection.
type secure struct{}

func (secure) RoundTrip(request *http.Request) (*http.Response, error) {
	if host, _ := netip.ParseAddr(request.URL.Hostname()); request.URL.Scheme != "https" && !host.IsLoopback() {
		return nil, core.NewMessage("update.notHTTPS")
	}
	return http.DefaultTransport.RoundTrip(request)
}

func (u *Updater) fetch(ctx context.Context, path string, limit int64, patience time.Duration) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.Address+path, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Transport: secure{}, Timeout: patience}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, errors.New(http.StatusText(response.StatusCode))
	}
	return io.ReadAll(io.LimitReader(response.Body, limit))
}

// check gives the latest release if that is newer, and otherwise the zero one.
func (u *Updater) check(ctx context.Context) (newer release, err error) {
	if u.Address == "" {
		return newer, core.NewMessage("update.noAddress")
	}
	list, err := u.fetch(ctx, "/latest/download/SHA256SUMS", maxList, checkTime)
	if err != nil {
		return newer, core.NewMessage("update.failed", "Cause", err)
	}
	match := installerLine.FindStringSubmatch(string(list))
	if match == nil {
		return newer, core.NewMessage("update.failed", "Cause", core.NewMessage("update.noRelease"))
	}
	known := core.Update{Possible: true, CheckedAt: time.Now()}
	if semver.Compare("v"+match[3], "v"+core.Version) > 0 {
		newer = release{match[1], match[2], match[3]}
		known.Version = newer.version
		known.Page = u.Address + "/tag/v" + newer.version
		known.Installs = u.Start != nil
	}
	u.Hub.SetUpdate(known)
	return newer, nil
}

// install writes nothing until the whole download has been verified.
func (u *Updater) install(ctx context.Context) error {
	u.installing.Lock()
	defer u.installing.Unlock()
	newer, err := u.check(ctx)
	if err != nil {
		return err
	} else if newer.version == "" || u.Start == nil {
		return core.NewMessage("update.nothing")
	}
	installer, err := u.fetch(ctx, "/download/v"+newer.version+"/"+newer.installer, maxInstaller, downloadTime)
	if sum := sha256.Sum256(installer); err == nil && hex.EncodeToString(sum[:]) != newer.sum {
		err = core.NewMessage("update.damaged")
	}
	path := filepath.Join(u.Folder, newer.installer)
	if err == nil {
		err = errors.Join(os.RemoveAll(u.Folder), os.MkdirAll(u.Folder, 0o700), os.WriteFile(path, installer, 0o700))
	}
	if err == nil {
		err = u.Start(path)
	}
	if err != nil {
		return core.NewMessage("update.notInstalled", "Cause", err)
	}
	return nil
}

// installerStarter gives nil unless this Skerry came from the Windows installer.
func installerStarter() func(string) error {
	if uninstaller, _ := paths.Beside(
		"uninstall.exe",
	); runtime.GOOS != "windows" ||
		filepath.Base(uninstaller) != "uninstall.exe" {
		return nil
	}
	return func(installer string) error { return process.Detach(installer, "/S", "/RESTART") }
}
