package tool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// madeWhole starts the hash in a SeenRange that says that the model made all of this version of a document or a picture.
// Only such a file holds nothing that making it anew could lose.
const madeWhole = "made:"

var errNotOwn = errors.New("the file holds what this conversation did not put there")

// ownFile gives the document or picture that is to be made anew, which has only a path if there is none.
func (e *Env) ownFile(ctx context.Context, path string) (textFile, error) {
	info, err := e.Files.Stat(ctx, path)
	if errors.Is(err, workspace.ErrNotFound) {
		return textFile{path: path}, nil
	}
	if err != nil {
		return textFile{}, fmt.Errorf("%s: %w", path, err)
	}
	raw, err := e.load(ctx, path, info)
	if err != nil {
		return textFile{}, err
	}
	file := textFile{path: path, raw: raw, version: journal.VersionOf(raw, info.Mode)}
	if len(raw) > 0 && !slices.Contains(e.Seen, SeenRange{Path: path, Hash: madeWhole + file.version.Hash}) {
		return textFile{}, errNotOwn
	}
	return file, nil
}

// planOwn plans to put data in place of an ownFile. The diff is between two texts that stand for the two versions.
func (e *Env) planOwn(old textFile, data, before, after []byte, result Result) Plan {
	version := journal.VersionOf(data, old.version.Mode)
	change := journal.Change{Path: old.path, Before: old.version, After: version, Data: data}
	diff := NewDiff(journal.FileChange{Path: old.path, Before: old.version, After: version}, before, after)
	result.Authored = []SeenRange{{Path: old.path, Hash: madeWhole + version.Hash}, {Path: old.path, Hash: version.Hash}}
	if isDocx(old.path) {
		result.Authored[1].First, result.Authored[1].Last = 1, bytes.Count(after, []byte("\n"))
	}
	plan := e.planChanges(old.verb("Create ", "Replace ")+old.path, []journal.Change{change}, []Diff{diff}, func(context.Context) Result { return result })
	plan.changes.authored = result.Authored
	return plan
}

func (f textFile) verb(ifNew, ifThere string) string {
	if f.version.IsFile() {
		return ifThere
	}
	return ifNew
}
