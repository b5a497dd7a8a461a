package each

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"alcove/internal/document/documentapi"
	"alcove/internal/llm"
	"alcove/internal/platform/store"
)

// format is the version of a stored row.
const format store.Format = 1

// Model is the user's model, as a tool may use it.
type Model struct {
	// Name tells one model's answers from another's.
	Name string
	// Host is set if the model is on another machine.
	Host string
	// Window is the tokens that each of Slots requests at once may take.
	Window, Slots int
	// Small is set for a model that is guided under a grammar.
	Small bool
	// Ask sends a request that holds text of these files. It is safe for concurrent use.
	Ask func(ctx context.Context, request llm.Request, paths ...string) (llm.Reply, error)
}

// File is a file's text as the model may see it.
type File struct {
	documentapi.Text
	// Note names any part that is missing.
	Note string
	// Unnumbered is set where the lines are not those that read and the editor count.
	Unnumbered bool
}

// Progress is a run's state after a row. The table holds only that row, or none at the start.
type Progress struct {
	Table
	Done int
	Left time.Duration
}

// Run is one question over many files.
type Run struct {
	Ask string
	// Columns are the parts of the answer. With none, there is one.
	Columns []string
	Model   Model
	// Open is called by one goroutine.
	Open func(ctx context.Context, path string) (File, error)
	// Store keeps each row under Prefix, so that a run that was stopped goes on where it was. It may be nil.
	Store  store.Store
	Prefix string
	// Show is called by one goroutine at a time.
	Show func(Progress)

	wordingOnce sync.Mutex // held while worded is filled
	worded      []wording

	mu    sync.Mutex
	table Table
	began time.Time
	asked int // the rows that took the model's time
}

// Table asks each file. With an error it gives the rows so far.
func (r *Run) Table(ctx context.Context, paths []string) (Table, error) {
	r.table, r.began = Table{Ask: r.Ask, Columns: r.Columns, Files: len(paths), Rows: []Row{}}, time.Now()
	if len(r.Columns) == 0 {
		r.table.Columns = []string{"answer"}
	}
	r.Show(Progress{Table: r.table})
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var workers sync.WaitGroup
	slots := make(chan struct{}, max(r.Model.Slots, 1))
	for _, path := range paths {
		row, file := r.prepare(ctx, path)
		if ctx.Err() != nil {
			break
		}
		if row.Problem != "" || row.Cells != nil {
			r.add(row, false)
			continue
		}
		slots <- struct{}{}
		workers.Go(func() {
			if err := r.fill(ctx, row, file); err != nil {
				fail(err)
			}
			<-slots
		})
	}
	workers.Wait()
	slices.SortFunc(r.table.Rows, func(a, b Row) int { return cmp.Compare(a.Path, b.Path) })
	return r.table, context.Cause(ctx)
}

// prepare gives a row that is finished if the file cannot be read, or has been asked before.
func (r *Run) prepare(ctx context.Context, path string) (Row, File) {
	file, err := r.Open(ctx, path)
	switch {
	case err != nil:
		return Row{Path: path, Problem: err.Error()}, file
	case len(bytes.TrimSpace(file.Lines)) == 0:
		return Row{Path: path, Problem: cmp.Or(file.Note, "it has no text")}, file
	}
	return Row{Path: path, Note: file.Note, Cells: r.Recall(ctx, path, file.Text)}, file
}

// Recall gives the cells that this model gave for this very text before, or nil.
func (r *Run) Recall(ctx context.Context, path string, text documentapi.Text) (cells []Cell) {
	if r.Store == nil || format.Load(ctx, r.Store, r.key(path, text), &cells) != nil || len(cells) != max(len(r.Columns), 1) {
		return nil
	}
	return cells
}

func (r *Run) key(path string, text documentapi.Text) string {
	return fmt.Sprintf("%s%x", r.Prefix, sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q %s", r.Model.Name, r.Ask, r.Columns, path, text.Lines)))
}

func (r *Run) fill(ctx context.Context, row Row, file File) (err error) {
	switch row.Cells, err = r.answer(ctx, row.Path, file); {
	case errors.Is(err, errNoReport), errors.Is(err, errTooLong):
		row.Problem = err.Error()
	case err != nil:
		return err
	case r.Store != nil:
		// A row that is not stored is only asked again.
		_ = format.Save(context.WithoutCancel(ctx), r.Store, r.key(row.Path, file.Text), row.Cells)
	}
	r.add(row, true)
	return nil
}

func (r *Run) add(row Row, asked bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.table.Rows, r.asked = append(r.table.Rows, row), r.asked+count(asked)
	progress := Progress{Table: r.table, Done: len(r.table.Rows)}
	if progress.Rows = []Row{row}; r.asked > 0 {
		// The first rows of all slots arrive at about the same time.
		progress.Left = time.Since(r.began) / time.Duration(max(r.asked, r.Model.Slots)) * time.Duration(r.table.Files-progress.Done)
	}
	r.Show(progress)
}
