package docx

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

// levels is how deep Word's lists and outlines go.
const levels = 9

type listLevel struct {
	// sample is how its number is written. A level that has a bullet writes that instead of its pattern.
	sample, pattern, bullet string
	style                   string
	// restart is the number of levels above it that start it again.
	restart int
	legal   bool
}

// counter is one level's latest number. Lists made from one abstract list count on together.
type counter struct {
	value   int
	started bool
}

type list struct {
	levels [levels]*listLevel
	counts *[levels]counter
	// starts replace the levels' own. restarts marks those that have yet to interrupt the shared count.
	starts   [levels]int
	restarts [levels]bool
}

// lists holds a document's lists by id.
type lists map[string]*list

// definition is a list as it is written: an abstract one, or one that is made from that and overrides some of it.
type definition struct {
	list
	overridden [levels]bool
	// abstract is the id of what it is made from, and link the style whose list an abstract one stands for.
	abstract, link string
}

func (d *docx) readLists() {
	abstracts, concrete := map[string]*definition{}, map[string]*definition{}
	d.readFirst("numbering", func(r *officezip.Reader) {
		for child := range r.Children {
			switch child.Name {
			case "abstractNum":
				id := r.Setting("abstractNumId")
				abstracts[id] = d.define(id, r.Tree(child))
			case "num":
				id := r.Setting("numId")
				concrete[id] = d.define(id, r.Tree(child))
			}
		}
	})
	d.lists = lists{}
	for id, own := range concrete {
		abstract := abstracts[own.abstract]
		if abstract != nil && abstract.link != "" {
			abstract = abstracts[cmp.Or(concrete[d.styles.byID[abstract.link].list], own).abstract]
		}
		if abstract == nil {
			continue
		}
		own.counts, d.lists[id] = abstract.counts, &own.list
		for i := range levels {
			if own.levels[i] = cmp.Or(own.levels[i], abstract.levels[i]); !own.overridden[i] {
				own.starts[i] = abstract.starts[i]
			}
		}
	}
}

func (d *docx) define(id string, written *officezip.Node) *definition {
	l := &definition{list: list{counts: new([levels]counter)}, abstract: written.Val("abstractNumId"), link: written.Val("numStyleLink")}
	d.Hold(2*entryCost + len(id) + len(l.abstract) + len(l.link))
	for _, child := range written.Children() {
		index := officezip.Number(child.Attr("ilvl"), 0, levels-1)
		level := child.Child("lvl")
		if child.Name == "lvl" {
			level = child
		}
		if level != nil {
			l.levels[index], l.overridden[index] = newLevel(index, level), true
			l.starts[index] = officezip.Number(level.Val("start"), 0, prose.MaxStart)
			d.Hold(entryCost + len(l.levels[index].pattern) + len(l.levels[index].style))
		}
		if start := child.Child("startOverride"); start != nil {
			l.starts[index], l.restarts[index], l.overridden[index] = officezip.Number(start.Attr("val"), 0, prose.MaxStart), true, true
		}
	}
	return l
}

var numberSamples = map[string]string{
	"none": "", "decimalZero": "01", "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I",
}

func newLevel(index int, written *officezip.Node) *listLevel {
	level := &listLevel{
		// The cut keeps a huge pattern from being copied for each item.
		pattern: prose.Plain(fmt.Sprintf("%.200s", written.Val("lvlText"))),
		sample:  "1",
		style:   written.Val("pStyle"),
		restart: officezip.Number(written.Val("lvlRestart"), index, levels),
		legal:   written.Child("isLgl") != nil && officezip.IsOn(written.Val("isLgl")),
	}
	format := written.Val("numFmt")
	if sample, ok := numberSamples[format]; ok {
		level.sample = sample
	}
	if format == "bullet" {
		level.bullet = prose.Bullet(level.pattern, prose.FontNamed(written.Child("rPr", "rFonts").Attr("ascii")))
	}
	return level
}

// next counts an item and gives its marker and depth. A paragraph that names no level has the one tied to its style.
func (all lists) next(id, level, styleID string) (marker string, depth int) {
	l := all[id]
	if l == nil || id == "0" {
		return "", 0
	}
	for i, candidate := range l.levels {
		if candidate != nil && styleID != "" && candidate.style == styleID {
			depth = i
		}
	}
	depth = officezip.Number(level, depth, levels-1)
	l.count(depth)
	if marker = l.marker(depth); marker != "" {
		marker += " "
	}
	return marker, depth
}

func (l *list) count(depth int) {
	for i := range depth + 1 {
		if !l.counts[i].started || i == depth && l.restarts[i] {
			l.counts[i], l.restarts[i] = counter{l.starts[i], true}, false
		} else if i == depth {
			l.counts[i].value++
		}
	}
	for i := depth + 1; i < levels; i++ {
		if l.levels[i] == nil || depth < l.levels[i].restart {
			l.counts[i].started = false
		}
	}
}

func (l *list) marker(depth int) string {
	level := l.levels[depth]
	if level == nil {
		return "-"
	}
	if level.bullet != "" {
		return level.bullet
	}
	marker := level.pattern
	for i, shown := range l.levels {
		place := "%" + strconv.Itoa(i+1)
		if shown == nil || !strings.Contains(marker, place) {
			continue
		}
		sample := shown.sample
		if level.legal && sample != "01" {
			sample = "1"
		}
		marker = strings.ReplaceAll(marker, place, prose.Number(l.counts[i].value, sample))
	}
	return strings.TrimSpace(marker)
}
