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
	relative bool // the pattern starts at the project
	reached  glob // for an absolute deny rule, the pattern with the links before its first wildcard resolved
}

var unescapePath = strings.NewReplacer(`\\`, `\`, `\*`, "*", "*", shell.Wildcard)

func escapePath(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`).Replace(filepath.ToSlash(path))
}

func compilePath(r core.Rule, home string) (pathPattern, error) {
	slashed := filepath.ToSlash(r.Pattern) // On Windows a backslash is a slash, and escapes nothing.
	text := filepath.ToSlash(expandHome(unescapePath.Replace(slashed), home))
	goesUp := slices.Contains(strings.Split(text, "/"), "..")
	if goesUp || strings.HasPrefix(text, "~") || strings.Contains(text, "$HOME") {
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
	if r.Effect == core.Denied && !p.relative {
		p.reached = withLinksResolved(p.glob)
	}
	return p, nil
}

// withLinksResolved follows the links in the part of an absolute pattern that comes before its first wildcard.
func withLinksResolved(pattern glob) glob {
	reached := slices.Clone(pattern)
	if pattern.exact() {
		reached[0] = files.Folded(files.Resolve(pattern[0]))
		return reached
	}
	dir, rest := filepath.Split(pattern[0])
	dir = files.Folded(files.Resolve(dir))
	reached[0] = strings.TrimSuffix(dir, "/") + "/" + rest
	return reached
}

// covers is the narrow reading, for allowing. The links in path must be resolved.
func (p pathPattern) covers(path, root string) bool {
	if !p.relative {
		return p.matches(filepath.ToSlash(path))
	}
	name := files.NameIn(root, path)
	return name != path && p.matches(name)
}

// catches is the wide reading, for denying: a folder stands for what is in it, and a relative pattern counts at any
// depth.
func (p pathPattern) catches(path string) bool {
	path = files.Folded(path)
	if !p.relative {
		return catchesPath(p.glob, path) || p.reached != nil && catchesPath(p.reached, path)
	}
	start := strings.TrimSuffix(p.glob[0], "/")
	if start == "" {
		return catchesPath(p.glob, path)
	}
	// The pattern can match only where its fixed start follows a slash.
	for from := 0; ; {
		offset := strings.Index(path[from:], start)
		if offset < 0 {
			return false
		}
		at := from + offset
		if strings.HasSuffix(path[:at], "/") && catchesPath(p.glob, path[at:]) {
			return true
		}
		from = at + 1
	}
}

// catchesPath reports whether a pattern matches path as a file or as a folder, or names a folder that path is in.
func catchesPath(pattern glob, path string) bool {
	if pattern.matches(path) || pattern.matches(path+"/") {
		return true
	}
	return pattern.exact() && files.Within(path, pattern[0])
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

// governs reports whether the rule is about writing files, if writes is true, or else about reading them.
func (r *rule) governs(writes bool) bool {
	if writes {
		return r.Kind == core.PathRule || r.Kind == core.EditRule
	}
	return r.Kind == core.PathRule || r.Kind == core.ReadRule
}
