package query

import (
	"strings"

	"github.com/ncruces/go-sqlite3"
)

var spacing = strings.NewReplacer(" ", "", "_", "")

// respell puts the real name where a query has Start_date or StartDate for the column "Start date", as small
// models keep doing. It reports whether it changed anything, which it does not if two columns would fit.
func (db *DB) respell(tokens []string, problem string) (changed bool) {
	typed, absent := strings.CutPrefix(problem, "no such column: ")
	typed = typed[strings.LastIndexByte(typed, '.')+1:]
	meant := ""
	for _, loaded := range db.tables {
		for _, column := range loaded.Columns {
			if !strings.EqualFold(spacing.Replace(column.Name), spacing.Replace(typed)) {
				continue
			}
			if meant != "" && !strings.EqualFold(meant, column.Name) {
				return false
			}
			meant = column.Name
		}
	}
	if !absent || meant == "" || strings.EqualFold(meant, typed) {
		return false
	}
	for i, token := range tokens {
		if strings.EqualFold(token, typed) {
			tokens[i], changed = sqlite3.QuoteIdentifier(meant), true
		}
	}
	return changed
}
