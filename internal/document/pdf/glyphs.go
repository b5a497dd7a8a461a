package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"alcove/internal/document/pdf/layout"
	"alcove/internal/document/pdf/pdfium"
	"alcove/internal/document/prose"
)

const (
	// maxCharacters is a hundred times what a full page has.
	maxCharacters = 500_000
	// lineEndHyphen is what PDFium puts for a hyphen that it takes to break a word.
	lineEndHyphen = 2
)

// pageText is what the text objects of a page show.
type pageText struct {
	glyphs []layout.Glyph
	// objects are the text objects that the glyphs come from.
	objects []int32
	// garbled says that text was left out, because the file does not say which characters its glyphs stand for.
	garbled bool
}

// widen gives a width to the text objects that have none, because their font is neither in the file nor in PDFium. It would
// pass over them otherwise. Text that is stroked is as wide as the stroke.
func (p *page) widen(texts []int32) {
	const stroked = 1
	var narrow []int32
	bounds := p.eachRecord("FPDFPageObj_GetBounds", len(texts), 4, 1, among(texts))
	for i, text := range texts {
		if bounds.float(4*i+2)-bounds.float(4*i) < 0.01 {
			narrow = append(narrow, text)
		}
	}
	if len(narrow) == 0 {
		return
	}
	p.each("FPDFTextObj_SetTextRenderMode", len(narrow), among(narrow), always(stroked))
	// The bounds are worked out again when an object is moved, even by nothing.
	identity := pdfium.BytesOf([]float32{1, 0, 0, 1, 0, 0})
	p.lend(identity, func(matrix int32) { p.each("FPDFPageObj_TransformF", len(narrow), among(narrow), always(matrix)) })
}

// readText puts the glyphs into room that the caller has no more use for.
func (p *page) readText(room []layout.Glyph) (text pageText) {
	p.textHandle = p.call("FPDFText_LoadPage", p.handle)
	count, list := int(max(p.call("FPDFText_CountChars", p.textHandle), 0)), always(p.textHandle)
	if count > maxCharacters {
		p.fail(errCrowded)
		return text
	}
	letters := p.each("FPDFText_GetUnicode", count, list, counting)
	// Spaces have no place worth asking for, and some are PDFium's own.
	visible := make([]int32, 0, count)
	for i, letter := range letters {
		if letter != ' ' && letter != '\r' && letter != '\n' && letter != '\t' && (letter < 0x80 || !isBlank(letter)) {
			visible = append(visible, int32(i))
		}
	}
	objects := p.each("FPDFText_GetTextObject", len(visible), list, among(visible))
	visible, objects, text.garbled = p.dropGarbled(letters, visible, objects)

	var firsts []int32
	for i, object := range objects {
		if i == 0 || object != objects[i-1] {
			firsts, text.objects = append(firsts, visible[i]), append(text.objects, object)
		}
	}
	text.glyphs = p.place(room, letters, visible, objects, p.styles(firsts, text.objects))
	return text
}

// place makes a glyph of each visible letter. Each has its object, and each run of one object has a style.
func (p *page) place(room []layout.Glyph, letters, visible, objects []int32, styles []style) []layout.Glyph {
	list := always(p.textHandle)
	p.eachWriting("FPDFText_GetCharOrigin", len(visible), 2, 8, list, among(visible))
	p.origins = readRoom(p.library, p.origins, 2*len(visible))
	origins := p.origins
	boxes := p.eachRecord("FPDFText_GetLooseCharBox", len(visible), 1, 4, list, among(visible))

	glyphs, current := slices.Grow(room[:0], len(visible)), -1
	for i := 0; i < len(visible); {
		if i == 0 || objects[i] != objects[i-1] {
			current++
		}
		style, x, y := &styles[current], origins[2*i], origins[2*i+1]
		left, top, right, bottom := boxes.float(4*i), boxes.float(4*i+1), boxes.float(4*i+2), boxes.float(4*i+3)
		// The letters of a ligature, and of a text that stands in for some glyphs, all start at one point.
		end := i + 1
		for ; end < len(visible) && origins[2*end] == x && origins[2*end+1] == y &&
			objects[end] == objects[i] && !isMark(letters[visible[end]]) && !isMark(letters[visible[i]]); end++ {
			right, top = max(right, boxes.float(4*end+2)), max(top, boxes.float(4*end+1))
		}
		advance := right - x
		if style.sin != 0 || style.cos != 1 {
			advance = (left+right-2*x)*style.cos + (top+bottom-2*y)*style.sin
		}
		if advance /= float64(end - i); !(advance >= 0 && advance < 1e5) {
			advance = 0
		}
		for at := i; at < end; at++ {
			along, index := advance*float64(at-i), visible[at]
			g := layout.Glyph{Rune: letters[index], Advance: advance, Size: style.size, Angle: style.angle}
			g.X, g.Y = p.shown.apply(x+along*style.cos, y+along*style.sin)
			g.Spaced = index > 0 && (at == 0 || visible[at-1] != index-1) && letters[index-1] != '\n'
			// What lies off the page has been cropped away.
			if !(g.X > -g.Size && g.X < p.width+g.Size && g.Y > -g.Size && g.Y < p.height+g.Size && g.Size > 0 && g.Size < 1e5) {
				continue
			}
			if last := len(glyphs) - 1; g.Rune >= 0xD800 && last >= 0 && utf16.DecodeRune(glyphs[last].Rune, g.Rune) != utf8.RuneError {
				glyphs[last].Rune, glyphs[last].Advance = utf16.DecodeRune(glyphs[last].Rune, g.Rune), glyphs[last].Advance+advance
			} else {
				glyphs = append(glyphs, g)
			}
		}
		i = end
	}
	return glyphs
}

