// Package skills reads the Markdown files in which users define commands and skills for their agents.
package skills

import (
	"cmp"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"skerry/core"
	"skerry/platform/files"
	"skerry/platform/lazy"
	"skerry/translations"
)

const (
	headLength = 8 << 10 // of a file, in which its front matter has to end
	mostDepth  = 4
	mostSeen   = 5000 // entries below one folder, which may be a link to anywhere
	mostText   = 300
)

// A name is typed into a terminal, so it has to be one plain word.
var plainName = lazy.Regexp(`^\pL[\pL\pN_.:-]{0,80}$`)

// Skills returns a command for each SKILL.md that is at most depth folders below a folder.
func Skills(folder string, depth int, source core.CommandSource) (found []core.AgentCommand) {
	for _, file := range markdownFiles(folder, min(depth, mostDepth)) {
		if path.Base(file) != "SKILL.md" {
			continue
		}
		head := readHead(filepath.Join(folder, file))
		found = add(found, cmp.Or(head["name"], path.Base(path.Dir(file))), head, source)
	}
	return found
}

// Commands returns a command for each Markdown file below a folder. Colons join the folders in its name.
func Commands(folder string, source core.CommandSource) (found []core.AgentCommand) {
	for _, file := range markdownFiles(folder, mostDepth) {
		name := strings.ReplaceAll(strings.TrimSuffix(file, ".md"), "/", ":")
		found = add(found, name, readHead(filepath.Join(folder, file)), source)
	}
	return found
}

// BuiltIn returns an agent's own commands. Each is given as its name and the key of its description.
func BuiltIn(commands [][2]string) (found []core.AgentCommand) {
	for _, command := range commands {
		description := translations.T(command[1])
		found = append(found, core.AgentCommand{Name: command[0], Description: description, Source: core.BuiltInCommand})
	}
	return found
}

// ProjectFolders returns a session's folder, and each one above it up to its project's.
func ProjectFolders(session core.Session) (folders []string) {
	for folder := session.Cwd; filepath.IsAbs(folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
		below, err := filepath.Rel(session.Root, folder)
		if err != nil || below == "." || !filepath.IsLocal(below) {
			break
		}
	}
	return folders
}

func add(
	found []core.AgentCommand,
	name string,
	head map[string]string,
	source core.CommandSource,
) []core.AgentCommand {
	if !plainName.MatchString(name) || head["user-invocable"] == "false" {
		return found
	}
	return append(found, core.AgentCommand{
		Name:        name,
		Description: core.Clip(head["description"], mostText),
		Arguments:   core.Clip(head["argument-hint"], mostText),
		Source:      source,
	})
}

// markdownFiles returns paths from a folder, with forward slashes. It follows links, by which skills are often shared.
func markdownFiles(folder string, depth int) (found []string) {
	waiting := []string{""}
	for seen := 0; len(waiting) > 0 && seen < mostSeen; waiting = waiting[1:] {
		inside := filepath.Join(folder, waiting[0])
		if info, err := os.Stat(inside); err != nil || !info.IsDir() {
			continue
		}
		entries, _ := os.ReadDir(inside)
		seen += len(entries)
		for _, entry := range entries {
			name := path.Join(waiting[0], entry.Name())
			switch {
			case strings.HasPrefix(entry.Name(), "."):
			case strings.HasSuffix(name, ".md") && !entry.IsDir():
				found = append(found, name)
			case !entry.Type().IsRegular() && strings.Count(name, "/") < depth:
				waiting = append(waiting, name)
			}
		}
	}
	return found
}

// readHead returns the plain values in a file's front matter. Without any, the first line is the description.
func readHead(name string) map[string]string {
	file, _, err := files.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, headLength))
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	matter, hasMatter := strings.CutPrefix(text, "---\n")
	if !hasMatter {
		return map[string]string{"description": strings.TrimLeft(core.FirstLine(text), "# ")}
	}
	matter, _, _ = strings.Cut(matter, "\n---")
	head := map[string]string{}
	key := ""
	for line := range strings.Lines(matter) {
		value := line
		if line[0] != ' ' && line[0] != '\t' { // an indented line goes on with the value above it
			key, value, _ = strings.Cut(line, ":")
			value = strings.TrimLeft(value, " >|-")
		}
		head[key] = strings.TrimSpace(head[key] + " " + strings.Trim(value, " \t\n\"'"))
	}
	return head
}
