package guide

import (
	"slices"
	"strings"

	"alcove/internal/document/placeholder"
)

const mergeTool = "merge"

// matchMerge offers merge if the request names a table and a template. It goes by the files and not by words, since
// most that ask to merge mean branches or lists.
func (g *Guide) matchMerge() {
	isTemplate := func(one excerpt) bool {
		content := string(one.Bytes())
		return one.named && isNoTable(one.Path) &&
			(len(placeholder.Columns{}.Find(content)) > 0 || one.Extracted && (g.names(mergeTool) || strings.Contains(content, "«")))
	}
	if g.tools.Has(mergeTool) && len(g.namedTables()) > 0 && slices.ContainsFunc(g.shown, isTemplate) {
		g.matched, g.matchesClosely = append(g.matched, mergeTool), true
	}
}
