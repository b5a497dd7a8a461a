package statcache

import (
	"slices"
	"sort"
)

// maxRecent bounds the paths kept for Since. Past it, the older half is dropped.
const maxRecent = 1 << 15

type change struct {
	version uint64
	path    string
}

// Changed forgets these paths, all below them, and their parents' listings. With nil or "." it forgets everything.
func (s *Snapshot) Changed(paths []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.version++
	if paths == nil || slices.Contains(paths, ".") {
		s.forget([]string{"."})
		s.root, s.horizon, s.newest = &directory{}, s.version, nil
		return
	}
	s.forget(paths)
	s.newest = slices.DeleteFunc(s.newest, func(one dated) bool { return slices.Contains(paths, one.path) })
	delete(s.root.stamps, ".")
	for _, path := range paths {
		s.root.forget(path)
		s.recent = append(s.recent, change{s.version, path})
	}
	if len(s.recent) > maxRecent {
		cut := len(s.recent) - maxRecent/2
		s.horizon, s.recent = max(s.horizon, s.recent[cut-1].version), slices.Clone(s.recent[cut:])
	}
}

// Version grows with each Changed. Take it before looking at the files, and give it to Since next time.
func (s *Snapshot) Version() uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.version
}

// Since gives the paths changed after a version, sorted and each once. A path stands for all below it too.
// With everything, any other may have changed as well; those named have, even if they kept their size and time.
func (s *Snapshot) Since(version uint64) (paths []string, everything bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	first := sort.Search(len(s.recent), func(i int) bool { return s.recent[i].version > version })
	for _, one := range s.recent[first:] {
		paths = append(paths, one.path)
	}
	slices.Sort(paths)
	return slices.Compact(paths), version < s.horizon
}
