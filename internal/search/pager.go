package search

import (
	"cmp"
	"context"
	"strconv"
	"strings"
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
}

func newPager(query Query, match *matcher) *pager {
	return &pager{match: match, wanted: max(query.Page, 1), size: cmp.Or(query.PageSize, defaultPageSize)}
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
		p.Matches = append(p.Matches, Match{path, number, p.excerpt(ctx, line)})
	}
}

func (p *pager) excerpt(ctx context.Context, line []byte) string {
	from, to, before, after := 0, len(line), "", ""
	if len(line) > excerptSize+2*len(ellipsis) {
		from = max(0, min(p.match.index(ctx, line)-excerptLead, len(line)-excerptSize))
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
	return before + strings.ToValidUTF8(string(line[from:to]), "?") + after
}
