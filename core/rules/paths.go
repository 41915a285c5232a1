package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"skerry/core"
	"skerry/core/rules/shell"
	"skerry/platform/files"
)

// A pathPattern matches files. Its wildcards cross folders.
type pathPattern struct {
	glob
	relative bool // to the project
	reached  glob // a deny rule's, with the links in its fixed part resolved
}

var unescapePath = strings.NewReplacer(`\\`, `\`, `\*`, "*", "*", shell.Wildcard)

func escapePath(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`).Replace(filepath.ToSlash(path))
}

func compilePath(r core.Rule, home string) (pathPattern, error) {
	text := filepath.ToSlash(
		expandHome(unescapePath.Replace(filepath.ToSlash(r.Pattern)), home),
	) // on Windows a backslash is a slash
	if slices.Contains(strings.Split(text, "/"), "..") || strings.HasPrefix(text, "~") || strings.Contains(text, "$HOME") {
		return pathPattern{}, core.NewMessage("rule.path")
	}
	if strings.HasSuffix(text, "/") {
		text += shell.Wildcard
	}
	text = filepath.ToSlash(filepath.Clean(text))
	if r.Effect == core.Denied {
		text = files.Folded(text)
	}
	p := pathPattern{glob: strings.Split(text, shell.Wildcard), relative: !filepath.IsAbs(text)}
	// An allow rule's links are not followed: whoever can make one could point the rule anywhere.
	if fixed := p.glob[0]; r.Effect == core.Denied && !p.relative {
		p.reached = slices.Clone(p.glob)
		if dir, rest := filepath.Split(fixed); p.exact() {
			p.reached[0] = files.Folded(files.Resolve(fixed))
		} else {
			p.reached[0] = strings.TrimSuffix(files.Folded(files.Resolve(dir)), "/") + "/" + rest
		}
	}
	return p, nil
}

// covers is the narrow reading, of a path whose links are resolved.
func (p pathPattern) covers(path, root string) bool {
	if !p.relative {
		return p.matches(filepath.ToSlash(path))
	}
	name := files.NameIn(root, path)
	return name != path && p.matches(name)
}

// catches is the wide reading: a folder stands for what is in it, and a relative pattern counts at any depth.
func (p pathPattern) catches(path string) bool {
	path = files.Folded(path)
	names := func(g glob, text string) bool {
		return g.matches(text) || g.matches(text+"/") || g.exact() && files.Within(text, g[0])
	}
	if !p.relative {
		return names(p.glob, path) || p.reached != nil && names(p.reached, path)
	}
	// Only where the pattern's fixed start follows a slash can it match.
	for start, rest := strings.TrimSuffix(p.glob[0], "/"), path; ; rest = rest[1:] {
		at := strings.Index(rest, start)
		if at < 0 {
			return false
		}
		afterSlash := strings.HasSuffix(path[:len(path)-len(rest)+at], "/")
		rest = rest[at:]
		if start == "" || afterSlash && names(p.glob, rest) {
			return names(p.glob, rest)
		}
	}
}

// liesIn reports whether the file or folder that the pattern begins with is inside folder, and exists.
func (p pathPattern) liesIn(folder, root string) bool {
	start := p.glob[0]
	if !p.exact() {
		start, _ = filepath.Split(start)
	}
	named := filepath.Clean(files.Under(root, start))
	return start != "" && files.Within(files.Folded(named), files.Folded(folder)) && files.Exists(named)
}

// governs reports whether a path rule is about reading, or about writing.
func (r *rule) governs(writes bool) bool {
	return r.Kind == core.PathRule || r.Kind == core.EditRule && writes || r.Kind == core.ReadRule && !writes
}
