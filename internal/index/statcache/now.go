package statcache

import (
	"context"

	"alcove/internal/workspace"
)

// ListNow asks the folder itself, for a caller that has reason to doubt what is remembered.
func (s *Snapshot) ListNow(ctx context.Context, dir string) ([]workspace.Entry, error) {
	return s.files.List(ctx, dir)
}
