package launch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skerry/core"
	"skerry/core/launch/terminal"
	"skerry/platform/files"
)

func TestAnAgentStartsWithItsChoicesInItsFolder(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		const task = "- Fix the build\nIt fails."
		choices := core.LaunchChoices{Model: "large", Mode: "plan", Arguments: `--note "two words" $KEPT`}
		session := f.mustStart(core.Launch{
			Ticket:  "ticket",
			Folder:  "~/project/",
			Task:    task,
			Images:  []string{"shot.png"},
			Choices: choices,
		})
		f.wantArgs("/bin/coder", "large", "plan", task, "copy-of-shot.png", "--note", "two words", "1")
		program := f.machine.latest().program
		if program.Folder != f.project || !slices.Equal(program.Env, []string{"KEPT=1", "ADDED=1"}) {
			f.t.Errorf("it runs in %s with %q", program.Folder, program.Env)
		}
		if session.Title != "Fix the build" || session.Model != "large" || !session.Hosting.EndsWithSkerry {
			f.t.Errorf("its row has %+v", session.Facts)
		}
		if !slices.Equal(f.images.givenTo, []string{session.ID}) {
			f.t.Errorf("the images went to %q", f.images.givenTo)
		}
		if found, err := f.launched(f.t.Context(), core.Launched{Ticket: "ticket"}); found.ID != session.ID {
			f.t.Errorf("the ticket finds %q, %v", found.ID, err)
		}
	})
}

func TestALaunchThatCannotWorkIsRefusedBeforeAnythingRuns(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		for _, c := range []struct {
			key    string
			action core.Launch
		}{
			{"talk.noProgram", core.Launch{Agent: "absent"}},
			{"launch.tooLong", core.Launch{Task: strings.Repeat("x", core.MaxTask+1)}},
			{"talk.notText", core.Launch{Task: "a\x00b"}},
			{"launch.noMode", core.Launch{Choices: core.LaunchChoices{Mode: "wild"}}},
			{"launch.noMode", core.Launch{Agent: "bare", Choices: core.LaunchChoices{Mode: core.ReviewMode}}},
			{"launch.noModel", core.Launch{Agent: "bare", Choices: core.LaunchChoices{Model: "large"}}},
			{"launch.badArguments", core.Launch{Choices: core.LaunchChoices{Arguments: `"unclosed`}}},
			{"launch.noFolder", core.Launch{Folder: "~/missing"}},
			{"launch.noFolder", core.Launch{Folder: "~/skerry.db"}},
			{"launch.noFolder", core.Launch{Folder: "."}},
			{"launch.noImages", core.Launch{Task: " \n", Images: []string{"shot.png"}}},
			{"launch.noImages", core.Launch{Agent: "bare", Task: "Look", Images: []string{"shot.png"}}},
		} {
			_, err := f.tryStart(c.action)
			f.wantRefusal(err, c.key)
		}
		if len(f.machine.started) > 0 || len(f.hub.rows) > 0 {
			f.t.Errorf("there are %d programs and %d rows", len(f.machine.started), len(f.hub.rows))
		}
	})
}

func TestATaskThatAnAgentCannotTakeIsOfferedOnlyToADesktop(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		action := core.Launch{Agent: "bare", Task: "Tidy up", Choices: core.LaunchChoices{Arguments: "-v"}}
		f.mustStart(action)
		f.wantArgs("/bin/bare", "-v")
		f.hub.hasDesktop = true
		f.mustStart(action)
		if !slices.Equal(f.hub.warnings, []string{"launch.notCopied", "launch.copied"}) || f.hub.offers != 1 {
			f.t.Errorf("there were %d offers, with the notices %q", f.hub.offers, f.hub.warnings)
		}
		if task, _ := f.taskToCopy(f.t.Context(), core.TaskToCopy{}); task != "Tidy up" {
			f.t.Errorf("the task to copy is %q", task)
		}
	})
}

func TestAProgramThatExitsAtOnceLeavesOnlyItsOutput(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		f.machine.onStart = func(p *fakeProcess) { p.exit = &terminal.Exit{Status: 2, Output: "unknown flag"} }
		_, err := f.tryStart(core.Launch{Task: "Work", Images: []string{"shot.png"}, Remember: true})
		f.wantRefusal(err, "launch.exited")
		if !strings.Contains(fmt.Sprint(err), "unknown flag") {
			f.t.Errorf("the error is %v", err)
		}
		stored, _ := f.Store.Terminals(f.t.Context())
		if len(f.hub.rows) > 0 || len(stored) > 0 || !f.machine.latest().removed {
			f.t.Errorf("it left the rows %v and the terminals %v", f.hub.rows, stored)
		}
		if !slices.Equal(f.images.givenTo, []string{""}) || f.Store.LauncherChoices().Agent != "" {
			f.t.Errorf("the images went to %q, and %+v is remembered", f.images.givenTo, f.Store.LauncherChoices())
		}
	})
}

