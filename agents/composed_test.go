package agents_test

// Every payload in this file is composed from its agent's documentation or source. None was recorded from a real run.

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"skerry/core"
	"skerry/test/agenttest"
)

// A step is the name of an event in an agent's settings, and its own fields.
type step struct {
	event string
	more  fields
}

// A composition is one turn, in the hook format of one agent.
type composition struct {
	name, label string
	common      func(event, project string) fields
	prompt      step
	before      func(command string) step
	ask         func(command string) step // set if a request is a different event from before
	after       func(command string) step
	edit        func(path string) step
	finish      []step
	// These are the replies that the hook must give. A % stands for the reason.
	allow, deny agenttest.Result
	followUp    string
}

func named(event, tool, field string) func(string) step {
	return func(value string) step {
		return step{event, fields{"tool_name": tool, "tool_input": fields{field: value}}}
	}
}

func inCascade(event, field string) func(string) step {
	return func(value string) step { return step{event, fields{"tool_info": fields{field: value}}} }
}

func inAntigravity(event, tool, field string) func(string) step {
	return func(value string) step {
		return step{event, fields{"stepIdx": len(value), "toolCall": fields{"name": tool, "args": fields{field: value}}}}
	}
}

func inCline(event, key, tool, field, format string) func(string) step {
	return func(value string) step {
		parameters := fields{field: strings.Replace(format, "%", value, 1)}
		return step{event, fields{key: fields{"toolName": tool, "success": true, "parameters": parameters}}}
	}
}

const refusal = "The user has a rule that denies this: touch ruled"

var compositions = []composition{
	{
		name:  "cursor",
		label: "Cursor",
		common: func(event, project string) fields {
			return fields{
				"hook_event_name": event,
				"conversation_id": "c",
				"generation_id":   "g",
				"cursor_version":  "3.21",
				"cwd":             "",
				"workspace_roots": []string{project},
			}
		},
		prompt:   step{"beforeSubmitPrompt", fields{"prompt": "Paint it"}},
		before:   named("preToolUse", "Shell", "command"),
		after:    named("postToolUse", "Shell", "command"),
		edit:     named("postToolUse", "Write", "file_path"),
		finish:   []step{{"afterAgentResponse", fields{"text": "Painted."}}, {"stop", fields{"status": "completed"}}},
		deny:     agenttest.Result{Out: `{"agent_message":"%","permission":"deny","user_message":"%"}`},
		followUp: `{"followup_message":"And then"}`,
	},
	{
		name:  "windsurf",
		label: "Devin",
		common: func(event, _ string) fields {
			return fields{"hook_event_name": event, "session_id": "c", "prompt_id": "p"}
		},
		prompt:   step{"UserPromptSubmit", fields{"prompt": "Paint it"}},
		before:   named("PreToolUse", "exec", "command"),
		ask:      named("PermissionRequest", "exec", "command"),
		after:    named("PostToolUse", "exec", "command"),
		edit:     named("PostToolUse", "edit", "file_path"),
		finish:   []step{{"Stop", nil}},
		allow:    agenttest.Result{Out: `{"decision":"approve"}`},
		deny:     agenttest.Result{Out: `{"decision":"block","reason":"%"}`},
		followUp: `{"decision":"block","reason":"And then"}`,
	},
	{
		name:  "windsurf",
		label: "Windsurf",
		common: func(event, _ string) fields {
			return fields{"agent_action_name": event, "trajectory_id": "c", "execution_id": "e"}
		},
		prompt: inCascade("pre_user_prompt", "user_prompt")("Paint it"),
		before: inCascade("pre_run_command", "command_line"),
		after:  inCascade("post_run_command", "command_line"),
		edit:   inCascade("post_write_code", "file_path"),
		finish: []step{inCascade("post_cascade_response", "response")("Painted.")},
		deny:   agenttest.Result{Err: "%", Status: 2},
	},
	{
		name:  "antigravity",
		label: "Antigravity",
		common: func(_, project string) fields {
			return fields{"conversationId": "c", "workspacePaths": []string{project}, "modelName": "gemini"}
		},
		prompt:   step{"PreInvocation", fields{"invocationNum": 0, "lastUserInput": "Paint it"}},
		before:   inAntigravity("PreToolUse", "run_command", "CommandLine"),
		after:    inAntigravity("PostToolUse", "run_command", "CommandLine"),
		edit:     inAntigravity("PostToolUse", "write_to_file", "TargetFile"),
		finish:   []step{{"Stop", fields{"fullyIdle": true}}},
		deny:     agenttest.Result{Out: `{"decision":"deny","reason":"%"}`},
		followUp: `{"decision":"continue","reason":"And then"}`,
	},
	{
		name:  "kiro-cli",
		label: "Kiro CLI",
		common: func(event, project string) fields {
			return fields{"hook_event_name": event, "session_id": "c", "cwd": project}
		},
		prompt:   step{"UserPromptSubmit", fields{"prompt": "Paint it"}},
		before:   named("PreToolUse", "execute_bash", "command"),
		after:    named("PostToolUse", "execute_bash", "command"),
		edit:     named("PostToolUse", "fs_write", "path"),
		finish:   []step{{"Stop", nil}},
		deny:     agenttest.Result{Err: "%", Status: 2},
		followUp: `{"decision":"block","reason":"And then"}`,
	},
	{
		name:  "cline",
		label: "Cline in VS Code",
		common: func(event, project string) fields {
			return fields{"hookName": event, "taskId": "c", "workspaceRoots": []string{project}}
		},
		prompt: step{"UserPromptSubmit", fields{"userPromptSubmit": fields{"prompt": "Paint it"}}},
		before: inCline("PreToolUse", "preToolUse", "run_commands", "commands", `["%"]`),
		after:  inCline("PostToolUse", "postToolUse", "run_commands", "commands", `["%"]`),
		edit:   inCline("PostToolUse", "postToolUse", "editor", "path", "%"),
		finish: []step{{"TaskComplete", fields{"taskComplete": fields{"taskMetadata": fields{"result": "Painted."}}}}},
		deny:   agenttest.Result{Out: `{"cancel":true,"errorMessage":"%","reason":"%","verdict":"deny"}`},
	},
}

