package automation

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"alcove/internal/platform/pace"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

const (
	// A file has settled when two looks this far apart agree. An empty one is often a download's placeholder.
	settleTime      = 1500
	emptySettleTime = 10 * second
	// The whole source is looked at this often, and less often the more files it holds.
	pollTime        = 3 * second
	pollTimePerFile = 6

	maxWatchedFiles = 100_000
	// Further bad files of one pass are in the history alone.
	maxNotices = 3
	maxRunText = 500
)

// sighting is a version of a file that has yet to be dealt with, and when it was first seen.
type sighting struct {
	stamp
	since int64
}

// pass is one look of a watch at its source, and the work on what has settled there.
type pass struct {
	*runner
	item    Automation
	lane    *lane
	pattern pattern
	pacer   pace.Pacer
	notices int
}

func (p *pass) run(ctx context.Context, dirty []string, everything bool) (err error) {
	everything = everything || apart(p.service.Clock.Now(), p.lane.polledAt) >= pollTime+int64(p.lane.fileCount)*pollTimePerFile
	if !everything && len(dirty) == 0 && len(p.lane.sightings) == 0 {
		return nil
	}
	if p.pattern, err = parsePattern(p.item.Pattern); err == nil {
		err = p.ledger.load(ctx, p.service, p.ID)
	}
	if err == nil {
		err = p.mendTurns(ctx)
	}
	if err == nil && everything && p.item.Script != "" {
		_, err = p.approvedCode(ctx)
	}
	if err != nil {
		return err
	}
	paths, err := p.candidates(ctx, dirty, everything)
	if err != nil {
		return err
	}
	settled, err := p.look(ctx, paths)
	for len(settled) > 0 && err == nil {
		group := p.nextGroup(settled)
		settled = settled[len(group):]
		if err = p.Allowed(ctx, p.item.Prompt != ""); err == nil {
			err = p.take(ctx, group)
		}
		if err == nil && p.item.Why != "" {
			p.block(ctx, p.item, nil)
			p.item.Why = ""
		}
	}
	if errors.Is(err, journal.ErrBusy) {
		return errors.New("waiting for a turn in another tab to end")
	}
	return err
}

// candidates lists the files that may be new.
func (p *pass) candidates(ctx context.Context, dirty []string, everything bool) (paths []string, err error) {
	if everything {
		if p.item.Destination != "" {
			if _, err := p.Files.Stat(ctx, p.item.Destination); isBlock(err) {
				return nil, err
			}
		}
		paths, err = p.walk(ctx, p.item.Source, nil)
		p.lane.polledAt, p.lane.fileCount = p.service.Clock.Now(), len(paths)
		return paths, err
	}
	slices.Sort(dirty)
	for _, name := range slices.Compact(dirty) {
		if !p.admits(name) {
			continue
		}
		if info, failure := p.Files.Stat(ctx, name); failure == nil && info.Kind == workspace.Dir {
			if paths, err = p.walk(ctx, name, paths); err != nil {
				return nil, err
			}
		} else if p.pattern.matches(name) {
			paths = append(paths, name)
		}
	}
	return slices.AppendSeq(paths, maps.Keys(p.lane.sightings)), nil
}

// admits leaves out litter, the watch's own script, and a destination that lies inside the source.
func (p *pass) admits(name string) bool {
	if _, nested := below(p.item.Source, p.item.Destination); nested && p.item.Destination != "" && p.item.Destination != p.item.Source {
		if _, inside := below(workspace.Fold(p.item.Destination), workspace.Fold(name)); inside {
			return false
		}
	}
	relative, _ := below(p.item.Source, name)
	return name != p.item.Script && !slices.ContainsFunc(strings.Split(relative, "/"), isLitter)
}

func (p *pass) walk(ctx context.Context, dir string, paths []string) ([]string, error) {
	entries, err := p.Files.List(ctx, dir)
	if errors.Is(err, workspace.ErrNotFound) {
		if dir == p.item.Source {
			return nil, errors.New(Missing(ctx, p.Files, dir))
		}
		return paths, nil
	}
	if err != nil {
		if dir == p.item.Source || ctx.Err() != nil {
			return nil, fmt.Errorf("%s: %w", dir, err)
		}
		return paths, p.unlisted(ctx, dir, err)
	}
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name); {
		case p.pacer.Breathe(ctx) != nil:
			return nil, ctx.Err()
		case len(paths) > maxWatchedFiles:
			return nil, fmt.Errorf("%s holds more than %d files; move some away", p.item.Source, maxWatchedFiles)
		case !p.admits(name):
		case entry.Kind == workspace.Dir:
			if paths, err = p.walk(ctx, name, paths); err != nil {
				return nil, err
			}
		case entry.Kind == workspace.File && p.pattern.matches(name):
			paths = append(paths, name)
		}
	}
	return paths, nil
}

// unlisted reports once a subdirectory that cannot be read.
func (p *pass) unlisted(ctx context.Context, dir string, cause error) error {
	known, unreadable := p.ledger.recall(p.item.ID, dir), stamp{Size: -1}
	if known.Done == unreadable {
		return nil
	}
	known.Done = unreadable
	return p.conclude(ctx, outcome{known: known, err: cause})
}

// look notes each file's version, and gives those that are new and have settled.
func (p *pass) look(ctx context.Context, paths []string) (settled []string, err error) {
	slices.Sort(paths)
	paths = slices.Compact(paths)
	stamps, err := workspace.StatAll(ctx, p.Files, paths)
	if err != nil {
		return nil, err
	}
	now, sightings := p.service.Clock.Now(), map[string]sighting{}
	for i, name := range paths {
		version := stampOf(stamps[i].Info)
		if stamps[i].Err != nil || stamps[i].Info.Kind != workspace.File || p.ledger.recall(p.item.ID, name).settles(version, p.item) {
			continue
		}
		seen := p.lane.sightings[name]
		if seen.stamp != version || seen.since > now {
			seen = sighting{version, now}
		}
		if sightings[name] = seen; now-seen.since >= emptySettleTime || version.Size > 0 && now-seen.since >= settleTime {
			settled = append(settled, name)
		}
	}
	p.lane.sightings = sightings
	return settled, nil
}
