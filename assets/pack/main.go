// Pack builds what Skerry embeds: "web", the web app's client; "lexers", which colour code; and "function", the
// relay for Lambda.
// It also makes the "icons" and "notices" that packages need. Run it from the top of the source.
package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func check[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func goTool(env []string, args ...string) string {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), env...)
	command.Stderr = os.Stderr
	return strings.TrimSpace(string(check(command.Output())))
}

func build(system, processor string, args ...string) []byte {
	folder := check(os.MkdirTemp("", "skerry-pack-"))
	defer os.RemoveAll(folder)
	program := filepath.Join(folder, "program")
	goTool(
		[]string{"GOOS=" + system, "GOARCH=" + processor, "CGO_ENABLED=0"},
		append(
			[]string{"build", "-trimpath", "-buildvcs=false", "-tags=lambda.norpc", "-ldflags=-s", "-o", program},
			args...)...)
	return check(os.ReadFile(program))
}

// write leaves a file alone if it is right already, since another build may be reading it.
func write(path string, data []byte) {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return
	}
	check(0, os.MkdirAll(filepath.Dir(path), 0o755))
	check(0, os.WriteFile(path, data, 0o644))
}

func web() {
	var packed bytes.Buffer
	writer := check(gzip.NewWriterLevel(&packed, gzip.BestCompression))
	check(writer.Write(build("js", "wasm", "-gcflags=all=-l", "."))) // without inlining, a phone has 7% less to load
	check(0, writer.Close())
	write("ui/web/app/built/client.wasm.gz", packed.Bytes())
	write(
		"ui/web/app/built/wasm_exec.js",
		check(os.ReadFile(filepath.Join(goTool(nil, "env", "GOROOT"), "lib/wasm/wasm_exec.js"))),
	)
}

func function() {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	header := &zip.FileHeader{Name: "bootstrap", Method: zip.Deflate}
	header.SetMode(0o755)
	check(check(writer.CreateHeader(header)).Write(build("linux", "arm64", "./core/remote/relay/serverless/bootstrap")))
	check(0, writer.Close())
	write("core/remote/deploy/aws/function/function.zip", packed.Bytes())
}

// lexers copies chroma's files, which Skerry reads only once it has code to colour.
func lexers() {
	const chroma = "github.com/alecthomas/chroma/v2"
	goTool(nil, "mod", "download", chroma)
	source := filepath.Join(goTool(nil, "list", "-m", "-f", "{{.Dir}}", chroma), "lexers", "embedded")
	for _, old := range check(filepath.Glob("ui/widgets/textview/lexers/built/*.xml")) {
		if _, err := os.Stat(filepath.Join(source, filepath.Base(old))); err != nil {
			check(0, os.Remove(old))
		}
	}
	for _, file := range check(os.ReadDir(source)) {
		write("ui/widgets/textview/lexers/built/"+file.Name(), check(os.ReadFile(filepath.Join(source, file.Name()))))
	}
}

func main() {
	jobs := map[string]func(){"web": web, "lexers": lexers, "function": function, "icons": icons, "notices": notices}
	for _, name := range os.Args[1:] {
		job, known := jobs[name]
		if !known {
			log.Fatalf("there is no %q to pack", name)
		}
		job()
	}
}
