package automation

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"alcove/internal/workspace"
)

const maxStemBytes = 180

// pattern is some globs in folded spelling. With none, every file matches.
type pattern []string

// parsePattern reads "*.xlsx", "xlsx, csv", ".XLS or .xlsx", "*.{xls,xlsx}" and "sales report*".
func parsePattern(typed string) (globs pattern, err error) {
	depth := 0
	for _, item := range strings.FieldsFunc(workspace.Fold(typed), func(r rune) bool {
		depth += strings.Count(string(r), "{") - strings.Count(string(r), "}")
		return depth == 0 && strings.ContainsRune(",;|", r)
	}) {
		item = strings.TrimSpace(item)
		if !doublestar.ValidatePattern(item) || strings.Count(item, "{") > 3 {
			return nil, fmt.Errorf(`%.80q is not a pattern; put it like "*.xlsx" or "xlsx, csv"`, typed)
		}
		words := slices.DeleteFunc(strings.Fields(item), func(word string) bool { return among(word, "and or files file only") })
		// Spaces part extensions, and otherwise belong to a name.
		if slices.ContainsFunc(words, func(word string) bool { return strings.ContainsAny(bareExtension(word), "*?.[/") }) {
			globs = append(globs, item)
			continue
		}
		for _, word := range words {
			switch word = bareExtension(word); {
			case among(word, "excel workbook workbooks spreadsheet spreadsheets"):
				word = "{xlsx,xlsm,xls}"
			case word == "" || among(word, "all any everything"):
				return nil, nil
			}
			globs = append(globs, "*."+word, word)
		}
	}
	return globs, nil
}

func bareExtension(word string) string { return strings.TrimPrefix(strings.TrimPrefix(word, "*"), ".") }

// matches takes a file's path, which a glob may match from any directory on.
func (p pattern) matches(name string) bool {
	return len(p) == 0 || slices.ContainsFunc(p, func(glob string) bool {
		return doublestar.MatchUnvalidated("**/"+glob, workspace.Fold(name))
	})
}

// isLitter reports whether a name is that of a lock, a partial download, a swap file or a hidden system file.
func isLitter(name string) bool {
	lower := strings.ToLower(name)
	// A hidden secret is reported instead, since the user may expect a copy.
	return name[0] == '.' && !workspace.IsSecret(name) || name[0] == '~' || strings.HasSuffix(name, "~") ||
		name[0] == '#' && strings.HasSuffix(name, "#") || workspace.IsSwap(name) || name == "Icon\r" ||
		among(path.Ext(lower), ".tmp .temp .part .partial .filepart .crdownload .download .opdownload .!ut .swp .swo .lock .lck .laccdb .ldb") ||
		among(lower, "thumbs.db ehthumbs.db desktop.ini __macosx $recycle.bin")
}

// safeStem makes a name, less its extension, one that browsers and Windows accept.
func safeStem(stem string) string {
	stem = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`<>:"/\|?*`, r) || unicode.IsControl(r) || unicode.Is(unicode.Cf, r) {
			return '_'
		}
		return r
	}, stem)
	stem = strings.Trim(strings.ToValidUTF8(stem[:min(len(stem), maxStemBytes)], ""), " .~")
	device, _, _ := strings.Cut(strings.ToLower(stem), ".")
	if stem == "" || among(device, "con prn aux nul") || len(device) == 4 && among(device[:3], "com lpt") && within(device[3:], 9) >= 0 {
		return "_" + stem
	}
	return stem
}

// below gives a path relative to a directory that holds it, or is it.
func below(dir, name string) (relative string, inside bool) {
	if name == dir {
		return ".", true
	}
	if dir == "." {
		first, _, _ := strings.Cut(name, "/")
		return name, !strings.HasSuffix(first, ":") // a mount is beside the project
	}
	return strings.CutPrefix(name, dir+"/")
}