func isBlank(letter rune) bool {
	return unicode.IsSpace(letter) || letter == 0x200B || letter == 0xFEFF
}
func isMark(letter rune) bool { return letter >= 0x300 && unicode.Is(unicode.Mn, letter) }

// A style is the size and direction of a text object. sin and cos are in the file's coordinates, and angle is as shown.
type style struct{ size, sin, cos, angle float64 }

func (p *page) styles(firsts, objects []int32) []style {
	styles, sizes := make([]style, len(firsts)), slices.Clone(p.eachRecord("FPDFTextObj_GetFontSize", len(objects), 1, 1, among(objects)))
	matrices := p.eachRecord("FPDFText_GetMatrix", len(firsts), 1, 6, always(p.textHandle), among(firsts))
	for i := range styles {
		size, m := sizes.float(i), matrices.matrix(i)
		scale := math.Copysign(math.Hypot(m.a, m.b), size)
		s := style{size: math.Abs(size * (m.a*m.d - m.b*m.c) / scale), sin: m.b / scale, cos: m.a / scale}
		s.angle = math.Atan2(s.cos*p.shown.b+s.sin*p.shown.d, s.cos*p.shown.a+s.sin*p.shown.c)
		styles[i] = s
	}
	return styles
}

// dropGarbled puts U+FFFD for the glyphs that stand for no character. Where that is more than a stray symbol, it leaves
// out the objects that have them, to be recognised from the page's picture.
func (p *page) dropGarbled(letters, visible, objects []int32) (_, _ []int32, dropped bool) {
	unknown, inRow := 0, 0
	for i, unmapped := range p.each("FPDFText_HasUnicodeMapError", len(visible), always(p.textHandle), among(visible)) {
		letter := &letters[visible[i]]
		if unmapped != 1 && ' ' < *letter && *letter < 0x7F {
			continue
		}
		if *letter>>8 == 0xF0 && unmapped != 1 {
			*letter = p.symbol(*letter, visible[i])
		}
		if *letter = knownAs(*letter, unmapped == 1); *letter == utf8.RuneError {
			if unknown++; i > 0 && letters[visible[i-1]] == utf8.RuneError && visible[i-1] == visible[i]-1 {
				inRow++
			}
		}
	}
	if inRow < 8 && 2*unknown <= len(visible) {
		return visible, objects, false
	}
	balance := map[int32]int{}
	for i, object := range objects {
		if balance[object]--; letters[visible[i]] == utf8.RuneError {
			balance[object] += 4
		}
	}
	kept := 0
	for i, object := range objects {
		if balance[object] < 0 {
			visible[kept], objects[kept] = visible[i], object
			kept++
		}
	}
	return visible[:kept], objects[:kept], true
}

// spacedNumber turns Wingdings2, as a PDF names it, into Wingdings 2.
var spacedNumber = strings.NewReplacer("2", " 2", "3", " 3")

// symbol gives what a symbol font draws for a character of the private range, where office programs put its codes.
func (p *page) symbol(letter rune, index int32) rune {
	const maxName = 128
	room := p.reserve(maxName)
	if size := p.call("FPDFText_GetFontInfo", p.textHandle, index, room, maxName, 0); 1 < size && size <= maxName {
		name := string(readRoom[byte](p.library, nil, int(size-1)))
		name, _, _ = strings.Cut(name[strings.IndexByte(name, '+')+1:], "-")
		if drawn := []rune(prose.Symbol(letter, prose.FontNamed(spacedNumber.Replace(name)))); len(drawn) == 1 {
			return drawn[0]
		}
	}
	return letter
}

// knownAs gives the character to write for one of PDFium's.
func knownAs(letter rune, unmapped bool) rune {
	switch {
	case unmapped:
		return utf8.RuneError
	case letter == lineEndHyphen, letter == 0xAD:
		return '-'
	case letter < 0 || letter > unicode.MaxRune || letter|1 == 0xFFFF || unicode.In(letter, unicode.Cc, unicode.Co):
		return utf8.RuneError
	}
	return letter
}
