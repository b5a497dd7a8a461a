package odt

import (
	"cmp"
	"fmt"
	"strings"

	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

// levels is how deep lists and outlines go.
const levels = 10

type listLevel struct {
	// sample is how its number is written. A level that has a bullet writes only that.
	sample, prefix, suffix, bullet string
	// pattern is LibreOffice's "%1%.%2%)", which replaces prefix and suffix and can say more.
	pattern string
	// shown counts the levels in its number: 2 gives 1.1.
	start, shown int
}

type listStyle [levels]*listLevel

func readListStyle(r *officezip.Reader) *listStyle {
	// The cut keeps a huge affix from being copied for each item.
	short := func(name string) string { return prose.Plain(fmt.Sprintf("%.200s", kept(r, name))) }
	var style listStyle
	for child := range r.Children {
		r.Hold(entryCost)
		level := &listLevel{
			sample: short("num-format"), prefix: short("num-prefix"), suffix: short("num-suffix"), pattern: short("num-list-format"),
			start: officezip.Number(r.Attr("start-value"), 1, prose.MaxStart), shown: officezip.Number(r.Attr("display-levels"), 1, levels),
		}
		style[levelOf(r.Attr("level"))] = level
		if strings.HasPrefix(level.sample, "01,") {
			level.sample = "01"
		}
		if child.Name == "list-level-style-bullet" || child.Name == "list-level-style-image" {
			glyph, font := r.Attr("bullet-char"), prose.Font(0)
			for range r.Children {
				font = cmp.Or(font, prose.FontNamed(cmp.Or(r.Attr("font-family"), strings.TrimRight(r.Attr("font-name"), "1"))))
			}
			level.bullet = prose.Bullet(glyph, font)
		}
	}
	return &style
}

// levelOf turns a level from 1 into a depth from 0.
func levelOf(written string) int { return max(officezip.Number(written, 1, levels), 1) - 1 }

// counts has a list's latest number at each level.
type counts [levels]struct {
	value   int
	started bool
}

// lists has the counts that a later list may continue.
type lists struct {
	byID, byStyle map[string]*counts
	outline       counts
}

func newLists() lists { return lists{byID: map[string]*counts{}, byStyle: map[string]*counts{}} }

// item is the list item that is being read.
type item struct {
	counts *counts
	style  *listStyle
	// depth counts the lists around it, and is 0 outside any.
	depth int
	// waiting is set until its first paragraph has taken the number, which is restart if that is not empty.
	waiting bool
	restart string
}

func (r *reader) list() {
	outer, all := r.item, &r.doc.lists
	name, id := r.Attr("style-name"), r.Attr("id")
	inner := item{counts: outer.counts, style: cmp.Or(r.doc.styles.lists[name], outer.style), depth: min(outer.depth+1, levels)}
	if outer.depth == 0 {
		inner.counts = all.byID[r.Attr("continue-list")]
		if inner.counts == nil && r.Attr("continue-numbering") == "true" {
			inner.counts = all.byStyle[name]
		}
		if inner.counts == nil {
			inner.counts = new(counts)
		}
		if inner.style != nil {
			all.byStyle[name] = inner.counts
		}
	}
	if id != "" {
		r.Hold(entryCost + len(id))
		all.byID[id] = inner.counts
	}
	for child := range r.Children {
		// A list's header has no number.
		r.item = inner
		r.item.waiting, r.item.restart = child.Name == "list-item", r.Attr("start-value")
		r.item.style = cmp.Or(r.doc.styles.lists[r.Attr("style-override")], inner.style)
		r.blocks()
	}
	r.item = outer
	r.item.waiting = false
}

// next counts an item at a depth from 0, and gives its marker with a space, or "".
func (c *counts) next(style *listStyle, depth int, restart string) string {
	if style == nil || style[depth] == nil {
		return "- "
	}
	for i := range depth + 1 {
		if count := &c[i]; !count.started && style[i] != nil {
			count.value, count.started = style[i].start, true
		} else if i == depth {
			count.value++
		}
	}
	c[depth].value = officezip.Number(restart, c[depth].value, prose.MaxStart)
	clear(c[depth+1:])
	if marker := strings.TrimSpace(c.marker(style, depth)); marker != "" {
		return marker + " "
	}
	return ""
}

func (c *counts) marker(style *listStyle, depth int) string {
	level := style[depth]
	if level.bullet != "" {
		return level.bullet
	}
	var numbers []string
	pattern := level.pattern
	for i, shown := range style[:depth+1] {
		number := ""
		if shown != nil && shown.bullet == "" {
			number = prose.Number(c[i].value, shown.sample)
		}
		if number != "" && i > depth-level.shown {
			numbers = append(numbers, number)
		}
		if pattern != "" {
			pattern = strings.ReplaceAll(pattern, fmt.Sprint("%", i+1, "%"), number)
		}
	}
	if level.pattern != "" {
		return pattern
	}
	return level.prefix + strings.Join(numbers, ".") + level.suffix
}
