package look

import (
	"slices"
	"strings"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
)

// Named gives the paths that a text spells out. A name alone means the file at the top, or else all that have it.
func Named(text string, paths []string) []string {
	text = strings.ToLower(text)
	spelled := func(name string) bool {
		name = strings.ToLower(name)
		at := strings.Index(text, name)
		// A bare word is as likely to be prose.
		for ; at >= 0 && strings.ContainsAny(name, "./"); at = indexFrom(text, name, at+1) {
			if !nameGoesBack.MatchString(text[:at]) && !nameGoesOn.MatchString(text[at+len(name):]) {
				return true
			}
		}
		return false
	}
	atTop := map[string]bool{}
	for _, name := range paths {
		if !strings.Contains(name, "/") {
			atTop[name] = true
		}
	}
	return xslices.Filter(paths, func(name string) bool {
		base := name[strings.LastIndex(name, "/")+1:]
		return spelled(name) || spelled(base) && !atTop[base]
	})
}

var (
	nameGoesBack = lazyregexp.New(`(?:[\pL\pN_-]|[\pL\pN_][./])$`)
	nameGoesOn   = lazyregexp.New(`^[./-]?[\pL\pN_]`)
)

func indexFrom(text, part string, from int) int {
	if at := strings.Index(text[from:], part); at >= 0 {
		return from + at
	}
	return -1
}

var (
	innerName = lazyregexp.New(`(?:^|[^.!?] )(\p{Lu}\p{Ll}{2,})`)
	fullName  = lazyregexp.New(`(\p{Lu}\p{Ll}{2,}) \p{Lu}\p{Ll}{2,}`)
)

// FullNames has a line for each name in a text that the best files go on with, all in the same way.
func (r Ranking) FullNames(text string) (lines string) {
	for _, name := range innerName.FindAllStringSubmatch(text, -1) {
		var found []string
		for _, one := range r.Matches {
			having := xslices.Filter(one.pieces, func(piece Piece) bool { return strings.Contains(piece.Text, name[1]) })
			for _, whole := range fullName.FindAllStringSubmatch(strings.Join(xslices.Map(having, func(piece Piece) string { return piece.Text }), "\n"), -1) {
				if whole[1] == name[1] && !slices.Contains(found, whole[0]) {
					found = append(found, whole[0])
				}
			}
		}
		if len(found) == 1 && !strings.Contains(text+lines, found[0]) && len(TermsOf(name[1])) > 0 {
			lines += name[1] + " is " + found[0] + "\n"
		}
	}
	return lines
}
