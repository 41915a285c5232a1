package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

const webFolder = "ui/web"

// web builds the web app into one archive: its scripts, its Go client, and the files that go as they are.
func web() {
	installLibraries()
	files := bundle()
	files["client.wasm.zst"] = client()
	for _, name := range []string{"index.html", "app.webmanifest", "icon.png"} {
		files[name] = must(os.ReadFile(filepath.Join(webFolder, "app", name)))
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		must(must(archive.Create(name)).Write(files[name]))
	}
	check(archive.Close())
	write(filepath.Join(webFolder, "built", "app.zip"), packed.Bytes())
}

// installLibraries installs the packages of the lock file, unless it has done so already. npm checks each against its
// checksum there.
func installLibraries() {
	lock := must(os.ReadFile(filepath.Join(webFolder, "package-lock.json")))
	stamp := filepath.Join(webFolder, "node_modules", ".installed")
	if installed, _ := os.ReadFile(stamp); bytes.Equal(installed, lock) {
		return
	}
	command := exec.Command("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error")
	command.Dir = webFolder
	command.Stderr = os.Stderr
	check(command.Run())
	write(stamp, lock)
}

// bundle gives the scripts and styles by their paths. Each script stands alone, so a page that was opened before an
// update can still load those in later/.
func bundle() map[string][]byte {
	root := must(filepath.Abs(webFolder))
	output := filepath.Join(root, "built") + string(filepath.Separator)
	result := api.Build(api.BuildOptions{
		AbsWorkingDir: root,
		EntryPointsAdvanced: []api.EntryPoint{
			{InputPath: "app/main.tsx", OutputPath: "main"},
			{InputPath: "app/styles/app.css", OutputPath: "app"},
			{InputPath: "app/link/worker.ts", OutputPath: "link"},
			{InputPath: "app/service/worker.ts", OutputPath: "worker"},
			{InputPath: "app/later/terminal.ts", OutputPath: "later/terminal"},
			{InputPath: "app/later/scanner.ts", OutputPath: "later/scanner"},
		},
		Alias: map[string]string{
			"go-loader": filepath.Join(goTool(nil, "env", "GOROOT"), "lib/wasm/wasm_exec.js"),
		},
		Loader:            map[string]api.Loader{".svg": api.LoaderFile},
		AssetNames:        "puffin/[name]",
		Outdir:            output,
		Bundle:            true,
		Format:            api.FormatESModule,
		Engines:           []api.Engine{{Name: api.EngineSafari, Version: "16.4"}, {Name: api.EngineChrome, Version: "111"}},
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		MinifySyntax:      true,
		LogLevel:          api.LogLevelWarning,
	})
	if len(result.Errors)+len(result.Warnings) > 0 {
		log.Fatal("the web app's scripts cannot be bundled")
	}
	files := map[string][]byte{}
	for _, file := range result.OutputFiles {
		files[filepath.ToSlash(strings.TrimPrefix(file.Path, output))] = file.Contents
	}
	return files
}

// client builds the Go client as WebAssembly, and compresses it. With gzip, or with the zstd encoder that Go has, the
// first load would be over 2 MB. Compressing takes seconds, so the latest result is kept.
func client() []byte {
	program := build("js", "wasm", "-gcflags=all=-l -dwarf=false", ".") // without inlining, a phone has 7% less to load
	cache := filepath.Join(webFolder, "node_modules", ".client")
	kept := filepath.Join(cache, fmt.Sprintf("%x", sha256.Sum256(program)))
	if packed, err := os.ReadFile(kept); err == nil {
		return packed
	}
	command := exec.Command("zstd", "-19", "--stdout", fmt.Sprint("--stream-size=", len(program)))
	command.Stdin = bytes.NewReader(program)
	command.Stderr = os.Stderr
	packed := must(command.Output())
	check(os.RemoveAll(cache))
	write(kept, packed)
	return packed
}

// webLibraries lists the packages that the web app bundles, each as its name, a tab and its folder.
func webLibraries() (libraries []string) {
	for _, pattern := range []string{"*", "@*/*"} {
		for _, manifest := range must(filepath.Glob(filepath.Join(webFolder, "node_modules", pattern, "package.json"))) {
			folder := filepath.Dir(manifest)
			_, name, _ := strings.Cut(filepath.ToSlash(folder), "node_modules/")
			libraries = append(libraries, name+"\t"+folder)
		}
	}
	return libraries
}
