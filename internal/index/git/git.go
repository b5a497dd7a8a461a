// Package git holds the plain data that questions about a repository and their answers are made of. The
// code that reads a repository is in its subpackages, which the core does not import.
package git

import "alcove/internal/privacy/mask"

// The actions of a Request.
const (
	Status = "status"
	Diff   = "diff"
	Log    = "log"
	Show   = "show"
)

// MaxChanges is the most changes that a Summary lists.
const MaxChanges = 5000

// Request is one call of the git tool.
type Request struct {
	Action string `json:"action"`
	// Path is clean and relative to the project's root. "" and "." mean everything.
	Path string `json:"path,omitempty"`
	Rev  string `json:"rev,omitempty"`
	// Page counts from 1; 0 is the first too.
	Page int `json:"page,omitempty"`
	// Budget is the most bytes that the answer may take.
	Budget int `json:"budget,omitempty"`
	// Allowed lists the secret files whose content may be shown.
	Allowed []string `json:"allowed,omitempty"`
	// Masks hides secrets before files are compared and cut into pages. It may be nil.
	Masks *mask.Set `json:"masks,omitempty"`
}

// Summary is the state of the project's repository.
type Summary struct {
	Repository bool `json:"repository"`
	// Problem says why the repository, or its status, cannot be read.
	Problem  string `json:"problem,omitempty"`
	Branch   string `json:"branch,omitempty"`
	Detached bool   `json:"detached,omitempty"`
	Unborn   bool   `json:"unborn,omitempty"`
	// Operation is what git is in the middle of, such as "merging".
	Operation string  `json:"operation,omitempty"`
	Commit    *Commit `json:"commit,omitempty"`
	// Changes holds the first MaxChanges of Total, in git's order.
	Changes []Change `json:"changes"`
	Total   int      `json:"total"`
	// Note says what was not checked.
	Note string `json:"note,omitempty"`
}

// Commit is the commit that HEAD names.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
	Author  string `json:"author"`
	// Time is in milliseconds since 1970.
	Time int64 `json:"time"`
}

// Change is one line of `git status --short`. The path of a nested repository ends in a slash.
type Change struct {
	Path string `json:"path"`
	// Code is two letters: the index against HEAD, then the file against the index.
	Code string `json:"code"`
}