// A player sends a composition's steps through the commands that were installed.
type player struct {
	user
	composition
	commands map[string]string
}

func playing(t *testing.T, c composition) player {
	p := player{user: userOf(t, c.name), composition: c}
	p.connect()
	p.commands = p.user.commands()
	p.Env = append(p.Env, "DEVIN_PROJECT_DIR="+p.Home)
	p.StartSkerry("serve")
	p.Watch()
	return p
}

func (p player) play(s step) *agenttest.Process {
	p.T.Helper()
	payload := p.common(s.event, p.Home)
	maps.Copy(payload, s.more)
	if p.commands[s.event] == "" {
		p.T.Fatalf("no hook was installed for %s", s.event)
	}
	return p.start(p.commands[s.event], payload)
}

func (p player) gives(hook *agenttest.Process, want agenttest.Result, reason string) {
	p.T.Helper()
	have := hook.Wait()
	if strings.TrimSpace(have.Out) != strings.ReplaceAll(want.Out, "%", reason) || have.Status != want.Status ||
		want.Err != "" && !strings.Contains(have.Err, reason) {
		p.T.Errorf("the hook gives %+v, and not %+v", have, want)
	}
}

func (p player) end() (last string) {
	for _, s := range p.finish {
		last = strings.TrimSpace(p.play(s).Wait().Out)
	}
	return last
}

func forEachComposition(t *testing.T, test func(t *testing.T, p player)) {
	for _, c := range compositions {
		t.Run(c.label, func(t *testing.T) { test(t, playing(t, c)) })
	}
}

func TestAComposedTurnIsFollowedWithoutAWord(t *testing.T) {
	forEachComposition(t, func(t *testing.T, p player) {
		if health := p.Health(p.user.name); health != "unheard" {
			t.Errorf("before any event it is %s", health)
		}
		p.play(p.prompt).WasNeutral()
		p.play(p.before("make test")).WasNeutral()
		if row := p.UntilStates("working")[0]; row.Agent != p.user.name || row.Cwd != p.Home || row.Title != "Paint it" ||
			!strings.Contains(row.Status, "make test") {
			t.Errorf("its row is %+v", row)
		}
		p.play(p.after("make test")).WasNeutral()
		p.play(p.edit(p.Path("paint.go"))).WasNeutral()
		if said := p.end(); said != "" {
			t.Errorf("at its end it was told %s", said)
		}
		row := p.UntilStates("done")[0]
		sent, _ := json.Marshal(p.finish[0].more)
		sendsReply := strings.Contains(string(sent), "Painted.")
		if sendsReply != (row.Result == "Painted.") || row.Evidence.EditedAt.IsZero() {
			t.Errorf("it ends as %+v", row)
		}
		if health := p.Health(p.user.name); health != "connected" {
			t.Errorf("after its events it is %s", health)
		}
	})
}

func TestAComposedCallIsRefusedByARuleAndAskedAboutOnlyIfThatIsOn(t *testing.T) {
	forEachComposition(t, func(_ *testing.T, p player) {
		p.Succeed("skerry", "rule", "add", "deny", "touch ruled")
		p.play(p.prompt).WasNeutral()
		p.gives(p.play(p.before("touch ruled")), p.deny, refusal)
		if p.followUp == "" { // Cascade and Cline's extension can be refused, but never ask
			return
		}
		ask := p.ask
		if ask == nil {
			ask = p.before
			p.Succeed("skerry", "config", "set", "approvals."+p.user.name, "true")
		}
		hook := p.play(ask("touch one"))
		p.Succeed("skerry", "allow", p.UntilRequests(1)[0].ID)
		p.gives(hook, p.allow, "")
		hook = p.play(ask("touch two"))
		p.Succeed("skerry", "deny", p.UntilRequests(1)[0].ID, "--reason", "Not two")
		p.gives(hook, p.deny, "Not two")
		hook = p.play(ask("touch three"))
		p.Succeed("skerry", "dismiss", p.UntilRequests(1)[0].ID)
		hook.WasNeutral()
	})
}

