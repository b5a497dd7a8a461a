package guide

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
)

const cellsTool = "cells"

// workbooksToChange gives those that a request for a change names, or else the one that fits it best.
func (g *Guide) workbooksToChange() []string {
	if g.intent == question || g.intent == other || g.table.save != "" || !g.tools.Has(cellsTool) {
		return nil
	}
	meant := g.named
	if len(meant) == 0 && len(g.newFiles) == 0 {
		meant = []string{cmp.Or(g.table.path, g.best.path)}
	}
	return xslices.Filter(slices.Concat(meant, g.newFiles), func(name string) bool {
		extension := strings.ToLower(path.Ext(name))
		return extension == ".xlsx" || extension == ".xlsm"
	})
}

func (s *shapes) allowCells() {
	if books := s.workbooksToChange(); len(books) > 0 {
		s.allow(cellsTool, limits{"path": realPath(books), "sheet": optional, "values": oneOf(), "insert": optional, "delete": optional})
	}
}
