package docx

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	// levels is how deep Word's lists and outlines go.
	levels   = 9
	maxStart = 1 << 30
)

type numberingPart struct {
	Abstracts []struct {
		ID     string      `xml:"abstractNumId,attr"`
		Link   setting     `xml:"numStyleLink"`
		Levels []listLevel `xml:"lvl"`
	} `xml:"abstractNum"`
	Lists []listDefinition `xml:"num"`
}

type listDefinition struct {
	ID        string  `xml:"numId,attr"`
	Abstract  setting `xml:"abstractNumId"`
	Overrides []struct {
		Index string     `xml:"ilvl,attr"`
		Start *setting   `xml:"startOverride"`
		Level *listLevel `xml:"lvl"`
	} `xml:"lvlOverride"`
}

type listLevel struct {
	Index   string   `xml:"ilvl,attr"`
	Start   setting  `xml:"start"`
	Format  setting  `xml:"numFmt"`
	Pattern setting  `xml:"lvlText"`
	Style   setting  `xml:"pStyle"`
	Restart setting  `xml:"lvlRestart"`
	Legal   *setting `xml:"isLgl"`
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

func newLists(numbering numberingPart, named styles) lists {
	abstracts, links, abstractOf := map[string]list{}, map[string]string{}, map[string]string{}
	for _, abstract := range numbering.Abstracts {
		shared := list{counts: new([levels]counter)}
		for _, level := range abstract.Levels {
			shared.setLevel(number(level.Index, 0, levels-1), &level)
		}
		abstracts[abstract.ID], links[abstract.ID] = shared, abstract.Link.Val
	}
	for _, definition := range numbering.Lists {
		abstractOf[definition.ID] = definition.Abstract.Val
	}
	all := lists{}
	for _, definition := range numbering.Lists {
		id := definition.Abstract.Val
		if links[id] != "" {
			id = abstractOf[named[links[id]].list]
		}
		if abstract, ok := abstracts[id]; ok {
			all[definition.ID] = abstract.overridden(definition)
		}
	}
	return all
}

func (l *list) setLevel(index int, level *listLevel) {
	l.levels[index], l.starts[index] = level, number(level.Start.Val, 0, maxStart)
}

func (l *list) overridden(definition listDefinition) *list {
	own := *l
	for _, override := range definition.Overrides {
		index := number(override.Index, 0, levels-1)
		if override.Level != nil {
			own.setLevel(index, override.Level)
		}
		if override.Start != nil {
			own.starts[index], own.restarts[index] = number(override.Start.Val, 0, maxStart), true
		}
	}
	return &own
}

// next counts an item and gives its marker and depth. A paragraph that names no level has the one tied to its style.
func (all lists) next(id, level, styleID string) (marker string, depth int) {
	l := all[id]
	if l == nil || id == "0" {
		return "", 0
	}
	for i, candidate := range l.levels {
		if candidate != nil && styleID != "" && candidate.Style.Val == styleID {
			depth = i
		}
	}
	depth = number(level, depth, levels-1)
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
		if l.levels[i] == nil || depth < number(l.levels[i].Restart.Val, i, levels) {
			l.counts[i].started = false
		}
	}
}

func (l *list) marker(depth int) string {
	level := l.levels[depth]
	if level == nil || level.Format.Val == "bullet" {
		return "-"
	}
	// The cut keeps a huge pattern from being copied for each item.
	marker := fmt.Sprintf("%.200s", level.Pattern.Val)
	for i, shown := range l.levels {
		if shown == nil {
			continue
		}
		format := shown.Format.Val
		if level.Legal != nil && isOn(level.Legal.Val) && format != "decimalZero" {
			format = "decimal"
		}
		marker = strings.ReplaceAll(marker, "%"+strconv.Itoa(i+1), spell(l.counts[i].value, format))
	}
	return strings.TrimSpace(marker)
}

// spell writes a number in a list's format, or in digits where it does not know the format.
func spell(n int, format string) string {
	const maxLetters, maxRoman = 26 * 30, 3999
	switch {
	case format == "none":
		return ""
	case format == "decimalZero":
		return fmt.Sprintf("%02d", n)
	case format == "upperLetter" || format == "upperRoman":
		return strings.ToUpper(spell(n, strings.Replace(format, "upper", "lower", 1)))
	case format == "lowerLetter" && n > 0 && n <= maxLetters:
		return strings.Repeat(string(rune('a'+(n-1)%26)), (n-1)/26+1)
	case format == "lowerRoman" && n > 0 && n <= maxRoman:
		return roman(n)
	}
	return strconv.Itoa(n)
}

func roman(n int) string {
	digits := [...]string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}
	place := func(digit int, one, five, ten string) string {
		return strings.NewReplacer("i", one, "v", five, "x", ten).Replace(digits[digit])
	}
	return strings.Repeat("m", n/1000) + place(n/100%10, "c", "d", "m") + place(n/10%10, "x", "l", "c") + digits[n%10]
}
