package tool

import (
	"cmp"
	"context"
	"strings"

	"alcove/internal/sheet/sheetapi"
)

// followersRoom keeps what the grid says of a save to a line or two.
const followersRoom = 200

// SetCell types into one cell for the user, without a gate. The file must still have the hash in version.
// The result's text tells the user what else changed.
func (e *Env) SetCell(ctx context.Context, path, version, sheet, at, typed string) (Result, error) {
	own := *e
	own.minor = true
	edit := sheetapi.CellEdit{Sheet: sheet, At: at, Values: [][]string{{typed}}}
	plan, err := planWorkbookNow(ctx, &own, sheetapi.SetCells, workbookChange[sheetapi.CellEdit]{path: path, version: version, edit: edit})
	if err != nil {
		return Result{}, err
	}
	result, err := plan.Apply(ctx)
	if err != nil || len(plan.Diffs) == 0 {
		return result, err
	}
	var followers []string
	for _, change := range plan.Diffs[0].Cells {
		if change.Follows {
			followers = append(followers, oneLine.Replace(cellName(change)+" is now "+cmp.Or(change.After, "empty")))
		}
	}
	if result.Text = plan.Note; followers != nil {
		result.Text = strings.TrimSpace(Some(followers, followersRoom) + ". " + plan.Note)
	}
	return result, nil
}
