package core

import "time"

func init() { declare(Branches{}) }

// Branches asks for a project's worktrees and branches. A folder that is no repository has none.
type Branches struct {
	answer[BranchList]
	Folder string `json:"folder"` // as in [Project]
}

// QueryName implements [Query].
func (Branches) QueryName() string { return "branches" }

// A BranchList answers [Branches].
type BranchList struct {
	Checkouts []Checkout `json:"checkouts"` // the main one first
	Branches  []Branch   `json:"branches"`  // the one with the latest commit first
}

// A Checkout is a repository's main folder, or one of its worktrees.
type Checkout struct {
	Folder string `json:"folder"`
	Branch string `json:"branch,omitempty"` // empty when HEAD is detached
}

// A Branch is a local branch, with its latest commit.
type Branch struct {
	Name    string    `json:"name"`
	Subject string    `json:"subject"`
	At      time.Time `json:"at"`
}
