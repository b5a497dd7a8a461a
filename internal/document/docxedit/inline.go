package docxedit

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"alcove/internal/document/docx"
	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

var (
	errGenerated = errors.New("the change touches text that is not typed in the document, such as a list's number, a heading's #, " +
		"a table's bars or a label in brackets. Keep that as read shows it")
	errObject = errors.New("the change touches a picture, an equation or a form's box, which cannot be changed as text. Keep its mark as read shows it")
	errLook   = errors.New("the change touches the marks of struck or raised text or of a link. Change only the words between " +
		"the marks, or delete them with all their marks")
	errNewMark = errors.New("the new text has the mark of a note or a comment in a new place. Such marks cannot be added or moved, so keep each " +
		"beside its words")
	errLocked = errors.New("the text is in a control that is locked, or is a check box or a list to choose from. Change it in Word")
	errBound  = errors.New("the text is in a control that Word fills from the document's properties, which would undo the change. Change it in Word")

	noteMarkPattern = regexp.MustCompile(noteMark)
)

// changeWords turns the characters of one paragraph, or of several that become one, into the wanted text.
func (e *editor) changeWords(chars []docx.Char, wanted string) error {
	if err := e.refuseTypedPicture(docx.Spell(chars), wanted); err != nil {
		return err
	}
	alike := func(start, end int) bool {
		return e.tracked && e.lookAlike(chars[start:end]) || isMarked(chars[start:end])
	}
	// From the end, so that each split moves only what has not been moved yet.
	for _, one := range slices.Backward(e.withWholeLinks(chars, compareWords(docx.Spell(chars), wanted, alike))) {
		replace := e.replace
		if one.link != nil {
			replace = e.replaceLink
		}
		if err := replace(chars, one); err != nil {
			return err
		}
	}
	return nil
}

func isMarked(chars []docx.Char) bool {
	return slices.ContainsFunc(chars, func(c docx.Char) bool { return c.Kind != docx.Letter })
}

func (e *editor) lookAlike(chars []docx.Char) bool {
	look := e.nodeOf(chars[0]).within("r").format().String()
	for i := 1; i < len(chars); i++ {
		if chars[i].Leaf != chars[i-1].Leaf && e.nodeOf(chars[i]).within("r").format().String() != look {
			return false
		}
	}
	return true
}

// A replacement is a change on its way into the file.
type replacement struct {
	change
	chars []docx.Char
	part  *part
	// removed has the nodes that go, and fields the fields that go whole.
	removed []*node
	fields  []*field
	// undecorated is set when marks go with their words, so that the new text must not have the look that they stood for.
	undecorated bool
	// startsWord is set when the text is added to the front of a word.
	startsWord bool
}

func (e *editor) replace(chars []docx.Char, c change) error {
	if err := e.pacer.Step(e.ctx); err != nil {
		return err
	}
	r := &replacement{change: c, chars: chars, part: e.partOf(chars[0])}
	if noteMarkPattern.MatchString(r.text) && !e.filling {
		return errNewMark
	}
	if !e.tracked && !e.filling && e.unmarked(r.text) == r.text {
		e.narrow(r)
	}
	if err := e.gather(r); err != nil {
		return err
	}
	if err := e.gatherFields(r); err != nil {
		return err
	}
	if r.text != "" {
		if err := e.insert(r); err != nil {
			return err
		}
	}
	e.expectGone(chars[r.start:r.end])
	e.erase(r.part, r.removed)
	for _, f := range r.fields {
		e.erase(r.part, e.pieces(r.part, f))
	}
	return e.err
}

// narrow leaves out the letters that the old and the new words share.
func (e *editor) narrow(r *replacement) {
	if isMarked(r.chars[r.start:r.end]) || slices.ContainsFunc(r.chars[r.start:r.end], func(c docx.Char) bool { return len(fieldsAround(e.nodeOf(c))) > 0 }) {
		return
	}
	start, end := r.start, r.end
	for r.start < r.end && strings.HasPrefix(r.text, string(r.chars[r.start].Rune)) {
		r.start, r.text = r.start+1, r.text[utf8.RuneLen(r.chars[r.start].Rune):]
	}
	for r.start < r.end && strings.HasSuffix(r.text, string(r.chars[r.end-1].Rune)) {
		r.end, r.text = r.end-1, r.text[:len(r.text)-utf8.RuneLen(r.chars[r.end-1].Rune)]
	}
	r.startsWord = r.start == start && r.end < end
}

