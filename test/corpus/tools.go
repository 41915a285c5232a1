package corpus

import (
	"fmt"
	"path"
	"strings"
)

type fields = map[string]any

// A toolUse is a call with its outcome. Claude Code writes the outcome twice: result is for the model, and details
// is for Claude Code itself.
type toolUse struct {
	name    string
	input   fields
	result  any
	details any
	failed  bool
}

func (s *session) useTool() {
	use := s.chooseTool()
	id := "toolu_" + s.token(24)
	s.callTool(id, use)
	s.endTool(id, use)
}

func (s *session) callTool(id string, use toolUse) {
	blocks := []string{fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, use.name, quoted(use.input))}
	if s.random.IntN(3) == 0 {
		blocks = append([]string{textBlock(s.prose(1))}, blocks...)
	}
	s.respond("tool_use", blocks...)
}

func (s *session) endTool(id string, use toolUse) {
	if s.random.IntN(4) == 0 {
		s.record(`"attachment":{"type":"hook_success","hookName":"PreToolUse","toolUseID":%q,"content":"",`+
			`"exitCode":0},"type":"attachment"`, id)
	}
	content := fmt.Sprintf(`[{"tool_use_id":%q,"type":"tool_result","content":%s,"is_error":%t}]`,
		id, quoted(use.result), use.failed)
	s.user(content, `,"toolUseResult":`+quoted(use.details))
}

func (s *session) chooseTool() toolUse {
	if s.agent == "" && s.random.Float64() < s.mix.Subagents {
		return s.delegate()
	}
	file := pick(s.random, s.files)
	name := path.Join(s.cwd, file.name)
	switch chance := s.random.IntN(1000); {
	case chance < 1:
		return s.screenshot()
	case chance < 370:
		return s.bash(file)
	case chance < 670:
		return s.read(name, file)
	case chance < 840:
		return s.edit(name, file)
	case chance < 880:
		content := strings.Join(s.excerpt(file, 2*s.mix.OutputLines), "\n")
		return toolUse{
			name: "Write", input: fields{"file_path": name, "content": content}, result: "File created at: " + name,
			details: fields{"type": "create", "filePath": name, "content": content, "structuredPatch": []any{}},
		}
	default:
		found := strings.Join(s.excerpt(file, s.mix.OutputLines/3), "\n"+file.name+":")
		return toolUse{
			name: "Grep", input: fields{"pattern": s.word(), "path": s.cwd}, result: found,
			details: fields{"mode": "content", "content": found},
		}
	}
}

func (s *session) word() string { return pick(s.random, strings.Fields(pick(s.random, s.comments))) }

func (s *session) bash(file sourceFile) toolUse {
	command := pick(s.random, []string{
		fmt.Sprintf("go test ./%s -run %q 2>&1 | tail -30", path.Dir(file.name), s.word()),
		fmt.Sprintf("grep -rn %q %s", s.word(), file.name),
		fmt.Sprintf("git add -A && git commit -m %q", s.sentence()),
		fmt.Sprintf("sed -n 1,%dp %s", s.random.IntN(400), file.name),
		fmt.Sprintf("cat > /tmp/try.go <<'EOF'\n%s\nEOF", strings.Join(s.excerpt(file, 8), "\n")),
	})
	output := strings.Join(s.excerpt(file, s.mix.OutputLines/2), "\n")
	use := toolUse{
		name: "Bash", input: fields{"command": command, "description": s.sentence()}, result: output,
		details: fields{"stdout": output, "stderr": "", "interrupted": false, "isImage": false},
	}
	if s.random.IntN(12) == 0 {
		use.failed = true
		use.result = "Exit code 1\n" + output
		use.details = "Error: Exit code 1\n" + output
	}
	return use
}

func (s *session) read(name string, file sourceFile) toolUse {
	lines := s.excerpt(file, 3*s.mix.OutputLines)
	var numbered strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&numbered, "%d\t%s\n", i+1, line)
	}
	read := fields{"filePath": name, "content": strings.Join(lines, "\n"), "numLines": len(lines)}
	return toolUse{
		name: "Read", input: fields{"file_path": name}, result: numbered.String(),
		details: fields{"type": "text", "file": read},
	}
}

func (s *session) edit(name string, file sourceFile) toolUse {
	removed := s.excerpt(file, 4)
	added := s.excerpt(file, 6)
	before := strings.Join(removed, "\n")
	after := strings.Join(added, "\n")
	patch := "-" + strings.Join(removed, "\n-") + "\n+" + strings.Join(added, "\n+")
	hunk := fields{
		"oldStart": 1, "oldLines": len(removed), "newStart": 1, "newLines": len(added),
		"lines": strings.Split(patch, "\n"),
	}
	return toolUse{
		name: "Edit", input: fields{"replace_all": false, "file_path": name, "old_string": before, "new_string": after},
		result: "The file " + name + " has been updated successfully.",
		details: fields{
			"filePath": name, "oldString": before, "newString": after, "structuredPatch": []fields{hunk},
			"originalFile": strings.Join(s.excerpt(file, 8*s.mix.OutputLines), "\n"),
		},
	}
}

func (s *session) screenshot() toolUse {
	data := s.token(min(around(s.random, 100<<10, 0.8), 2<<20))
	image := fields{"type": "image", "source": fields{"type": "base64", "media_type": "image/png", "data": data}}
	return toolUse{
		name: "Read", input: fields{"file_path": s.cwd + "/screen.png"}, result: []fields{image},
		details: fields{"type": "image", "file": fields{"base64": data}},
	}
}

// delegate has a subagent work for one turn, and returns the call that started it.
func (s *session) delegate() toolUse {
	subagent := &session{texts: s.texts, mix: s.mix, cwd: s.cwd, at: s.at, agent: s.token(17)}
	subagent.ID = s.ID
	subagent.turn()
	s.subagents = append(s.subagents, subagent)
	s.Output += subagent.Output
	report := []fields{{"type": "text", "text": s.prose(s.mix.Sentences)}}
	return toolUse{
		name: "Agent", input: fields{"description": s.sentence(), "prompt": s.prose(6)}, result: report,
		details: fields{"status": "completed", "agentId": subagent.agent, "content": report},
	}
}
