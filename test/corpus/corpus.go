// Package corpus writes Claude Code transcripts in the shape of real ones, for tests and benchmarks.
package corpus

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// A Mix is a way of working with the agent.
type Mix struct {
	Seed uint64
	// Sources is the folder whose Go files supply the code, and whose comments supply the prose.
	Sources string
	// These are medians: of a conversation's bytes, a turn's tool calls, an output's lines and a reply's sentences.
	FileBytes, Tools, OutputLines, Sentences int
	// Days is how long ago the oldest conversation began.
	Days int
	// These are shares, from 0 to 1: of conversations that are forks, of calls that start a subagent, and of sentences
	// in Chinese or Japanese.
	Forks, Subagents, Eastern float64
}

// Coding has long turns that read and edit much, in a few large conversations and many small ones.
func Coding(goroot string) Mix {
	return Mix{
		Seed: 1, Sources: filepath.Join(goroot, "src", "net"),
		FileBytes: 120 << 10, Tools: 6, OutputLines: 25, Sentences: 4,
		Days: 28, Forks: 0.06, Subagents: 0.02, Eastern: 0.03,
	}
}

// Talking has short conversations with long replies and little output, so that each megabyte has more to index.
func Talking(goroot string) Mix {
	return Mix{
		Seed: 2, Sources: filepath.Join(goroot, "src", "go"),
		FileBytes: 40 << 10, Tools: 2, OutputLines: 10, Sentences: 8,
		Days: 90, Forks: 0.15, Subagents: 0.04, Eastern: 0.3,
	}
}

// Errands has thousands of conversations of a turn or two, as scripts start them, with long outputs.
func Errands(goroot string) Mix {
	return Mix{
		Seed: 3, Sources: filepath.Join(goroot, "src", "encoding"),
		FileBytes: 4 << 10, Tools: 2, OutputLines: 40, Sentences: 3,
		Days: 20, Forks: 0.02, Subagents: 0.05, Eastern: 0.1,
	}
}

// Reading has a few large conversations that are mostly tools' output, which is the most to keep in memory and store.
func Reading(goroot string) Mix {
	return Mix{
		Seed: 4, Sources: filepath.Join(goroot, "src", "runtime"),
		FileBytes: 2 << 20, Tools: 12, OutputLines: 400, Sentences: 3,
		Days: 14, Forks: 0.05, Subagents: 0.02,
	}
}

// A Conversation is what was written for one session.
type Conversation struct {
	ID string
	// LastPrompt is one line that ends with Word. No other conversation has Word, except for a fork of this one.
	LastPrompt, Word string
	// Output counts the tokens of the conversation's own responses and of its subagents' responses.
	Output int64
}

// maxFile keeps one conversation from being most of a corpus.
const maxFile = 24 << 20

// Write fills Claude Code's folder with at least size bytes of transcripts.
func (m Mix) Write(folder string, size int) ([]Conversation, error) {
	random := rand.New(rand.NewPCG(m.Seed, 0))
	texts, err := readTexts(m.Sources, random, m.Eastern)
	if err != nil {
		return nil, err
	}
	var conversations []Conversation
	var last *session
	for left := size; left > 0; {
		s := newSession(m, texts)
		if last != nil && random.Float64() < m.Forks {
			s.forkFrom(last)
		}
		wanted := around(random, m.FileBytes, 1.6)
		s.converse(min(wanted, maxFile, left))
		written, err := s.save(folder)
		if err != nil {
			return nil, err
		}
		left -= written
		conversations = append(conversations, s.Conversation)
		last = s
	}
	return conversations, nil
}

// around returns a random number from a log-normal distribution, which the sizes of files and outputs follow.
func around(random *rand.Rand, median int, spread float64) int {
	return int(math.Ceil(float64(median) * math.Exp(random.NormFloat64()*spread)))
}

func writeFile(path string, data []byte, modified time.Time) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		return err
	}
	return os.Chtimes(path, modified, modified)
}
