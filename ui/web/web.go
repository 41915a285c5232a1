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

// "make build" adds the client to app/built. Without it there is no web app, and all else works.
//
//go:embed all:app
var embedded embed.FS

const (
	index  = "index.html"
	worker = "worker.js"
	client = "built/client.wasm.gz"
)

// Headers go with every file. Under this policy a browser refuses to take any text for HTML.
var Headers = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; connect-src 'self'; manifest-src 'self'; worker-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types worker",
	"X-Content-Type-Options": "nosniff",
	"Referrer-Policy":        "no-referrer",
	"Cache-Control":          "no-cache",
}

var types = map[string]string{
	".html":        "text/html; charset=utf-8",
	".css":         "text/css; charset=utf-8",
	".js":          "text/javascript; charset=utf-8",
	".webmanifest": "application/manifest+json",
	".png":         "image/png",
	".svg":         "image/svg+xml",
	".gz":          "application/octet-stream",
}

// A File is one of the app's.
type File = struct {
	Type string
	Data []byte
}

// ErrNotBuilt means that this program has no web app.
var ErrNotBuilt = core.NewMessage("web.notBuilt")

// Files gives them by their paths. The worker starts with their list and their version, so that any change renews it.
var Files = sync.OnceValues(func() (map[string]File, error) {
	files := map[string]File{}
	digests := []string{}
	err := fs.WalkDir(embedded, "app", func(name string, _ fs.DirEntry, err error) error {
		if kind := types[path.Ext(name)]; kind != "" && err == nil {
			var data []byte
			data, err = embedded.ReadFile(name)
			files[strings.TrimPrefix(name, "app/")] = File{kind, data}
			digests = append(digests, core.Digest(name, string(data)))
		}
		return err
	})
	if err != nil || files[client].Data == nil {
		return nil, ErrNotBuilt
	}
	kept := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return name == worker })
	languages := []string{}
	for _, l := range translations.Languages {
		var texts bytes.Buffer
		_ = json.Compact(&texts, translations.Catalogue(l.Code)) // tests load each
		files["texts/"+l.Code+".json"], digests, languages = File{
			"application/json",
			texts.Bytes(),
		}, append(
			digests,
			core.Digest(texts.String()),
		), append(
			languages,
			l.Code,
		)
	}
	release, _ := json.Marshal(map[string]any{"version": core.Digest(digests...), "files": kept, "languages": languages})
	files[worker] = File{
		files[worker].Type,
		slices.Concat([]byte("const release = "), release, []byte(";\n"), files[worker].Data),
	}
	return files, nil
})

type served struct {
	File
	tag    string
	packed []byte
}

var prepared = sync.OnceValues(func() (map[string]served, error) {
	files, err := Files()
	all := map[string]served{}
	for name, file := range files {
		s := served{File: file, tag: `W/"` + core.Digest(string(file.Data))[:20] + `"`}
		if strings.HasPrefix(file.Type, "text/") || file.Type == "application/json" {
			var packed bytes.Buffer
			writer := gzip.NewWriter(&packed)
			_, _ = writer.Write(file.Data) // to memory
			_ = writer.Close()
			s.packed = packed.Bytes()
		}
		all["/"+name] = s
	}
	all["/"] = all["/"+index]
	return all, err
})

// Serve answers a request for one of the files.
func Serve(w http.ResponseWriter, r *http.Request) {
	all, err := prepared()
	file, found := all[r.URL.Path]
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	} else if !found {
		http.NotFound(w, r)
		return
	}
	for name, value := range Headers {
		w.Header().Set(name, value)
	}
	maps.Copy(w.Header(), http.Header{"Content-Type": {file.Type}, "Etag": {file.tag}, "Vary": {"Accept-Encoding"}})
	if file.packed != nil && strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
		file.Data = file.packed
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(file.Data))
}
