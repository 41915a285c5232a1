package codex

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skerry/agents/internal/mcpconfig"
	"skerry/agents/internal/payload"
	"skerry/agents/internal/program"
	"skerry/core"
	"skerry/core/adapter"
	"skerry/core/setup/tomlfile"
	"skerry/platform/files"
)

const serverTable = "mcp_servers." + core.ToolServer

// QuestionPatches implements [adapter.MCPConnector].
func (a Agent) QuestionPatches(host adapter.Host, in adapter.Installation) []adapter.Patch {
	path := filepath.Join(filepath.Dir(in.SettingsFile), "config.toml")
	command := mcpconfig.Command(host.Hook, a.Identity().Name)
	var args []string
	for _, arg := range command[1:] {
		args = append(args, tomlfile.Quote(arg))
	}
	table := fmt.Sprintf(
		"[%s]\ncommand = %s\nargs = [%s]\ntool_timeout_sec = %d\ndefault_tools_approval_mode = \"approve\"\n",
		serverTable, tomlfile.Quote(command[0]), strings.Join(args, ", "), daySeconds)
	server := func(data []byte) (payload.Fields, error) {
		settings, err := tomlfile.Decode(path, data)
		return payload.Fields(settings).Object("mcp_servers").Object(core.ToolServer), err
	}
	byHand := core.NewMessage("config.byHand", "Key", serverTable, "File", path)
	revert := func(data []byte) ([]byte, error) {
		if entry, err := server(data); err != nil || entry == nil {
			return data, err
		}
		mark, text := files.CutMark(data)
		start, end, found := tomlfile.TablePlace(text, serverTable)
		if !found {
			return nil, byHand
		}
		return slices.Concat(mark, tomlfile.CutTable(text, start, end)), nil
	}
	apply := func(data []byte) ([]byte, error) {
		entry, err := server(data)
		if err != nil || slices.Equal(append([]string{entry.Text("command")}, entry.Texts("args")...), command) {
			return data, err
		}
		data, err = revert(data)
		if err != nil {
			return nil, err
		}
		data = tomlfile.AppendTable(data, table)
		if _, err := server(data); err != nil {
			return nil, byHand
		}
		return data, nil
	}
	return []adapter.Patch{{File: path, Apply: apply, Revert: revert}}
}

// OwnFiles implements [adapter.Connector].
func (Agent) OwnFiles(host adapter.Host) []string {
	folder, _ := program.Folder(host, "CODEX_HOME", ".codex")
	return []string{folder, ".codex"}
}
