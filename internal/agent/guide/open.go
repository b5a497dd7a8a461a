package guide

import (
	"context"
	"maps"
	"slices"
	"strings"

	"alcove/internal/tool"
)

// openFile is a file that the model has been shown some of, as it is now.
type openFile struct {
	tool.View
	passages  [][]string
	longLines bool
	// flat files have no sections or nesting, so what is added belongs at the end.
	flat bool
}

func (g *Guide) openFiles(ctx context.Context) (open []openFile) {
	shown := map[string]map[int]bool{}
	var latest []string
	for _, seen := range slices.Backward(g.env.Seen) {
		if shown[seen.Path] == nil {
			shown[seen.Path], latest = map[int]bool{}, append(latest, seen.Path)
		}
		for line := seen.First; line <= seen.Last && len(shown[seen.Path]) < maxChoices; line++ {
			shown[seen.Path][line] = true
		}
	}
	for _, name := range latest[:min(len(latest), maxOpenFiles)] {
		view, err := g.env.View(ctx, name)
		if err != nil {
			continue
		}
		file := openFile{View: view, flat: true}
		numbers := slices.Sorted(maps.Keys(shown[name]))
		for _, span := range runs(numbers) {
			lines := view.Lines(span.First, span.Last-span.First+1)
			for _, line := range lines {
				file.longLines = file.longLines || len(line) > maxCopiedLine
				file.flat = file.flat && line != "" && !strings.ContainsAny(line[:1], " \t[]{}<")
			}
			if len(lines) > 0 {
				file.passages = append(file.passages, lines)
			}
		}
		open = append(open, file)
	}
	return open
}
