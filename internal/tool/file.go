package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/policy"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

var fileTool = Tool{
	Name:        "file",
	Description: "Move (rename), copy or delete a file, directory or glob. Never overwrites.",
	Brief:       "move, copy or delete a file",
	Params: []Param{
		{
			Name: "action", Required: true, Aliases: actionAliases, Enum: []string{"move", "copy", "delete"},
			EnumAliases: map[string][]string{"move": {"rename", "mv"}, "copy": {"cp", "duplicate"}, "delete": {"remove", "rm"}},
		},
		{Name: "path", Required: true, IsPath: true, Aliases: append([]string{"glob", "pattern"}, pathAliases...)},
		{Name: "to", Description: "like a/ or a/{year}/{name}", IsPath: true, Aliases: []string{"destination", "dest", "dst", "newpath", "target"}},
	},
	Example: `{"action": "move", "path": "a.txt", "to": "old/a.txt"}`,
	Show:    showFile,
	Planner: planFile,
}

func showFile(args Args) Display {
	action, from := cmp.Or(args.String("action"), "file"), args.String("path")
	shown := Display{Verb: capitalised(action), Icon: "file", Subject: from, Path: cmp.Or(args.String("to"), from)}
	if strings.ContainsAny(from, "*?") || hasPlaceholders(shown.Path, from) {
		shown.Path = ""
	}
	if action == "delete" {
		shown.Icon = "trash"
	}
	return shown
}

func planFile(ctx context.Context, env *Env, args Args) (Plan, error) {
	if err := env.refuseGit(args.String("path")); err != nil {
		return Plan{}, err
	}
	ctx = workspace.ListingOnce(ctx)
	if env.meansMany(ctx, args) {
		return planMany(ctx, env, args)
	}
	from, info, err := env.locate(ctx, args.String("path"))
	if err != nil {
		return Plan{}, err
	}
	if from == "." {
		return Plan{}, errors.New("that is the whole project; name a file or directory in it")
	}
	job := fileJob{env: env, action: args.String("action"), from: from}
	if err := job.refuseFixed(); err != nil {
		return Plan{}, err
	}
	if job.action != "delete" {
		if job.to, err = job.destination(ctx, args.String("path"), args.String("to")); err != nil {
			return Plan{}, err
		}
	}
	if err := job.add(ctx, from, info.Kind); err != nil {
		return Plan{}, fmt.Errorf("nothing was changed: %w", err)
	}
	plan := env.planChanges(job.title(), job.changes, job.diffs, job.report)
	if job.action == "move" {
		plan.Apply, plan.changes.check = job.move, job.checkShown
		plan.changes.list = job.stepByStep(ctx, job.from, job.to)
	}
	plan.Needs = append(plan.Needs, job.secrets...)
	return plan, nil
}

// refuseFixed refuses to move or delete a mount, or what is in one that only commands change.
func (j *fileJob) refuseFixed() error {
	switch mount, within := workspace.SplitMount(j.env.Files, j.from); {
	case j.action == "copy":
	case within == ".":
		return fmt.Errorf("%s: %w", j.from+"/", workspace.ErrMountRoot)
	case mount != "" && !slices.Contains(workspace.MountsOf(j.env.Files), mount):
		return fmt.Errorf("nothing was changed: only commands change %s, so use the action copy", mount)
	}
	return nil
}

// destination is freePath, but lets a move give an entry another spelling of its own name.
func (j *fileJob) destination(ctx context.Context, typedFrom, typed string) (string, error) {
	spelled, _ := workspace.CleanIn(j.env.Files, typedFrom)
	to, err := workspace.CleanIn(j.env.Files, typed)
	name := path.Base(to)
	if err == nil && j.action == "move" && name != path.Base(j.from) && name != path.Base(spelled) && workspace.Fold(to) == workspace.Fold(j.from) {
		if listed, err := workspace.Resolve(ctx, j.env.Files, to); err == nil && listed == j.from {
			return path.Join(path.Dir(j.from), name), nil
		}
	}
	return j.env.freePath(ctx, j.from, typed)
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
		return "", fmt.Errorf("%s and %s are the same path", from, typed)
	case strings.HasPrefix(to, from+"/"):
		return "", fmt.Errorf("%s cannot go inside itself", from)
	case err == nil:
		return "", fmt.Errorf("%s already exists and is never overwritten. Choose another name", to)
	case !errors.Is(err, workspace.ErrNotFound):
		return "", fmt.Errorf("%s: %w", to, err)
	}
	return to, nil
}

