package rtf

import (
	"slices"
	"strings"

	"alcove/internal/document/prose"
)

// destination says what becomes of a group's text.
type destination uint8

const (
	shown destination = iota
	ignored
	fontTable
	pageTag
)

var (
	characters = map[string]string{
		"emdash": "—", "endash": "–", "bullet": "•", "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”",
		"emspace": " ", "enspace": " ", "qmspace": " ",
	}
	noteKinds = map[string]string{
		"footnote": "footnote", "annotation": "comment", "header": "Header", "headerl": "Header", "headerr": "Header", "headerf": "Header",
		"footer": "Footer", "footerl": "Footer", "footerr": "Footer", "footerf": "Footer",
	}
	// wordless are the groups that hold no text to show, though they need not be marked as optional.
	wordless = strings.Fields("colortbl stylesheet info listtable listoverridetable revtbl fldinst sp shprslt nonshppict " +
		"nonesttables objdata xe tc ftnsep ftnsepc aftnsep aftnsepc")
	// wordy are the optional groups that are read.
	wordy = strings.Fields("shpinst shppict nesttableprops")
)

// checkBox is the state of a form's field, which has no text for it.
type checkBox struct{ is, preset bool }

func (r *reader) word(word string, value int) {
	optional := r.optional
	if r.optional = false; word == "u" {
		r.unicode(value)
		return
	}
	r.flush()
	switch {
	case strings.HasPrefix(word, "ff") && !optional:
		r.formField(word, value)
	case r.kind == ignored:
	case word == "htmltag" && r.wrapsPage:
		r.kind = pageTag
	case noteKinds[word] != "" && r.note == "":
		r.note, r.out, r.inTable, r.look = noteKinds[word], &flow{Story: r.out.Sub()}, false, prose.Look{}
	case word == "pict":
		r.mark(prose.Picture(""))
		r.kind = ignored
	case optional && !slices.Contains(wordy, word), slices.Contains(wordless, word):
		r.kind = ignored
	case characters[word] != "":
		r.write(characters[word], r.look)
	default:
		r.setting(word, value)
		r.format(word, value != 0)
		r.structure(word, value)
	}
}

func (r *reader) setting(word string, value int) {
	switch word {
	case "fonttbl":
		r.kind = fontTable
	case "ansicpg":
		if value != 0 {
			r.codePage = value
		}
	case "mac":
		r.codePage = charsetPages[77]
	case "deff":
		r.defaultFont, r.font = value, value
	case "f":
		r.font = value
	case "fcharset":
		r.currentFont().codePage = charsetPages[value]
	case "uc":
		r.fallback = max(value, 0)
	case "fromhtml":
		r.wrapsPage = true
	case "htmlrtf":
		r.notPage = value != 0
	}
}

func (r *reader) format(word string, on bool) {
	switch word {
	case "plain":
		r.look, r.font, r.deleted = prose.Look{}, r.defaultFont, false
	case "strike", "striked":
		r.look.Struck = on
	case "v":
		r.look.Hidden = on
	case "caps":
		r.look.Caps = on
	case "deleted", "mvf":
		r.deleted = on
	case "super", "up", "sub", "dn", "nosupersub":
		if r.look.Shift = 0; on {
			r.look.Shift = map[string]prose.Shift{"super": prose.Raised, "up": prose.Raised, "sub": prose.Lowered, "dn": prose.Lowered}[word]
		}
	}
}

func (r *reader) structure(word string, value int) {
	switch word {
	case "pard":
		r.inTable, r.outline = false, 0
	case "intbl":
		r.inTable = true
	case "outlinelevel":
		r.outline = min(max(value, 0), 9) + 1
	case "tab":
		r.mark("\t")
	case "line":
		r.mark("\n")
	case "nestcell":
		r.mark("; ")
	case "par", "sect", "page", "nestrow":
		const bodyText = 10
		switch {
		case !r.isShown():
			r.mark("\n")
		case r.outline > 0 && r.outline < bodyText && !r.inTable:
			r.out.story(false).EndHeading(r.outline, "")
		default:
			r.out.story(r.inTable).EndLine("")
		}
	default:
		if r.isShown() && !r.out.tableWord(word, value) {
			r.fail(errTooLarge)
		}
	}
}

// formField writes a check box when its result comes. A result of 25 stands for the preset, which may follow.
func (r *reader) formField(word string, value int) {
	const asPreset = 25
	switch {
	case word == "fftype":
		r.checkBox = checkBox{is: value == 1}
	case !r.checkBox.is:
	case word == "ffres" && value == asPreset:
		r.checkBox.preset = true
	case word == "ffres", word == "ffdefres" && r.checkBox.preset:
		r.checkBox = checkBox{}
		r.out.story(r.inTable).Write(prose.CheckBox(value == 1), prose.Look{})
	}
}

func (r *reader) endNote(inner group) {
	inner.out.end()
	content := inner.out.Join(" ")
	if content == "" || !r.isShown() {
		return
	}
	if r.notes[inner.note] = append(r.notes[inner.note], content); slices.Contains(prose.NoteKinds, inner.note) {
		r.mark(prose.NoteMark(inner.note, len(r.notes[inner.note])))
	}
}
