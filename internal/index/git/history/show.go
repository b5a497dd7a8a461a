package history

import (
	"context"
	"fmt"
	"strings"

	"alcove/internal/index/git"
	"alcove/internal/index/git/repo"
	"alcove/internal/workspace"
	"alcove/internal/workspace/text"
)

const (
	dateLayout  = "2006-01-02 15:04:05 -0700"
	linesAtOnce = 1 << 16
)

// Show gives a commit with its changes against its first parent, or only those at the request's path. For the
// revision REV:path it gives that file or directory as it was. It starts from commits only, because a blob or a
// tree named by its id has no path that could tell that it is secret.
func Show(ctx context.Context, r *repo.Repo, request git.Request) (string, error) {
	request.Action = git.Show
	rev, file, isFile := strings.Cut(request.Rev, ":")
	if isFile && rev == "" { // to git that is the staged version
		return "", fmt.Errorf("%w: name a commit before the colon, as in HEAD:%s", repo.ErrRevision, quoted(file))
	}
	if message, err := unborn(ctx, r, rev); message != "" || err != nil {
		return message, err
	}
	if strings.Contains(rev, "..") {
		return "", fmt.Errorf("%w: show takes one commit; a range is for log", repo.ErrRevision)
	}
	commit, err := r.ResolveCommit(ctx, rev)
	if err != nil {
		return "", err
	}
	pager := NewPager(request)
	if err := pager.noteReplacements(ctx, r); err != nil {
		return "", err
	}
	if isFile {
		err = showPath(ctx, r, pager, commit, file)
	} else if err = showTag(ctx, r, pager, rev); err == nil {
		err = showCommit(ctx, r, pager, commit)
	}
	if err != nil {
		return "", err
	}
	return pager.Text()
}

func showTag(ctx context.Context, r *repo.Repo, pager *Pager, rev string) error {
	id, err := r.Resolve(ctx, rev)
	if err != nil {
		return err
	}
	if object, err := r.Object(ctx, id); err != nil || object.Kind != repo.KindTag {
		return err
	}
	tag, err := r.Tag(ctx, id)
	if err != nil {
		return err
	}
	pager.Add("tag " + printable(tag.Name))
	message, _, _ := strings.Cut(tag.Message, "\n-----BEGIN ")
	addMessage(pager, "Tagger", tag.Tagger, message)
	return nil
}

func addMessage(pager *Pager, role string, by repo.Signature, message string) {
	pager.Add(fmt.Sprintf("%s: %s <%s>\nDate: %s\n\n", role, printable(by.Name), printable(by.Email), by.Time.Format(dateLayout)))
	for line := range strings.Lines(strings.Trim(pager.request.Masks.Screen("", message), "\r\n")) {
		pager.Add(strings.TrimRight("    "+printable(line), " "))
	}
	pager.Add("")
}

func showCommit(ctx context.Context, r *repo.Repo, pager *Pager, commit *repo.Commit) error {
	pager.Add("commit " + commit.ID.String())
	if len(commit.Parents) > 1 {
		var parents []string
		for _, id := range commit.Parents {
			parents = append(parents, r.Short(id))
		}
		pager.Add("Merge: " + strings.Join(parents, " ") + " (compared with the first)")
	}
	addMessage(pager, "Author", commit.Author, commit.Message)

	var before repo.ID
	if shallow, err := r.Shallow(ctx); err != nil {
		return err
	} else if len(commit.Parents) > 0 && shallow[commit.ID] {
		pager.Add("[This shallow clone lacks the commit's parent, so every file shows as added.]")
	} else if len(commit.Parents) > 0 {
		if before, err = r.Peel(ctx, commit.Parents[0], repo.KindTree); err != nil {
			return err
		}
	}
	differences, guarded, err := CompareTrees(ctx, r, before, commit.Tree, pager.request.Path)
	if err != nil {
		return err
	}
	pager.Guard(guarded...)
	addNames(pager, differences)
	return pager.AddDiffs(ctx, FromTrees(r, differences))
}

func addNames(pager *Pager, differences []repo.Difference) {
	if path := pager.request.Path; len(differences) == 0 && !everything(path) {
		pager.Add(fmt.Sprintf("This commit did not change %s. For its content, give the rev as REV:%[1]s.", quoted(path)))
		return
	}
	pager.Add(fmt.Sprintf("Files changed: %d", len(differences)))
	for _, d := range differences {
		code := "M"
		if d.Before.ID == "" {
			code = "A"
		} else if d.After.ID == "" {
			code = "D"
		}
		pager.Add(code + " " + quoted(d.Path))
	}
	if len(differences) > 0 {
		pager.Add("")
	}
}

func showPath(ctx context.Context, r *repo.Repo, pager *Pager, commit *repo.Commit, typed string) error {
	path, err := workspace.Clean("./" + typed)
	if err != nil {
		return err
	}
	entry, err := r.Lookup(ctx, commit.Tree, path)
	switch {
	case err != nil:
		return err
	case entry.ID == "":
		return fmt.Errorf("%s is not in commit %s; log with that path lists the commits that changed it", quoted(path), r.Short(commit.ID))
	case entry.Mode == repo.ModeTree:
		return showDirectory(ctx, r, pager, entry.ID)
	case withheld(pager.request, path):
		pager.Add("[" + withheldNote + "]")
		return nil
	}
	data, err := Content(ctx, r, entry)
	if err != nil {
		return err
	}
	addContent(pager, pager.masked(path, data))
	return nil
}

func addContent(pager *Pager, data []byte) {
	document, err := text.Decode(data)
	switch {
	case err != nil:
		pager.Add(fmt.Sprintf("[Not shown: %v. It has %d bytes.]", err, len(data)))
	case document.LineCount() == 0:
		pager.Add("[The file is empty.]")
	default:
		for first, count := 1, document.LineCount(); first <= count && !pager.Full(); first += linesAtOnce {
			pager.Add(strings.Join(document.Lines(first, linesAtOnce), "\n") + "\n")
		}
	}
}

func showDirectory(ctx context.Context, r *repo.Repo, pager *Pager, tree repo.ID) error {
	entries, err := r.Tree(ctx, tree)
	pager.Add(fmt.Sprintf("Entries: %d", len(entries)))
	for _, entry := range entries {
		if entry.Mode == repo.ModeTree {
			entry.Name += "/"
		}
		pager.Add(quoted(entry.Name))
	}
	return err
}
