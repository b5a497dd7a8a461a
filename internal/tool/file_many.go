package tool

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace"
	"alcove/internal/workspace/glob"
	"alcove/internal/workspace/journal"
)

// copyNumber is how browsers name a second download. If a[1].pdf is gone, that must not mean a1.pdf.
var copyNumber = lazyregexp.New(`\[\d\]`)

// meansMany reports whether a call of file has a glob or placeholders. A real name wins over either.
func (e *Env) meansMany(ctx context.Context, args Args) bool {
	from, to := args.String("path"), args.String("to")
	if e.exact || !glob.HasSigns(from) && !hasPlaceholders(to, "") {
		return false
	}
	from, _, rest := e.realStart(ctx, from)
	if rest != "" {
		return glob.HasSigns(copyNumber.ReplaceAllString(rest, ""))
	}
	_, _, to = e.realStart(ctx, to)
	return args.String("action") != "delete" && hasPlaceholders(to, from)
}

// manyJob is a call of file on all that a glob means. Its fileJob gathers the changes, one file after the other.
type manyJob struct {
	fileJob
	typed   string
	set     fileSet
	found   glob.Matches
	routes  []route
	inPlace int // the files that are already where they were to go
	undated int // those that were sorted by their last change
	photos  int // and by when they were taken
}

func planMany(ctx context.Context, env *Env, args Args) (Plan, error) {
	job := manyJob{fileJob: fileJob{env: env, action: args.String("action")}, typed: args.String("path")}
	if err := job.choose(ctx); err != nil {
		return Plan{}, err
	}
	if job.action != "delete" {
		if err := job.route(ctx, args.String("to")); err != nil {
			return Plan{}, err
		}
	}
	if len(job.routes) == 0 {
		return Plan{}, fmt.Errorf("nothing was changed: each file that matches is already at %s", args.String("to"))
	}
	if err := job.addAll(ctx); err != nil {
		return Plan{}, fmt.Errorf("nothing was changed: %w", err)
	}
	title := fmt.Sprintf("%s %s (%s)", capitalised(job.action), job.typed, counted(len(job.routes), "file"))
	if job.action != "delete" {
		title += " to " + args.String("to")
	}
	plan := env.planChanges(title, job.changes, job.diffs, job.report)
	plan.Needs = append(plan.Needs, job.secrets...)
	plan.changes.check = job.checkShown
	return plan, nil
}

// choose finds the files.
func (m *manyJob) choose(ctx context.Context) (err error) {
	if m.set, err = m.env.fileSet(ctx, m.typed, glob.Narrow); err != nil {
		return err
	}
	// As a glob, a list would mean every name of one of its letters.
	if !m.set.isFile && listedTexts(m.typed) != nil {
		return errors.New("path takes one path or glob, and no list. Give a glob such as {a.jpg,b.png}, or make a call for each in one reply")
	}
	if _, info, rest := m.env.realStart(ctx, m.typed); rest == "" && info.Kind == workspace.Dir {
		return fmt.Errorf("placeholders are for files. As path, give %q for those in that directory, or %q for all below it",
			path.Join(m.set.start, "*"), path.Join(m.set.start, "**"))
	}
	if m.found, err = m.env.expand(ctx, m.set, m.typed, maxJobEntries); err != nil {
		return err
	}
	if len(m.found.Files) == 0 {
		if hints := m.deeper() + leftOutOf(m.found); hints != "" {
			return fmt.Errorf("no file matches %.200q.%s", m.typed, hints)
		}
		return m.env.noMatch(ctx, m.typed)
	}
	m.routes, m.from = xslices.Map(m.found.Files, func(file string) route { return route{from: file} }), m.found.Files[0]
	return m.refuseFixed()
}

// deeper is for a glob without a slash, for which find would show more files than this call takes.
func (m *manyJob) deeper() string {
	if strings.Contains(glob.Slashed(m.typed), "/") || m.set.isFile {
		return ""
	}
	return fmt.Sprintf("\nSubfolders were not looked into; %q takes those too.", "**/"+m.typed)
}

// route works out where each file goes, and refuses if any cannot.
func (m *manyJob) route(ctx context.Context, to string) error {
	if to == "" {
		return errors.New(`to is missing. Example: file {"action": "move", "path": "*.jpg", "to": "photos/{year}/"}`)
	}
	template, err := m.env.pathTemplate(ctx, to)
	if err != nil {
		return err
	}
	files := xslices.Map(m.found.Files, func(file string) *datedFile { return &datedFile{path: file} })
	if template.needsDates() {
		if files, err = m.dated(ctx); err != nil {
			return err
		}
	}
	for i, file := range files {
		target := template.fill(file, m.set.below(file.path), i+1, len(files))
		if err := m.refuseTarget(target); err != nil {
			return fmt.Errorf("nothing was changed: %s cannot go to %.200s: %w", file.path, target, err)
		}
		m.routes[i].to = target
	}
	clashes, err := m.env.settleRoutes(ctx, m.routes, m.action == "move")
	if err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	if len(clashes) > 0 {
		return clashError(clashes, m.env.Budget-2*omissionsRoom)
	}
	m.routes = slices.DeleteFunc(m.routes, func(one route) bool { return one.to == one.from })
	m.inPlace = len(files) - len(m.routes)
	return nil
}

