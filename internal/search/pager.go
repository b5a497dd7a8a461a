package search

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	excerptSize = 200
	excerptLead = 60 // bytes shown before a match that lies far into its line
	ellipsis    = "…"
)

// pager counts every match and keeps those of one page. Pages are cut by size, so where one starts is
// known only by measuring all before it.
type pager struct {
	Found
	match        *matcher
	wanted, size int
	used         int // bytes on the last page
	lastPath     string
	spans        bool
}

func newPager(query Query, match *matcher) *pager {
	return &pager{match: match, wanted: max(query.Page, 1), size: cmp.Or(query.PageSize, defaultPageSize), spans: query.ForEditor}
}

func (p *pager) add(ctx context.Context, path string, number int, line []byte) {
	heading := len(path) + len("\n")
	cost := len(strconv.Itoa(number)) + len("\t\n") + min(len(line), excerptSize+2*len(ellipsis))
	if path != p.lastPath {
		p.Files++
		p.used += heading
		p.lastPath = path
	}
	if p.Total == 0 || p.used+cost > p.size {
		p.Pages++
		p.used = heading
	}
	p.Total++
	p.used += cost
	if p.Pages == p.wanted {
		p.keep(ctx, path, number, line)
	}
}

func (p *pager) keep(ctx context.Context, path string, number int, line []byte) {
	found := p.match.index(ctx, line)
	if found == nil {
		return // the search was stopped
	}
	text, span := excerpt(line, found[0], found[1])
	p.Matches = append(p.Matches, Match{path, number, text})
	if p.spans {
		span.Column = 1 + utf16Length(string(line[:found[0]]))
		p.Spans = append(p.Spans, span)
	}
}

// excerpt cuts a long line around the match from start to end, and marks as much of that as is left.
func excerpt(line []byte, start, end int) (string, Span) {
	from, to, before, after := 0, len(line), "", ""
	if len(line) > excerptSize+2*len(ellipsis) {
		from = max(0, min(start-excerptLead, len(line)-excerptSize))
		to = from + excerptSize
	}
	for from > 0 && from < to && !utf8.RuneStart(line[from]) {
		from++
	}
	for to < len(line) && to > from && !utf8.RuneStart(line[to]) {
		to--
	}
	if from > 0 {
		before = ellipsis
	}
	if to < len(line) {
		after = ellipsis
	}
	upTo := func(offset int) string {
		return before + strings.ToValidUTF8(string(line[from:max(from, min(offset, to))]), "?")
	}
	return upTo(to) + after, Span{Start: utf16Length(upTo(start)), End: utf16Length(upTo(end))}
}

func utf16Length(s string) (units int) {
	for _, r := range s {
		units += utf16.RuneLen(r)
	}
	return units
}
