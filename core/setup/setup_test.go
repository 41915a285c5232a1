package setup

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"skerry/core"
	"skerry/core/adapter"
	"skerry/platform/files"
	"skerry/platform/paths"
)

// A fakeAgent is a connector whose patches each add one line to a file. It is also the only agent that there is.
type fakeAgent struct {
	adapter.Connector // The methods that setup does not call are left out.

	folder   string
	missing  bool
	findings adapter.Findings
	// onApply, if set, is called whenever the hook's patch is applied.
	onApply func()
}

func (a *fakeAgent) Named(string) adapter.Agent      { return a }
func (a *fakeAgent) Connectors() []adapter.Connector { return []adapter.Connector{a} }
func (a *fakeAgent) Identity() core.Identity         { return core.Identity{Name: "fake"} }
func (a *fakeAgent) Traits() core.Traits             { return core.Traits{} }
func (a *fakeAgent) OwnFiles(adapter.Host) []string  { return []string{a.folder} }
func (a *fakeAgent) settingsFile() string            { return filepath.Join(a.folder, "settings") }
func (a *fakeAgent) questionsFile() string           { return filepath.Join(a.folder, "questions") }

func (a *fakeAgent) Examine(adapter.Installation, []byte) adapter.Findings { return a.findings }

func (a *fakeAgent) Find(context.Context, adapter.Host) adapter.Installation {
	return adapter.Installation{Found: !a.missing, SettingsFile: a.settingsFile()}
}

func (a *fakeAgent) Patches(host adapter.Host, _ adapter.Installation) []adapter.Patch {
	patch := linePatch(a.settingsFile(), "hook "+host.Hook)
	apply := patch.Apply
	patch.Apply = func(content []byte) ([]byte, error) {
		if a.onApply != nil {
			a.onApply()
		}
		return apply(content)
	}
	return []adapter.Patch{patch}
}

func (a *fakeAgent) QuestionPatches(adapter.Host, adapter.Installation) []adapter.Patch {
	patch := linePatch(a.questionsFile(), "hook for questions")
	patch.Own = true
	return []adapter.Patch{patch}
}

// linePatch makes line the only one in a file that begins with "hook". It refuses a file with the word "broken".
func linePatch(file, line string) adapter.Patch {
	revert := func(content []byte) ([]byte, error) {
		if bytes.Contains(content, []byte("broken")) {
			return nil, errors.New("the file is broken")
		}
		var kept []byte
		for line := range bytes.Lines(content) {
			if !bytes.HasPrefix(line, []byte("hook")) {
				kept = append(kept, line...)
			}
		}
		return kept, nil
	}
	apply := func(content []byte) ([]byte, error) {
		kept, err := revert(content)
		return slices.Concat([]byte(line+"\n"), kept), err
	}
	return adapter.Patch{File: file, Apply: apply, Revert: revert}
}

// A fixture is a setup in a temporary home, with a file in the place of the installed hook.
type fixture struct {
	Setup
	t     *testing.T
	agent *fakeAgent
}

func newFixture(t *testing.T) fixture {
	userHome := files.Resolve(t.TempDir())
	home := paths.Home(filepath.Join(userHome, ".skerry"))
	agent := &fakeAgent{folder: filepath.Join(userHome, ".config", "fake")}
	host := adapter.Host{UserHome: userHome, Hook: home.Hook(), Getenv: func(string) string { return "" }}
	f := fixture{Setup: Setup{Home: home, Host: host, Agents: agent}, t: t, agent: agent}
	f.write(home.Hook(), "never run")
	f.must(os.Chmod(home.Hook(), 0o700))
	return f
}

func (f fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) write(path, text string) {
	f.t.Helper()
	f.must(os.MkdirAll(filepath.Dir(path), 0o700))
	f.must(os.WriteFile(path, []byte(text), 0o600))
}

func (f fixture) read(path string) string {
	f.t.Helper()
	data, err := os.ReadFile(path)
	f.must(err)
	return string(data)
}

