package tool

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// RemadeNote is the truth about a file that a browser has had to make anew.
const RemadeNote = "A browser cannot set a file's date or permissions, so what it makes anew is dated now and is private to you"

// report says what the job did, and what it could not.
func (j *fileJob) report(ctx context.Context) Result {
	ctx = context.WithoutCancel(ctx)
	report, remarks := pastTense[j.action]+" "+j.object()+".", j.remarks(ctx)
	if left := j.leftBehind(ctx); left != "" {
		where := "in " + j.from + "/"
		if j.to != "" {
			where = "from " + j.from + "/ to " + j.to
		}
		report = fmt.Sprintf("Only partly done: %s %s %s, but %s/ itself was kept. %s",
			strings.ToLower(pastTense[j.action]), counted(len(j.files), "file"), where, j.from, left)
	}
	return Result{Text: strings.Join(append([]string{report}, remarks...), " ")}
}

// leftBehind says why a directory that should have gone is still there.
func (j *fileJob) leftBehind(ctx context.Context) string {
	if j.action == "copy" || len(j.dirs) == 0 || workspace.Fold(j.to) == workspace.Fold(j.from) || !j.exists(ctx, j.from) {
		return ""
	}
	var seen, hiding, parts []string
	kept := map[string]bool{}
	for _, dir := range j.dirs {
		entries, err := j.env.Files.List(ctx, dir.Path)
		if kept[dir.Path] = err == nil; err == nil && len(entries) == 0 {
			hiding = append(hiding, dir.Path+"/")
		}
		for _, entry := range entries {
			if name := path.Join(dir.Path, entry.Name); entry.Kind == workspace.Link {
				seen = append(seen, name+" (a link)")
			} else if !kept[name] {
				seen = append(seen, name)
			}
		}
	}
	if len(seen) > 0 {
		parts = append(parts, "Left in it: "+Some(seen, namesRoom)+".")
	}
	if len(hiding) > 0 {
		parts = append(parts, "Something that Alcove cannot see is left in "+Some(hiding, namesRoom)+
			", such as a link or a name that the browser hides. Use your file manager for that.")
	}
	return strings.Join(parts, " ")
}

// remarks tell how copies differ from their originals.
func (j *fileJob) remarks(ctx context.Context) (remarks []string) {
	var copies []journal.FileChange
	switch j.action {
	case "copy":
		for _, change := range j.changes {
			if change.After.IsFile() {
				copies = append(copies, journal.FileChange{Path: change.Path, After: change.After})
			}
		}
		if len(j.links) > 0 {
			remarks = append(remarks, "Links were left out: "+Some(j.links, namesRoom)+".")
		}
		if len(j.dirs) > 0 && workspace.HidesNames(j.env.Files, j.from) {
			remarks = append(remarks, workspace.HiddenNote)
		}
	case "move":
		copies, _ = j.env.Journal.Changes(ctx, j.env.Turn) // the move is made, whatever can be said of it
		targets := map[string]bool{}
		for _, change := range j.changes {
			targets[change.Path] = true
		}
		copies = slices.DeleteFunc(copies, func(change journal.FileChange) bool { return !change.Copied || !targets[change.Path] })
		names := xslices.Map(copies, func(change journal.FileChange) string { return change.Path })
		if len(names) > 0 {
			remarks = append(remarks, "No rename was possible for "+Some(names, namesRoom)+", so the original was copied and then deleted.")
		}
	}
	if len(copies) > 0 && journal.Remade(ctx, j.env.Files, copies[0].Path, copies[0].After) {
		remarks = append(remarks, RemadeNote+".")
	}
	return remarks
}
