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
	firstCheck   = time.Minute // after the start
	checkEvery   = 24 * time.Hour
	checkTime    = 30 * time.Second // the timeout for the list of checksums
	downloadTime = 30 * time.Minute // the timeout for the installer
	maxList      = 64 << 10         // bytes
	maxInstaller = 512 << 20        // bytes
)

// installerLine matches the installer's line in a release's list of checksums. The line also gives the version.
var installerLine = lazy.Regexp(`(?m)^([0-9a-f]{64}) [ *](skerry-(\d+\.\d+\.\d+)-windows-setup\.exe)\r?$`)

// UpdaterDeps is what an updater works with.
type UpdaterDeps struct {
	Hub     *hub.Hub
	Address string // of the releases; empty turns checks off
	// Folder takes the downloaded installer. Start runs the installer, and is nil on systems that have none.
	Folder string
	Start  func(installer string) error
}

// An Updater finds and installs newer releases at one address, which is laid out as GitHub's releases are.
type Updater struct {
	UpdaterDeps

	installing sync.Mutex
}

// A release is a published version, with the name and the SHA-256 sum of its Windows installer.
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
		if !u.checkIsDue() {
			continue
		}
		if _, err := u.check(ctx); err != nil {
			slog.Info("cannot check for an update", "error", err)
		}
	}
}

func (u *Updater) checkIsDue() bool {
	snapshot := u.Hub.Latest()
	checkedAt := snapshot.Update.CheckedAt.Round(0) // by the wall clock, which runs on while the machine sleeps
	return snapshot.Settings.CheckUpdates && time.Since(checkedAt).Abs() > checkEvery
}

// httpsOnly refuses plain HTTP, except on loopback. Nothing but HTTPS vouches for a release,
// so the check is in the transport, where it covers every step of a redirection.
type httpsOnly struct{}

func (httpsOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	host, _ := netip.ParseAddr(request.URL.Hostname())
	if request.URL.Scheme != "https" && !host.IsLoopback() {
		return nil, core.NewMessage("update.notHTTPS")
	}
	return http.DefaultTransport.RoundTrip(request)
}

// fetch downloads up to limit bytes from a path under the releases' address.
func (u *Updater) fetch(ctx context.Context, path string, limit int64, timeout time.Duration) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.Address+path, nil)
	if err != nil {
		return nil, err
	}
	client := &http.Client{Transport: httpsOnly{}, Timeout: timeout}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, errors.New(http.StatusText(response.StatusCode))
	}
	return io.ReadAll(io.LimitReader(response.Body, limit))
}

// check returns the latest release if that is newer than this program, and otherwise the zero release.
func (u *Updater) check(ctx context.Context) (release, error) {
	if u.Address == "" {
		return release{}, core.NewMessage("update.noAddress")
	}
	list, err := u.fetch(ctx, "/latest/download/SHA256SUMS", maxList, checkTime)
	if err != nil {
		return release{}, core.NewMessage("update.failed", "Cause", err)
	}
	match := installerLine.FindStringSubmatch(string(list))
	if match == nil {
		return release{}, core.NewMessage("update.failed", "Cause", core.NewMessage("update.noRelease"))
	}
	latest := release{sum: match[1], installer: match[2], version: match[3]}
	update := core.Update{Possible: true, CheckedAt: time.Now()}
	if semver.Compare("v"+latest.version, "v"+core.Version) <= 0 {
		u.Hub.SetUpdate(update)
		return release{}, nil
	}
	update.Version = latest.version
	update.Page = u.Address + "/tag/v" + latest.version
	update.Installs = u.Start != nil
	u.Hub.SetUpdate(update)
	return latest, nil
}

// install downloads the newer release's installer and starts it.
func (u *Updater) install(ctx context.Context) error {
	u.installing.Lock()
	defer u.installing.Unlock()
	newer, err := u.check(ctx)
	if err != nil {
		return err
	}
	if newer.version == "" || u.Start == nil {
		return core.NewMessage("update.nothing")
	}
	path, err := u.download(ctx, newer)
	if err == nil {
		err = u.Start(path)
	}
	if err != nil {
		return core.NewMessage("update.notInstalled", "Cause", err)
	}
	return nil
}

// download saves a release's installer and returns its path. It writes nothing until the whole file has been verified.
func (u *Updater) download(ctx context.Context, r release) (string, error) {
	installer, err := u.fetch(ctx, "/download/v"+r.version+"/"+r.installer, maxInstaller, downloadTime)
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(installer)
	if hex.EncodeToString(sum[:]) != r.sum {
		return "", core.NewMessage("update.damaged")
	}
	path := filepath.Join(u.Folder, r.installer)
	return path, errors.Join(
		os.RemoveAll(u.Folder),
		os.MkdirAll(u.Folder, 0o700),
		os.WriteFile(path, installer, 0o700),
	)
}

// installerStarter returns the function that runs an installer, or nil unless Skerry came from the Windows installer.
func installerStarter() func(string) error {
	uninstaller, _ := paths.Beside("uninstall.exe")
	if runtime.GOOS != "windows" || filepath.Base(uninstaller) != "uninstall.exe" {
		return nil
	}
	return func(installer string) error { return process.Detach(installer, "/S", "/RESTART") }
}
