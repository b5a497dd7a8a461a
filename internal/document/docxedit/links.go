package docxedit

import (
	"regexp"
	"slices"
	"strings"

	"alcove/internal/document/docx"
)

const (
	webAddress  = `(?:https?://|mailto:)[^\s"<>\\]*[^\s"<>\\.,;:!?)\]]`
	mailAddress = `[\pL\d._%+'-]+@[\pL\d-]+(?:\.[\pL\d-]+)+`
)

// addressPattern finds a link as the reader spells it: a label and an address, or an address alone.
var addressPattern = regexp.MustCompile(`\[([^\]\n]+)\]\(((?:https?://|mailto:)[^\s"<>\\]+)\)|` + webAddress + `|` + mailAddress)

// A link is the characters from start to end, with its brackets and its address if it is labelled.
type link struct {
	start, end int
	labelled   bool
}

// linkOf gives the element or the start of the field that makes a character a link, or nil.
func (e *editor) linkOf(c docx.Char) *node {
	leaf := e.leafOf(c)
	for _, f := range fieldsAround(leaf) {
		if f.kind() == "HYPERLINK" {
			return f.begin
		}
	}
	if around := leaf.within("hyperlink", "p"); around.is("hyperlink") {
		return around
	}
	return nil
}

// linksIn lists the links that show where they lead.
func (e *editor) linksIn(chars []docx.Char) (links []link) {
	for start, end := 0, 0; start < len(chars); start = end {
		owner := e.linkOf(chars[start])
		for end++; end < len(chars) && (chars[end].Leaf == chars[end-1].Leaf || e.linkOf(chars[end]) == owner); {
			end++
		}
		if owner == nil || isMarked(chars[start:end]) {
			continue
		}
		closed := end
		for i := end; i < len(chars) && chars[i].Kind == docx.Decoration; i++ {
			if chars[i].Rune == ')' {
				closed = i + 1
			}
		}
		found := link{start, end, start > 0 && chars[start-1].Kind == docx.Decoration && closed > end}
		if found.labelled {
			found.start, found.end = start-1, closed
		}
		if text := docx.Spell(chars[found.start:found.end]); addressPattern.FindString(text) == text {
			links = append(links, found)
		}
	}
	return links
}

// withWholeLinks makes one change of all that give a link another address. Changing only what is shown would leave
// a new address that leads to the old one.
func (e *editor) withWholeLinks(chars []docx.Char, changes []change) []change {
	for _, l := range e.linksIn(chars) {
		first := slices.IndexFunc(changes, func(c change) bool { return c.end >= l.start })
		if first < 0 || changes[first].start > l.end {
			continue
		}
		whole, last := change{start: min(l.start, changes[first].start)}, first
		for whole.end = whole.start; last < len(changes) && changes[last].start <= l.end && changes[last].link == nil; last++ {
			whole.text += docx.Spell(chars[whole.end:changes[last].start]) + changes[last].text
			whole.end = changes[last].end
		}
		if whole.end < l.end {
			whole.text, whole.end = whole.text+docx.Spell(chars[whole.end:l.end]), l.end
		}
		if pieces := relinked(docx.Spell(chars[l.start:l.end]), l, whole); last > first && pieces != nil {
			changes = slices.Replace(changes, first, last, pieces...)
		}
	}
	return changes
}

// relinked cuts a change around a link into the text before it, the new link, and the text after. It gives nil if the address stays.
func relinked(old string, l link, whole change) []change {
	at := addressPattern.FindStringIndex(whole.text)
	if at == nil && (l.labelled || strings.TrimSpace(whole.text) == "" || strings.Contains(whole.text, "\n")) {
		return nil
	}
	if at != nil && whole.text[at[0]] != '[' && strings.HasSuffix(whole.text[:at[0]], "](") { // no address that Word could open
		return nil
	}
	middle := change{l.start, l.end, whole.text, new("")}
	before, after := change{start: whole.start, end: l.start}, change{start: l.end, end: whole.end}
	if at != nil {
		_, was := splitLink(old)
		before.text, after.text = whole.text[:at[0]], whole.text[at[1]:]
		if middle.text, *middle.link = splitLink(whole.text[at[0]:at[1]]); *middle.link == was {
			return nil
		}
	}
	return slices.DeleteFunc([]change{before, middle, after}, func(c change) bool { return c.start == c.end && c.text == "" })
}

func splitLink(spelled string) (label, address string) {
	if parts := addressPattern.FindStringSubmatch(spelled); parts[1] != "" {
		return parts[1], parts[2]
	}
	if !strings.Contains(spelled, ":") {
		return spelled, "mailto:" + spelled
	}
	return spelled, spelled
}

// replaceLink deletes a link and writes the new one as a field, which unlike a relationship can be tracked.
func (e *editor) replaceLink(chars []docx.Char, c change) error {
	label := slices.DeleteFunc(slices.Clone(chars[c.start:c.end]), func(one docx.Char) bool { return one.Kind != docx.Letter })
	p, last := e.partOf(label[0]), e.nodeOf(label[len(label)-1])
	format := e.formatOf(e.nodeOf(label[0]).within("r").format())
	if *c.link == "" {
		format.without("rStyle", "color", "u")
	}
	runs := []*node{e.newRuns(p, c.text, format, e.placeNear(label[0].At))}
	if *c.link != "" {
		runs = p.linkField(*c.link, runs[0], func(run *node) *node { return e.asInsertion(p, run) })
	}
	at := outside(last, true)
	for _, run := range runs {
		e.put(p, at, runOrInsertion(at.node), run)
		at = point{run, true}
	}
	// Within the old link's text, so that it comes between what is added before and after that.
	e.expect(chars[c.start+1].At, inLine, label[0], c.text)
	return e.replace(chars, change{start: c.start, end: c.end})
}

// linkField puts the runs of a field around a label. Each of them goes through wrap.
func (p *part) linkField(address string, label *node, wrap func(run *node) *node) []*node {
	runOf := func(child *node) *node { return wrap(p.element("r").add(child)) }
	mark := func(kind string) *node { return runOf(p.element("fldChar", "fldCharType", kind)) }
	return []*node{mark("begin"), runOf(p.textElement("instrText", ` HYPERLINK "`+address+`" `)), mark("separate"), label, mark("end")}
}