// One call takes a directory within these limits.
const (
	maxJobEntries = 10_000
	maxJobDiffs   = 50
	namesRoom     = 400
)

// fileJob gathers the changes that one call of the file tool comes to.
type fileJob struct {
	env              *Env
	action, from, to string
	// changes are those to files and, unless the job is a move, to directories.
	changes      []journal.Change
	diffs        []Diff
	secrets      []policy.Need
	files, links []string
	dirs         []journal.Change // the removal of each, innermost first
	shown        []journal.Change // the versions that the user approves by their content
	bytes        int64
}

func (j *fileJob) target(source string) string { return j.to + strings.TrimPrefix(source, j.from) }

// renames is true for a move that need not read its files.
func (j *fileJob) renames() bool {
	return j.action == "move" && workspace.SameMount(j.env.Files, j.from, j.to)
}

func (j *fileJob) add(ctx context.Context, source string, kind workspace.Kind) error {
	if workspace.IsGit(source) {
		return fmt.Errorf("%s: %w", source, workspace.ErrGit)
	}
	if len(j.files)+len(j.dirs) >= maxJobEntries || j.bytes > journal.DefaultLimits.Bytes {
		return fmt.Errorf("%s holds more than one call can take (%d entries or %d MB)", j.from, maxJobEntries, journal.DefaultLimits.Bytes>>20)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if kind == workspace.Link {
		j.links = append(j.links, source)
		// A renamed directory takes its links along, and a program follows them.
		if j.renames() && workspace.RunsLater(j.target(source)) {
			j.secrets = append(j.secrets, policy.Need{Scope: policy.RunsLater, Target: j.target(source)})
		}
		return nil
	}
	if kind == workspace.File && j.renames() && !workspace.RunsLater(j.target(source)) {
		j.addFile(source, journal.Version{}, nil)
		return nil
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
	if j.action == "copy" {
		j.changes = append(j.changes, journal.Change{Path: j.target(source), After: version})
	}
	for _, entry := range entries {
		if err := j.add(ctx, path.Join(source, entry.Name), entry.Kind); err != nil {
			return err
		}
	}
	removal := journal.Change{Path: source, Before: version}
	if j.dirs = append(j.dirs, removal); j.action == "delete" {
		j.changes = append(j.changes, removal)
	}
	return nil
}

func (j *fileJob) addFile(source string, version journal.Version, data []byte) {
	j.files, j.bytes = append(j.files, source), j.bytes+version.Size
	target := j.target(source)
	j.changes = append(j.changes, map[string]journal.Change{
		"move":   {Path: target, From: source},
		"copy":   {Path: target, After: version, Source: source},
		"delete": {Path: source, Before: version},
	}[j.action])
	// Under another name the guard would no longer know the file.
	if j.to != "" && j.env.Withheld(source) && (j.action == "copy" || !j.env.Withheld(target)) {
		j.secrets = append(j.secrets, secretNeed(source))
	}
	switch {
	case j.to != "" && workspace.RunsLater(target):
		// The user is asked because this will be run, so they must see what it says.
		diff := NewDiff(journal.FileChange{Path: target, After: version}, nil, data)
		if j.env.Withheld(source) {
			diff = diff.withoutLines()
		}
		j.diffs = append(j.diffs, diff)
		j.shown = append(j.shown, journal.Change{Path: source, Before: version})
	case len(j.files) > maxJobDiffs:
	case j.action == "delete":
		j.diffs = append(j.diffs, NewDiff(journal.FileChange{Path: source, Before: version}, data, nil))
	default:
		diff := Diff{Path: target, Status: "added"}
		if diff.Note = pastTense[j.action] + " from " + source + "."; j.action == "move" && !j.renames() {
			diff.Note += " That is another folder, so the file is copied and then deleted."
		}
		j.diffs = append(j.diffs, diff)
	}
}

var pastTense = map[string]string{"move": "Moved", "copy": "Copied", "delete": "Deleted"}

func (j *fileJob) object() string {
	object := j.from
	if len(j.dirs) > 0 {
		object += "/ (" + counted(len(j.files), "file") + ")"
	}
	if j.to != "" {
		object += " to " + j.to
	}
	return object
}

func (j *fileJob) title() string { return capitalised(j.action) + " " + j.object() }
