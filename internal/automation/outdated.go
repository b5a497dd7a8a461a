package automation

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

const outdatedEnding = ".old"

// markOutdated renames the outputs that a workbook no longer has, such as that of a renamed sheet, or its only one once it has
// gained a sheet. Left as they are they would be counted beside the new ones, and deleted they might be missed.
func (p *pass) markOutdated(ctx context.Context, turn string, book *delivery) {
	var notes []string
	for _, made := range book.known.Outputs {
		current := slices.ContainsFunc(book.writes, func(one *write) bool { return workspace.Fold(one.Path) == workspace.Fold(made.Path) })
		if current || strings.HasPrefix(path.Ext(made.Path), outdatedEnding) {
			continue
		}
		switch version, data, err := journal.Inspect(ctx, p.Files, made.Path); {
		case err != nil:
			book.err = errors.Join(book.err, fmt.Errorf("%s is out of date, and could not be read: %w", made.Path, err))
		case made.is(version.Hash):
			name, err := p.setAside(ctx, turn, &book.known, made, version, data)
			if book.err = errors.Join(book.err, err); err == nil {
				notes = append(notes, made.Path+" is out of date, and is now "+name)
			}
		case version.IsFile():
			notes = append(notes, made.Path+" is out of date, and stays since someone has edited it")
		}
	}
	book.notes = append(notes, book.notes...)
}

func (p *pass) setAside(ctx context.Context, turn string, owner *memo, made output, version journal.Version, data []byte) (name string, err error) {
	name = made.Path + outdatedEnding
	for number := 2; workspace.Exists(ctx, p.Files, name); number++ {
		name = fmt.Sprint(made.Path, outdatedEnding, number)
	}
	// As an output it is not taken in again by this watch.
	aside := &write{owner: owner, output: output{Path: name, Via: made.Via}, data: data}
	if err = p.writeAll(ctx, turn, []*write{aside}); err == nil && aside.err == nil {
		_, err = p.Journal.Apply(ctx, turn, []journal.Change{{Path: made.Path, Before: version}})
	}
	return name, errors.Join(aside.err, err)
}