// performAll carries out an edit's steps. Edit itself would first run the hook, which takes a process.
func (f fixture) performAll(s Setup, edit core.Edit) (backups []string, err error) {
	for _, st := range s.stepsFor(edit, f.agent, adapter.Installation{}) {
		backup, err := s.perform("fake", st)
		if err != nil {
			return backups, err
		}
		if backup != "" {
			backups = append(backups, backup)
		}
	}
	return backups, nil
}

func (f fixture) apply(edit core.Edit) (backups []string) {
	f.t.Helper()
	backups, err := f.performAll(f.portable(), edit)
	f.must(err)
	return backups
}

func (f fixture) disconnect() {
	f.t.Helper()
	_, err := f.Edit(f.t.Context(), "fake", core.Disconnecting)
	f.must(err)
}

func (f fixture) status() core.AgentStatus {
	f.t.Helper()
	status, err := f.StatusOf(f.t.Context(), "fake")
	f.must(err)
	return status
}

func (f fixture) connectAndHear() {
	f.apply(core.Connecting)
	f.MarkHeard(f.agent)
}

func keyOf(err error) string {
	if err == nil {
		return ""
	}
	return core.MessageOf(err).Key
}

func TestHealthNamesTheFirstThingThatIsWrong(t *testing.T) {
	finding := core.NewMessage("setup.notHeard")
	for _, c := range []struct {
		name    string
		prepare func(fixture)
		want    core.Health
	}{
		{"not installed", func(f fixture) { f.agent.missing = true }, core.NotFound},
		{"installed", func(fixture) {}, core.NotConnected},
		{"broken settings", func(f fixture) { f.write(f.agent.settingsFile(), "broken") }, core.NeedsAttention},
		{"an obstacle", func(f fixture) { f.agent.findings.Obstacle = finding }, core.NeedsAttention},
		{"another hook", func(f fixture) { f.write(f.agent.settingsFile(), "hook /old\n") }, core.NeedsReconnect},
		{"never heard", func(f fixture) { f.apply(core.Connecting) }, core.NoEventsYet},
		{"heard", fixture.connectAndHear, core.Connected},
		{"the hook's full path", func(f fixture) {
			_, err := f.performAll(f.Setup, core.Connecting)
			f.must(err)
			f.MarkHeard(f.agent)
		}, core.Connected},
		{"the hook is gone", func(f fixture) {
			f.connectAndHear()
			f.must(os.Remove(f.Home.Hook()))
		}, core.NeedsReconnect},
		{"not yet reviewed", func(f fixture) {
			f.connectAndHear()
			f.agent.findings.Unreviewed = finding
		}, core.NeedsReview},
		{"heard only before a change", func(f fixture) {
			f.connectAndHear()
			earlier := time.Now().Add(-time.Hour)
			f.must(os.Chtimes(f.heardMark("fake"), earlier, earlier))
		}, core.NoEventsYet},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t)
			c.prepare(f)
			if status := f.status(); status.Health != c.want {
				t.Errorf("got %v (%v), want %v", status.Health, status.Detail, c.want)
			}
		})
	}
}

func TestDisconnectingKeepsWhatIsTheUsers(t *testing.T) {
	for _, c := range []struct{ name, addedLater, want string }{
		{"untouched", "", "mine"},
		{"edited meanwhile", "\nmore", "mine\nmore"},
	} {
		f := newFixture(t)
		file := f.agent.settingsFile()
		f.write(file, "mine")
		backups := f.apply(core.Connecting)
		if len(backups) != 1 || f.read(backups[0]) != "mine" || !files.Within(backups[0], f.Home.Backups()) {
			t.Errorf("%s: the backups are %q", c.name, backups)
		}
		if again := f.apply(core.Connecting); again != nil {
			t.Errorf("%s: connecting again backs up %q", c.name, again)
		}
		f.MarkHeard(f.agent)
		f.write(file, f.read(file)+c.addedLater)
		f.disconnect()
		if got := f.read(file); got != c.want || f.Heard("fake") {
			t.Errorf("%s: the file has %q, and Heard is %v", c.name, got, f.Heard("fake"))
		}
	}
}

