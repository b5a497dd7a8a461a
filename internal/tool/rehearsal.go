package tool

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"alcove/internal/document/documentapi"
	"alcove/internal/index/search"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
	"alcove/internal/workspace/preview"
	"alcove/internal/workspace/text"
)

// maxRehearsedBytes bounds the new content that the plans of one rehearsal hold in memory.
const maxRehearsedBytes = 128 << 20

// ErrAlone says that a call cannot be planned ahead. It must wait until the calls before it have been applied.
var ErrAlone = errors.New("this call cannot be planned before those ahead of it are done")

// Rehearsal plans several calls before any is applied, each on the project as the earlier ones will leave it.
type Rehearsal struct {
	files    *preview.Folder
	authored SeenRanges
	bytes    int
}

// Rehearse starts from the project as it is.
func Rehearse(files workspace.FS) *Rehearsal { return &Rehearsal{files: preview.Of(files)} }

// Files is the project as the staged plans will leave it.
func (r *Rehearsal) Files() workspace.FS { return r.files }

// Rehearsable reports whether a call is meant to change files, and to do nothing else.
func (t Tool) Rehearsable(raw json.RawMessage) bool {
	if t.Effect == ChangesFiles || t.AsksModel || t.IsExternal {
		return t.Effect == ChangesFiles
	}
	return t.soundArguments(raw).String("save") != ""
}

// Plan is Tool.Plan, and also gives the path that the call names. The plan keeps e, which no other call may share.
func (r *Rehearsal) Plan(ctx context.Context, chosen Tool, e *Env, raw json.RawMessage) (_ Plan, named string, err error) {
	if r.bytes > maxRehearsedBytes {
		return Plan{}, "", ErrAlone
	}
	files, index := e.Files, e.Search
	defer func() { e.Files, e.Search = files, index }()
	ahead := &previewSearcher{index: index, files: r.files}
	e.Files, e.Search, e.Seen = r.files, ahead, slices.Concat(e.Seen, r.authored)
	if typed := chosen.soundArguments(raw).String("path"); typed != "" {
		named, _ = e.Resolve(ctx, typed) // the planner says what is wrong with it
	}
	plan, err := chosen.Plan(ctx, e, raw)
	if ahead.unsure || err == nil && len(plan.fileChanges()) == 0 {
		return Plan{}, "", ErrAlone
	}
	return plan, named, err
}

// Stage has the later plans build on this one.
func (r *Rehearsal) Stage(ctx context.Context, plan Plan) {
	r.files.Stage(ctx, fileByFile(plan.changes.list))
	r.authored = append(r.authored, plan.changes.authored...)
	for _, change := range plan.changes.list {
		r.bytes += len(change.Data)
	}
}

// previewSearcher corrects the index's answers for what has been staged. It sets unsure where it cannot.
type previewSearcher struct {
	index  Searcher
	files  *preview.Folder
	unsure bool
}

func (s *previewSearcher) Walk(ctx context.Context, dir string) (listing search.Listing, err error) {
	if dir == "" {
		dir = "."
	}
	if !s.files.Touched(dir) {
		if listing, err = s.index.Walk(ctx, dir); err != nil {
			return listing, err
		}
	}
	listing.Files = xslices.Filter(listing.Files, func(path string) bool { return !s.files.Gone(path) })
	listing.Dirs = xslices.Filter(listing.Dirs, func(path string) bool { return !s.files.Gone(path) })
	arrivals := s.files.Arrivals(dir)
	if len(arrivals) == 0 {
		return listing, nil
	}
	whole, err := s.index.Walk(ctx, ".")
	listed := make(map[string]bool, len(whole.Files))
	for _, path := range whole.Files {
		listed[path] = true
	}
	for _, one := range arrivals {
		switch {
		case !workspace.SameMount(s.files, one.Path, dir), one.Dir && one.Path == dir:
		case one.Dir:
			listing.Dirs = append(listing.Dirs, one.Path)
		default:
			// Whether a file that was ignored still is, only the index can tell once it has been moved.
			s.unsure = s.unsure || one.Origin != "" && !listed[one.Origin]
			listing.Files = append(listing.Files, one.Path)
		}
	}
	slices.Sort(listing.Files)
	slices.Sort(listing.Dirs)
	listing.Files, listing.Dirs = slices.Compact(listing.Files), slices.Compact(listing.Dirs)
	return listing, err
}

// Find serves a planner only to look into documents.
func (s *previewSearcher) Find(ctx context.Context, query search.Query) (search.Found, error) {
	if slices.ContainsFunc(s.files.Arrivals("."), func(one preview.Arrival) bool { return isDocument(one.Path) }) {
		s.unsure = true
		return search.Found{}, ErrAlone
	}
	found, err := s.index.Find(ctx, query)
	found.Matches = slices.DeleteFunc(found.Matches, func(match search.Match) bool { return s.files.Gone(match.Path) })
	return found, err
}

func (s *previewSearcher) Holding(ctx context.Context, probe search.Probe) (search.Holdings, error) {
	staged := xslices.Filter(probe.Paths, s.files.Touched)
	probe.Paths = xslices.Filter(probe.Paths, func(path string) bool { return !s.files.Touched(path) })
	held, err := s.index.Holding(ctx, probe)
	if err != nil || len(staged) == 0 {
		return held, err
	}
	if s.unsure = s.unsure || !probe.Exact || len(probe.Words) != 1; s.unsure {
		return held, ErrAlone
	}
	err = workspace.ReadEach(ctx, s.files, staged, text.MaxSize, func(i int, file workspace.Content) error {
		doc, err := text.Decode(file.Data)
		if file.Data == nil || err != nil {
			s.unsure = true // the index would say why it is skipped
		} else if bytes.Contains(doc.Bytes(), []byte(probe.Words[0])) {
			held.Files = append(held.Files, search.Holder{Path: staged[i], Words: 1, Size: len(file.Data)})
		}
		return nil
	})
	return held, err
}

// KeptText goes by the hash of a file, so it holds for a staged file too.
func (s *previewSearcher) KeptText(ctx context.Context, path, hash string) (documentapi.Text, bool) {
	if keeper, keeps := s.index.(textKeeper); keeps {
		return keeper.KeptText(ctx, path, hash)
	}
	return documentapi.Text{}, false
}

func (s *previewSearcher) KeepText(ctx context.Context, path, hash string, extracted documentapi.Text) {
	if keeper, keeps := s.index.(textKeeper); keeps && !s.files.Touched(path) {
		keeper.KeepText(ctx, path, hash, extracted)
	}
}
