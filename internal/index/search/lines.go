package search

import (
	"context"

	"alcove/internal/document/documentapi"
	"alcove/internal/index/search/trigram"
	"alcove/internal/workspace/text"
)

// lineSearch answers a Query for lines. It counts them in every file, and then reads those of one page again for their text.
type lineSearch struct {
	*Project
	query Query
	match *matcher
	// tallies has each file's matching lines, in a form small enough to keep for millions.
	tallies    map[string][]tally
	isDocument map[string]bool
	// room is how many more bytes are masked before their lines are counted.
	room int
}

// source is a file as a lineSearch sees it.
type source struct {
	*content
	path  string
	match *matcher
	// document is nil for a text file, and encoding is then the unusual one in which it is read, if any.
	document *document
	encoding string
}

func (s source) placeOf(found hit) Place {
	if s.document != nil {
		return s.document.placeOf(found.number, found.line[:found.start])
	}
	return Place{Label: s.encoding}
}

// scanned gives the text whose lines the hits count.
func (s source) scanned(masked []byte, forEditor bool) ([]byte, trigram.Signature) {
	if masked != nil {
		return masked, nil
	}
	return s.lines(forEditor && s.document == nil)
}

func (s source) scan(ctx context.Context, masked []byte, forEditor bool, report func(hit)) {
	data, signature := s.scanned(masked, forEditor)
	if s.document == nil {
		s.match.scan(ctx, data, signature, report)
		return
	}
	ownWords := func(found hit) {
		if s.document.isOwnWords(found) {
			report(found)
		}
	}
	broken := s.match.acrossBreaks(ctx, documentapi.Text{Lines: data, Breaks: s.document.Breaks})
	among(broken, ownWords, func(report func(hit)) { s.match.scan(ctx, data, signature, report) })
}

func (l *lineSearch) run(ctx context.Context, paths []string, found *Found) error {
	err := l.visit(ctx, l.query, paths, found, l.sources(ctx, func(file source) bool { return l.count(ctx, file) }))
	if err != nil {
		return err
	}
	tallies := make([][]tally, len(paths))
	for i := 0; i < len(paths) && len(l.tallies) > 0; i++ {
		tallies[i] = l.tallies[paths[i]]
	}
	if page := found.paginate(l.query, paths, tallies); page != nil {
		return l.fill(ctx, found, paths, page)
	}
	if found.Total == 0 {
		found.Named = named(ctx, l.match, paths)
	}
	return nil
}

// sources visits text files and documents alike. visit reports whether a file matched.
func (l *lineSearch) sources(ctx context.Context, visit func(source) bool) visitor {
	return visitor{
		texts: func(paths []string) (Skipped, error) {
			var unsure []string
			unread, err := l.index.scan(ctx, scan{paths, text.MaxSize, l.match.plan, l.match.marked.loose, l.query.minds(), func(i int, file *content) {
				match := l.match.of(paths[i])
				if match.loose != nil && match.loose.untags {
					match.loose.mask = func(words []byte) []byte { return l.query.redacted(paths[i], documentapi.Text{Lines: words}) }
				}
				file, encoding, sure := l.query.reading(ctx, match, file)
				if !visit(source{content: file, path: paths[i], match: match, encoding: encoding}) && !sure {
					unsure = append(unsure, paths[i])
				}
			}})
			if err == nil && len(unsure) > 0 {
				unread = merge(unread, Skipped{NotUTF8: unsure})
			}
			return unread, err
		},
		document: func(path string, file document) {
			l.isDocument[path] = true
			visit(source{content: file.content, path: path, match: l.match.marked, document: &file})
		},
	}
}

func (l *lineSearch) count(ctx context.Context, file source) bool {
	var tallies []tally
	style := styleOf(file.path)
	if file.document != nil {
		style = neverDefines
	}
	around := l.query.neighboursIn(file, nil)
	add := func(found hit) {
		one := tallyOf(style, found, file.placeOf(found))
		one.cost += around.cost(found.number)
		tallies = append(tallies, one)
	}
	if file.scan(ctx, nil, l.query.ForEditor, add); len(tallies) > 0 && l.room > 0 {
		l.room -= len(file.data)
		if masked := l.masked(ctx, file); masked != nil {
			tallies, around = nil, l.query.neighboursIn(file, masked)
			file.scan(ctx, masked, l.query.ForEditor, add)
		}
	}
	if l.query.ForEditor || l.query.hasContext() {
		rankAsOne(tallies)
	}
	if l.query.PerFile && len(tallies) > 0 {
		tallies = []tally{{mention, uint16(len("\t1000000"))}}
	}
	if len(tallies) > 0 {
		l.tallies[file.path] = tallies
	}
	return len(tallies) > 0
}

// masked is nil if no secret matters.
func (l *lineSearch) masked(ctx context.Context, file source) []byte {
	if file.document != nil && file.document.Languages != "" {
		return l.query.redacted(file.path, file.document.Text)
	}
	if masks := l.query.Masks; masks != nil && file.document != nil && len(file.document.Breaks) > 0 {
		if whole := file.document.Rejoined(); file.verdict.isPlain(file.path, whole) && (!masks.KnowsAny() || !masks.Knows(whole)) {
			return nil
		}
		return l.query.redacted(file.path, file.document.Text)
	}
	masked, _ := l.query.masked(ctx, file.match, file.path, file.content)
	return masked
}

func (l *lineSearch) fill(ctx context.Context, found *Found, paths []string, page []pick) error {
	found.Matches = make([]Match, len(page))
	if l.query.ForEditor {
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
	return l.reopen(ctx, files, l.isDocument, l.sources(ctx, func(file source) bool {
		ordinal, wanted, masked := 0, places[file.path], l.masked(ctx, file)
		around := l.query.neighboursIn(file, masked)
		file.scan(ctx, masked, l.query.ForEditor, func(one hit) {
			for _, at := range wanted[ordinal] {
				found.show(at, file.path, one, file.placeOf(one))
				found.Matches[at].Above, found.Matches[at].Below = around.shown(one.number)
			}
			ordinal++
		})
		if l.query.PerFile {
			for _, at := range wanted[0] {
				found.Matches[at].Count = ordinal
			}
		}
		return true
	}))
}
