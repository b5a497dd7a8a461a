package tool

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"alcove/internal/policy"
	"alcove/internal/script/overlay"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/journal"
)

// maxScriptSteps leaves room for as many files as the file tool takes, each with a directory or a detour.
const maxScriptSteps = 2 * maxJobEntries

var errChangedMeanwhile = errors.New("it has changed since the script looked. Run the script again")

// scriptPlan turns the steps of an overlay into changes. One that is not allowed refuses them all.
type scriptPlan struct {
	*scriptFiles
	steps []overlay.Step
	// originals are the files whose bytes the steps need, and stamps how they and the moved ones must still be.
	originals map[string]textFile
	stamps    map[string]workspace.Info

	changes []journal.Change
	diffs   []Diff
	needs   []policy.Need
	flaw    string
	// done has the paths for the report, by what happens to them.
	done map[string][]string
}

func (f *scriptFiles) plan(ctx context.Context, steps []overlay.Step) (Plan, error) {
	if len(steps) > maxScriptSteps {
		return Plan{}, fmt.Errorf("there are %d, and one plan holds %d. Do a part of the work at a time", len(steps), maxScriptSteps)
	}
	p := &scriptPlan{scriptFiles: f, steps: steps, originals: map[string]textFile{}, stamps: map[string]workspace.Info{}, done: map[string][]string{}}
	if err := p.loadOriginals(ctx); err != nil {
		return Plan{}, err
	}
	if err := p.checkUnchanged(ctx); err != nil {
		return Plan{}, err
	}
	for _, step := range steps {
		if err := cmp.Or(ctx.Err(), p.add(ctx, step)); err != nil {
			return Plan{}, fmt.Errorf("%s: %w", step.Path, err)
		}
	}
	if len(p.changes) == 0 {
		return answer("The script ended well, and every file is as it was."), nil
	}
	title, report := p.words()
	plan := f.caller.planChanges(title, p.changes, p.diffs, func(context.Context) Result { return Result{Text: report} })
	plan.Needs = slices.Concat(plan.Needs, p.needs, []policy.Need{{Scope: policy.Change}})
	plan.Flaw, plan.Note, plan.Reads = p.flaw, f.env.call.caution, f.sources()
	plan.changes.check = func(ctx context.Context) error {
		// The journal would notice too, but only when it has done the steps before.
		if err := p.checkUnchanged(ctx); err != nil {
			return fmt.Errorf("nothing was changed: %w", err)
		}
		return nil
	}
	return plan, nil
}

func (p *scriptPlan) loadOriginals(ctx context.Context) error {
	looked, wanted := p.overlay.Stamps(), map[string]bool{}
	for _, step := range p.steps {
		wanted[step.Replaces] = true
		if step.Action == overlay.Copy || step.Action == overlay.Move && workspace.RunsLater(step.Path) {
			wanted[step.Origin] = true
		}
		for _, name := range []string{step.Replaces, step.Origin} {
			if stamp, known := looked[name]; known {
				p.stamps[name] = stamp
			}
		}
	}
	delete(wanted, "")
	paths, total := slices.Sorted(maps.Keys(wanted)), int64(0)
	return workspace.ReadEach(ctx, p.env.Files, paths, journal.MaxFileSize, func(i int, file workspace.Content) error {
		name := paths[i]
		if file.Err == nil && file.Data == nil {
			file.Err = journal.ErrTooLarge
		}
		if file.Err != nil {
			return fmt.Errorf("%s: %w", name, file.Err)
		}
		if total += file.Info.Size; total > journal.DefaultLimits.Bytes {
			return fmt.Errorf("it replaces, copies or deletes more than %d MB, the most that Alcove can keep for undo", journal.DefaultLimits.Bytes>>20)
		}
		if _, known := p.stamps[name]; !known {
			p.stamps[name] = file.Info
		}
		version := journal.VersionOf(file.Data, file.Info.Mode)
		version.Time = file.Info.ModTime.UnixNano()
		p.originals[name] = textFile{path: name, raw: file.Data, version: version}
		return nil
	})
}

