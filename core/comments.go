package core

import (
	"fmt"
	"time"
)

func init() { declare(Comments{}, SaveComment{}, DeleteComment{}, SendComments{}) }

// The limits on comments. With the lines that they quote, all of a session's have to fit one message.
const (
	MaxComment  = 4000 // bytes
	MaxComments = 100
)

// A Comment is the user's remark on some lines of a file, which has not been sent yet.
type Comment struct {
	ID   string `json:"id"`
	Path string `json:"path"` // relative to the project's folder, with forward slashes
	// From and To are the first and the last line as the file is now, counted from 1. Both are 0 for the whole file.
	From int    `json:"from"`
	To   int    `json:"to"`
	Text string `json:"text"`
	// Quote is the start of the lines as they were when the comment was written.
	Quote string `json:"quote,omitempty"`
	// Outdated says that those lines have changed since, or are gone.
	Outdated bool      `json:"outdated,omitempty"`
	At       time.Time `json:"at"`
}

// Place names a comment's file and lines, as in main.go:12-14.
func (c Comment) Place() string {
	switch {
	case c.From == 0:
		return c.Path
	case c.To <= c.From:
		return fmt.Sprintf("%s:%d", c.Path, c.From)
	}
	return fmt.Sprintf("%s:%d-%d", c.Path, c.From, c.To)
}

// Comments asks for a session's comments, by file and line.
type Comments struct {
	forDevices
	answer[[]Comment]
	Session string `json:"session"`
}

// QueryName implements [Query].
func (Comments) QueryName() string { return "comments" }

// TargetID implements [Targeted].
func (q Comments) TargetID() string { return q.Session }

// SaveComment adds a comment or, if the session has one with this id, changes its text.
type SaveComment struct {
	forDevices
	Scope
	ID   string `json:"id"`
	Path string `json:"path"`
	// File, if set, is the file's id in the scope. The lines are then those of that diff, and not those on disk.
	File string `json:"file,omitempty"`
	From int    `json:"from"`
	To   int    `json:"to"`
	Text string `json:"text"`
}

// ActionName implements [Action].
func (SaveComment) ActionName() string { return "save-comment" }

// TargetID implements [Targeted].
func (a SaveComment) TargetID() string { return a.Session }

// DeleteComment removes a comment.
type DeleteComment struct {
	forDevices
	Session string `json:"session"`
	ID      string `json:"id"` // or a prefix of it
}

// ActionName implements [Action].
func (DeleteComment) ActionName() string { return "delete-comment" }

// TargetID implements [Targeted].
func (a DeleteComment) TargetID() string { return a.Session }

// SendComments sends all of a session's comments to its agent as one message, and removes them.
type SendComments struct {
	forDevices
	Session string `json:"session"`
}

// ActionName implements [Action].
func (SendComments) ActionName() string { return "send-comments" }

// TargetID implements [Targeted].
func (a SendComments) TargetID() string { return a.Session }