// gather finds the nodes of the characters that go, and refuses those that cannot.
func (e *editor) gather(r *replacement) error {
	for i := r.start; i < r.end; i++ {
		switch c := r.chars[i]; c.Kind {
		case docx.Object:
			return errObject
		case docx.NoteMark, docx.CommentMark:
			e.keptMarks = true
		case docx.Decoration:
			r.undecorated = true
		case docx.Frame:
			if i == r.start || r.chars[i-1].Kind != docx.Frame {
				if err := e.joinAt(r.chars, i); err != nil {
					return err
				}
			}
		default:
			n := e.nodeOf(c)
			if err := e.checkControls(n); err != nil {
				return err
			}
			if len(r.removed) == 0 || r.removed[len(r.removed)-1] != n {
				r.removed = append(r.removed, n)
			}
		}
	}
	if r.undecorated && (r.cutsLook(r.start-1, r.start) || r.cutsLook(r.end, r.end-1) || len(r.removed) == 0) {
		return errLook
	}
	if inner, isPrompt := strings.CutPrefix(r.text, prose.PromptStart); isPrompt && r.undecorated {
		r.text = strings.Replace(inner, "]", "", 1)
	}
	return e.err
}

// cutsLook reports whether a character that stays has the same marks around it as one that goes.
func (r *replacement) cutsLook(stays, goes int) bool {
	if stays < 0 || stays == len(r.chars) {
		return false
	}
	inner := r.chars[goes]
	return r.chars[stays].Marked && (inner.Marked || inner.Kind == docx.Decoration) || r.chars[stays].Kind == docx.Decoration && inner.Marked
}

// checkControls refuses a change in a content control that would not keep it.
func (e *editor) checkControls(n *node) error {
	for control := n.within("sdt"); control != nil; control = control.parent.within("sdt") {
		settings := control.child("sdtPr")
		binding := settings.child("dataBinding", "x:dataBinding")
		switch {
		case e.filling:
			binding.remove()
		case strings.HasSuffix(strings.ToLower(settings.child("lock").attr("val")), "contentlocked") && settings.child("group") == nil,
			settings.child("x:checkbox", "dropDownList") != nil:
			return errLocked
		case binding != nil:
			return errBound
		}
	}
	return nil
}

// gatherFields finds the fields that go whole, and refuses a change to a part of one.
func (e *editor) gatherFields(r *replacement) error {
	before, after := e.nearestNode(r.chars, r.start-1, -1), e.nearestNode(r.chars, r.end, 1)
	for _, f := range fieldsAround(before) {
		if f.holds(after) && e.isComputed(f) {
			return f.refusal()
		}
	}
	var seen []*field
	for _, n := range r.removed {
		for _, f := range fieldsAround(n) {
			if slices.Contains(seen, f) {
				continue
			}
			seen = append(seen, f)
			whole := !f.holds(before) && !f.holds(after) && f.begin.within("p") == f.end.within("p") && f.kind() != "FORMTEXT"
			exceeds := r.undecorated || !f.holds(r.removed[0]) || !f.holds(r.removed[len(r.removed)-1])
			switch {
			case whole && (r.text == "" || exceeds):
				r.fields = append(r.fields, f)
			case e.isComputed(f):
				return f.refusal()
			}
		}
	}
	r.fields = slices.DeleteFunc(slices.Clone(r.fields), func(f *field) bool { return slices.Contains(r.fields, f.outer) })
	return nil
}

// nearestNode gives the first node from a character on, in one direction, within a paragraph.
func (e *editor) nearestNode(chars []docx.Char, from, step int) *node {
	for i := from; i >= 0 && i < len(chars) && chars[i].Kind != docx.Frame; i += step {
		if n := e.nodeOf(chars[i]); n != nil {
			return n
		}
	}
	return nil
}

// erase deletes nodes of runs, or marks them as deleted.
func (e *editor) erase(p *part, nodes []*node) {
	for len(nodes) > 0 {
		count := 1
		for count < len(nodes) && nodes[count-1].next == nodes[count] {
			count++
		}
		switch first, last := nodes[0], nodes[count-1]; {
		case first.within("del", "p").is("del") || first.parent == nil:
		case e.tracked:
			e.strike(p, e.splitBefore(p, e.splitAfter(p, first.within("r"), last), first))
		default:
			for _, n := range nodes[:count] {
				for letter := range n.children {
					n.place = max(n.place, letter.place)
				}
				n.blank()
			}
			p.spent = append(p.spent, nodes[:count]...)
		}
		p.changed, nodes = append(p.changed, nodes[0]), nodes[count:]
	}
}

// strike puts a run into a tracked deletion, which is the one before it if this edit has made that.
func (e *editor) strike(p *part, run *node) {
	if !run.prev.is("del") || !e.made[run.prev] {
		run.putBefore(e.revision(p, "del"))
	}
	run.prev.add(run)
	for child := range run.children {
		if child.is("t") {
			child.rename("delText")
		} else if child.is("instrText") {
			child.rename("delInstrText")
		}
	}
}

// isOn reads a setting that is on by being there.
func isOn(setting *node) bool { return setting != nil && officezip.IsOn(setting.attr("val")) }
