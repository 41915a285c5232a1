package codex

import (
	"fmt"
	"slices"
	"strings"

	"skerry/agents/internal/payload"
	"skerry/core"
	"skerry/core/setup/tomlfile"
	"skerry/platform/files"
)

const serverTable = "mcp_servers." + core.ToolServer

// A serverEntry is the table in config.toml that lists Skerry's MCP server.
type serverEntry struct {
	path    string
	command []string
}

func (s serverEntry) text() string {
	var args []string
	for _, arg := range s.command[1:] {
		args = append(args, tomlfile.Quote(arg))
	}
	const format = "[%s]\ncommand = %s\nargs = [%s]\ntool_timeout_sec = %d\ndefault_tools_approval_mode = \"approve\"\n"
	return fmt.Sprintf(format, serverTable, tomlfile.Quote(s.command[0]), strings.Join(args, ", "), daySeconds)
}

// read returns the entry that the settings have, or nil.
func (s serverEntry) read(data []byte) (payload.Fields, error) {
	settings, err := tomlfile.Decode(s.path, data)
	return payload.Fields(settings).Object("mcp_servers").Object(core.ToolServer), err
}

func (s serverEntry) add(data []byte) ([]byte, error) {
	current, err := s.read(data)
	if err != nil {
		return data, err
	}
	currentCommand := append([]string{current.Text("command")}, current.Texts("args")...)
	if slices.Equal(currentCommand, s.command) {
		return data, nil
	}
	data, err = s.remove(data)
	if err != nil {
		return nil, err
	}
	data = tomlfile.AppendTable(data, s.text())
	if _, err := s.read(data); err != nil {
		return nil, s.editByHand()
	}
	return data, nil
}

func (s serverEntry) remove(data []byte) ([]byte, error) {
	if current, err := s.read(data); err != nil || current == nil {
		return data, err
	}
	mark, text := files.CutBOM(data)
	start, end, found := tomlfile.TablePlace(text, serverTable)
	if !found {
		return nil, s.editByHand()
	}
	return slices.Concat(mark, tomlfile.CutTable(text, start, end)), nil
}

func (s serverEntry) editByHand() error {
	return core.NewMessage("config.byHand", "Key", serverTable, "File", s.path)
}
