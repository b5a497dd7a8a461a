package tool

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/journal"
	"alcove/internal/llm"
	"alcove/internal/policy"
	"alcove/internal/workspace"
)

var fileTool = Tool{
	ToolSpec: llm.ToolSpec{
		Name:        "file",
		Description: "Move (rename), copy or delete a file or directory. Never overwrites.",
		Params: []llm.Param{
			{Name: "action", Type: llm.String, Required: true, Enum: []string{"move", "copy", "delete"}},
			pathParam,
			{Name: "to", Type: llm.String, Description: "new path"},
		},
	},
	Brief:   "move, copy or delete a file",
	Example: `{"action": "move", "path": "a.txt", "to": "old/a.txt"}`,
	Changes: true,
	plan:    planFile,
}

func planFile(ctx context.Context, env *Env, args Args) (Plan, error) {
	if err := env.refuseGit(args.String("path")); err != nil {
		return Plan{}, err
	}
	from, _, err := env.locate(ctx, args.String("path"))
	if err != nil {
		return Plan{}, err
	}
	if from == "." {
		return Plan{}, errors.New("that is the whole project; name a file or directory in it")
	}
	job := fileJob{env: env, action: args.String("action"), from: from}
	switch mount, within := workspace.SplitMount(env.Files, from); {
	case job.action == "copy":
	case within == ".":
		return Plan{}, fmt.Errorf("%s: %w", from+"/", workspace.ErrMountRoot)
	case mount != "" && !slices.Contains(workspace.MountsOf(env.Files), mount):
		return Plan{}, fmt.Errorf("nothing was changed: only commands change %s, so use the action copy", mount)
	}
	if job.action != "delete" {
		if job.to, err = env.freePath(ctx, from, args.String("to")); err != nil {
			return Plan{}, err
		}
	}
	if err := job.add(ctx, from); err != nil {
		return Plan{}, fmt.Errorf("nothing was changed: %w", err)
	}
	if job.files > len(job.diffs) {
		job.diffs[len(job.diffs)-1].Note += fmt.Sprintf(" Not shown: %s more.", counted(job.files-len(job.diffs), "file"))
	}
	// All copies are made before anything is removed.
	plan := env.planChanges(job.title(), slices.Concat(job.creations, job.removals), job.diffs, job.report)
	plan.Needs = append(plan.Needs, job.secrets...)
	return plan, nil
}

// freePath works out where from is to go. A directory as the target means "into it".
func (e *Env) freePath(ctx context.Context, from, typed string) (string, error) {
	if typed == "" {
		return "", errors.New(`to is missing. Example: file {"action": "move", "path": "a.txt", "to": "old/a.txt"}`)
	}
	to, err := e.destination(ctx, typed)
	if err != nil {
		return "", err
	}
	info, err := e.Files.Stat(ctx, to)
	if to != from && (err == nil && info.Kind == workspace.Dir || strings.HasSuffix(typed, "/")) {
		name := path.Base(from)
		if mount, _ := workspace.SplitMount(e.Files, from); mount == from {
			name = strings.TrimSuffix(mount, ":")
		}
		if to, err = e.destination(ctx, path.Join(to, name)); err != nil {
			return "", err
		}
		_, err = e.Files.Stat(ctx, to)
	}
	switch {
	case to == from:
		return "", fmt.Errorf("%s and %s are the same path. To change only the letter case, move it to another name first", from, typed)
	case strings.HasPrefix(to, from+"/"):
		return "", fmt.Errorf("%s cannot go inside itself", from)
	case err == nil:
		return "", fmt.Errorf("%s already exists and is never overwritten. Choose another name", to)
	case !errors.Is(err, workspace.ErrNotFound):
		return "", fmt.Errorf("%s: %w", to, err)
	}
	return to, nil
}

// Directories are handled file by file, within these limits.
const (
	maxJobEntries = 10_000
	maxJobDiffs   = 50
)

// fileJob gathers the changes that one call of the file tool comes to.
type fileJob struct {
	env                 *Env
	action, from, to    string
	creations, removals []journal.Change
	diffs               []Diff
	secrets             []policy.Need
	files, entries      int
	links               int
	bytes               int64
	modeless            bool
}

