// Package search lists and searches a project's files, leaving out what git would ignore.
package search

import (
	"context"
	"errors"
	"sync/atomic"

	"alcove/internal/index/library"
	"alcove/internal/workspace"
)

// inFlight bounds the calls to the back end that run at once. A browser gains nothing from more.
const inFlight = 32

// Project searches one open folder. Its methods are safe for concurrent use.
type Project struct {
	files   workspace.FS
	index   *index
	library *library.Library[document] // may be nil
	judging atomic.Bool                // see judgeDocuments
	tracked func(ctx context.Context, repoDir string) ([]string, error)
}

// Flush stores the index now. Without a store it does nothing.
func (p *Project) Flush(ctx context.Context) error { return p.index.flush(ctx) }

// Reason says why a path was left out, in words that can be shown.
type Reason string

// Ignored entries have no Reason: they are counted, never named.
const (
	Secret       Reason = "secret"
	Dependencies Reason = "dependencies"
	Unreadable   Reason = "unreadable"
	TooLarge     Reason = "too large"
	TooDeep      Reason = "nested too deep"
	Link         Reason = "link or special file"
	Binary       Reason = "binary"
	NotUTF8      Reason = "not UTF-8, so some letters may be missed: name the encoding"
	Document     Reason = "documents: open them with read"
	Pending      Reason = "not read yet"
	Picture      Reason = "pictures: read one to recognise its words"
)

// Reasons lists every Reason, the most noteworthy first.
var Reasons = []Reason{Pending, Secret, NotUTF8, Document, Dependencies, Unreadable, TooLarge, TooDeep, Link, Picture, Binary}

// Skipped holds the paths that were left out, by reason.
type Skipped map[Reason][]string

func (s Skipped) add(reason Reason, paths ...string) { s[reason] = append(s[reason], paths...) }

// isFatal tells an error that ends the whole job from one that spoils a single entry.
func isFatal(err error) bool {
	return errors.Is(err, workspace.ErrNoAccess) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}
