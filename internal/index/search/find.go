package search

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"alcove/internal/platform/pace"
	"alcove/internal/privacy/mask"
	"alcove/internal/workspace/glob"
)

const (
	defaultPageSize = 4096
	maxNamed        = 5
)

// Query asks for the lines that hold a text. It is case-blind unless the text has a capital. Words are also found where they
// wrap or are spelled in another form; see package phrase.
type Query struct {
	Text  string
	Regex bool
	Case  Case
	// Before and After are how many lines to give around each match, up to MaxContext.
	Before, After int
	// PerFile gives one Match for each file, with its Count. The Total is then of files.
	PerFile bool
	// Ranked takes the text as a question, and asks for the passages that fit it best. OnlyDocuments leaves text files out of that.
	Ranked, OnlyDocuments bool
	// Wait is how long to wait for the documents that have not been read yet.
	Wait time.Duration
	// Path is a directory or a file; "" is the root.
	Path string
	// Beside names further directories to search, after Path.
	Beside []string
	// ForEditor counts lines as an editor does, and fills the Spans of the result.
	ForEditor bool
	// Glob is matched against the path from the root or from Path. With no slash, against the base name.
	Glob string
	// Exclude is a glob of the files to leave out.
	Exclude           string
	pattern, excluded glob.Pattern
	// Withhold names the files that must not be read. It may be nil.
	Withhold func(path string) bool `json:"-"`
	// Guarded withholds the secret files too, except those that Allowed names.
	Guarded bool
	Allowed []string
	// Masks hides secrets before lines are matched and cut, except those found in the Allowed files. It may be nil.
	Masks *mask.Set
	// Encoding is the WHATWG label in which to read the files that are not UTF-8.
	Encoding string
	// Page counts from 1. PageSize is in bytes of paths, line numbers and text; a page holds at least one line.
	Page, PageSize int
	// Limit, if not 0, is the most matches on a page.
	Limit int
	// GapsRoom is taken from PageSize if the result HasGaps.
	GapsRoom int
}

// Match is one line. A long one is cut around its first match.
type Match struct {
	Path  string
	Line  int
	Text  string
	Place Place `json:",omitzero"`
	// Above and Below are the lines that come straight before and after it, masked and cut like itself.
	Above, Below []string `json:",omitempty"`
	// Count is the number of the file's matching lines, if the query is PerFile.
	Count int `json:",omitempty"`
}

// Case overrides what a query's own letters say of whether case matters.
type Case string

// The zero Case goes by the query.
const (
	AnyCase   Case = "any"
	ExactCase Case = "exact"
)

// Span places a line's first match, in UTF-16 units: Start and End in the Match's text, Column (from 1) in the line.
type Span struct{ Start, End, Column int }

// Found is one page of matches and the totals of the whole search. Definitions come first, then the order is by
// path and line. For an editor, a file's lines stay together and files with a definition come first.
type Found struct {
	Matches  []Match
	Passages []Passage // in their place, if the query is Ranked
	Spans    []Span    // one for each match, if the query asks
	Total    int       // matching lines
	Files    int       // files with a match
	Pages    int
	Searched int      // files, read or ruled out by the index
	Named    []string // with no match, the first few files whose path matches instead
	Ignored  int
	Skipped  Skipped
	Failed   []Failure
	// Partial are the mails that were searched without some of their attachments.
	Partial []Failure
	// Scanned files were searched without the pages whose words have not been recognised. Recognising says that OCR is at work on them.
	Scanned     []string
	Recognising bool
}

// Find searches every file that Walk lists.
func (p *Project) Find(ctx context.Context, query Query) (Found, error) {
	match, err := new(matcher), error(nil)
	if !query.Ranked {
		match, err = newMatcher(query.Text, query.Regex, query.Case)
	}
	if err = cmp.Or(err, query.checkEncoding()); err != nil {
		return Found{}, err
	}
	if query.pattern, err = glob.Compile(query.Glob, glob.Wide); err != nil {
		return Found{}, err
	}
	if query.excluded, err = glob.Compile(query.Exclude, glob.Wide); err != nil {
		return Found{}, err
	}
	query.Before, query.After = min(max(query.Before, 0), MaxContext), min(max(query.After, 0), MaxContext)
	follow, wait := p.index.ahead(ctx, func(files []string) ([]string, error) {
		paths, err := query.choose(ctx, Listing{Files: files, Skipped: Skipped{}}, p.index)
		return p.sort(paths).texts, err
	}, match.plan)
	if query.OnlyDocuments {
		follow = nil
	}
	listing, err := p.walkEach(ctx, append([]string{query.Path}, query.Beside...), follow)
	if wait(); err != nil {
		return Found{}, err
	}
	paths, err := query.choose(ctx, listing, p.index)
	if err != nil {
		return Found{}, err
	}
	found := Found{Searched: len(paths), Ignored: listing.Ignored, Skipped: listing.Skipped}
	if query.Ranked {
		err = p.rank(ctx, query, paths, &found)
	} else {
		err = (&lineSearch{p, query, match, map[string][]tally{}, map[string]bool{}, maskedCounts}).run(ctx, paths, &found)
	}
	if query.Masks != nil {
		p.index.judgeSoon()
	}
	return found, cmp.Or(err, ctx.Err())
}

// room is the size of a page.
func (q Query) room(found *Found) int {
	if found.HasGaps() {
		return max(cmp.Or(q.PageSize, defaultPageSize)-q.GapsRoom, 1)
	}
	return cmp.Or(q.PageSize, defaultPageSize)
}

// choose picks the files to read, and adds those withheld to the listing's Skipped.
func (q Query) choose(ctx context.Context, listing Listing, from *index) ([]string, error) {
	var secret []bool
	if q.Guarded {
		secret = from.secretAmong(listing.Files)
	}
	paths := make([]string, 0, len(listing.Files))
	pacer := new(pace.Pacer)
	for i, file := range listing.Files {
		if err := pacer.Step(ctx); err != nil {
			return nil, err
		}
		switch {
		case !q.fitsGlob(file), q.excludes(file):
		case q.Withhold != nil && q.Withhold(file), q.Guarded && secret[i] && !slices.Contains(q.Allowed, file):
			listing.Skipped.add(Secret, file)
		default:
			paths = append(paths, file)
		}
	}
	return paths, nil
}

// excludes also leaves out all that is in a directory which the glob names.
func (q Query) excludes(file string) bool {
	q.Glob, q.pattern = q.Exclude, q.excluded
	for ; q.Glob != "" && file != "."; file = path.Dir(file) {
		if q.fitsGlob(file) {
			return true
		}
	}
	return false
}

func (q Query) fitsGlob(file string) bool {
	below, isBelow := strings.CutPrefix(file, path.Clean(q.Path)+"/")
	return q.Glob == "" || q.pattern.Match(file) || isBelow && q.pattern.Match(below)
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
	for batch := range slices.Chunk(paths, 256) {
		batch = slices.DeleteFunc(slices.Clone(batch), func(file string) bool { return strings.Contains(file, "\n") })
		match.scan(ctx, []byte(strings.Join(batch, "\n")), nil, func(one hit) { found = append(found, batch[one.number-1]) })
		if len(found) >= maxNamed {
			return found[:maxNamed]
		}
	}
	return found
}
