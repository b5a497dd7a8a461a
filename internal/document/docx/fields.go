package docx

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/document/officezip"
	"alcove/internal/document/prose"
)

// field is an open field: its code, and then its last result, which is what a reader sees.
type field struct {
	code  []byte
	start prose.Anchor
	// size is the story's at the start, by which an empty result shows.
	size int
	look prose.Look
	// state is that of a check box or a drop-down list.
	state  string
	inCode bool
	// nested is set for a field inside another's code.
	nested bool
}

// maxCode bounds what is kept of a field's code.
const maxCode = 8 << 10

func (r *reader) inCode() bool {
	last := len(r.fields) - 1
	return last >= 0 && (r.fields[last].inCode || r.fields[last].nested)
}

func (r *reader) fieldCode(more string) {
	if last := len(r.fields) - 1; last >= 0 {
		code := &r.fields[last].code
		*code = append(*code, more[:min(len(more), maxCode-len(*code))]...)
	}
}

func (r *reader) fieldMark(kind string) {
	const maxNested = 64
	last := len(r.fields) - 1
	switch {
	case kind == "begin" && last == maxNested:
		r.Fail(errors.New("its fields are nested too deeply"))
	case kind == "begin":
		r.fields = append(r.fields, field{
			start: r.out.Anchor(), size: r.out.Size(), look: r.look, state: r.formState(), inCode: true, nested: r.inCode(),
		})
	case last < 0:
	case kind == "separate":
		r.fields[last].inCode = false
	case kind == "end":
		ended := r.fields[last]
		r.fields = r.fields[:last]
		r.endField(ended)
	}
}

// endField makes a link of a field's result, or writes what Word draws for the kinds that store none.
func (r *reader) endField(f field) {
	kind, rest := argument(string(f.code))
	first, switches := argument(rest)
	switch kind = strings.ToUpper(kind); {
	case kind == "HYPERLINK" && !strings.HasPrefix(first, `\`):
		r.out.Link(f.start, first)
	case r.out.Size() > f.size && (f.state == "" || strings.TrimSpace(r.out.Since(f.start)) != ""):
	case f.state != "":
		r.words(f.state, f.look.Spelled())
	case kind == "SYMBOL":
		code, _ := strconv.ParseUint(first, 0, 16)
		_, named, _ := strings.Cut(switches, `\f`)
		font, _ := argument(named)
		r.words(prose.Symbol(rune(code), cmp.Or(prose.FontNamed(font), f.look.Private)), f.look.Spelled())
	case kind == "MACROBUTTON" || kind == "GOTOBUTTON":
		r.words(strings.TrimSpace(switches), f.look)
	case kind == "EQ":
		r.words("[equation: "+strings.TrimSpace(rest)+"]", f.look.Spelled())
	}
}

// argument cuts the first word, or words in quotes, from a field's code.
func argument(code string) (first, rest string) {
	code, quoted := strings.CutPrefix(strings.TrimSpace(code), `"`)
	end := " "
	if quoted {
		end = `"`
	}
	first, rest, _ = strings.Cut(code, end)
	return first, rest
}

// formState reads the state of a legacy form's check box or drop-down list.
func (r *reader) formState() (state string) {
	for child := range r.Children {
		form := r.Tree(child)
		if box := form.Child("checkBox"); box != nil {
			checked := cmp.Or(box.Child("checked"), box.Child("default"))
			state = prose.CheckBox(checked != nil && officezip.IsOn(checked.Attr("val")))
		}
		list := form.Child("ddList")
		if entries := slices.Collect(list.All("listEntry")); len(entries) > 0 {
			chosen := entries[officezip.Number(cmp.Or(list.Val("result"), list.Val("default")), 0, len(entries)-1)]
			state = fmt.Sprintf("%.255s", chosen.Attr("val"))
		}
	}
	return state
}

// control reads a content control, whose content is runs, paragraphs, cells or rows.
func (r *reader) control(content func()) {
	outer, checkBox := r.unfilled, ""
	for child := range r.Children {
		switch child.Name {
		case "sdtPr":
			properties := r.Tree(child)
			if box := properties.Child("checkbox"); box != nil {
				checkBox = prose.CheckBox(box.Child("checked") != nil && officezip.IsOn(box.Val("checked")))
			} else if prompt := properties.Child("showingPlcHdr"); prompt != nil {
				r.unfilled = officezip.IsOn(prompt.Attr("val"))
			}
		case "sdtContent":
			r.checkBox = cmp.Or(checkBox, r.checkBox)
			content()
		}
	}
	if checkBox != "" && r.checkBox != "" {
		r.words(checkBox, r.lookOf(runFormat{}).Spelled())
	}
	r.unfilled = outer
}
