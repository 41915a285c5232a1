package shell

import (
	"os"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"skerry/platform/files"
	"skerry/platform/lazy"
)

// Past these limits a line's patterns stay as they are written, and no wildcard covers them.
const (
	maxListed  = 10_000
	maxMatches = 1000
)

// plainSet matches the sets of characters, such as [a-z], that all shells read alike.
var plainSet = lazy.Regexp(`\[[\w.-]+\]`)

// AsWritten returns the command's words as they are before the shell fills in file names.
func (c *Command) AsWritten() []Word {
	var words []Word
	for i, word := range c.Words {
		if word.From == nil {
			words = append(words, word)
		} else if i == 0 || word.From != c.Words[i-1].From {
			words = append(words, *word.From)
		}
	}
	return words
}

// fillIn returns the words that the shell could make of a word with braces or a file-name pattern.
// Where the result is in doubt, it returns the word itself, with Glob still set.
func (w *walker) fillIn(word Word, parts []syntax.WordPart, dirs []string) []Word {
	if !word.Glob || word.Unknown || word.Text == "" || w.pattern || !w.isPlainPattern(parts) {
		return []Word{word}
	}
	names := []string{word.Text}
	if hasWildcards(word.Text) {
		names = w.namesMatching(word.Text, dirs)
	}
	// A file can be named like an option.
	readAsOption := func(name string) bool { return name != word.Text && strings.ContainsAny(name[:1], "-+@") }
	if len(names) == 0 || slices.ContainsFunc(names, readAsOption) {
		return []Word{word}
	}
	words := make([]Word, len(names))
	for i, name := range names {
		words[i] = Word{Text: name, Span: word.Span, From: &word}
	}
	return words
}

// isPattern reports whether a word has braces or a file-name pattern, or was made from a word that has.
func (word Word) isPattern() bool   { return word.Glob || word.From != nil }
func hasWildcards(text string) bool { return strings.ContainsAny(text, "*?[") }

// isPlainPattern reports whether every wildcard in a word is unquoted, and is read alike by all shells.
func (w *walker) isPlainPattern(parts []syntax.WordPart) bool {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if strings.ContainsAny(plainSet.ReplaceAllString(part.Value, ""), `[\`) {
				return false
			}
		case *syntax.SglQuoted, *syntax.DblQuoted, *syntax.ParamExp:
			if strings.ContainsAny(w.sourceOf(part), `*?[]\(`) {
				return false
			}
		default:
			return false
		}
	}
	return !hasWildcards(w.home)
}

// namesMatching returns the names that a pattern becomes in any of dirs. Past the limits it returns nil.
func (w *walker) namesMatching(pattern string, dirs []string) []string {
	var names []string
	for _, dir := range dirs {
		found := w.match(dir, "", strings.Split(pattern, "/"))
		if len(found) == 0 || strings.Contains(pattern, "**") {
			found = append(found, pattern) // The shell passes on a pattern that matches nothing.
		}
		names = append(names, found...)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if w.listed > maxListed || w.matched+len(names) > maxMatches {
		return nil
	}
	w.matched += len(names)
	return names
}

// match returns the paths, relative to dir, that begin with prefix and go on as the parts of a pattern say.
func (w *walker) match(dir, prefix string, parts []string) (found []string) {
	part := parts[0]
	rest := parts[1:]
	names := []string{part}
	if hasWildcards(part) {
		names = w.namesIn(files.Under(dir, prefix+"."), part)
	}
	anyFolders := part == "**" && len(rest) > 0 // To zsh, **/ is any number of folders. To bash it is one.
	if anyFolders {
		found = w.match(dir, prefix, rest)
	}
	for _, name := range names {
		switch {
		case anyFolders:
			found = append(found, w.match(dir, prefix+name+"/", parts)...)
		case len(rest) > 0:
			found = append(found, w.match(dir, prefix+name+"/", rest)...)
		case hasWildcards(part) || files.Exists(files.Under(dir, prefix+name)):
			found = append(found, prefix+name)
		}
	}
	return found
}

// namesIn lists the names in a folder that one part of a pattern matches.
func (w *walker) namesIn(folder, pattern string) []string {
	w.listed++
	if w.listed > maxListed {
		return nil
	}
	file, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer file.Close()
	names, _ := file.Readdirnames(maxListed)
	w.listed += len(names)
	names = append(names, ".", "..") // Older shells match these too.
	return slices.DeleteFunc(names, func(name string) bool {
		matches, err := path.Match(pattern, name)
		hidden := name[0] == '.' && pattern[0] != '.'
		return hidden || !matches && err == nil
	})
}
