package look

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/tool"
	"alcove/internal/workspace/filetype"
)

// maxSheetRows is how much of each sheet is looked at.
const maxSheetRows = 300

var isMedia = lazyregexp.New(`(?i)\.(?:jpe?g|png|gif|webp|heic|tiff?|bmp|mp[34]|m4[av]|mov|wav|zip|exe|dmg|msi)$`)

// HasText leaves out what only its name could tell of.
func HasText(name string) bool {
	_, foreign := filetype.ForeignOf(name, nil)
	return !foreign && !isMedia.MatchString(name)
}

// contentOf gives a file's text, and of a workbook the first rows under the name of each sheet. It is empty if that fails.
func contentOf(ctx context.Context, env *tool.Env, name string) string {
	if info, err := env.Files.Stat(ctx, name); err != nil || info.Size > maxRankedSize {
		return ""
	}
	if !filetype.IsWorkbook(name) {
		view, err := env.View(ctx, name)
		if err != nil {
			return ""
		}
		return string(view.Bytes())
	}
	var content strings.Builder
	sheets, _ := env.Sheets(ctx, name)
	for i, sheet := range sheets {
		if rows, err := env.SheetRows(ctx, name, i, maxSheetRows); err == nil && !sheet.Hidden {
			content.WriteString("[" + sheet.Sheet + "]\n")
			for _, row := range rows.Page.Rows {
				content.WriteString(strings.TrimRight(strings.Join(row, " | "), " |") + "\n")
			}
		}
	}
	return content.String()
}

// Unwrapped joins the lines that a PDF's layout has broken, so that no sentence is shown by half.
func Unwrapped(name string, lines []string) (joined []string) {
	const fullLine = 60
	if filetype.Named(name) != filetype.PDF {
		return lines
	}
	for n, line := range lines {
		if first, _ := utf8.DecodeRuneInString(line); n > 0 && line != "" && len(lines[n-1]) > fullLine && !strings.HasPrefix(line, "|") &&
			(unicode.IsLower(first) || !strings.ContainsAny(lines[n-1][len(lines[n-1])-1:], ".:!?|0123456789")) {
			joined[len(joined)-1] += " " + line
		} else {
			joined = append(joined, line)
		}
	}
	return joined
}
