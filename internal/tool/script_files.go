package tool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"alcove/internal/document/documentapi"
	"alcove/internal/module"
	"alcove/internal/privacy/mask"
	"alcove/internal/script/overlay"
	"alcove/internal/script/scriptapi"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/journal"
)

const (
	maxScriptRows  = 200_000
	maxScriptNotes = 100
)

var errHoldsSecret = fmt.Errorf("it holds a secret that cannot be masked in its bytes, so %w. "+
	"A script can still move, copy and delete it, and read a document with alcove.text", overlay.ErrHidden)

// scriptFiles is the project for one script. A script can disguise whatever it holds, so it never holds a secret: it gets
// markers in text, and nothing of a file in which a marker cannot stand.
type scriptFiles struct {
	caller *Env
	// env masks, even for the user's own run, since the user has not seen what the script does with a file.
	env     *Env
	overlay *overlay.Overlay
	// read has each file whose content the script was given, with its markers if it has any.
	read  map[string]*mask.Redacted
	notes []string
	// legacy are the text files among them that are not UTF-8, and spoilt counts the U+FFFD that the others had already.
	legacy []string
	spoilt int
}

func newScriptFiles(caller *Env) *scriptFiles {
	env := *caller
	env.ByUser, env.Sources = false, nil
	files := &scriptFiles{caller: caller, env: &env, read: map[string]*mask.Redacted{}}
	files.overlay = overlay.New(env.Files, files)
	return files
}

func (f *scriptFiles) sources() []string { return slices.Sorted(maps.Keys(f.read)) }

func (f *scriptFiles) noteRead(origin string) {
	if _, known := f.read[origin]; !known && origin != "" {
		f.read[origin] = nil
	}
}

func (f *scriptFiles) note(note string) {
	if note = strings.TrimSpace(note); note != "" && len(f.notes) < maxScriptNotes && !slices.Contains(f.notes, note) {
		f.notes = append(f.notes, note)
	}
}

// remarks says what the script was not shown, and what its readers had to say.
func (f *scriptFiles) remarks(room int) string {
	if left := f.overlay.Omitted; len(left) > 0 {
		f.notes = slices.Insert(f.notes, 0, "Secret files and links that the script was not shown: "+Some(left, reportRoom/5)+".")
	}
	return strings.TrimRight("\n"+noteLines(f.notes, room), "\n")
}

// Mask implements overlay.Screen.
func (f *scriptFiles) Mask(ctx context.Context, name string, raw []byte) ([]byte, error) {
	markers, err := f.markersFor(ctx, name, raw)
	if err != nil {
		return nil, err
	}
	if utf8.Valid(raw) {
		f.spoilt += spoiltLetters(raw)
	} else if len(f.legacy) < maxScriptNotes && !overlay.IsBinary(raw) && !slices.Contains(f.legacy, name) {
		f.legacy = append(f.legacy, name)
	}
	if f.read[name] = markers; markers != nil {
		return markers.Raw, nil
	}
	return raw, nil
}

// spoiltLetters counts the signs that a decoder leaves in place of the bytes which it cannot read.
func spoiltLetters(raw []byte) int { return bytes.Count(raw, []byte(string(utf8.RuneError))) }

// Suspects implements overlay.Screen.
func (f *scriptFiles) Suspects(name string, head []byte) bool {
	f.noteRead(name)
	isContainer := bytes.HasPrefix(head, []byte("PK")) || bytes.HasPrefix(head, []byte(filetype.Compound)) || filetype.Readable(name, head) != ""
	return f.env.Masks != nil && (isContainer || f.env.Masks.KnowsAny())
}

func (f *scriptFiles) markersFor(ctx context.Context, name string, raw []byte) (markers *mask.Redacted, _ error) {
	masks := f.env.Masks
	if masks == nil {
		return nil, nil
	}
	if format := filetype.Readable(name, raw); format != "" && format != filetype.WebPage {
		// What cannot be extracted is shown to nobody, masked or not.
		text, err := f.env.quickText(ctx, name, format, raw)
		if failure, ok := errors.AsType[*module.Error](err); ok && failure.Temporary() || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		if !bytes.Equal(f.env.maskedLines(name, text), text.Lines) || bytes.Contains(text.Lines, []byte(documentapi.Withheld)) && !f.env.revealed(name) {
			return nil, errHoldsSecret
		}
	}
	isBinary := overlay.IsBinary(raw)
	if !isBinary {
		if !utf8.Valid(raw) && !f.env.revealed(name) { // the words around a password may be in a legacy encoding
			_, _ = f.env.withMarkers(f.env.decodeFile(name, raw, workspace.Info{}, "", false)) // only for what the masks learn
		}
		markers = f.env.markersOf(name, raw)
	}
	unreadable := isBinary || !utf8.Valid(raw) || bytes.IndexByte(raw, 0) >= 0
	if markers == nil && unreadable && !f.env.revealed(name) && (zipsSecretFile(raw) || masks.KnowsAny() && masks.Knows(raw)) {
		return nil, errHoldsSecret
	}
	return markers, nil
}

