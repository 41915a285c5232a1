package corpus

import (
	"bytes"
	"math/rand/v2"
	"time"
)

// unstamped stands for the time of a live session's record, until [Stamp] gives it one.
const unstamped = "0000-00-00T00:00:00.000Z"

// A Live writes a transcript piece by piece, as a session does while it runs commands.
type Live struct{ session *session }

// Live begins the transcripts of the sessions with these ids.
func (m Mix) Live(ids []string) ([]Live, error) {
	texts, err := readTexts(m.Sources, rand.New(rand.NewPCG(m.Seed, 0)), m.Eastern)
	if err != nil {
		return nil, err
	}
	all := make([]Live, len(ids))
	for i := range all {
		all[i].session = newSession(m, texts)
		all[i].session.ID = ids[i]
		all[i].session.live = true
	}
	return all, nil
}

// Call returns the records of a response that runs a command.
func (l Live) Call(id, command string) []byte {
	l.session.callTool(id, toolUse{name: "Bash", input: fields{"command": command}})
	return l.take()
}

// Result returns the records of a successful command's output, for the call with this id.
func (l Live) Result(id string) []byte {
	s := l.session
	use := s.bash(pick(s.random, s.files))
	for use.failed {
		use = s.bash(pick(s.random, s.files))
	}
	s.endTool(id, use)
	return l.take()
}

// Output returns the tokens of the responses so far.
func (l Live) Output() int64 { return l.session.Output }

// take returns the records that were written since the last take.
func (l Live) take() []byte {
	defer l.session.file.Reset()
	return bytes.Clone(l.session.file.Bytes())
}

// Stamp dates the records of a [Live], which may have been made well before they are written.
func Stamp(records []byte, at time.Time) []byte {
	return bytes.ReplaceAll(records, []byte(unstamped), []byte(at.UTC().Format(timeLayout)))
}
