package tool

import (
	"context"
	"fmt"
	"strings"

	"alcove/internal/workspace"
	"alcove/internal/workspace/nearest"
)

// notFound names the real paths that are nearest to a wrong one.
func (e *Env) notFound(ctx context.Context, wrong string) error {
	mount, within := workspace.SplitMount(e.Files, wrong)
	near := e.namesakes(ctx, within)
	if len(near) == 0 {
		listing, _ := e.Search.Walk(ctx, mount) // without a listing there is just no hint
		near = nearest.Paths(wrong, listing.Files)
	}
	if len(near) > 0 {
		return fmt.Errorf("%s does not exist. Nearest real paths: %s", wrong, strings.Join(near, ", "))
	}
	return fmt.Errorf("%s does not exist. List the files with tree, or find text with search", wrong)
}
