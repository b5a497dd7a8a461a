package sheetapi

import (
	"context"
	"errors"
	"fmt"
	"time"

	"alcove/internal/module"
	"alcove/internal/privacy/mask"
	"alcove/internal/workspace/text/charset"
)

const (
	// MaxQueryFiles is the most files that one query reads. Together they may have MaxFileSize.
	MaxQueryFiles = 2000
	// FormatSheet asks for a whole result as the rows of a new sheet.
	FormatSheet = "sheet"

	// overtime is how long past its allowance the SQL module has to stop a query itself, which keeps its tables loaded.
	overtime    = 5 * time.Second
	writingTime = 5 * time.Minute
)

var (
	// LoadSources gives the SQL module the bytes of a query's files.
	LoadSources = module.Func[Upload, module.None]{Module: SQLModule, Name: "load"}
	// Prepare loads the tables that a query names, and says for how long it may run.
	Prepare = module.Func[Question, Answer]{Module: SQLModule, Name: "prepare"}
	// RunQuery gives a query's result. Make both calls with AskQuery.
	RunQuery = module.Func[Question, Answer]{Module: SQLModule, Name: "query"}
)

// Sources are the files of one query. The Masks of each are not used.
type Sources struct {
	Files []File
	// HasMain is set if the sheets of the first file go by their own names.
	HasMain bool
	Tables  []Named
	// Masks is nil for the user's own view.
	Masks *mask.Set
}

// Named is a table that a query names by a file or a pattern.
type Named struct {
	// Name is as the query has it. Source is the path or the pattern alone, and Sheet what follows the #.
	Name, Source, Sheet string
	// Files are places in Sources.Files.
	Files   []int
	Stacked bool
}

// Upload has the bytes of each file.
type Upload struct {
	Files    []File
	Contents [][]byte
}

// Question is a query with its files.
type Question struct {
	Sources Sources
	Query   Query
}

// Answer is a result, with what the module noticed about the files.
type Answer struct {
	Result    Result
	Allowance time.Duration
	// Losses tell, for each file, of the bytes that did not decode. After a widespread one there is no result.
	Losses []*charset.Loss
	// Saved are secrets that a written result may hold under any heading.
	Saved []string
}

// Query asks for the first Count rows of a result, and with a Format for all of it as a file.
type Query struct {
	SQL, Format string
	Count       int
	Hints       Hints
	// Plain asks for plain numbers and ISO dates, and not for the file's own spellings.
	Plain bool
	// Shown asks for Page.Shown, for the values that come straight from a workbook's cells.
	Shown bool
	// Coverage asks for notes on the sheets, columns and rows that the query draws on.
	Coverage bool
}

// Result answers a Query. Body is the file, if it asked for one.
type Result struct {
	Columns []string
	Page    Page
	Total   int
	Notes   []string
	Body    []byte
	// Sheet has the headings and all rows, if it asked for FormatSheet.
	Sheet TypedRows
}

// AskQuery loads a query's tables, which has no time limit, and then runs it, which has.
func AskQuery(ctx context.Context, modules module.Caller, question Question) (Answer, error) {
	if err := turns[SQLModule].Take(ctx); err != nil {
		return Answer{}, err
	}
	defer turns[SQLModule].Release()
	prepared, err := askLoaded(ctx, modules, Prepare, question)
	if err != nil {
		return Answer{}, err
	}
	// This limit ends the module if SQLite is in a step that its own clock cannot interrupt.
	limit := prepared.Allowance + overtime
	if question.Query.Format != "" {
		limit += writingTime
	}
	limited, stop := context.WithTimeout(ctx, limit)
	defer stop()
	answer, err := askLoaded(limited, modules, RunQuery, question)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		err = fmt.Errorf("the query was stopped at its time limit of %v. Ask for less", prepared.Allowance)
	}
	return answer, err
}

// askLoaded sends the files only if the module lacks them.
func askLoaded(ctx context.Context, modules module.Caller, f module.Func[Question, Answer], question Question) (Answer, error) {
	answer, err := f.Call(ctx, modules, question)
	if !errors.Is(err, ErrNotLoaded) {
		return answer, err
	}
	upload := Upload{Files: question.Sources.Files}
	for _, file := range upload.Files {
		raw, err := file.Read()
		if err != nil {
			return Answer{}, err
		}
		upload.Contents = append(upload.Contents, raw)
	}
	if _, err = LoadSources.Call(ctx, modules, upload); err == nil {
		answer, err = f.Call(ctx, modules, question)
	}
	if errors.Is(err, ErrNotLoaded) {
		err = errors.New("the SQL module was restarted while it read the files. Try again")
	}
	return answer, err
}