func TestAReviewerIsToldOfEachSecretFileOnceOrDoesNotStart(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		secret := filepath.Join(f.project, ".env")
		secrets := []string{secret, secret}
		f.SecretFiles = func(context.Context, string) []string { return secrets }
		review := core.Launch{Choices: core.LaunchChoices{Mode: core.ReviewMode}}
		f.mustStart(review)
		f.wantArgs("/bin/coder", core.ReviewMode, files.Resolve(secret))

		for n := range maxSecretsLength / 200 {
			secrets = append(secrets, fmt.Sprintf("%s%0200d", secret, n))
		}
		_, err := f.tryStart(review)
		f.wantRefusal(err, "review.tooManySecrets")
	})
}

func TestWorkThatReturnsToAnAgentUsesItsEarlierAccount(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		account := f.t.TempDir()
		f.hub.put(core.Session{ID: "first", Facts: core.Facts{Agent: "coder", Account: account}})
		tookOver := []core.Relation{{Kind: core.TookOver, Session: "first"}}
		f.hub.put(core.Session{ID: "second", Facts: core.Facts{Agent: "other"}, Relations: tookOver})

		session := f.mustStart(core.Launch{From: "second"})
		if env := f.machine.latest().program.Env; session.Account != account || !slices.Contains(env, "ACCOUNT="+account) {
			f.t.Errorf("its account is %q, and it has %q", session.Account, env)
		}
		if fresh := f.mustStart(core.Launch{}); fresh.Account != "" {
			f.t.Errorf("new work has the account %q", fresh.Account)
		}
	})
}

// serveAtOnce makes each server create its socket as it starts.
func (f *fixture) serveAtOnce() {
	f.machine.onStart = func(p *fakeProcess) { must(f.t, os.WriteFile(p.program.Args[1], nil, 0o600)) }
}

func TestAServerGetsItsTaskInAConversationThatIsRejoinedAfterARestart(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		f.serveAtOnce()
		session := f.mustStart(core.Launch{Agent: "server", Task: "Work"})
		f.wantArgs("/bin/server", f.socketOf(session.Hosting))
		if !slices.Equal(f.server.said, []string{"Work"}) || f.Conversation(session.ID) == nil {
			f.t.Errorf("the server was told %q", f.server.said)
		}

		f.heardFrom(session, "thread")
		f.restart(f.Store, f.Host.UserHome)
		f.check()
		f.check()
		if len(f.server.opened) != 2 || f.Conversation(session.ID) == nil {
			f.t.Fatalf("the conversations were %+v", f.server.opened)
		}
		if again := f.server.opened[1]; !again.Rejoin || again.Resume != "thread" || len(f.server.said) != 1 {
			f.t.Errorf("it was rejoined with %+v, and told %q", again, f.server.said)
		}
	})
}

func TestAServerThatNeverListensIsEnded(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		_, err := f.tryStart(core.Launch{Agent: "server"})
		f.wantRefusal(err, "launch.noServer")
		if p := f.machine.latest(); p.exit == nil || !p.removed {
			f.t.Errorf("its process is %+v", p)
		}
	})
}

func TestARawLaunchUsesTheAgentsOwnScreens(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		session := f.mustStart(core.Launch{Agent: "server", Choices: core.LaunchChoices{Raw: true}})
		f.wantArgs("/bin/server", "raw")
		if session.Hosting.Structured || f.Conversation(session.ID) != nil {
			f.t.Error("Skerry drives it")
		}
	})
}

func TestTheMenuHasInstalledAgentsAndTheShallowestRepositoriesFirst(t *testing.T) {
	withLauncher(t, func(f *fixture) {
		repositories := []string{"top", "top/inner", "a/deep", "a/b/c/too-deep", ".hidden/x", "node_modules/x"}
		for _, name := range repositories {
			must(f.t, os.MkdirAll(filepath.Join(f.project, name, ".git"), 0o700))
		}
		f.hub.settings.ProjectFolders = " ~/project , ,~/missing"
		f.hub.settings.Programs = map[string]string{"absent": "", "bare": "", "coder": ""}
		f.mustStart(core.Launch{Choices: core.LaunchChoices{Model: "large"}, Remember: true})

		menu, err := f.menu(f.t.Context(), core.LaunchOptions{})
		must(f.t, err)
		var agents []string
		for _, option := range menu.Agents {
			agents = append(agents, option.Name+":"+option.Choices.Model)
		}
		if !slices.Equal(agents, []string{"bare:", "coder:large"}) || menu.LastAgent != "coder" {
			f.t.Errorf("the agents are %q, and the last used is %q", agents, menu.LastAgent)
		}
		want := []string{filepath.Join(f.project, "top"), filepath.Join(f.project, "a", "deep")}
		if !slices.Equal(menu.Projects, want) {
			f.t.Errorf("the projects are %q", menu.Projects)
		}
	})
}
