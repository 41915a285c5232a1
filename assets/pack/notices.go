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

// linkedModules lists the modules that Skerry's programs link on a system, each as its name, a tab and its folder.
func linkedModules(system string) []string {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Dir}}{{end}}{{end}}"
	programs := []string{".", "./ui/cli/skerry-deploy", "./core/remote/relay/serverless/bootstrap"}
	args := append([]string{"list", "-deps", "-f", format}, programs...)
	listed := goTool([]string{"GOOS=" + system, "CGO_ENABLED=1"}, args...)
	return strings.Split(listed, "\n")
}

// notices gathers the licences of everything that is linked in, on any system, into one file.
func notices() {
	modules := []string{"Go\t" + goTool(nil, "env", "GOROOT"), "The typefaces\tassets/fonts"}
	for _, system := range []string{"linux", "darwin", "windows"} {
		modules = append(modules, linkedModules(system)...)
	}
	installLibraries()
	modules = append(modules, webLibraries()...)
	slices.Sort(modules)
	text := must(os.ReadFile("LICENSE"))
	for _, module := range slices.Compact(modules) {
		name, folder, _ := strings.Cut(module, "\t")
		for _, entry := range must(os.ReadDir(folder)) {
			if noticeName.MatchString(entry.Name()) && !entry.IsDir() {
				notice := must(os.ReadFile(filepath.Join(folder, entry.Name())))
				text = fmt.Appendf(text, "\n\n======== %s ========\n\n%s", name, notice)
			}
		}
	}
	write("bin/LICENSES.txt", text)
}
