package newdocx

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"

	"alcove/internal/document/alphabet"
)

// run is a span in one direction. Word orders text by the marks on its runs, and not by its letters.
type run struct {
	span
	rightToLeft bool
}

// byDirection joins the spans that look alike, and cuts them where the direction changes. What stands between letters
// of two directions takes the paragraph's, except that figures stay with the Latin word before them.
func byDirection(spans []span, paragraph bool) (runs []run) {
	var directions []bool
	before, open := paragraph, 0
	settle := func(after bool) {
		for ; open < len(directions); open++ {
			directions[open] = before == after && before || before != after && paragraph
		}
	}
	for _, one := range spans {
		for _, char := range one.text {
			rightToLeft, has := alphabet.DirectionOf(char)
			if has = has || !before && unicode.IsDigit(char); has {
				settle(rightToLeft)
				before, open = rightToLeft, open+1
			}
			directions = append(directions, rightToLeft)
		}
	}
	settle(paragraph)
	var text strings.Builder
	start := func(next run) {
		if text.Len() > 0 {
			runs[len(runs)-1].text = text.String()
			text.Reset()
		}
		runs = append(runs, next)
	}
	for _, one := range spans {
		if one.drawing != "" {
			start(run{span: one})
		}
		for _, char := range one.text {
			if text.Len() == 0 || runs[len(runs)-1].look != one.look || runs[len(runs)-1].rightToLeft != directions[0] {
				start(run{span{look: one.look}, directions[0]})
			}
			text.WriteRune(char)
			directions = directions[1:]
		}
	}
	start(run{})
	return runs[:len(runs)-1]
}

// defaults picks the fonts and languages for the scripts in a text. The same Han character has another shape in Japan.
func defaults(source []byte) string {
	has := func(scripts ...*unicode.RangeTable) bool {
		return bytes.ContainsFunc(source, func(char rune) bool { return char > unicode.MaxLatin1 && unicode.In(char, scripts...) })
	}
	font, asian, complexScript := "Microsoft YaHei", "zh-CN", "ar-SA"
	if has(unicode.Hiragana, unicode.Katakana) {
		font, asian = "Yu Gothic", "ja-JP"
	} else if has(unicode.Hangul) {
		font, asian = "Malgun Gothic", "ko-KR"
	}
	if has(unicode.Hebrew) {
		complexScript = "he-IL"
	}
	return fmt.Sprintf(`<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:eastAsia="%s" w:cs="Arial"/>`+
		`<w:sz w:val="21"/><w:szCs w:val="21"/><w:lang w:eastAsia="%s" w:bidi="%s"/></w:rPr></w:rPrDefault>`+
		`<w:pPrDefault><w:pPr><w:spacing w:after="160" w:line="276" w:lineRule="auto"/></w:pPr></w:pPrDefault></w:docDefaults>`, font, asian, complexScript)
}