const maxNameBytes = 255

func (m *manyJob) refuseTarget(target string) error {
	clean, err := workspace.CleanIn(m.env.Files, target)
	switch {
	case err != nil:
		return err
	case workspace.IsGit(target):
		return workspace.ErrGit
	case clean != target || workspace.IsSwap(target) || len(path.Base(target)) > maxNameBytes:
		return workspace.ErrNameRefused
	}
	return nil
}

func (m *manyJob) dated(ctx context.Context) ([]*datedFile, error) {
	files, err := m.env.stampFiles(ctx, m.found.Files)
	if err == nil {
		err = m.env.datePhotos(ctx, files)
	}
	for _, file := range files {
		if err == nil && file.err != nil {
			err = fmt.Errorf("nothing was changed: the date of %s cannot be read: %w", file.path, file.err)
		}
		if file.taken {
			m.photos++
		} else {
			m.undated++
		}
	}
	return files, err
}

// readAhead is the size up to which the files of a copy or a delete are read together.
const readAhead = 1 << 20

func (m *manyJob) addAll(ctx context.Context) error {
	if m.action == "move" {
		return m.addMoves(ctx)
	}
	for some := range slices.Chunk(m.routes, 64) {
		contents := make([]workspace.Content, len(some))
		sources := xslices.Map(some, func(one route) string { return one.from })
		err := workspace.ReadEach(ctx, m.env.Files, sources, readAhead, func(i int, file workspace.Content) error {
			contents[i] = file
			return nil
		})
		for i := 0; i < len(some) && err == nil; i++ {
			if m.from, m.to = some[i].from, some[i].to; contents[i].Data == nil {
				err = m.add(ctx, m.from, workspace.File)
			} else {
				m.addFile(m.from, journal.VersionRead(contents[i]), contents[i].Data)
			}
			if m.bytes > journal.DefaultLimits.Bytes {
				err = fmt.Errorf("%s covers more than %d MB, the most that Alcove keeps for undo. Give a narrower pattern", m.typed, journal.DefaultLimits.Bytes>>20)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addMoves goes by a third name where a disk takes a file's new spelling for its old one.
func (m *manyJob) addMoves(ctx context.Context) error {
	for _, one := range m.routes {
		m.from, m.to = one.from, one.to
		if err := m.add(ctx, one.from, workspace.File); err != nil {
			return err
		}
		if workspace.Fold(one.to) == workspace.Fold(one.from) && m.exists(ctx, one.to) {
			between := m.between()
			m.changes = append(m.changes[:len(m.changes)-1], journal.Change{Path: between, From: one.from}, journal.Change{Path: one.to, From: between})
		}
	}
	return nil
}

func (m *manyJob) report(ctx context.Context) Result {
	const shownRoutes = 3
	text := fmt.Sprintf("%s %s", pastTense[m.action], counted(len(m.routes), "file"))
	if m.action == "delete" {
		text += ": " + Some(m.files, namesRoom) + "."
	} else {
		text += " into " + Some(m.targetFolders(), namesRoom) + "."
		text += strings.Join(xslices.Map(m.routes[:min(len(m.routes), shownRoutes)], func(one route) string {
			return fmt.Sprintf("\n%s -> %s", listedPath(one.from), listedPath(one.to))
		}), "")
		if more := len(m.routes) - shownRoutes; more > 0 {
			text += fmt.Sprintf("\nand %d more.", more)
		}
	}
	if m.inPlace > 0 {
		text += fmt.Sprintf("\nAlready in place: %s.", counted(m.inPlace, "file"))
	}
	if m.photos+m.undated > 0 {
		text += fmt.Sprintf("\nDates: %d by when the photo was taken, %d by the file's last change.", m.photos, m.undated)
	}
	text += m.deeper() + leftOutOf(m.found)
	if remarks := m.remarks(context.WithoutCancel(ctx)); len(remarks) > 0 {
		text += "\n" + strings.Join(remarks, " ")
	}
	return Result{Text: text}
}

// targetFolders names each with the number of files that go there.
func (m *manyJob) targetFolders() []string {
	counts := map[string]int{}
	for _, one := range m.routes {
		counts[path.Dir(one.to)]++
	}
	return xslices.Map(slices.Sorted(maps.Keys(counts)), func(dir string) string { return fmt.Sprintf("%s/ (%d)", dir, counts[dir]) })
}
