package statcache

import (
	"context"
	"slices"
	"time"

	"alcove/internal/workspace"
)

// A browser's observer reports a file only when its writer closes it, so a growing log would go unseen.
// Such a file is among the last that were written.
const (
	maxNewest = 16
	activeFor = 24 * time.Hour
)

type dated struct {
	path string
	info workspace.Info
}

// noteAge keeps the newest files, newest first.
func (s *Snapshot) noteAge(path string, stamp Stamp) {
	modified := stamp.Info.ModTime
	if stamp.Err != nil || stamp.Info.Kind != workspace.File || len(s.newest) == maxNewest && !modified.After(s.newest[maxNewest-1].info.ModTime) {
		return
	}
	// The first stamp stays: others may still hold that version, and CheckNewest must find that it has passed.
	if slices.ContainsFunc(s.newest, func(one dated) bool { return one.path == path }) {
		return
	}
	at := 0
	for at < len(s.newest) && s.newest[at].info.ModTime.After(modified) {
		at++
	}
	s.newest = slices.Insert(s.newest, at, dated{path, stamp.Info})
	s.newest = s.newest[:min(len(s.newest), maxNewest)]
}

// CheckNewest looks again at the files that were written last, and forgets those that have changed unreported.
func (s *Snapshot) CheckNewest(ctx context.Context) error {
	s.mu.Lock()
	known := slices.DeleteFunc(slices.Clone(s.newest), func(one dated) bool { return time.Since(one.info.ModTime) > activeFor })
	s.mu.Unlock()
	paths := make([]string, len(known))
	for i, one := range known {
		paths[i] = one.path
	}
	stamps, err := workspace.StatAll(ctx, s.files, paths)
	var changed []string
	for i, now := range stamps {
		if now.Err != nil || now.Info.Size != known[i].info.Size || !now.Info.ModTime.Equal(known[i].info.ModTime) {
			changed = append(changed, paths[i])
		}
	}
	if len(changed) > 0 {
		s.Changed(changed)
	}
	return err
}