func TestAComposedTurnTakesAFileAndAFollowUpOrSaysThatItCannot(t *testing.T) {
	forEachComposition(t, func(t *testing.T, p player) {
		p.play(p.prompt).WasNeutral()
		id := p.UntilStates("working")[0].ID
		if sent := p.Run("skerry", "send", id, "--", "And then"); (sent.Status != 0) != (p.followUp == "") {
			t.Fatalf("sending gives %+v", sent)
		}
		if said := p.end(); said != p.followUp {
			t.Fatalf("at its end it was told %s", said)
		}
		if p.followUp != "" {
			p.end()
			p.Write("given.txt", "the given words")
			p.Succeed("skerry", "give", id, "given.txt")
			if said := p.play(p.prompt).Wait().Out; !strings.Contains(said, "the given words") {
				t.Errorf("with its prompt it was told %s", said)
			}
		}
	})
}

func TestAnAgentThatRunsClaudeCodesHooksTooMakesOneRow(t *testing.T) {
	for _, c := range compositions[:2] {
		t.Run(c.label, func(t *testing.T) {
			p := playing(t, c)
			p.Succeed("skerry", "connect", "claude-code")
			asGuest := p
			asGuest.commands = map[string]string{
				p.prompt.event:     "skerry-hook --agent claude-code",
				p.before("").event: "skerry-hook --agent claude-code",
			}
			for _, s := range []step{p.prompt, p.before("make once")} {
				asGuest.play(s).WasNeutral()
				p.play(s).WasNeutral()
			}
			if row := p.UntilStates("working")[0]; row.Agent != c.name {
				t.Errorf("its row is %+v", row)
			}
			for _, text := range []string{"make once", "Paint it"} {
				if logged := p.Succeed("skerry", "search", "--json", text); strings.Count(logged, `"seq"`) != 1 {
					t.Errorf("%q is logged as %s", text, logged)
				}
			}
		})
	}
}

func TestAiderAlertsWithoutReadingTheTerminalAndKeepsTheUsersCommand(t *testing.T) {
	u := userOf(t, "aider")
	u.Write(".aider.conf.yml", "notifications: yes\nnotifications-command: touch rung\n")
	u.connect()
	u.StartSkerry("serve")
	u.Write("rings", u.commands()["notifications-command"])
	u.Script("aider", `sh -c "$(cat rings)"; sh -c "$(cat rings)"; read -r typed; echo "$typed"; sleep 60`)
	aider := u.Command("/usr/bin/env", "aider")
	aider.Stdin = strings.NewReader("what the user types\n")
	running := u.Start(aider)
	agenttest.Eventually(t, "it has its own input", func() bool { return running.Output() == "what the user types\n" })
	if row := u.UntilStates("done")[0]; row.Agent != "aider" || row.Cwd != u.Home || !u.Has("rung") {
		t.Errorf("its row is %+v", row)
	}
	agenttest.Must(t, running.Kill())
	u.UntilStates(string(core.Ended))
}

func TestRooCodeAsksThroughTheServerThatItWasGiven(t *testing.T) {
	u := userOf(t, "roo-code")
	u.connect()
	u.StartSkerry("serve")
	u.Watch()
	var settings struct {
		McpServers map[string]struct {
			Command string
			Args    []string
			Timeout int
		}
	}
	shared, _ := u.settings()
	agenttest.Must(t, json.Unmarshal([]byte(u.Read(shared[0])), &settings))
	entry := settings.McpServers["skerry"]
	if health := u.Health(u.name); entry.Timeout > 3600 || health != "unheard" {
		t.Errorf("it is %s, with %+v", health, entry)
	}
	server := u.Command(entry.Command, entry.Args...)
	input, err := server.StdinPipe()
	agenttest.Must(t, err)
	running := u.Start(server)
	initialize := fields{
		"protocolVersion": "2025-06-18",
		"capabilities":    fields{},
		"clientInfo":      fields{"name": "Roo Code", "version": "3.52.1"},
	}
	for _, message := range []fields{
		{"id": 1, "method": "initialize", "params": initialize},
		{"method": "notifications/initialized"},
		{"id": 2, "method": "tools/call", "params": fields{"name": "ask_user", "arguments": fields{"question": "Gloss?"}}},
	} {
		message["jsonrpc"] = "2.0"
		agenttest.Must(t, json.NewEncoder(input).Encode(message))
	}
	u.Succeed("skerry", "answer", u.UntilRequests(1)[0].ID, "Matt, please")
	agenttest.Eventually(t, "it has the answer", func() bool { return strings.Contains(running.Output(), "Matt, please") })
	if row := u.Status().Sessions[0]; row.Agent != u.name || u.Health(u.name) != "connected" {
		t.Errorf("its row is %+v", row)
	}
}
