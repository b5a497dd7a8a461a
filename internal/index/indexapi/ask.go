// Package indexapi is the core's side of a survey: the questions, their answers, and the client that puts them.
// It holds none of the code that answers, which the core has no room for.
package indexapi

import (
	"context"

	"alcove/internal/index/git"
	"alcove/internal/index/search"
	"alcove/internal/workspace"
)

// Opener starts surveys, in this process or in a module.
type Opener interface {
	// Survey lasts until life ends. progress gets a total of 0 when the work is over, and must not block.
	Survey(life context.Context, root Folder, progress func(done, total int)) Surveyor
}

// Surveyor answers questions about one project. Its methods are safe for concurrent use.
type Surveyor interface {
	// Changed takes effect before any Ask that is called after it. nil means everything. It does not block.
	Changed(paths []string)
	Ask(ctx context.Context, question Question) (Answer, error)
}

// Folder is a project's root or one of its mounts.
type Folder struct {
	// Path is the mount's name. For the root it is the mount that stands for it, if any.
	Path string
	// Location is how a module finds the folder, since Files cannot cross to it.
	Location string
	Files    workspace.FS `json:"-"`
}

// Kind says what a Question asks, and so which of its fields count.
type Kind int

// Each but Recheck is named after the method of Client that asks it.
const (
	Walk Kind = iota
	Find
	Holding
	Summary
	Run
	HeadFile
	// Recheck brings the index up to date, if there is one yet.
	Recheck
)

// Question is one request. A type for each kind would cost the core kilobytes.
type Question struct {
	Kind Kind
	// Mounts are those that can be read now.
	Mounts []Folder
	Paths  []string
	Query  search.Query
	Probe  search.Probe
	Git    git.Request
	// Known is the digest of the listing that the asker still has.
	Known string
}

// Answer has the field that fits its question.
type Answer struct {
	Listing search.Listing
	// Digest stands for the listing. If it is the question's Known, the listing is left out.
	Digest   string
	Found    search.Found
	Holdings search.Holdings
	Summary  git.Summary
	Content  []byte
	Exists   bool
}
