package tool

import (
	"context"
	"fmt"
	"path"
	"strings"

	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

// Gathered is what MoveInto did. Notes say what stayed behind, and what had to be copied.
type Gathered struct {
	Moves []journal.Moved
	Notes []string
}

// MoveInto is Move for several files and directories, which keep their names. Nothing moves unless all have room.
// Those that are in dir already are passed over. After a later failure the result has what was moved until then.
func (e *Env) MoveInto(ctx context.Context, paths []string, dir string) (done Gathered, err error) {
	env := *e
	env.exact = true
	files, directories, err := env.planInto(workspace.ListingOnce(ctx), paths, dir)
	if err != nil {
		return done, fmt.Errorf("nothing was moved: %w", err)
	}
	if len(files.changes) > 0 {
		made, err := env.Journal.Apply(ctx, env.Turn, files.changes)
		for _, change := range journal.Made(files.changes, made, err) {
			done.Moves = append(done.Moves, journal.Moved{From: change.From, To: change.Path})
		}
		if done.Notes = files.remarks(ctx); err != nil {
			return done, err
		}
	}
	for _, job := range directories {
		result, err := job.move(ctx)
		if err != nil {
			return done, fmt.Errorf("%s: %w", job.from, err)
		}
		done.Moves = append(done.Moves, journal.Moved{From: job.from, To: job.to})
		if job.exists(ctx, job.from) || len(job.remarks(ctx)) > 0 {
			done.Notes = append(done.Notes, result.Text)
		}
	}
	return done, nil
}

// planInto gives one job for all the files, which the journal moves side by side, and one for each directory.
func (e *Env) planInto(ctx context.Context, paths []string, dir string) (files *fileJob, directories []*fileJob, err error) {
	if len(paths) > maxJobEntries {
		return nil, nil, fmt.Errorf("at most %d can be moved at once; move their folder instead", maxJobEntries)
	}
	routes, err := routesInto(paths, dir)
	if err != nil {
		return nil, nil, err
	}
	clashes, err := e.settleRoutes(ctx, routes, true)
	if err != nil {
		return nil, nil, err
	}
	if len(clashes) > 0 {
		return nil, nil, fmt.Errorf("%s. A file is never overwritten, so rename one of the two first", Some(clashes, namesRoom))
	}
	files = &fileJob{env: e, action: "move"}
	for _, one := range routes {
		_, info, err := e.locate(ctx, one.from)
		if err != nil {
			return nil, nil, err
		}
		job := files
		if info.Kind == workspace.Dir {
			job = &fileJob{env: e, action: "move"}
			directories = append(directories, job)
		}
		job.from, job.to = one.from, one.to
		if err := job.refuseFixed(); err != nil {
			return nil, nil, err
		}
		if err := job.add(ctx, one.from, info.Kind); err != nil {
			return nil, nil, err
		}
	}
	return files, directories, nil
}

// routesInto leaves out what is there already, and what goes along inside another of the paths.
func routesInto(paths []string, dir string) (routes []route, err error) {
	chosen, routed := map[string]bool{}, map[string]bool{}
	for _, from := range paths {
		if from == "." || strings.HasPrefix(workspace.Fold(dir)+"/", workspace.Fold(from)+"/") {
			return nil, fmt.Errorf("%s cannot go inside itself", from)
		}
		chosen[from] = path.Dir(from) != dir
	}
	for _, from := range paths {
		carried := false
		for above := path.Dir(from); above != "."; above = path.Dir(above) {
			carried = carried || chosen[above]
		}
		if chosen[from] && !carried && !routed[from] {
			routed[from], routes = true, append(routes, route{from, path.Join(dir, path.Base(from))})
		}
	}
	return routes, nil
}
