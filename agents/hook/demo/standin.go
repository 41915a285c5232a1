package demo

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/term"

	"skerry/core"
	"skerry/platform/files"
	"skerry/platform/paths"
)

// A stand-in is Skerry's own program under an agent's name. The demo's launcher finds it in the demo's folder and
// starts it as it would the agent, so that the session has a terminal and takes messages. It runs nothing.

// standInFolder is where agents are looked for under a home folder, whatever the PATH.
const standInFolder = ".local/bin"

var standIns = []*dialect{claude, opencode}

func installStandIns(dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(dir, standInFolder), 0o700); err != nil {
		return err
	}
	for _, agent := range standIns {
		path := filepath.Join(dir, standInFolder, agent.program)
		if runtime.GOOS == "windows" { // where a symbolic link takes a privilege
			err = os.Link(self, path+".exe")
		} else {
			err = os.Symlink(self, path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// RunStandIn plays an agent if the program was started as a stand-in, and reports whether it was.
func RunStandIn(args []string) (status int, ran bool) {
	program := strings.TrimSuffix(filepath.Base(args[0]), ".exe")
	at := slices.IndexFunc(standIns, func(agent *dialect) bool { return agent.program == program })
	if at < 0 {
		return 0, false
	}
	dir := filepath.Join(filepath.Dir(args[0]), "..", "..")
	cwd, _ := os.Getwd()
	inDemo := files.Within(files.Resolve(cwd), files.Resolve(dir))
	if !inDemo || !term.IsTerminal(int(os.Stdin.Fd())) { // it is asked for a chat, or for its version
		fmt.Fprintln(os.Stderr, onlyAScript)
		return 1, true
	}
	flags, task := splitArguments(args[1:])
	a := &actor{
		script: script{agent: standIns[at], mode: strings.Replace(flags["--permission-mode"], "manual", "default", 1)},
		ctx:    context.Background(),
		home:   paths.Home(filepath.Join(dir, ".skerry")),
		id:     cmp.Or(flags["--session-id"], flags["--resume"], flags["--session"], core.NewID()),
		cwd:    cwd,
		settle: func() {},
	}
	a.converse(cmp.Or(task, flags["--prompt"]))
	return 0, true
}

// splitArguments returns each flag's value, and the task that follows "--".
func splitArguments(args []string) (flags map[string]string, task string) {
	flags = map[string]string{}
	for i, arg := range args {
		if arg == "--" {
			return flags, strings.Join(args[i+1:], " ")
		}
		if name, value, joined := strings.Cut(arg, "="); joined {
			flags[name] = value
		} else if i+1 < len(args) {
			flags[arg] = args[i+1]
		}
	}
	return flags, ""
}

// converse plays a turn for the task, and another for each prompt that is typed or sent, until the terminal closes.
func (a *actor) converse(task string) {
	fmt.Println("This is a script that stands in for the agent. It runs nothing.")
	a.hook("SessionStart", fields{"source": "startup"})
	defer a.hook("SessionEnd", nil)
	typed := make(chan string)
	go func() {
		defer close(typed)
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			typed <- lines.Text()
		}
	}()
	if task != "" {
		a.prompt(task)
		a.improvise()
	}
	for a.awaitPrompt(typed) {
		a.improvise()
	}
}

// awaitPrompt waits until a turn has begun, and reports false if the terminal has closed instead.
func (a *actor) awaitPrompt(typed <-chan string) bool {
	listening, stopListening := context.WithCancel(a.ctx)
	defer stopListening()
	sent := make(chan struct{})
	go func() {
		if a.listen(listening) {
			close(sent)
		}
	}()
	for {
		fmt.Print("\n> ")
		select {
		case <-sent:
			a.stopped = false
			return true
		case text, open := <-typed:
			if !open {
				return false
			}
			if strings.TrimSpace(text) != "" {
				a.prompt(text)
				return true
			}
		}
	}
}

// listen waits for a message from Skerry as the real agent does, and reports whether one has begun a turn.
func (a *actor) listen(ctx context.Context) bool {
	if a.agent == claude {
		return len(a.sendUntil(ctx, fields{"hook_event_name": "Stop"}, "Idle")) > 0
	}
	var order struct{ Message string }
	reply := a.sendUntil(ctx, fields{"hook_event_name": "Listen"})
	if err := json.Unmarshal(reply, &order); err != nil || order.Message == "" {
		return false
	}
	a.hook("UserPromptSubmit", fields{"prompt": order.Message})
	return true
}

const improvisedNote = "# Notes\n\nA real agent would have done the task. The demo's script only writes this file.\n"

// improvise plays the same turn whatever the prompt: it looks around, and asks to write a file.
func (a *actor) improvise() {
	fmt.Println("\nWorking…")
	a.use(a.search("TODO").taking(2), a.run("git status --short", "").taking(2))
	name := "notes/" + core.NewID()[:6] + ".md"
	fmt.Printf("It asks to write %s. Answer in the conversation, or on the island.\n", name)
	reply := "I have changed nothing. " + onlyAScript
	if a.ask(a.create(name, improvisedNote)) {
		reply = "I wrote `" + name + "`. I am only a script, so that is all I can do."
	}
	fmt.Println(reply)
	a.finish(reply)
}