func (j *fileJob) target(source string) string { return j.to + strings.TrimPrefix(source, j.from) }

func (j *fileJob) add(ctx context.Context, source string) error {
	if workspace.IsGit(source) {
		return fmt.Errorf("%s: %w", source, workspace.ErrGit)
	}
	if j.entries++; j.entries > maxJobEntries || j.bytes > journal.DefaultLimits.Bytes {
		return fmt.Errorf("%s holds more than one call can take (%d entries or %d MB)", j.from, maxJobEntries, journal.DefaultLimits.Bytes>>20)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	version, data, err := journal.Inspect(ctx, j.env.Files, source)
	if err == nil && version.Hash == "" {
		err = workspace.ErrNotFound
	}
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	if version.IsFile() {
		j.addFile(source, version, data)
		return nil
	}
	return j.addDirectory(ctx, source, version)
}

func (j *fileJob) addDirectory(ctx context.Context, source string, version journal.Version) error {
	entries, err := j.env.Files.List(ctx, source)
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	if j.to != "" {
		j.creations = append(j.creations, journal.Change{Path: j.target(source), After: version})
	}
	for _, entry := range entries {
		if entry.Kind == workspace.Link {
			j.links++
		} else if err := j.add(ctx, path.Join(source, entry.Name)); err != nil {
			return err
		}
	}
	if j.action != "copy" {
		j.removals = append(j.removals, journal.Change{Path: source, Before: version})
	}
	return nil
}

func (j *fileJob) addFile(source string, version journal.Version, data []byte) {
	j.files++
	j.bytes += version.Size
	j.modeless = j.modeless || version.Mode == 0
	creation := journal.Change{Path: j.target(source), After: version, Source: source}
	removal := journal.Change{Path: source, Before: version}
	if j.action == "move" {
		creation.Twin, removal.Twin = removal.Path, creation.Path
	}
	if j.action != "copy" {
		j.removals = append(j.removals, removal)
	}
	if j.action != "delete" {
		j.creations = append(j.creations, creation)
		// Under another name the guard would no longer know the file.
		if j.env.Withheld(source) && (j.action == "copy" || !j.env.Withheld(creation.Path)) {
			j.secrets = append(j.secrets, secretNeed(source))
		}
	}
	switch {
	case j.to != "" && workspace.RunsLater(creation.Path):
		// The user is asked because this will be run, so they must see what it says.
		diff := NewDiff(journal.FileChange{Path: creation.Path, After: version}, nil, data)
		if j.env.Withheld(source) {
			diff = diff.withoutLines()
		}
		j.diffs = append(j.diffs, diff)
	case j.files > maxJobDiffs:
	case j.action == "delete":
		j.diffs = append(j.diffs, NewDiff(journal.FileChange{Path: source, Before: version}, data, nil))
	default:
		diff := Diff{Path: creation.Path, Status: "added"}
		if diff.Note = pastTense[j.action] + " from " + source + ", byte for byte."; j.modeless {
			diff.Note += runBitNote
		}
		j.diffs = append(j.diffs, diff)
	}
}

const runBitNote = " A browser cannot set file modes, so a script loses its run bit."

var pastTense = map[string]string{"move": "Moved", "copy": "Copied", "delete": "Deleted"}

func (j *fileJob) object() string {
	object := j.from
	if j.entries > j.files {
		object += "/ (" + counted(j.files, "file") + ")"
	}
	if j.to != "" {
		object += " to " + j.to
	}
	return object
}

func (j *fileJob) title() string {
	return strings.ToUpper(j.action[:1]) + j.action[1:] + " " + j.object()
}

func (j *fileJob) report(ctx context.Context) Result {
	report := pastTense[j.action] + " " + j.object() + "."
	if j.links > 0 {
		report += " Left out: " + counted(j.links, "link") + "."
	}
	if _, err := j.env.Files.Stat(context.WithoutCancel(ctx), j.from); err == nil && j.action != "copy" {
		report += fmt.Sprintf(" %s/ itself was kept: it still holds entries that Alcove cannot see or open.", j.from)
	} else if j.modeless && j.action == "copy" && j.entries > j.files {
		report += " Links and names that the browser hides are not copied."
	}
	if j.modeless && j.to != "" {
		report += runBitNote
	}
	return Result{Text: report}
}