// zipsSecretFile looks at the names in an archive's directory, without the weight of archive/zip in the core.
func zipsSecretFile(raw []byte) bool {
	const lengthAt, nameAt = 24, 42 // from the end of an entry's signature
	if !bytes.HasPrefix(raw, []byte("PK")) {
		return false
	}
	for entry := range bytes.SplitSeq(raw, []byte("PK\x01\x02")) {
		if len(entry) < nameAt || bytes.HasPrefix(entry, []byte("PK\x03\x04")) {
			continue
		}
		end := nameAt + int(binary.LittleEndian.Uint16(entry[lengthAt:]))
		if end <= len(entry) && workspace.IsSecret(path.Clean(string(entry[nameAt:end]))) {
			return true
		}
	}
	return false
}

// Text implements script.Readers.
func (f *scriptFiles) Text(ctx context.Context, typed string) ([]byte, error) {
	raw, origin, err := f.overlay.Unscreened(ctx, typed)
	if err != nil {
		return nil, err
	}
	name := cmp.Or(origin, typed)
	format := filetype.Readable(name, raw)
	if filetype.Image(raw) != "" {
		format = picture
	}
	if format == "" {
		return f.plainText(ctx, typed, name)
	}
	file := textFile{path: name, raw: raw, version: journal.VersionOf(raw, 0), extractedFrom: format}
	if err := f.env.extract(ctx, &file, allScans); err != nil {
		return nil, err
	}
	f.noteRead(origin)
	for _, missing := range slices.Concat([]string{file.scansNote(file.extracted.Scans)}, file.extracted.Unread) {
		if missing != "" {
			f.note(name + ": " + missing)
		}
	}
	return f.env.maskedLines(name, file.extracted), nil
}

func (f *scriptFiles) plainText(ctx context.Context, typed, name string) ([]byte, error) {
	seen, err := f.overlay.View().Read(ctx, typed)
	if err != nil {
		return nil, err
	}
	file, err := f.env.decodeFile(name, seen, workspace.Info{}, "", false)
	if err != nil {
		return nil, err
	}
	f.note(file.lossNote())
	return []byte(file.ForEditor()), nil
}

// Query implements script.Readers. It runs on what the script sees, since conditions on real values would spell out a secret.
func (f *scriptFiles) Query(ctx context.Context, sql, typed string, options map[string]string) ([]byte, error) {
	env, args := *f.env, Args{"sql": sql, "path": strings.TrimPrefix(typed, scriptapi.Root+"/")}
	for name, value := range options {
		if !slices.Contains([]string{datesParam.Name, decimalParam.Name, encodingParam.Name}, name) {
			return nil, fmt.Errorf("there is no option %.40q. The options are dates, decimal and encoding, and values go into the SQL itself", name)
		}
		args[name] = value
	}
	env.Files = f.overlay.View()
	tables, err := env.findTables(ctx, args)
	if err != nil {
		return nil, err
	}
	result, err := env.query(ctx, tables, args, sheetapi.Query{Count: maxScriptRows, Plain: true})
	if unread, ok := errors.AsType[*encodingError](err); ok {
		unread.spell = func(label string) string { return fmt.Sprintf("the option encoding: %q", label) }
		f.note(queryOptionsNote)
	}
	if err != nil {
		f.noteOptions(err.Error())
		return nil, err
	}
	if len(result.Page.Rows) < result.Total {
		return nil, fmt.Errorf("the query gives %d rows, and only %d of them fit at once. Take them in parts, with limit and offset", result.Total, len(result.Page.Rows))
	}
	for _, note := range result.Notes {
		f.note(note)
		f.noteOptions(note)
	}
	return json.Marshal(map[string]any{"columns": f.distinct(result.Columns), "rows": typedRows(result.Page)})
}

const queryOptionsNote = `A script gives dates, decimal and encoding as in alcove.query(sql, {dates: "dmy"}), or in Python alcove.query(sql, dates="dmy").`

// noteOptions follows advice that names an argument of the query tool.
func (f *scriptFiles) noteOptions(advice string) {
	if containsAny(advice, datesParam.Name+`: "`, decimalParam.Name+`: "`) {
		f.note(queryOptionsNote)
	}
}

// distinct numbers the columns that repeat a name, as a join's do, since a row has one value for each name.
func (f *scriptFiles) distinct(columns []string) []string {
	names := slices.Clone(columns)
	for i, column := range columns {
		for n := 1; slices.Contains(names[:i], names[i]); n++ {
			names[i] = fmt.Sprintf("%s:%d", column, n)
		}
		if names[i] != column {
			f.note(fmt.Sprintf("A query gave more than one column %q, so a later one is %q.", column, names[i]))
		}
	}
	return names
}

func typedRows(page sheetapi.Page) [][]any {
	rows := make([][]any, len(page.Rows))
	for r, texts := range page.Rows {
		rows[r] = make([]any, len(texts))
		for c, text := range texts {
			switch kind := page.Kinds[r][c]; {
			case kind == sheetapi.KindEmpty:
			case kind == sheetapi.KindNumber && json.Valid([]byte(text)):
				rows[r][c] = json.RawMessage(text)
			default:
				rows[r][c] = text
			}
		}
	}
	return rows
}
