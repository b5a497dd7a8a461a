package tool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/extract"
	"alcove/internal/index/search"
	"alcove/internal/module"
	"alcove/internal/policy"
	"alcove/internal/privacy/mask"
	"alcove/internal/tool/each"
	"alcove/internal/tool/notes"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/journal"
	"alcove/internal/workspace/text"
)

// Searcher lists and searches a project. *search.Project is one.
type Searcher interface {
	Walk(ctx context.Context, dir string) (search.Listing, error)
	Find(ctx context.Context, query search.Query) (search.Found, error)
	Holding(ctx context.Context, probe search.Probe) (search.Holdings, error)
}

// Env is what one call works with.
type Env struct {
	Files   workspace.FS
	Search  Searcher
	Journal *journal.Journal
	Modules module.Caller
	Notes   notes.Book
	Turn    string
	// Passwords has, by path, those that have opened workbooks. If it is nil, no protected workbook can be read.
	Passwords *Memo
	// Encodings has those that have been named for files, so that each is named once. It goes by the hash of the
	// content, since a file that another program saves may be in another. It may be nil.
	Encodings *Memo
	// Git is nil when the project has no repository.
	Git Git
	// Automations is nil outside the tab, and in a turn that an automation runs.
	Automations Automations
	// Shell is nil in a turn that an automation runs.
	Shell Shell
	// Web is set wherever its tools are offered.
	Web *Web
	// NewRun gives a run with the user's model and the means to show and keep its rows. It is nil for an outside agent.
	NewRun func(ctx context.Context) (*each.Run, error)
	// Masks hides secrets' values. It may be nil.
	Masks *mask.Set
	// Secrets lists the names in the vault, while it is open.
	Secrets func() []string
	// Sources gathers the files whose content a result or an error may hold, besides those that it has Seen.
	Sources []string
	// Offset is how many milliseconds the user's clock is ahead of UTC at an instant. If it is nil, time.Local says.
	Offset func(instant int64) int64
	// Budget is the most bytes that one result may take.
	Budget int
	// Window is the model's, in tokens. A large one makes the pages of read longer. It may be 0.
	Window int
	Grants []policy.Need
	// Seen is what the model has been shown of files.
	Seen SeenRanges
	// Views is set where a result may bring a picture, because the model takes images.
	Views bool
	// OnOCR hears how many pages of a file have been recognised for the call. It may be nil.
	OnOCR func(path string, done, total int)
	// OnReading hears how many of its documents a search has, while it waits for the rest. It may be nil.
	OnReading func(done, total int)
	// OnOutput hears what a script prints, as it comes. It may be nil.
	OnOutput func(text string)
	// Now gives the user's local time. It may be nil.
	Now func() time.Time
	// TryPage is nil where no page can be run.
	TryPage TryPage
	// ByUser marks the user's own call, which need not have read a file to replace it.
	ByUser bool
	// minor marks a frequent act of the user's, which must not crowd other turns out of the journal.
	minor bool
	// exact takes paths as they are spelled, which spares listing their directories.
	exact bool
	call  callState
}

// BudgetFor lets one result fill about a quarter of a window of so many tokens.
func BudgetFor(window int) int { return min(window*4/5, 32<<10) }

// Withheld reports whether a file's content must be kept from the model.
func (e *Env) Withheld(path string) bool {
	return workspace.IsSecret(path) && !slices.Contains(e.Grants, secretNeed(path))
}

// allowedSecrets lists the secret files that are not withheld.
func (e *Env) allowedSecrets() (paths []string) {
	for _, grant := range e.Grants {
		if grant.Scope == policy.Secret {
			paths = append(paths, grant.Target)
		}
	}
	return paths
}

func secretNeed(path string) policy.Need { return policy.Need{Scope: policy.Secret, Target: path} }

// Resolve gives the real spelling of a path that need not exist.
func (e *Env) Resolve(ctx context.Context, typed string) (string, error) {
	path, err := workspace.CleanIn(e.Files, typed)
	if errors.Is(err, workspace.ErrOutside) {
		path, err = e.fromAbsolute(ctx, typed)
	}
	if err == nil && !e.exact {
		path, err = workspace.Resolve(ctx, e.Files, path)
	}
	if err != nil {
		return "", fmt.Errorf("%.200s: %w", typed, err)
	}
	return path, nil
}