// checkUnchanged makes sure that the files which the steps touch are as the script saw them, and that new names are free.
func (p *scriptPlan) checkUnchanged(ctx context.Context) error {
	present, vacated := maps.Clone(p.stamps), map[string]bool{}
	var free []string
	for _, step := range p.steps {
		_, stamped := present[step.Origin]
		switch {
		case step.Action == overlay.Park:
			vacated[workspace.Fold(step.From)] = true
		case step.Action == overlay.Delete, step.Action == overlay.RemoveDir:
			vacated[workspace.Fold(step.Path)] = true
		case step.Replaces == "" && step.Action != overlay.MakeDir && !vacated[workspace.Fold(step.Path)]:
			free = append(free, step.Path)
		}
		if step.Action == overlay.Move && !stamped {
			present[step.Origin] = workspace.Info{} // it is moved whatever it holds
		}
	}
	paths := slices.Concat(slices.Sorted(maps.Keys(present)), free)
	stamps, err := workspace.StatAll(ctx, p.env.Files, paths)
	for i, now := range stamps {
		was, isOld := present[paths[i]], i < len(present)
		absent := errors.Is(now.Err, workspace.ErrNotFound) || errors.Is(now.Err, workspace.ErrNotDir)
		switch {
		case now.Err != nil && !absent:
			return fmt.Errorf("%s: %w", paths[i], now.Err)
		case isOld == absent, isOld && !was.ModTime.IsZero() && (now.Info.Size != was.Size || !now.Info.ModTime.Equal(was.ModTime)):
			return fmt.Errorf("%s: %w", paths[i], errChangedMeanwhile)
		}
	}
	return err
}

func (p *scriptPlan) add(ctx context.Context, step overlay.Step) error {
	change := journal.Change{Path: step.Path, From: step.From}
	switch step.Action {
	case overlay.Write, overlay.Copy:
		return p.addContent(ctx, step)
	case overlay.Park:
	case overlay.MakeDir:
		var was workspace.Info
		if step.Origin != "" {
			was, _ = p.env.Files.Stat(ctx, step.Origin) // without its old mode it gets the usual one
		}
		change.After = journal.Directory(was.Mode)
		p.done["made"] = append(p.done["made"], step.Path+"/")
	case overlay.RemoveDir:
		change.Before = journal.Directory(0)
		p.done["removed"] = append(p.done["removed"], step.Path+"/")
	case overlay.Move:
		diff := Diff{Path: step.Path, Status: "added"}
		if shown := p.originals[step.Origin]; workspace.RunsLater(step.Path) { // the user must see what will be run
			diff = NewDiff(journal.FileChange{Path: step.Path, After: shown.version}, nil, shown.raw)
		}
		diff.Note = "Moved from " + step.Origin + "."
		p.diffs, p.done["moved"] = append(p.diffs, diff), append(p.done["moved"], step.Origin+" to "+step.Path)
	case overlay.Delete:
		old := p.originals[step.Replaces]
		if p.read[old.path] != nil { // what the script made of it cannot have kept its secrets
			p.needs = append(p.needs, policy.Need{Scope: policy.DropSecret, Target: old.path})
		}
		change.Before = old.version
		p.diffs = append(p.diffs, NewDiff(journal.FileChange{Path: old.path, Before: old.version}, old.raw, nil))
		p.done["deleted"] = append(p.done["deleted"], old.path)
	}
	p.changes = append(p.changes, change)
	return nil
}

