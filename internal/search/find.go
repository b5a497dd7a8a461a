package search

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"alcove/internal/text"
	"alcove/internal/workspace"
)

const (
	defaultPageSize = 4096
	maxNamed        = 5
)

// Query asks for the lines that hold a text. It is case-blind unless the text has a capital.
type Query struct {
	Text  string
	Regex bool
	// Path is a directory or a file; "" is the root.
	Path string
	// Beside names further directories to search, after Path.
	Beside []string
	// ForEditor counts lines as an editor does, and fills the Spans of the result.
	ForEditor bool
	// Glob is matched against the path from the root or from Path. With no slash, against the base name.
	Glob string
	// Withhold names the files that must not be read. It may be nil.
	Withhold func(path string) bool `json:"-"`
	// Guarded withholds the secret files too, except those that Allowed names.
	Guarded bool
	Allowed []string
	// Page counts from 1. PageSize is in bytes of paths, line numbers and text; a page holds at least one line.
	Page, PageSize int
}

// Match is one line. A long one is cut around its first match.
type Match struct {
	Path string
	Line int
	Text string
}

// Span places a line's first match, in UTF-16 units: Start and End in the Match's text, Column (from 1) in the line.
type Span struct{ Start, End, Column int }

// Found is one page of matches, by path and line, and the totals of the whole search.
type Found struct {
	Matches  []Match
	Spans    []Span // one for each match, if the query asks
	Total    int    // matching lines
	Files    int    // files with a match
	Pages    int
	Searched int      // files read
	Named    []string // with no match, the first few files whose path matches instead
	Ignored  int
	Skipped  Skipped
}

// Find searches every file that Walk lists.
func (p *Project) Find(ctx context.Context, query Query) (Found, error) {
	match, err := newMatcher(query.Text, query.Regex)
	if err != nil {
		return Found{}, err
	}
	if !doublestar.ValidatePattern(query.Glob) {
		return Found{}, fmt.Errorf("the glob %q is malformed; use one like *.go or src/**/*.js", query.Glob)
	}
	listing, err := p.WalkEach(ctx, append([]string{query.Path}, query.Beside...))
	if err != nil {
		return Found{}, err
	}
	paths, err := query.choose(ctx, listing)
	if err != nil {
		return Found{}, err
	}
	pages := newPager(query, match)
	unread, err := p.Each(ctx, paths, text.MaxSize, func(path string, doc *text.Document) {
		pages.Searched++
		content := doc.Bytes()
		if query.ForEditor && bytes.IndexByte(content, '\r') >= 0 {
			content = []byte(doc.ForEditor())
		}
		match.scan(ctx, content, func(number int, line []byte) { pages.add(ctx, path, number, line) })
	})
	if err != nil {
		return Found{}, err
	}
	found := pages.Found
	found.Ignored, found.Skipped = listing.Ignored, merge(listing.Skipped, unread)
	if found.Total == 0 {
		found.Named = named(ctx, match, paths)
	}
	return found, ctx.Err()
}

// choose picks the files to read, and adds those withheld to the listing's Skipped.
func (q Query) choose(ctx context.Context, listing Listing) ([]string, error) {
	var paths []string
	pace := newPacer()
	for _, file := range listing.Files {
		if err := pace.breathe(ctx); err != nil {
			return nil, err
		}
		switch {
		case !q.fitsGlob(file):
		case q.Withhold != nil && q.Withhold(file), q.Guarded && workspace.IsSecret(file) && !slices.Contains(q.Allowed, file):
			listing.Skipped.add(Secret, file)
		default:
			paths = append(paths, file)
		}
	}
	return paths, nil
}

func (q Query) fitsGlob(file string) bool {
	if !strings.Contains(q.Glob, "/") {
		return q.Glob == "" || doublestar.MatchUnvalidated(q.Glob, path.Base(file))
	}
	glob := strings.TrimPrefix(strings.TrimPrefix(q.Glob, "./"), "/")
	if strings.HasSuffix(q.Glob, "/") {
		glob += "**"
	}
	return doublestar.MatchUnvalidated(glob, file) ||
		doublestar.MatchUnvalidated(glob, strings.TrimPrefix(file, path.Clean(q.Path)+"/"))
}

func merge(into, from Skipped) Skipped {
	for reason, paths := range from {
		into.add(reason, paths...)
		slices.Sort(into[reason])
		into[reason] = slices.Compact(into[reason])
	}
	return into
}

// named serves those who search the text of files for the name of one.
func named(ctx context.Context, match *matcher, paths []string) []string {
	var found []string
	for _, file := range paths {
		if len(found) == maxNamed {
			break
		}
		match.scan(ctx, []byte(file), func(int, []byte) { found = append(found, file) })
	}
	return found
}
