// Package web is the web app: its files, and how they are served.
package web

import (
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

// embedded holds the app's files. "make build" adds the Go client to app/built.
// Without the client there is no web app, and everything else works.
//
//go:embed all:app
var embedded embed.FS

const (
	index  = "index.html"
	worker = "worker.js"
	client = "built/client.wasm.gz"
)

// Headers are sent with every file. Under this policy, a browser refuses to treat any text as HTML.
var Headers = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; " +
		"img-src 'self'; connect-src 'self'; manifest-src 'self'; worker-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
		"require-trusted-types-for 'script'; trusted-types worker",
	"X-Content-Type-Options": "nosniff",
	"Referrer-Policy":        "no-referrer",
	"Cache-Control":          "no-cache",
}

// contentTypes is keyed by extension. A file with any other extension is no part of the app.
var contentTypes = map[string]string{
	".html":        "text/html; charset=utf-8",
	".css":         "text/css; charset=utf-8",
	".js":          "text/javascript; charset=utf-8",
	".webmanifest": "application/manifest+json",
	".png":         "image/png",
	".svg":         "image/svg+xml",
	".gz":          "application/octet-stream",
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
	files, digests, err := readEmbedded()
	if err != nil || files[client].Data == nil {
		return nil, ErrNotBuilt
	}
	cached := slices.Sorted(maps.Keys(files))
	cached = slices.DeleteFunc(cached, func(name string) bool { return name == worker })

	languages := []string{}
	for _, language := range translations.Languages {
		var texts bytes.Buffer
		_ = json.Compact(&texts, translations.Catalogue(language.Code)) // tests check that each catalogue loads
		files["texts/"+language.Code+".json"] = File{Type: "application/json", Data: texts.Bytes()}
		digests = append(digests, core.Digest(texts.String()))
		languages = append(languages, language.Code)
	}

	// The service worker starts with the list of files and their version, so that any change renews it.
	release, _ := json.Marshal(map[string]any{"version": core.Digest(digests...), "files": cached, "languages": languages})
	script := files[worker]
	script.Data = slices.Concat([]byte("const release = "), release, []byte(";\n"), script.Data)
	files[worker] = script
	return files, nil
}

// readEmbedded gives the embedded files by their paths, and a digest of each.
func readEmbedded() (files map[string]File, digests []string, err error) {
	files = map[string]File{}
	err = fs.WalkDir(embedded, "app", func(name string, _ fs.DirEntry, err error) error {
		contentType := contentTypes[path.Ext(name)]
		if err != nil || contentType == "" {
			return err
		}
		data, err := embedded.ReadFile(name)
		if err != nil {
			return err
		}
		files[strings.TrimPrefix(name, "app/")] = File{Type: contentType, Data: data}
		digests = append(digests, core.Digest(name, string(data)))
		return nil
	})
	return files, digests, err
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