// locate resolves a path that must exist.
func (e *Env) locate(ctx context.Context, typed string) (string, workspace.Info, error) {
	path, err := e.Resolve(ctx, typed)
	if err != nil {
		return "", workspace.Info{}, err
	}
	info, err := e.Files.Stat(ctx, path)
	if errors.Is(err, workspace.ErrNotFound) {
		return "", info, e.notFound(ctx, path)
	}
	if err != nil {
		return "", info, fmt.Errorf("%s: %w", path, err)
	}
	return path, info, nil
}

// textFile is one version of a file, decoded.
type textFile struct {
	*text.Document
	path    string
	raw     []byte
	version journal.Version
	// extractedFrom is set when the text is a document's, and so is not what the file holds.
	extractedFrom filetype.Document
	// extracted gives the places of such a text. Its own lines are not masked.
	extracted documentapi.Text
	// unrecognised says why OCR has not done the scans that were asked for.
	unrecognised error
	// markers is set when the text has markers in place of secrets. Raw and version are always the real file's.
	markers *mask.Redacted
	// word is the Word file, as read shows it, whose text this is. Raw is then that text.
	word *textFile
}

// open reads a located file as text that may be changed.
func (e *Env) open(ctx context.Context, path string, info workspace.Info) (textFile, error) {
	return e.openAs(ctx, path, info, "", false)
}

// openChangeable is open for a caller that can also change a Word file.
func (e *Env) openChangeable(ctx context.Context, path string, info workspace.Info, encoding string) (textFile, error) {
	return e.openAs(ctx, path, info, encoding, true)
}

func (e *Env) openAs(ctx context.Context, path string, info workspace.Info, encoding string, takesWord bool) (textFile, error) {
	if info.Kind == workspace.File && filetype.IsWorkbook(path) {
		return textFile{}, notWritable(path, filetype.Workbook)
	}
	raw, err := e.load(ctx, path, info)
	if err != nil {
		return textFile{}, err
	}
	if format := filetype.Of(path, raw); format == filetype.Word && takesWord {
		return e.openWord(ctx, path, raw, info)
	} else if format != "" {
		return textFile{}, notWritable(path, format)
	}
	return e.withMarkers(e.decodeFile(path, raw, info, encoding, true))
}

// load refuses what is too large before it reads.
func (e *Env) load(ctx context.Context, path string, info workspace.Info) ([]byte, error) {
	switch foreign, isForeign := filetype.ForeignOf(path, nil); {
	case info.Kind == workspace.Dir:
		return nil, fmt.Errorf("%s is a directory. List it with %s", path, suggest("tree", "path", path))
	case isForeign && info.Size > text.MaxSize:
		return nil, fmt.Errorf("%s: %w", path, foreign)
	case filetype.MayBeReadable(path) || extract.IsPicture(path):
		if err := checkDocumentSize(path, info.Size); err != nil {
			return nil, err
		}
	case info.Size > text.MaxSize:
		return nil, fmt.Errorf("%s has %d MB; text files are limited to %d MB", path, info.Size>>20, text.MaxSize>>20)
	}
	raw, err := e.Files.Read(ctx, path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return raw, nil
}

// openExact reads a text file whose path came from a listing, and so needs no resolving.
func (e *Env) openExact(ctx context.Context, path string) (textFile, error) {
	info, err := e.Files.Stat(ctx, path)
	if err != nil {
		return textFile{}, fmt.Errorf("%s: %w", path, err)
	}
	return e.open(ctx, path, info)
}

// openToEdit locates and reads a text file or a Word file, in which the call will look for the text sought.
func (e *Env) openToEdit(ctx context.Context, typed, encoding, sought string) (textFile, error) {
	path, info, err := e.locate(ctx, typed)
	if err != nil {
		return textFile{}, err
	}
	if !e.Withheld(path) {
		e.Sources = append(e.Sources, path) // a failed edit quotes the nearest lines
	}
	file, err := e.openChangeable(ctx, path, info, encoding)
	if err == nil && e.Withheld(path) && !e.ByUser && isGuess(file, sought) {
		e.call.probed = path
	}
	return file, err
}
