package cite

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"alcove/internal/platform/lazyregexp"
)

// mention is a file's name in a reply. Its path is empty if no one file has that name.
type mention struct {
	Span
	// whole takes in a link's target.
	whole      Span
	name, path string
	place      *pointer
}

// pointer is a page, a line or a cell as a reply names it.
type pointer struct {
	Span
	Place
	// last ends a range of pages or lines.
	last int
	of   *mention
}

// longestName is how far before its extension a name may begin.
const longestName = 300

var (
	extension = lazyregexp.New(`[^\s.]\.[A-Za-z][A-Za-z0-9]{0,7}`)
	lastToken = lazyregexp.New(`[\pL\pM\pN_./~-]+$`)
	// position is written onto a name: a.pdf#page=3, a.txt:12, a.txt#L12.
	position = lazyregexp.New(`^(?:#(?:page|slide|p)[=-]?(\d+)|(?::|#L)(\d+)(?:[-:]L?(\d+))?)`)
	// bareNumber is as in "(a.pdf, 3)".
	bareNumber = lazyregexp.New("^[`*_]*, (\\d{1,5})[)\\]]")
	numbered   = lazyregexp.New(`([\p{Latin}\p{Cyrillic}]+)(\.?)[:*]*[ \x{A0}]?\**(\d{1,7})(?: ?[-–] ?(\d{1,7}))?\b|第 ?(\d{1,5}) ?[页頁]|(\d{1,5}) ?ページ`)
	sheetCell  = lazyregexp.New(`(?:'([^'\n]+)'|([\pL\pN_]+))!\$?([A-Z]{1,3})\$?(\d{1,7})(?::\$?[A-Z]{1,3}\$?\d+)?\b`)
	bareCell   = lazyregexp.New("(?i:cells?|zelle|cellule|celda) [`*]*([A-Z]{1,3}\\d{1,7})\\b|[,(|] ?[`*]*([A-Z]{1,3}\\d{1,7})[`*]* ?(?:[.,;)|]|$)")
	sheetName  = lazyregexp.New("(?i:sheet|blatt|feuille|hoja) (?:[\"“'`*]+([^\"”'`*\n]+)[\"”'`*]+|([\\p{Lu}\\d][\\pL\\pN_]*))")
	onlyNumber = lazyregexp.New(`^[ *]*(\d{1,7})(?: ?[-–] ?(\d{1,7}))?[ *]*$`)
)

// A number beside a name may as well be a clause's or a year, so only these units make it a place.
var (
	pageUnits = strings.Fields("p pp pg page pages slide slides s. seite seiten folie página páginas pág pag pagina diapositive diapositiva sida side strona стр страница")
	lineUnits = strings.Fields("l. ll. ln line lines zeile zeilen ligne lignes línea líneas linha riga regel строка")
)

// names tells which file a name stands for.
type names struct {
	// read are the conversation's files, which win over their namesakes.
	read   []string
	list   func() []string
	byName map[string][]string
}

