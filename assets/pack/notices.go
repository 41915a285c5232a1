package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)

// notices gathers the licences of all that is linked in, on any system.
func notices() {
	modules := []string{"Go\t" + goTool(nil, "env", "GOROOT"), "The typefaces\tassets/fonts"}
	for _, system := range []string{"linux", "darwin", "windows"} {
		listed := goTool(
			[]string{"GOOS=" + system, "CGO_ENABLED=1"},
			"list",
			"-deps",
			"-f",
			"{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Dir}}{{end}}{{end}}",
			".",
			"./ui/cli/skerry-deploy",
			"./core/remote/relay/serverless/bootstrap",
		)
		modules = append(modules, strings.Split(listed, "\n")...)
	}
	slices.Sort(modules)
	text := check(os.ReadFile("LICENSE"))
	for _, module := range slices.Compact(modules) {
		name, folder, _ := strings.Cut(module, "\t")
		for _, entry := range check(os.ReadDir(folder)) {
			if noticeName.MatchString(entry.Name()) && !entry.IsDir() {
				text = fmt.Appendf(
					text,
					"\n\n======== %s ========\n\n%s",
					name,
					check(os.ReadFile(filepath.Join(folder, entry.Name()))),
				)
			}
		}
	}
	write("bin/LICENSES.txt", text)
}
