package files

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"

	"alcove/internal/app/events"
	"alcove/internal/app/projects"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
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

type ImportedFile struct {
	Path string `json:"path"`
	Data Bytes  `json:"data"`
}

type Placement struct {
	Path string `json:"path"`
	As   string `json:"as"`
}

// ImportParams is files and directories to add. Turn is that of an earlier result, to add to that import.
type ImportParams struct {
	InProject
	Files       []ImportedFile `json:"files"`
	Directories []string       `json:"directories,omitempty"`
	Turn        string         `json:"turn,omitempty"`
}

// ImportResult says what became of each file.
type ImportResult struct {
	Stored  []Placement    `json:"stored"`
	Refused []journal.Left `json:"refused"`
	Turn    string         `json:"turn"`
}

// importer is one call of files.import.
type importer struct {
	ImportResult
	project *projects.Project
	waiting []journal.Change
	typed   []string // the path given for each change that waits
	current bool     // nothing has been stored since the group was fetched
}

func (s *Service) importFiles(ctx context.Context, p *projects.Project, request ImportParams) (ImportResult, error) {
	job := &importer{ImportResult: ImportResult{[]Placement{}, []journal.Left{}, request.Turn}, project: p}
	if job.Turn == "" {
		job.Turn = importTurn + events.NewID()
	}
	if id, ours := strings.CutPrefix(job.Turn, importTurn); !ours || len(id) != len(events.NewID()) || strings.Trim(id, "0123456789abcdef") != "" {
		return ImportResult{}, errors.New("turn must be that of an earlier import; leave it out to start a new one")
	}
	release, err := p.Journal.Hold(ctx)
	if err != nil {
		return ImportResult{}, err
	}
	defer release()
	for _, typed := range request.Directories {
		job.refuse(typed, job.addDirectory(ctx, typed))
	}
	job.store(ctx)
	for rest := request.Files; len(rest) > 0; {
		group := s.fetchGroup(ctx, p, rest)
		job.current = true
		for _, file := range group {
			job.refuse(file.Path, job.addFile(ctx, file))
		}
		job.store(ctx)
		rest = rest[len(group):]
	}
	return job.ImportResult, nil
}

// fetched is an ImportedFile with its bytes, and whether its name was free.
type fetched struct {
	ImportedFile
	name string
	data []byte
	free bool
	err  error
}

// fetchGroup takes the first files that fit in a group. A browser answers many calls about as quickly as one.
func (s *Service) fetchGroup(ctx context.Context, p *projects.Project, files []ImportedFile) []*fetched {
	var group []*fetched
	var fetching sync.WaitGroup
	for total := int64(0); len(group) < min(len(files), groupFiles) && total < groupBytes; {
		file := &fetched{ImportedFile: files[len(group)]}
		size, _ := s.sizeOf(file.Data)
		group, total = append(group, file), total+size
		fetching.Go(func() {
			if file.name, file.err = writable(p, file.Path); file.err == nil {
				file.data, file.err = s.ReceiveBytes(ctx, file.Data, maxImportBytes)
				_, err := p.Files.Stat(ctx, file.name)
				file.free = errors.Is(err, workspace.ErrNotFound)
			}
		})
	}
	fetching.Wait()
	return group
}

func (j *importer) refuse(typed string, why error) {
	if why != nil {
		j.Refused = append(j.Refused, journal.Left{Path: typed, Why: why.Error()})
	}
}

func (j *importer) addDirectory(ctx context.Context, typed string) error {
	name, err := writable(j.project, typed)
	if err != nil {
		return err
	}
	if len(j.waiting) == groupFiles {
		j.store(ctx)
	}
	j.makeWay(ctx, name)
	info, err := j.project.Files.Stat(ctx, name)
	switch {
	case errors.Is(err, workspace.ErrNotFound):
		j.queue(typed, journal.Change{Path: name, After: journal.Directory(0)})
		return nil
	case err == nil && info.Kind != workspace.Dir:
		return errors.New("a file has that name")
	}
	return err
}

func (j *importer) addFile(ctx context.Context, file *fetched) error {
	if file.err != nil {
		return file.err
	}
	if _, within := workspace.SplitMount(j.project.Files, file.name); within == "." {
		return errors.New("the path names no file")
	}
	change := journal.Change{Path: file.name, After: journal.VersionOf(file.data, 0), Data: file.data}
	if j.makeWay(ctx, file.name); file.free && j.current {
		j.queue(file.Path, change)
		return nil
	}
	for number := 1; number <= maxNumber; number++ {
		change.Path = numbered(file.name, number)
		j.makeWay(ctx, change.Path)
		info, err := j.project.Files.Stat(ctx, change.Path)
		switch {
		case errors.Is(err, workspace.ErrNotFound):
			j.queue(file.Path, change)
			return nil
		case err != nil && !errors.Is(err, workspace.ErrLink):
			return err
		case err == nil && info.Size == change.After.Size && j.hasContent(ctx, change.Path, change.After):
			j.Stored = append(j.Stored, Placement{file.Path, change.Path})
			return nil
		}
	}
	return errors.New("too many files have that name; rename it")
}

func (j *importer) hasContent(ctx context.Context, name string, wanted journal.Version) bool {
	found, _, err := journal.Inspect(ctx, j.project.Files, name)
	return err == nil && found.Hash == wanted.Hash
}

// numbered gives the nth name for a file. A secret goes into a numbered directory if its name is what guards it.
func numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	extension := path.Ext(strings.TrimLeft(path.Base(name), "."))
	renamed := fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), n, extension)
	if !workspace.IsSecret(name) || workspace.IsSecret(renamed) {
		return renamed
	}
	// The guard may go by the directory's name too, as with .kube/config.
	dir, _ := path.Split(name)
	for !workspace.IsSecret(name[len(dir):]) {
		dir, _ = path.Split(strings.TrimSuffix(dir, "/"))
	}
	return fmt.Sprintf("%scopy-%d/%s", dir, n, name[len(dir):])
}

// makeWay stores what waits, if that could change what is found at a path.
func (j *importer) makeWay(ctx context.Context, name string) {
	for _, change := range j.waiting {
		intoDirectory := !change.After.IsFile() && len(name) > len(change.Path)
		if overlap(change.Path, name) && !intoDirectory {
			j.store(ctx)
			return
		}
	}
}

// overlap reports whether two paths are the same on a case-blind disk, or one lies in the other.
func overlap(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	return (len(a) == len(b) || b[len(a)] == '/') && strings.EqualFold(a, b[:len(a)])
}

func (j *importer) queue(typed string, change journal.Change) {
	j.waiting, j.typed = append(j.waiting, change), append(j.typed, typed)
}

// store applies what waits. An import that outgrows one turn of the journal goes on in another.
func (j *importer) store(ctx context.Context) {
	if len(j.waiting) == 0 {
		return
	}
	failures := j.project.Journal.Create(ctx, j.Turn, j.waiting)
	if errors.Is(failures[0], journal.ErrTurnFull) {
		j.Turn = importTurn + events.NewID()
		failures = j.project.Journal.Create(ctx, j.Turn, j.waiting)
	}
	for i, change := range j.waiting {
		if errors.Is(failures[i], journal.ErrChanged) {
			failures[i] = errors.New("something else took its name meanwhile; add it again")
		}
		if j.refuse(j.typed[i], failures[i]); failures[i] == nil && change.After.IsFile() {
			j.Stored = append(j.Stored, Placement{j.typed[i], change.Path})
		}
	}
	j.waiting, j.typed, j.current = nil, nil, false
}
