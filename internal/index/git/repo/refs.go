package repo

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"alcove/internal/workspace"
)

const maxSymbolicDepth = 5

// Head is what is checked out.
type Head struct {
	Branch   string // without refs/heads/; empty if detached
	ID       ID     // empty if unborn
	Unborn   bool
	Detached bool
}

// Head reads HEAD as it is now.
func (r *Repo) Head(ctx context.Context) (Head, error) {
	name, id, err := r.ref(ctx, "HEAD")
	switch {
	case err != nil:
		return Head{}, err
	case name != "HEAD":
		return Head{Branch: strings.TrimPrefix(name, "refs/heads/"), ID: id, Unborn: id == ""}, nil
	case id == "":
		return Head{}, damaged(r.Path("HEAD"), "the file is missing")
	}
	return Head{ID: id, Detached: true}, nil
}

// ref follows symbolic refs. It gives the last name, and its id if that ref exists.
func (r *Repo) ref(ctx context.Context, name string) (string, ID, error) {
	for range maxSymbolicDepth {
		data, err := r.ReadFile(ctx, name)
		if absent(err) {
			id, err := r.packedRef(ctx, name)
			return name, id, err
		} else if err != nil {
			return "", "", err
		}
		target, symbolic := strings.CutPrefix(string(data), "ref:")
		if !symbolic {
			// FETCH_HEAD and MERGE_HEAD have more after the first id.
			if end := strings.IndexAny(target, " \t\r\n"); end >= 0 {
				target = target[:end]
			}
			if id, ok := parseID(target, r.hashSize); ok {
				return name, id, nil
			}
			return "", "", damaged(r.Path(name), "it holds no object id")
		}
		if target = strings.TrimSpace(target); !isRefName(target) {
			return "", "", damaged(r.Path(name), "it points to no valid ref")
		}
		name = target
	}
	return "", "", damaged(r.Path(name), "symbolic refs go round in a circle")
}

// packedRef is read after the loose ref, because git packs a ref before it deletes the loose file.
func (r *Repo) packedRef(ctx context.Context, name string) (ID, error) {
	if !strings.HasPrefix(name, "refs/") {
		return "", nil
	}
	packed, err := r.readOptional(ctx, "packed-refs")
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(packed) {
		if line[0] == '#' || line[0] == '^' {
			continue
		}
		digits, ref, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		if len(digits) != 2*r.hashSize || !strings.HasPrefix(ref, "refs/") || !strings.HasSuffix(line, "\n") {
			return "", damaged(r.Path("packed-refs"), "a line is not an id and a ref")
		}
		if ref != name {
			continue
		}
		if id, ok := parseID(digits, r.hashSize); ok {
			return id, nil
		}
		return "", damaged(r.Path("packed-refs"), name+" has no object id")
	}
	return "", nil
}

// isRefName keeps a typed name from reaching any file of the git directory that is not a ref.
func isRefName(name string) bool {
	if !strings.HasPrefix(name, "refs/") {
		return strings.HasSuffix(name, "HEAD") && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	}
	forbidden := func(c rune) bool { return c <= ' ' || c == 0x7f || strings.ContainsRune(`~^:?*[\`, c) }
	badPart := func(part string) bool { return part == "" || part[0] == '.' || strings.HasSuffix(part, ".lock") }
	return len(name) <= 1024 && strings.ToValidUTF8(name, "") == name && !strings.ContainsFunc(name, forbidden) &&
		!strings.Contains(name, "..") && !slices.ContainsFunc(strings.Split(name, "/"), badPart)
}

// Operation names what git is in the middle of, such as "merging" or "rebasing", or is "".
func (r *Repo) Operation(ctx context.Context) (string, error) {
	entries, err := r.files.List(ctx, r.gitDir)
	if err != nil {
		return "", err
	}
	for _, sign := range []struct{ file, operation string }{
		{"rebase-merge", "rebasing"},
		{"rebase-apply", "rebasing"},
		{"MERGE_HEAD", "merging"},
		{"CHERRY_PICK_HEAD", "cherry-picking"},
		{"REVERT_HEAD", "reverting"},
		{"BISECT_LOG", "bisecting"},
	} {
		if !slices.ContainsFunc(entries, func(e workspace.Entry) bool { return e.Name == sign.file }) {
			continue
		}
		if sign.file == "rebase-apply" {
			if _, err := r.ReadFile(ctx, "rebase-apply/applying"); !absent(err) {
				return "applying patches", err
			}
		}
		return sign.operation, nil
	}
	return "", nil
}

// Shallow gives the commits whose parents were not fetched.
func (r *Repo) Shallow(ctx context.Context) (map[ID]bool, error) {
	listed, err := r.readOptional(ctx, "shallow")
	ends := map[ID]bool{}
	for digits := range strings.FieldsSeq(listed) {
		id, ok := parseID(digits, r.hashSize)
		if !ok {
			return nil, damaged(r.Path("shallow"), "a line is not an object id")
		}
		ends[id] = true
	}
	return ends, err
}

// HasReplacements reports whether there are replace refs or grafts, which this package does not apply.
func (r *Repo) HasReplacements(ctx context.Context) (bool, error) {
	loose, err := r.files.List(ctx, r.Path("refs/replace"))
	if err != nil && !absent(err) {
		return false, err
	}
	packed, errPacked := r.readOptional(ctx, "packed-refs")
	grafts, errGrafts := r.readOptional(ctx, "info/grafts")
	return len(loose) > 0 || strings.Contains(packed, " refs/replace/") || strings.TrimSpace(grafts) != "", cmp.Or(errPacked, errGrafts)
}
