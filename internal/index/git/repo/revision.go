package repo

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	minShortID  = 4
	maxTagDepth = 32
)

// Resolve finds the object that a revision names: HEAD or @ (also ""), a branch, tag or remote, or a whole or short
// id, followed by any number of ~N, ^N and ^{kind}, and then perhaps by :path.
func (r *Repo) Resolve(ctx context.Context, rev string) (ID, error) {
	if before, file, found := strings.Cut(rev, ":"); found {
		return r.resolvePath(ctx, before, file)
	}
	if strings.HasPrefix(rev, "-") || strings.Contains(rev, " ") {
		return "", badRevision("%.100q is not one commit; rev takes no options. Leave it out, or give one like HEAD~1, or a range like HEAD~5..HEAD", rev)
	}
	name, steps := rev, ""
	if i := strings.IndexAny(rev, "~^"); i >= 0 {
		name, steps = rev[:i], rev[i:]
	}
	id, err := r.resolveName(ctx, name)
	for err == nil && steps != "" {
		end := len(steps)
		if i := strings.IndexAny(steps[1:], "~^"); i >= 0 {
			end = i + 1
		}
		id, err = r.step(ctx, id, steps[:end], rev)
		steps = steps[end:]
	}
	return id, err
}

// ResolveCommit is Resolve for a commit, through any tags.
func (r *Repo) ResolveCommit(ctx context.Context, rev string) (*Commit, error) {
	id, err := r.Resolve(ctx, rev)
	if err == nil {
		id, err = r.Peel(ctx, id, KindCommit)
	}
	if err != nil {
		return nil, err
	}
	return r.Commit(ctx, id)
}

func (r *Repo) resolvePath(ctx context.Context, rev, file string) (ID, error) {
	if rev == "" {
		return "", badRevision("name a commit before the colon, as in HEAD:%s", file)
	}
	id, err := r.Resolve(ctx, rev)
	if err == nil {
		id, err = r.Peel(ctx, id, KindTree)
	}
	if err != nil {
		return "", err
	}
	entry, err := r.Lookup(ctx, id, file)
	if err == nil && entry.ID == "" {
		err = badRevision("%s has no %s", rev, file)
	}
	return entry.ID, err
}

func (r *Repo) resolveName(ctx context.Context, name string) (ID, error) {
	if name == "" || name == "@" || name == "HEAD" {
		head, err := r.Head(ctx)
		if head.Unborn {
			err = badRevision("%s has no commits yet", head.Branch)
		}
		return head.ID, err
	}
	if id, ok := parseID(name, r.hashSize); ok {
		return id, nil
	}
	for _, form := range []string{"%s", "refs/%s", "refs/tags/%s", "refs/heads/%s", "refs/remotes/%s", "refs/remotes/%s/HEAD"} {
		if ref := fmt.Sprintf(form, name); isRefName(ref) {
			if _, id, err := r.ref(ctx, ref); id != "" || err != nil {
				return id, err
			}
		}
	}
	if digits := strings.ToLower(name); len(digits) >= minShortID && strings.Trim(digits, "0123456789abcdef") == "" {
		if id, err := r.resolveShort(ctx, digits); id != "" || err != nil {
			return id, err
		}
	}
	if name == "head" {
		return r.resolveName(ctx, "HEAD")
	}
	return "", badRevision("%.100q is no branch, tag or commit id here; use one of those, or HEAD, HEAD~1 and so on. A file goes in path", name)
}

func (r *Repo) resolveShort(ctx context.Context, digits string) (ID, error) {
	ids, err := r.packs.withPrefix(ctx, digits)
	if err != nil {
		return "", err
	}
	loose, err := listNow(ctx, r.files, r.Path("objects/"+digits[:2]))
	if err != nil && !absent(err) {
		return "", err
	}
	for _, entry := range loose {
		if id, ok := parseID(digits[:2]+entry.Name, r.hashSize); ok && strings.HasPrefix(entry.Name, digits[2:]) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	switch ids = slices.Compact(ids); len(ids) {
	case 0:
		return "", nil
	case 1:
		return ids[0], nil
	}
	var names []string
	for _, id := range ids[:min(len(ids), maxCandidates)] {
		name := id.String()[:min(2*len(id), max(12, len(digits)+4))]
		if object, err := r.Object(ctx, id); err == nil {
			name += " (" + object.Kind.String() + ")"
		}
		names = append(names, name)
	}
	return "", badRevision("the short id %s is ambiguous; it may be %s", digits, strings.Join(names, ", "))
}

// step applies one ~N, ^N or ^{kind}.
func (r *Repo) step(ctx context.Context, id ID, step, rev string) (ID, error) {
	if step == "^{}" {
		return r.Peel(ctx, id, 0)
	}
	for kind := KindCommit; kind <= KindTag; kind++ {
		if step == "^{"+kind.String()+"}" {
			return r.Peel(ctx, id, kind)
		}
	}
	n, err := strconv.ParseUint(cmp.Or(step[1:], "1"), 10, 31)
	if err != nil {
		return "", badRevision("%.100q has %.20q where ~N or ^N belongs", rev, step)
	}
	if id, err = r.Peel(ctx, id, KindCommit); err != nil || n == 0 {
		return id, err
	}
	shallow, err := r.Shallow(ctx)
	if err != nil {
		return "", err
	}
	generations, parent := int(n), 0
	if step[0] == '^' {
		generations, parent = 1, int(n)-1
	}
	for range generations {
		commit, err := r.Commit(ctx, id)
		switch {
		case err != nil:
			return "", err
		case parent >= len(commit.Parents):
			return "", badRevision("%.100q does not exist: %s has %d parents", rev, r.Short(id), len(commit.Parents))
		case shallow[id]:
			return "", badRevision("%.100q is beyond %s, where this shallow clone ends", rev, r.Short(id))
		}
		id = commit.Parents[parent]
	}
	return id, nil
}

// Peel follows tags, and a commit to its tree, until it has the kind wanted. Kind 0 is anything but a tag.
func (r *Repo) Peel(ctx context.Context, id ID, want Kind) (ID, error) {
	for range maxTagDepth {
		object, err := r.Object(ctx, id)
		switch {
		case err != nil:
			return "", err
		case object.Kind == want || want == 0 && object.Kind != KindTag:
			return id, nil
		case object.Kind == KindTag:
			tag, err := r.Tag(ctx, id)
			if err != nil {
				return "", err
			}
			id = tag.Target
		case object.Kind == KindCommit && want == KindTree:
			commit, err := r.Commit(ctx, id)
			if err != nil {
				return "", err
			}
			id = commit.Tree
		default:
			return "", badRevision("%s is a %s, not a %s", r.Short(id), object.Kind, want)
		}
	}
	return "", badRevision("tags are followed %d deep", maxTagDepth)
}

func badRevision(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrRevision, fmt.Sprintf(format, args...))
}