func TestDisconnectingRemovesTheFilesAndFoldersThatConnectingMade(t *testing.T) {
	f := newFixture(t)
	f.apply(core.QuestionsOn)
	if !f.status().Questions {
		t.Error("questions are not on")
	}
	f.disconnect()
	if made := filepath.Dir(f.agent.folder); files.Exists(made) {
		t.Errorf("%s is left", made)
	}
}

func TestPreviewListsOnlyWhatWouldChangeAndWritesNothing(t *testing.T) {
	f := newFixture(t)
	f.write(f.agent.settingsFile(), "mine\n")
	for edit, want := range map[core.Edit][]core.ChangeKind{
		core.Connecting:    {core.FileEdited},
		core.QuestionsOn:   {core.FileEdited, core.FileCreated},
		core.QuestionsOff:  nil,
		core.Disconnecting: nil,
	} {
		changes, err := f.Preview(t.Context(), "fake", edit)
		var kinds []core.ChangeKind
		for _, change := range changes {
			kinds = append(kinds, change.Kind)
		}
		if err != nil || !slices.Equal(kinds, want) {
			t.Errorf("%v: got %v, %v", edit, kinds, err)
		}
	}
	if f.read(f.agent.settingsFile()) != "mine\n" || files.Exists(f.agent.questionsFile()) {
		t.Error("a preview has written")
	}
	if _, err := f.Preview(t.Context(), "other", core.Connecting); keyOf(err) != "setup.unknownAgent" {
		t.Errorf("an unknown agent gives %v", err)
	}
}

func TestABrokenFileStopsOnlyTheEditsThatNeedIt(t *testing.T) {
	f := newFixture(t)
	f.write(f.agent.questionsFile(), "broken")
	if _, err := f.Edit(t.Context(), "fake", core.QuestionsOn); err == nil || files.Exists(f.agent.settingsFile()) {
		t.Errorf("a part of the edit was made, and the error is %v", err)
	}
	f.apply(core.Connecting)
	f.disconnect()
}

func TestAReadOnlyFileIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	f.write(f.agent.settingsFile(), "mine")
	f.must(os.Chmod(f.agent.settingsFile(), 0o400))
	_, err := f.performAll(f.Setup, core.Connecting)
	if got := f.read(f.agent.settingsFile()); got != "mine" || keyOf(err) != "file.unwritable" {
		t.Errorf("the file has %q, and the error is %v", got, err)
	}
}

func TestAnEditStartsOverWhenTheAgentWritesMeanwhile(t *testing.T) {
	for writes, wantError := range map[int]string{1: "", maxAttempts: "setup.keepsChanging"} {
		f := newFixture(t)
		written := 0
		f.agent.onApply = func() {
			if written < writes {
				written++
				f.write(f.agent.settingsFile(), strings.Repeat("theirs\n", written))
			}
		}
		_, err := f.performAll(f.Setup, core.Connecting)
		got := f.read(f.agent.settingsFile())
		connected := strings.HasPrefix(got, "hook")
		if keyOf(err) != wantError || strings.Count(got, "theirs") != writes || connected != (err == nil) {
			t.Errorf("after %d writes the file has %q, and the error is %v", writes, got, err)
		}
	}
}

func TestStillConnectedFindsAFileThatIsNoLongerLookedFor(t *testing.T) {
	f := newFixture(t)
	f.apply(core.Connecting)
	if got := f.StillConnected(); got != "" {
		t.Errorf("the usual file %s is reported", got)
	}
	connected := f.agent.settingsFile()
	f.agent.folder += "-moved"
	if got := f.StillConnected(); got != connected {
		t.Errorf("got %q, want %q", got, connected)
	}
}
