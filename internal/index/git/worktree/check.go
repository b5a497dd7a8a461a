package worktree

import (
	"context"
	"errors"
	"path"
	"strings"
	"time"

	"alcove/internal/index/git/indexfile"
	"alcove/internal/index/statcache"
	"alcove/internal/workspace"
)

// checkTracked judges the directory's tracked files, and the tracked directories that it lacks. A name
// that is not listed is asked for too, since only then does a browser say that it hides the name.
func (v *visit) checkTracked(ctx context.Context) error {
	asked, paths := make([]*trackedName, 0, len(v.tracked)), make([]string, 0, len(v.tracked))
	for i := range v.tracked {
		if name := &v.tracked[i]; v.matters(name) {
			asked, paths = append(asked, name), append(paths, v.pathOf(name))
		}
	}
	stamps, err := v.snap.StatAll(ctx, paths)
	if err != nil {
		return err
	}
	for i, name := range asked {
		if i%1024 == 1023 && v.pacer.Breathe(ctx) != nil {
			return ctx.Err()
		}
		for _, one := range name.files {
			v.judge(ctx, one, sighting{Stamp: stamps[i], path: paths[i]})
		}
		if name.listed.Kind == workspace.Dir {
			continue
		}
		gone := sighting{Stamp: statcache.Stamp{Err: workspace.ErrNotFound}, withParent: true}
		if errors.Is(stamps[i].Err, workspace.ErrNameRefused) {
			gone.Err = stamps[i].Err
		}
		for _, one := range name.below {
			v.judge(ctx, one, gone)
		}
	}
	return nil
}

func (v *visit) matters(name *trackedName) bool {
	if len(name.below) > 0 && name.listed.Kind != workspace.Dir {
		return true
	}
	return len(name.files) > 0 && (name.listed.Name != "" || !name.files[0].entry.SkipWorktree)
}

func (v *visit) pathOf(name *trackedName) string {
	if name.listed.Name != "" {
		return join(v.dir, name.listed.Name)
	}
	if len(name.files) > 0 {
		return join(v.dir, path.Base(name.files[0].entry.Path))
	}
	return join(v.dir, strings.Split(name.below[0].entry.Path, "/")[strings.Count(v.prefix, "/")])
}

// A sighting is what the disk has for an entry.
type sighting struct {
	statcache.Stamp
	path string
	// withParent is set when a directory above the entry is missing.
	withParent bool
}

func (v *visit) judge(ctx context.Context, one slot, seen sighting) {
	entry := one.entry
	if entry.AssumeUnchanged || entry.SkipWorktree && (!v.sparse || seen.Err != nil) {
		return
	}
	found := finding{path: entry.Path, onDisk: seen.path}
	isLink, isSubmodule := entry.Mode == indexfile.ModeLink, entry.Mode == indexfile.ModeSubmodule
	switch {
	case errors.Is(seen.Err, workspace.ErrNameRefused):
		found.doubt = doubtName
	case isLink && errors.Is(seen.Err, workspace.ErrLink) && !entry.IntentToAdd,
		isLink && isAbsent(seen.Err) && !v.seesLinks && !seen.withParent:
		found.doubt = doubtLink
	case isAbsent(seen.Err):
		found.code = deleted
	case errors.Is(seen.Err, workspace.ErrLink):
		found.code = typeChanged
	case seen.Err != nil:
		found.doubt = doubtUnreadable
	case seen.Info.Kind == workspace.Dir && isSubmodule:
		found.doubt = doubtSubmodule
	case seen.Info.Kind == workspace.Dir:
		found.code = deleted
		if hasCommit(ctx, v.snap, seen.path) {
			found.code = typeChanged
		}
	case isSubmodule, isLink && v.symlinks:
		found.code = typeChanged
	default:
		v.judgeFile(one, found, seen.Info)
		return
	}
	if entry.IntentToAdd && found.code == typeChanged {
		found.code = added
	}
	v.note(found)
}

func (v *visit) judgeFile(one slot, found finding, info workspace.Info) {
	entry := one.entry
	modeChanged := v.modeOf(entry.Mode, info) != entry.Mode
	if entry.Stage == 0 && !entry.IntentToAdd && !modeChanged && v.vouchesFor(entry, info) {
		return
	}
	found.conversion = conversionOf(one.key, v.autoCRLF, v.attributes, v.overrides)
	switch {
	case entry.IntentToAdd:
		found.code = added
	case entry.Stage != 0, modeChanged:
		found.code = modified
	case found.conversion == filtered:
		found.doubt = doubtFilter
	case resized(entry, info):
		// Git goes by the size alone here, so no setting for line endings can change its verdict.
		found.code = modified
	default:
		v.result.suspects = append(v.result.suspects, suspect{found, entry, info})
		return
	}
	v.note(found)
}

// resized is false for a size of 0, which git also writes for a file that it has not looked at.
func resized(entry *indexfile.Entry, info workspace.Info) bool {
	return entry.Size != 0 && entry.Size != uint32(info.Size)
}

// modeOf gives the mode that git would record for a file that had the mode before.
func (s *stage) modeOf(before uint32, info workspace.Info) uint32 {
	isFile := before == indexfile.ModeFile || before == indexfile.ModeExecutable
	switch {
	case before == indexfile.ModeLink && !s.symlinks, isFile && (!s.fileMode || info.Mode == 0):
		return before
	case s.fileMode && info.Mode&0o100 != 0:
		return indexfile.ModeExecutable
	}
	return indexfile.ModeFile
}

// vouchesFor reports whether the index proves by size and time that a file is unchanged. It cannot for a file
// as new as the index itself, which may have changed again within one tick of the coarser clock.
func (s *stage) vouchesFor(entry *indexfile.Entry, info workspace.Info) bool {
	if entry.Size != uint32(info.Size) || entry.Size == 0 && entry.ID != s.emptyBlob {
		return false
	}
	recorded, tick := time.Unix(int64(entry.Seconds), int64(entry.Nanos)), time.Nanosecond
	switch {
	case entry.Nanos == 0:
		tick = time.Second
	case info.ModTime.Nanosecond()%int(time.Millisecond) == 0:
		tick = time.Millisecond
	}
	return info.ModTime.Sub(recorded).Abs() < tick && s.written.Sub(recorded) >= tick
}
