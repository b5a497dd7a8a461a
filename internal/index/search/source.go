package search

import (
	"bytes"
	"context"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"alcove/internal/index/search/trigram"
	"alcove/internal/workspace"
	"alcove/internal/workspace/text"
)

// source gives listings and texts, straight from the folder or through an index. It is an interface so that
// a program that never calls NewIndexed does not carry the index.
type source interface {
	list(ctx context.Context, dir string, follow follower) (Listing, error)
	scan(ctx context.Context, job scan) (Skipped, error)
	// ahead starts on the files of a walk while it goes on. Call wait once the walk has ended.
	ahead(ctx context.Context, choose chooser, plan *trigram.Plan) (follow follower, wait func())
	// secretAmong tells of each path whether it is secret. Neither slice is changed afterwards.
	secretAmong(paths []string) []bool
	flush(ctx context.Context) error
}

// scan asks to visit, one at a time and in any order, at least those text files that may meet a plan.
// Without visit, it only has the index take them in.
type scan struct {
	paths   []string
	maxSize int64
	plan    *trigram.Plan
	// notUTF8 also asks for every file with bytes that are not UTF-8, since the plan knows nothing of their letters.
	notUTF8 bool
	visit   func(i int, file *content)
}

func (s scan) wants(one *record) bool {
	return s.notUTF8 && one.notUTF8 || one.signature.Admits(s.plan)
}

// content is a text file. Its signature is nil if it is not indexed.
type content struct {
	data      []byte // as text.Document.Bytes gives it
	signature trigram.Signature
	hasLoneCR func() bool
	// plain is set once nothing in the text has been found to look like a secret.
	plain  *atomic.Bool
	isUTF8 func() bool
}

func newContent(data []byte, signature trigram.Signature) *content {
	return &content{data, signature, sync.OnceValue(func() bool {
		for data := data; ; {
			at := trigram.Index(data, []byte("\r"), false)
			if at < 0 || at+1 == len(data) || data[at+1] != '\n' {
				return at >= 0
			}
			data = data[at+2:]
		}
	}), new(atomic.Bool), sync.OnceValue(func() bool { return utf8.Valid(data) })}
}

// lines gives the text to scan. A lone CR ends a line for an editor, and in a file without any LF, but not for the
// signature.
func (c *content) lines(forEditor bool) ([]byte, trigram.Signature) {
	if (forEditor || !bytes.Contains(c.data, newline)) && c.hasLoneCR() {
		// The mark keeps a second one at the text's start from being taken for it.
		if doc, err := text.Decode(append([]byte("\uFEFF"), c.data...)); err == nil {
			return []byte(doc.ForEditor()), nil
		}
	}
	return c.data, c.signature
}

// direct is the source that remembers nothing.
type direct struct{ project *Project }

func (d direct) list(ctx context.Context, dir string, follow follower) (Listing, error) {
	return d.project.list(ctx, dir, map[string]*filtered{}, follow)
}

func (direct) ahead(context.Context, chooser, *trigram.Plan) (follower, func()) {
	return nil, func() {}
}

func (d direct) scan(ctx context.Context, job scan) (Skipped, error) {
	i := 0
	return d.project.Each(ctx, job.paths, job.maxSize, func(path string, doc *text.Document) {
		for job.paths[i] != path {
			i++
		}
		job.visit(i, newContent(doc.Bytes(), nil))
		i++
	})
}

func (direct) secretAmong(paths []string) []bool { return judge(paths, workspace.IsSecret) }

func judge(paths []string, test func(string) bool) []bool {
	verdicts := make([]bool, len(paths))
	for i, path := range paths {
		verdicts[i] = test(path)
	}
	return verdicts
}

func (direct) flush(context.Context) error { return nil }
