// Package lazy has regular expressions that are compiled when they are first used.
// Skerry has hundreds, and a command needs almost none of them.
package lazy

import (
	"errors"
	"regexp"
	"sync"
)

// A Pattern has the methods of [regexp.Regexp] that Skerry uses.
type Pattern struct {
	source   string
	once     sync.Once
	compiled *regexp.Regexp
}

var (
	mu  sync.Mutex
	all []*Pattern
)

// Regexp is [regexp.MustCompile] for a constant that is kept for as long as the program runs.
func Regexp(source string) *Pattern {
	pattern := &Pattern{source: source}
	mu.Lock()
	defer mu.Unlock()
	all = append(all, pattern)
	return pattern
}

// Check compiles every pattern, so that a test finds a bad pattern before a user does. It returns how many there are.
func Check() (count int, err error) {
	mu.Lock()
	defer mu.Unlock()
	for _, pattern := range all {
		_, compileErr := regexp.Compile(pattern.source)
		err = errors.Join(err, compileErr)
	}
	return len(all), err
}

func (p *Pattern) get() *regexp.Regexp {
	p.once.Do(func() { p.compiled = regexp.MustCompile(p.source) })
	return p.compiled
}

// String returns the pattern's source.
func (p *Pattern) String() string { return p.source }

// Match is [regexp.Regexp.Match].
func (p *Pattern) Match(text []byte) bool {
	return p.get().Match(text)
}

// MatchString is [regexp.Regexp.MatchString].
func (p *Pattern) MatchString(text string) bool {
	return p.get().MatchString(text)
}

// FindString is [regexp.Regexp.FindString].
func (p *Pattern) FindString(text string) string {
	return p.get().FindString(text)
}

// FindStringIndex is [regexp.Regexp.FindStringIndex].
func (p *Pattern) FindStringIndex(text string) []int {
	return p.get().FindStringIndex(text)
}

// FindStringSubmatch is [regexp.Regexp.FindStringSubmatch].
func (p *Pattern) FindStringSubmatch(text string) []string {
	return p.get().FindStringSubmatch(text)
}

// FindStringSubmatchIndex is [regexp.Regexp.FindStringSubmatchIndex].
func (p *Pattern) FindStringSubmatchIndex(text string) []int {
	return p.get().FindStringSubmatchIndex(text)
}

// FindSubmatch is [regexp.Regexp.FindSubmatch].
func (p *Pattern) FindSubmatch(text []byte) [][]byte {
	return p.get().FindSubmatch(text)
}

// FindAllString is [regexp.Regexp.FindAllString].
func (p *Pattern) FindAllString(text string, limit int) []string {
	return p.get().FindAllString(text, limit)
}

// FindAllStringIndex is [regexp.Regexp.FindAllStringIndex].
func (p *Pattern) FindAllStringIndex(text string, limit int) [][]int {
	return p.get().FindAllStringIndex(text, limit)
}

// FindAllStringSubmatch is [regexp.Regexp.FindAllStringSubmatch].
func (p *Pattern) FindAllStringSubmatch(text string, limit int) [][]string {
	return p.get().FindAllStringSubmatch(text, limit)
}

// FindAllStringSubmatchIndex is [regexp.Regexp.FindAllStringSubmatchIndex].
func (p *Pattern) FindAllStringSubmatchIndex(text string, limit int) [][]int {
	return p.get().FindAllStringSubmatchIndex(text, limit)
}

// ReplaceAllString is [regexp.Regexp.ReplaceAllString].
func (p *Pattern) ReplaceAllString(text, with string) string {
	return p.get().ReplaceAllString(text, with)
}

// ReplaceAllStringFunc is [regexp.Regexp.ReplaceAllStringFunc].
func (p *Pattern) ReplaceAllStringFunc(text string, with func(string) string) string {
	return p.get().ReplaceAllStringFunc(text, with)
}

// Split is [regexp.Regexp.Split].
func (p *Pattern) Split(text string, limit int) []string {
	return p.get().Split(text, limit)
}

// FindAll is [regexp.Regexp.FindAll].
func (p *Pattern) FindAll(text []byte, limit int) [][]byte {
	return p.get().FindAll(text, limit)
}

// ReplaceAll is [regexp.Regexp.ReplaceAll].
func (p *Pattern) ReplaceAll(text, with []byte) []byte {
	return p.get().ReplaceAll(text, with)
}
