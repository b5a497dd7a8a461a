package app

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"alcove/internal/journal"
	"alcove/internal/workspace"
)

const (
	maxImportBytes = 100 << 20
	// Files are stored in groups of at most this many, or once this many bytes wait in memory.
	groupFiles = 100
	groupBytes = 16 << 20
	// maxNumber ends the search for a free name.
	maxNumber = 10_000
	// importTurn starts the id of an import's turn, so that no import is added to another kind of turn.
	importTurn = "import-"
)

type arrival struct {
	Path string    `json:"path"`
	Data wireBytes `json:"data"`
}

type placement struct {
	Path string `json:"path"`
	As   string `json:"as"`
}

// importer is one call of files.import, and its result.
type importer struct {
	Stored  []placement    `json:"stored"`
	Refused []journal.Left `json:"refused"`
	Turn    string         `json:"turn"`

	project *project
	waiting []journal.Change
	typed   []string // the path given for each change that waits
	bytes   int
}

func (a *App) importFiles(ctx context.Context, p *project, request fileRequest) (any, error) {
	job := &importer{Stored: []placement{}, Refused: []journal.Left{}, Turn: request.Turn, project: p}
	if job.Turn == "" {
		job.Turn = importTurn + newID()
	}
	if id, ours := strings.CutPrefix(job.Turn, importTurn); !ours || len(id) != len(newID()) || strings.Trim(id, "0123456789abcdef") != "" {
		return nil, errors.New("turn must be that of an earlier import; leave it out to start a new one")
	}
	release, err := p.journal.Hold(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	for _, typed := range request.Directories {
		job.refuse(typed, job.addDirectory(ctx, typed))
	}
	for _, file := range request.Files {
		data, err := a.receiveBytes(ctx, file.Data, maxImportBytes)
		if err == nil {
			err = job.addFile(ctx, file.Path, data)
		}
		job.refuse(file.Path, err)
	}
	job.store(ctx)
	return job, nil
}

func (j *importer) refuse(typed string, why error) {
	if why != nil {
		j.Refused = append(j.Refused, journal.Left{Path: typed, Why: why.Error()})
	}
}

func (j *importer) addDirectory(ctx context.Context, typed string) error {
	name, err := j.project.writable(typed)
	if err != nil {
		return err
	}
	info, err := j.stat(ctx, name)
	switch {
	case errors.Is(err, workspace.ErrNotFound):
		j.queue(ctx, typed, journal.Change{Path: name, After: journal.Directory(0)})
		return nil
	case err == nil && info.Kind != workspace.Dir:
		return errors.New("a file has that name")
	}
	return err
}

func (j *importer) addFile(ctx context.Context, typed string, data []byte) error {
	wanted, err := j.project.writable(typed)
	if err != nil {
		return err
	}
	if _, within := workspace.SplitMount(j.project.files, wanted); within == "." {
		return errors.New("the path names no file")
	}
	version := journal.VersionOf(data, 0)
	for number := 1; number <= maxNumber; number++ {
		name := numbered(wanted, number)
		info, err := j.stat(ctx, name)
		switch {
		case errors.Is(err, workspace.ErrNotFound):
			j.queue(ctx, typed, journal.Change{Path: name, After: version, Data: data})
			return nil
		case err != nil && !errors.Is(err, workspace.ErrLink):
			return err
		case err == nil && info.Size == version.Size && j.holds(ctx, name, version):
			j.Stored = append(j.Stored, placement{typed, name})
			return nil
		}
	}
	return errors.New("too many files have that name; rename it")
}

func (j *importer) holds(ctx context.Context, name string, wanted journal.Version) bool {
	found, _, err := journal.Inspect(ctx, j.project.files, name)
	return err == nil && found.Hash == wanted.Hash
}

// numbered gives the nth name for a file. A secret goes into a numbered directory if its name is what guards it.
func numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	dir, base := path.Split(name)
	extension := path.Ext(strings.TrimLeft(base, "."))
	renamed := fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), n, extension)
	if workspace.IsSecret(base) && !workspace.IsSecret(renamed) {
		return fmt.Sprintf("%scopy-%d/%s", dir, n, base)
	}
	return renamed
}

// stat first stores what waits, if that could change the answer.
func (j *importer) stat(ctx context.Context, name string) (workspace.Info, error) {
	for _, change := range j.waiting {
		if overlap(change.Path, name) {
			j.store(ctx)
			break
		}
	}
	return j.project.files.Stat(ctx, name)
}

// overlap reports whether two paths are the same on a case-blind disk, or one lies in the other.
func overlap(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return (len(a) == len(b) || b[len(a)] == '/') && strings.EqualFold(a, b[:len(a)])
}

func (j *importer) queue(ctx context.Context, typed string, change journal.Change) {
	j.waiting, j.typed, j.bytes = append(j.waiting, change), append(j.typed, typed), j.bytes+len(change.Data)
	if len(j.waiting) >= groupFiles || j.bytes >= groupBytes {
		j.store(ctx)
	}
}

// store applies what waits. An import that outgrows one turn of the journal goes on in another.
func (j *importer) store(ctx context.Context) {
	failures := j.project.journal.Create(ctx, j.Turn, j.waiting)
	if len(failures) > 0 && errors.Is(failures[0], journal.ErrTurnFull) {
		j.Turn = importTurn + newID()
		failures = j.project.journal.Create(ctx, j.Turn, j.waiting)
	}
	for i, change := range j.waiting {
		if errors.Is(failures[i], journal.ErrChanged) {
			failures[i] = errors.New("something else took its name meanwhile; add it again")
		}
		if j.refuse(j.typed[i], failures[i]); failures[i] == nil && change.After.IsFile() {
			j.Stored = append(j.Stored, placement{j.typed[i], change.Path})
		}
	}
	j.waiting, j.typed, j.bytes = nil, nil, 0
}
