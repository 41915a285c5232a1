package core

func init() { declare(Colours{}) }

// Colours asks for the syntax colours of some lines of source. The web app has no lexers of its own, since they would
// double its first load. The answer has one list for each line.
type Colours struct {
	forDevices
	answer[[][]ColouredText]
	Session string `json:"session"` // only chooses the machine that is asked
	// File is the source's path. If it is empty, Language is the name that a Markdown fence gives.
	File     string   `json:"file,omitempty"`
	Language string   `json:"language,omitempty"`
	Lines    []string `json:"lines"`
}

// QueryName implements [Query].
func (Colours) QueryName() string { return "colours" }

// TargetID implements [Targeted].
func (q Colours) TargetID() string { return q.Session }

// ColouredText is a stretch of a line that has one colour.
type ColouredText struct {
	Bytes int    `json:"n"`
	Kind  string `json:"kind,omitempty"` // comment, keyword, literal or name, or empty for plain text
}