func nameKey(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// resolve takes a path, or the end of one. It reports whether any file has it, though several may.
func (n *names) resolve(written string) (file string, exists bool) {
	if n.byName == nil {
		n.byName = map[string][]string{}
		for _, one := range slices.Concat(n.read, n.list()) {
			if key := nameKey(path.Base(one)); !slices.Contains(n.byName[key], one) {
				n.byName[key] = append(n.byName[key], one)
			}
		}
	}
	key := nameKey(strings.TrimPrefix(strings.TrimPrefix(written, "./"), "/"))
	fitting := slices.DeleteFunc(slices.Clone(n.byName[path.Base(key)]), func(one string) bool { return !strings.HasSuffix("/"+nameKey(one), "/"+key) })
	for _, fits := range []func(string) bool{
		func(one string) bool { return one == written },
		func(one string) bool { return nameKey(one) == key },
		func(one string) bool { return slices.Contains(n.read, one) },
		func(string) bool { return true },
	} {
		if best := slices.DeleteFunc(slices.Clone(fitting), func(one string) bool { return !fits(one) }); len(best) == 1 {
			return best[0], true
		}
	}
	return "", len(fitting) > 0
}

// mentionsIn finds the names of files in a block, in order.
func (n *names) mentionsIn(reply string, one block) (mentions []*mention) {
	taken := spansOf(address, reply, one.Span)
	for _, whole := range spansOf(link, reply, one.Span) {
		parts := link.FindStringSubmatchIndex(reply[whole.Start:whole.End])
		target := strings.Trim(reply[whole.Start+parts[4]:whole.Start+parts[5]], "<>")
		if decoded, err := url.PathUnescape(target); err == nil {
			target = decoded
		}
		ends := extension.FindAllStringIndex(target, -1)
		if strings.Contains(target, "://") {
			taken = append(taken, whole)
		} else if len(ends) > 0 {
			end := ends[len(ends)-1][1]
			found := &mention{Span: Span{whole.Start + parts[2], whole.Start + parts[3]}, whole: whole, name: target[:end]}
			found.path, _ = n.resolve(found.name)
			found.place, _ = positionOf(target[end:])
			mentions, taken = append(mentions, found), append(taken, whole)
		}
	}
	// From the right, so that "a.b.pdf" is taken whole.
	for _, end := range slices.Backward(spansOf(extension, reply, one.Span)) {
		if slices.ContainsFunc(taken, end.overlaps) {
			continue
		}
		if found := n.nameEndingAt(reply, one.Start, end.End); found != nil {
			var size int
			found.place, size = positionOf(reply[found.End:one.End])
			found.End += size
			found.whole = found.Span
			mentions, taken = append(mentions, found), append(taken, found.Span)
		}
	}
	slices.SortFunc(mentions, func(a, b *mention) int { return a.Start - b.Start })
	return mentions
}

// nameEndingAt takes the longest run of words that names a file, since a name may have spaces.
func (n *names) nameEndingAt(reply string, from, end int) *mention {
	from = max(from, end-longestName)
	for start := from; start < end; start++ {
		before, _ := utf8.DecodeLastRuneInString(reply[:start])
		if !utf8.RuneStart(reply[start]) || start > 0 && (spacedLetter(before) || strings.ContainsRune("/-.", before)) {
			continue
		}
		// An underscore before the name is emphasis, unless it joins the name to another word.
		if earlier, _ := utf8.DecodeLastRuneInString(strings.TrimRight(reply[:start], "_")); before == '_' && spacedLetter(earlier) {
			continue
		}
		written := strings.ReplaceAll(reply[start:end], `\_`, "_")
		if file, exists := n.resolve(written); exists {
			return &mention{Span: Span{start, end}, name: written, path: file}
		}
	}
	if name := lastToken.FindString(reply[from:end]); KindOf(name) == Document {
		return &mention{Span: Span{end - len(name), end}, name: name}
	}
	return nil
}

func number(digits string) int {
	value, _ := strconv.Atoi(digits) // none is 0
	return value
}

// positionOf reads what follows a name, and says how much of that belongs to the name.
func positionOf(after string) (_ *pointer, size int) {
	if found := position.FindStringSubmatch(after); found != nil {
		return &pointer{Place: Place{Page: number(found[1]), Line: number(found[2])}, last: number(found[3])}, len(found[0])
	}
	if found := bareNumber.FindStringSubmatch(after); found != nil {
		return &pointer{Place: Place{Page: number(found[1])}}, 0
	}
	if at := sheetCell.FindStringIndex(after); at != nil && at[0] == 1 && after[0] == '#' {
		return cellPointer(after[1:at[1]]), at[1]
	}
	return nil, 0
}

func cellPointer(written string) *pointer {
	found := sheetCell.FindStringSubmatch(written)
	return &pointer{Place: Place{Sheet: found[1] + found[2], Cell: found[3] + found[4]}}
}

// counted is nil unless the unit is one of pages or lines.
func counted(unit, dot, first, last string) *pointer {
	is := func(units []string) bool {
		return slices.Contains(units, strings.ToLower(unit)) || slices.Contains(units, strings.ToLower(unit)+dot)
	}
	switch {
	case is(pageUnits):
		return &pointer{Place: Place{Page: number(first)}, last: number(last)}
	case is(lineUnits):
		return &pointer{Place: Place{Line: number(first)}, last: number(last)}
	}
	return nil
}

// pointersIn finds the pages, lines and cells that a block names, in order. A cell needs its sheet, unless a workbook is named.
func pointersIn(reply string, one block, namesWorkbook bool) (pointers []*pointer) {
	add := func(span Span, found *pointer) {
		if found != nil && !slices.ContainsFunc(pointers, func(other *pointer) bool { return other.overlaps(span) }) {
			found.Span, pointers = span, append(pointers, found)
		}
	}
	for _, span := range spansOf(sheetCell, reply, one.Span) {
		add(span, cellPointer(reply[span.Start:span.End]))
	}
	for _, span := range spansOf(numbered, reply, one.Span) {
		found := numbered.FindStringSubmatch(reply[span.Start:span.End])
		add(span, counted(cmp.Or(found[1], "page"), found[2], found[3]+found[5]+found[6], found[4]))
	}
	if namesWorkbook {
		sheet := ""
		if found := sheetName.FindStringSubmatch(reply[one.Start:one.End]); found != nil {
			sheet = found[1] + found[2]
		}
		for _, found := range bareCell.FindAllStringSubmatchIndex(reply[one.Start:one.End], -1) {
			span := Span{one.Start + max(found[2], found[4]), one.Start + max(found[3], found[5])}
			add(span, &pointer{Place: Place{Sheet: sheet, Cell: reply[span.Start:span.End]}})
		}
	}
	// In a table the unit is the column's heading.
	at := one.Start
	for column, content := range strings.Split(reply[one.Start:one.End], "|") {
		if found := onlyNumber.FindStringSubmatch(content); found != nil && column < len(one.headings) {
			add(trimmed(reply, Span{at, at + len(content)}), counted(word.FindString(one.headings[column]), ".", found[1], found[2]))
		}
		at += len(content) + 1
	}
	slices.SortFunc(pointers, func(a, b *pointer) int { return a.Start - b.Start })
	return pointers
}