func (p *scriptPlan) addContent(ctx context.Context, step overlay.Step) (err error) {
	old, source := p.originals[step.Replaces], p.originals[step.Origin]
	next := textFile{path: step.Path, raw: source.raw}
	if step.Action == overlay.Write {
		next.raw, err = p.written(ctx, old, step)
	} else if old.path != "" && !bytes.Equal(old.raw, next.raw) {
		if markers, unmaskable := p.markersFor(ctx, old.path, old.raw); markers != nil || unmaskable != nil {
			p.needs = append(p.needs, policy.Need{Scope: policy.DropSecret, Target: old.path})
		}
	}
	if err != nil || old.path != "" && bytes.Equal(old.raw, next.raw) {
		return err
	}
	if old.path != "" && filetype.Named(old.path) != "" {
		if err := p.env.refuseOpenInOffice(ctx, old.path); err != nil {
			return err
		}
	}
	change := journal.Change{Path: step.Path, Before: old.version, After: journal.VersionOf(next.raw, cmp.Or(old.version.Mode, source.version.Mode)), Data: next.raw}
	if step.Action == overlay.Copy {
		change.After.Time = source.version.Time
	} else if old.path = step.Path; p.flaw == "" {
		if p.flaw, _ = p.env.syntaxFlaw(ctx, old, next); p.flaw != "" {
			p.flaw = step.Path + ": " + p.flaw
		}
	}
	diff := p.env.ReadableDiff(ctx, journal.FileChange{Path: step.Path, Before: change.Before, After: change.After}, old.raw, next.raw)
	p.changes, p.diffs, p.done[diff.Status] = append(p.changes, change), append(p.diffs, diff), append(p.done[diff.Status], step.Path)
	return nil
}

// written gives what a script wrote with the file's secrets back in place, unless that would lose or bare any of it.
func (p *scriptPlan) written(ctx context.Context, old textFile, step overlay.Step) (_ []byte, err error) {
	data, spoilt := step.Data, spoiltLetters(step.Data)-spoiltLetters(old.raw)
	if old.markers = p.read[old.path]; old.markers == nil && old.path != "" {
		if old.markers, err = p.markersFor(ctx, old.path, old.raw); err != nil {
			return nil, err
		}
	}
	switch format := filetype.Named(step.Path); {
	case !utf8.Valid(old.raw) && spoilt > 0:
		return nil, errors.New("it is not UTF-8, and reading it as that has lost some of its letters. Read and write it as bytes, or as latin1")
	case len(p.legacy) > 0 && spoilt > p.spoilt && utf8.Valid(data):
		return nil, fmt.Errorf("it would have \uFFFD in place of some letters. The script read text that is not UTF-8 as that, in %s. "+
			"Read it as bytes, or in its own encoding, such as windows-1252", Some(p.legacy, namesRoom/3))
	case format != "" && len(data) > 0 && utf8.Valid(data) && !overlay.IsBinary(data) && filetype.Of("", data) != format && !bytes.Equal(data, old.raw):
		return nil, notWritable(path.Base(step.Path), format)
	case old.markers == nil && p.env.addsMarker(old.raw, data):
		return nil, errMarker
	case old.markers == nil:
		return data, nil
	}
	if err := p.env.keepsSecrets(old, data); err != nil {
		return nil, err
	}
	restored, _ := old.markers.Restore(data)
	if p.env.addsMarker(old.raw, restored) {
		return nil, errMarker
	}
	if old.markers.Bares(step.Path, restored) {
		return nil, errors.New("a secret in it would no longer be known for one. Leave each marker whole, beside the name that it has")
	}
	return restored, nil
}

// words gives the question's title, and the report of a plan that has been applied.
func (p *scriptPlan) words() (title, report string) {
	var counts, lines []string
	for _, verb := range []string{"added", "changed", "moved", "deleted", "made", "removed"} {
		if paths := p.done[verb]; len(paths) > 0 {
			count := counted(len(paths), "file")
			if verb == "made" || verb == "removed" {
				count = counted(len(paths), "folder")
			}
			counts = append(counts, count+" "+verb)
			lines = append(lines, capitalised(verb)+": "+Some(paths, namesRoom/3)+".")
		}
	}
	if p.flaw != "" {
		lines = append(lines, "Warning for "+p.flaw+".")
	}
	summary := strings.Join(counts, ", ")
	return "Apply the script's changes: " + summary, "The script ended well: " + summary + ".\n" + strings.Join(lines, "\n") + "\nIts output:"
}
