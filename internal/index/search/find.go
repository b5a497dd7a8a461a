package search

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"alcove/internal/platform/pace"
	"alcove/internal/privacy/mask"
	"alcove/internal/workspace/text"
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
	// Masks hides secrets before lines are matched and cut, except those found in the Allowed files. It may be nil.
	Masks *mask.Set
	// Encoding is the WHATWG label in which to read the files that are not UTF-8.
	Encoding string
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

// Found is one page of matches and the totals of the whole search. Definitions come first, then the order is by
// path and line. For an editor, a file's lines stay together and files with a definition come first.
type Found struct {
	Matches  []Match
	Spans    []Span // one for each match, if the query asks
	Total    int    // matching lines
	Files    int    // files with a match
	Pages    int
	Searched int      // text files, read or ruled out by the index
	Named    []string // with no match, the first few files whose path matches instead
	Ignored  int
	Skipped  Skipped
}

// Find searches every file that Walk lists.
func (p *Project) Find(ctx context.Context, query Query) (Found, error) {
	match, err := newMatcher(query.Text, query.Regex)
	if err = cmp.Or(err, query.checkEncoding()); err != nil {
		return Found{}, err
	}
	if !doublestar.ValidatePattern(query.Glob) {
		return Found{}, fmt.Errorf("the glob %q is malformed; use one like *.go or src/**/*.js", query.Glob)
	}
	follow, wait := p.index.ahead(ctx, func(files []string) ([]string, error) {
		return query.choose(ctx, Listing{Files: files, Skipped: Skipped{}}, p.index)
	}, match.plan)
	listing, err := p.walkEach(ctx, append([]string{query.Path}, query.Beside...), follow)
	if wait(); err != nil {
		return Found{}, err
	}
	paths, err := query.choose(ctx, listing, p.index)
	if err != nil {
		return Found{}, err
	}
	tallies, unread, err := p.count(ctx, query, match, paths)
	if err != nil {
		return Found{}, err
	}
	if query.Masks != nil {
		p.index.judgeSoon()
	}
	found := Found{Searched: len(paths), Ignored: listing.Ignored, Skipped: merge(listing.Skipped, unread)}
	for _, left := range unread {
		found.Searched -= len(left)
	}
	if page := found.paginate(query, paths, tallies); page != nil {
		err = p.fill(ctx, &found, query, match, paths, page)
	} else if found.Total == 0 {
		found.Named = named(ctx, match, paths)
	}
	return found, cmp.Or(err, ctx.Err())
}

// count gives each file's matching lines as tallies, which are small enough to keep for millions.
func (p *Project) count(ctx context.Context, query Query, match *matcher, paths []string) ([][]tally, Skipped, error) {
	tallies, room := make([][]tally, len(paths)), maskedCounts
	var unsure []string
	unread, err := p.index.scan(ctx, scan{paths, text.MaxSize, match.plan, query.minds(), func(i int, file *content) {
		file, sure := query.reading(ctx, match, file)
		style := styleOf(paths[i])
		data, signature := file.lines(query.ForEditor)
		match.scan(ctx, data, signature, func(found hit) { tallies[i] = append(tallies[i], tallyOf(style, found)) })
		if len(tallies[i]) > 0 && room > 0 {
			room -= len(data)
			if masked, hides := query.masked(ctx, match, paths[i], file); hides {
				tallies[i] = nil
				match.scan(ctx, masked, nil, func(found hit) { tallies[i] = append(tallies[i], tallyOf(style, found)) })
			}
		}
		if query.ForEditor {
			rankAsOne(tallies[i])
		}
		if !sure && len(tallies[i]) == 0 {
			unsure = append(unsure, paths[i])
		}
	}})
	if err == nil && len(unsure) > 0 {
		unread = merge(unread, Skipped{NotUTF8: unsure})
	}
	return tallies, unread, err
}

// fill scans the files of one page again, for the text of its lines.
func (p *Project) fill(ctx context.Context, found *Found, query Query, match *matcher, paths []string, page []pick) error {
	found.Matches = make([]Match, len(page))
	if query.ForEditor {
		found.Spans = make([]Span, len(page))
	}
	var files []string
	places := map[string]map[int][]int{} // by path and ordinal; a path is listed twice if Beside overlaps
	for at, one := range page {
		name := paths[one.file]
		if places[name] == nil {
			files, places[name] = append(files, name), map[int][]int{}
		}
		places[name][one.ordinal] = append(places[name][one.ordinal], at)
	}
	defer found.dropUnshown()
	_, err := p.index.scan(ctx, scan{files, text.MaxSize, match.plan, query.minds(), func(i int, file *content) {
		file, _ = query.reading(ctx, match, file)
		ordinal, wanted := 0, places[files[i]]
		data, signature := file.lines(query.ForEditor)
		if masked, hides := query.masked(ctx, match, files[i], file); hides {
			data, signature = masked, nil
		}
		match.scan(ctx, data, signature, func(one hit) {
			for _, at := range wanted[ordinal] {
				found.show(at, files[i], one)
			}
			ordinal++
		})
	}})
	return err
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
		case !q.fitsGlob(file):
		case q.Withhold != nil && q.Withhold(file), q.Guarded && secret[i] && !slices.Contains(q.Allowed, file):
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
	for batch := range slices.Chunk(paths, 256) {
		batch = slices.DeleteFunc(slices.Clone(batch), func(file string) bool { return strings.Contains(file, "\n") })
		match.scan(ctx, []byte(strings.Join(batch, "\n")), nil, func(one hit) { found = append(found, batch[one.number-1]) })
		if len(found) >= maxNamed {
			return found[:maxNamed]
		}
	}
	return found
}
