package guide

import (
	"cmp"
	"context"
	"slices"

	"alcove/internal/agent/guide/look"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/filetype"
)

// A page is what the model is shown of a file, or of one sheet of it.
type page struct {
	path string
	look.Excerpt
	// grid is nil unless the file is a table.
	*grid
	// share is its file's score beside the best one.
	share float64
}

func (p page) title() string {
	if p.grid == nil || p.sheet == "" {
		return p.path
	}
	return p.path + ", sheet " + p.sheet
}

func (p page) String() string { return "File " + p.title() + ":\n" + p.Excerpt.String() + "\n\n" }

// pageOf gives the lines of a file that fit some terms, as the staged calls will leave it. Of a workbook it takes the sheet that fits best.
func (j *job) pageOf(ctx context.Context, name string, focus look.Focus) (page, error) {
	if j.env.Withheld(name) {
		return page{}, &halt{"That is a secret file, so I did not open it. You can open it in the editor.", code(name)}
	}
	p := page{path: name}
	var lines []string
	if filetype.IsWorkbook(name) {
		grids, err := j.gridsOf(ctx, name)
		if err != nil || len(grids) == 0 {
			return p, cmp.Or(err, errElsewhere)
		}
		p.grid = bestSheet(grids, focus.Terms)
		lines = xslices.Map(p.rows, rowText)
	} else {
		view, err := j.ahead.ViewAttached(ctx, name)
		if err != nil {
			return p, unreadable(ctx, err)
		}
		if lines = look.Unwrapped(name, view.Lines(1, view.LineCount())); filetype.IsTable(name) {
			p.grid = j.gridOfText(ctx, name, lines)
		}
		for line := j.open.First; name == j.open.Path && line > 0 && line <= min(j.open.Last, len(lines)); line++ {
			focus.Pinned = append(focus.Pinned, line-1)
		}
	}
	if p.grid != nil {
		// Rows take more tokens than prose of their length.
		focus.Pinned, focus.Rows, focus.Room = append(focus.Pinned, p.header), true, focus.Room*2/3
	}
	focus.Room = min(focus.Room, j.env.Budget/2)
	p.Excerpt = look.Choose(lines, focus)
	return p, nil
}

// pagesOf shares out the room by how well each file fits. It fails only if none can be read.
func (j *job) pagesOf(ctx context.Context, files []string, o overview, focus look.Focus) (pages []page, err error) {
	const leastShare = 0.4
	share := func(name string) float64 { return max(o.Share(name)*o.Share(name), leastShare) }
	room, shares := float64(focus.Room*(2+len(files)))/3, 0.0
	for _, name := range files {
		shares += share(name)
	}
	for _, name := range files {
		focus.Terms, focus.Room = o.Terms, int(room*share(name)/shares)
		one, failure := j.pageOf(ctx, name, focus)
		if err = cmp.Or(err, failure); failure == nil {
			one.share = o.Share(name)
			pages = append(pages, one)
		}
	}
	if len(pages) > 0 {
		return pages, nil
	}
	return nil, cmp.Or(err, errElsewhere)
}

// bestSheet takes, of sheets that fit alike, the first that is not an earlier year's.
func bestSheet(grids []*grid, terms look.Terms) *grid {
	fit := func(g *grid) float64 {
		line := slices.Max(append(xslices.Map(g.rows[g.header+1:], func(row []string) float64 { return terms.Fit(rowText(row)) }), 0))
		if terms.Own().Held(g.sheet) == 0 && slices.ContainsFunc(grids, func(other *grid) bool {
			return look.IsEarlier(g.sheet, other.sheet) && (digitRun.MatchString(other.sheet) || other == grids[0])
		}) {
			line = line/2 - 1
		}
		return terms.Fit(g.sheet) + line + terms.Fit(rowText(g.rows[g.header]))/2
	}
	return slices.MaxFunc(grids, func(a, b *grid) int { return cmp.Compare(fit(a), fit(b)) })
}

func unreadable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return &halt{"I could not read the file.", asText(firstLine(err.Error()))}
}
