// Package web is the web app: its files, and how they are served.
package web

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"embed"
	"encoding/json"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"skerry/core"
	"skerry/translations"
)

// built holds app.zip, which "make build" makes from the folder app. Without it there is no web app, and everything
// else works.
//
//go:embed all:built
var built embed.FS

const (
	index  = "index.html"
	worker = "worker.js"
	// Files in onDemand are no part of the first load.
	onDemand = "later/"
)

// Headers are sent with every file. Under this policy, a browser refuses to treat any text as HTML, and to load
// anything from another site. The link may lead to any workstation, and the terminal writes styles of its own.
var Headers = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; " +
		"style-src 'self' 'unsafe-inline'; img-src 'self' blob:; connect-src 'self' ws: wss:; " +
		"manifest-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
		"require-trusted-types-for 'script'; trusted-types worker",
	"X-Content-Type-Options": "nosniff",
	"Referrer-Policy":        "no-referrer",
	"Cache-Control":          "no-cache",
}

// contentTypes is keyed by extension.
var contentTypes = map[string]string{
	".html":        "text/html; charset=utf-8",
	".css":         "text/css; charset=utf-8",
	".js":          "text/javascript; charset=utf-8",
	".webmanifest": "application/manifest+json",
	".png":         "image/png",
	".svg":         "image/svg+xml",
	".zst":         "application/octet-stream",
}

// A File is one of the app's files, with its content type.
type File = struct {
	Type string
	Data []byte
}

// ErrNotBuilt means that this program has no web app.
var ErrNotBuilt = core.NewMessage("web.notBuilt")

// Files gives the app's files by their paths, or [ErrNotBuilt].
var Files = sync.OnceValues(loadFiles)

func loadFiles() (map[string]File, error) {
	files, err := unpack()
	if err != nil {
		return nil, ErrNotBuilt
	}
	cached := slices.Sorted(maps.Keys(files))
	cached = slices.DeleteFunc(
		cached,
		func(name string) bool { return name == worker || strings.HasPrefix(name, onDemand) },
	)

	languages := []string{}
	for _, language := range translations.Languages {
		var texts bytes.Buffer
		_ = json.Compact(&texts, translations.Catalogue(language.Code)) // tests check that each catalogue loads
		files["texts/"+language.Code+".json"] = File{Type: "application/json", Data: texts.Bytes()}
		languages = append(languages, language.Code)
	}
	var digests []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		digests = append(digests, core.Digest(name, string(files[name].Data)))
	}

	// The service worker starts with the list of files and their version, so that any change renews it.
	release, _ := json.Marshal(map[string]any{"version": core.Digest(digests...), "files": cached, "languages": languages})
	script := files[worker]
	script.Data = slices.Concat([]byte("const release = "), release, []byte(";\n"), script.Data)
	files[worker] = script
	return files, nil
}

// unpack gives the built files by their paths.
func unpack() (map[string]File, error) {
	packed, err := built.ReadFile("built/app.zip")
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, err
	}
	files := map[string]File{}
	for _, entry := range archive.File {
		data, err := fs.ReadFile(archive, entry.Name)
		if err != nil {
			return nil, err
		}
		files[entry.Name] = File{Type: contentTypes[path.Ext(entry.Name)], Data: data}
	}
	return files, nil
}

type servedFile struct {
	File
	etag    string
	gzipped []byte // nil for a file that is not text
}

// servedFiles gives the files by their URLs' paths.
var servedFiles = sync.OnceValues(func() (map[string]servedFile, error) {
	files, err := Files()
	all := map[string]servedFile{}
	for name, file := range files {
		served := servedFile{File: file, etag: `W/"` + core.Digest(string(file.Data))[:20] + `"`}
		if strings.HasPrefix(file.Type, "text/") || file.Type == "application/json" {
			served.gzipped = compress(file.Data)
		}
		all["/"+name] = served
	}
	all["/"] = all["/"+index]
	return all, err
})

func compress(data []byte) []byte {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, _ = writer.Write(data) // writing to memory cannot fail
	_ = writer.Close()
	return compressed.Bytes()
}

// Serve answers a request for one of the files.
func Serve(w http.ResponseWriter, r *http.Request) {
	all, err := servedFiles()
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	file, found := all[r.URL.Path]
	if !found {
		http.NotFound(w, r)
		return
	}
	for name, value := range Headers {
		w.Header().Set(name, value)
	}
	w.Header().Set("Content-Type", file.Type)
	w.Header().Set("Etag", file.etag)
	w.Header().Set("Vary", "Accept-Encoding")
	if file.gzipped != nil && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
		file.Data = file.gzipped
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(file.Data))
}
