package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace"
	"alcove/internal/workspace/glob"
	"alcove/internal/workspace/nearest"
)

// A fileSet is what a glob means: a real file, or else a pattern below a real directory.
type fileSet struct {
	start   string
	isFile  bool
	pattern glob.Pattern
}

// fileSet reads a glob. A real name wins over a pattern, whatever signs it has, and a real directory means all in it.
func (e *Env) fileSet(ctx context.Context, typed string, reach glob.Reach) (set fileSet, err error) {
	if typed, err = e.relativePattern(ctx, typed); err != nil {
		return set, err
	}
	start, info, rest := e.realStart(ctx, glob.Slashed(typed))
	if workspace.IsGit(start) {
		return set, fmt.Errorf("%s: a glob does not reach into .git", start)
	}
	set = fileSet{start: start, isFile: info.Kind != workspace.Dir && rest == ""}
	if info.Kind != workspace.Dir && rest != "" {
		return set, fmt.Errorf("%.200s: %w", typed, workspace.ErrNotDir)
	}
	if rest != typed && rest != "" {
		rest = "./" + rest // it had a slash
	}
	set.pattern, err = glob.Compile(rest, reach)
	return set, err
}

// relativePattern takes an absolute glob or template wherever Resolve would take such a path.
func (e *Env) relativePattern(ctx context.Context, typed string) (string, error) {
	below, err := workspace.CleanIn(e.Files, typed)
	if err == nil {
		return typed, nil
	}
	if errors.Is(err, workspace.ErrOutside) {
		below, err = e.fromAbsolute(ctx, typed)
	}
	if err != nil {
		return "", fmt.Errorf("%.200s: %w", typed, err)
	}
	if strings.HasSuffix(typed, "/") {
		below += "/"
	}
	return "./" + below, nil
}

// listedTexts gives the texts of an argument that came as a JSON list, or nil.
func listedTexts(typed string) (texts []string) {
	if json.Unmarshal([]byte(typed), &texts) != nil {
		return nil
	}
	return texts
}

var listOfEndings = lazyregexp.New(`^(\*\*/)?\*\.\w+([,;| ]+(\*\*/)?\*\.\w+)+$`)

// joinGlobs makes one wide glob of a list of them, which as it stands would match nothing.
func joinGlobs(args Args, name string) {
	globs := listedTexts(args.String(name))
	if listOfEndings.MatchString(args.String(name)) {
		globs = strings.FieldsFunc(args.String(name), func(r rune) bool { return strings.ContainsRune(",;| ", r) })
	}
	if len(globs) == 1 {
		args[name] = globs[0]
	} else if len(globs) > 1 {
		args[name] = "{" + strings.Join(xslices.Map(globs, func(one string) string {
			if strings.Contains(one, "/") {
				return one
			}
			return "**/" + one
		}), ",") + "}"
	}
}

// realStart splits a glob into the longest start that is a real path, whatever signs its names have, and the rest.
func (e *Env) realStart(ctx context.Context, typed string) (start string, info workspace.Info, rest string) {
	for end := len(strings.TrimSuffix(typed, "/")); end > 0; end = strings.LastIndexAny(typed[:end], "/:") {
		candidate := typed[:end]
		if strings.HasPrefix(typed[end:], ":") {
			candidate += ":"
		}
		// Few real names have a wildcard, and looking for other spellings of one would list its directory.
		if clean, _ := workspace.CleanIn(e.Files, candidate); strings.ContainsAny(candidate, "*?") && !workspace.Exists(ctx, e.Files, clean) {
			continue
		}
		if found, err := e.Resolve(ctx, candidate); err == nil {
			if info, err = e.Files.Stat(ctx, found); err == nil {
				return found, info, strings.TrimLeft(typed[end:], "/:")
			}
		}
	}
	return ".", workspace.Info{Kind: workspace.Dir}, strings.TrimPrefix(typed, "/")
}

// below gives a file's path from the start of the set.
func (s fileSet) below(file string) string {
	if s.isFile {
		return path.Base(file)
	}
	return strings.TrimPrefix(file, s.start+"/")
}

func (e *Env) expand(ctx context.Context, set fileSet, typed string, limit int) (glob.Matches, error) {
	if set.isFile {
		return glob.Matches{Files: []string{set.start}}, nil
	}
	found, err := set.pattern.Expand(ctx, e.Files, set.start, limit)
	if errors.Is(err, glob.ErrTooMany) {
		return found, fmt.Errorf("%.200s covers more than %d files, the limit for one call. Give a narrower pattern", typed, limit)
	}
	if err != nil {
		return found, fmt.Errorf("%.200s: %w", typed, err)
	}
	return found, nil
}

// leftOutOf has a line for each kind of thing that a pattern passed over.
func leftOutOf(found glob.Matches) (lines string) {
	for _, kind := range []struct {
		words string
		paths []string
	}{
		{"Folders that match were left out, since a glob takes files (FOLDER/** takes all in one)", found.Folders},
		{"Links were left out", found.Links},
		{"Hidden names were left out, since only a glob with their dot takes them", found.Hidden},
		{"Not looked into unless named", found.Unentered},
		{"Could not be read", found.Unreadable},
	} {
		if len(kind.paths) > 0 {
			lines += "\n" + kind.words + ": " + Some(xslices.Map(kind.paths, listedPath), namesRoom/3) + "."
		}
	}
	return lines
}

func tooManyFiles(what string) error {
	return fmt.Errorf("%s covers more than %d files, the limit for one query. Give a narrower pattern", what, sheetapi.MaxQueryFiles)
}

// matchingFiles gives the files of a query's pattern, in order. A total must not be short, so none may be out of reach.
func (e *Env) matchingFiles(ctx context.Context, typed string) ([]string, error) {
	set, err := e.fileSet(ctx, typed, glob.Narrow)
	if err != nil {
		return nil, err
	}
	found, err := e.expand(ctx, set, typed, sheetapi.MaxQueryFiles)
	if err == nil && len(found.Unreadable) > 0 {
		err = fmt.Errorf("%s may hold files of %s, but cannot be listed", found.Unreadable[0], typed)
	}
	return slices.Sorted(slices.Values(append(found.Files, found.Links...))), err
}

func (e *Env) noMatch(ctx context.Context, typed string) error {
	dir, _, _ := e.realStart(ctx, typed)
	listing, _ := e.Search.Walk(ctx, dir) // without a listing there is just no hint
	near := xslices.Filter(listing.Files, func(file string) bool { return strings.EqualFold(path.Ext(file), path.Ext(typed)) })
	if len(near) == 0 {
		near = listing.Files
	}
	if len(near) == 0 {
		return fmt.Errorf("no file matches %.200q. See the files with %s", typed, suggest("tree", "path", dir))
	}
	alike := nearest.To(typed)
	likeness := func(file string) int { return int(1000 * alike(file)) }
	near = slices.Clone(near[:min(len(near), sheetapi.MaxQueryFiles)])
	slices.SortStableFunc(near, func(a, b string) int { return likeness(b) - likeness(a) })
	return fmt.Errorf("no file matches %.200q. Nearest real paths: %s", typed, strings.Join(near[:min(len(near), nearest.Most)], ", "))
}
