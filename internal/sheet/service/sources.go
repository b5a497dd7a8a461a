package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"alcove/internal/privacy/mask/detect"
	"alcove/internal/sheet"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace/text/charset"
)

// ErrEncoding keeps a query from a file in the wrong encoding, where a complaint about a garbled name would hide the cause.
var ErrEncoding = errors.New("the file is in another encoding")

// Source is one of a query's files. It holds the bytes and what is known of them, but no reader.
type Source struct {
	File sheetapi.File
	Raw  []byte
	Loss *charset.Loss

	secrets secrets
}

// Is tells whether a file is this version of this one.
func (s *Source) Is(file sheetapi.File) bool { return keyOf(s.File) == keyOf(file) }

// Open gives a new reader. It looks for the file's secrets meanwhile, which spares opening it again for that.
func (s *Source) Open(ctx context.Context) (cell.Source, error) {
	source, err := open(ctx, s.File, s.Raw)
	if err != nil {
		return nil, err
	}
	if s.Loss = cell.LossOf(source); s.Loss != nil && s.Loss.Widespread {
		return nil, ErrEncoding
	}
	s.secrets.source = source
	s.secrets.find(ctx)
	s.secrets.source = nil
	return source, ctx.Err()
}

func open(ctx context.Context, file sheetapi.File, raw []byte) (cell.Source, error) {
	source, err := sheet.Open(ctx, file.Name, raw, sheet.Options{Password: file.Password, Encoding: file.Encoding})
	if err == nil && len(source.Sheets()) == 0 {
		err = errors.New(file.Name + ": this workbook has no sheet of cells")
	}
	return source, err
}

// HideInAnswer masks a query's failure, or else its answer, by the secrets of all the files that have been opened.
// Any of them may stand in any column of a result.
func HideInAnswer(ctx context.Context, sources []*Source, question sheetapi.Question, answer *sheetapi.Answer, failure error) error {
	masks, query := question.Sources.Masks, question.Query
	if masks == nil || errors.Is(failure, cell.ErrPassword) {
		return failure
	}
	all, revealed := secrets{values: map[string]bool{}}, len(sources) > 0
	for i, source := range sources {
		if !question.Sources.Files[i].Revealed {
			maps.Copy(all.values, source.secrets.values)
			all.headings, revealed = append(all.headings, source.secrets.headings...), false
		}
	}
	distinctive := all.some(detect.Distinctive)
	for _, secret := range distinctive {
		masks.Remember(secret)
	}
	cover := covering{file: sheetapi.File{Masks: masks, Revealed: revealed}, values: all.values}
	named := len(all.values) > 0 && all.isNamedIn(query.SQL)
	if named {
		cover.derived = derived(ctx, sources, query.SQL, answer.Result.Page)
	}
	if query.Format != "" {
		if answer.Saved = distinctive; named && !all.isNamedIn(strings.Join(answer.Result.Columns, " ")) {
			answer.Saved = all.some(func(string) bool { return true }) // without their heading nothing would give them away
		}
	}
	return cover.outcome(ctx, &answer.Result, failure)
}

// KeepHeadings gives a column that is mostly a file's secrets a heading that marks them, if it has none. A saved
// result would otherwise show them to any later conversation.
func KeepHeadings(sources []*Source, columns []string, rows [][]cell.Cell) (notes []string) {
	for _, source := range sources {
		known := source.secrets
		for i := 0; i < len(columns) && len(known.headings) > 0; i++ {
			lead := 0
			for _, row := range rows {
				if text := strings.TrimSpace(row[i].Text); known.values[text] {
					lead++
				} else if text != "" {
					lead--
				}
			}
			if lead > 0 && !known.isNamedIn(columns[i]) {
				notes = append(notes, fmt.Sprintf("The column %q holds secrets, so it is saved under the heading %q.", columns[i], known.headings[0]))
				columns[i] = known.headings[0]
			}
		}
	}
	return notes
}

// derived gives the texts that a query which names a column of secrets may have made of them, as with upper or substr:
// all that is neither a cell of a file nor in the query itself.
func derived(ctx context.Context, sources []*Source, sql string, page sheetapi.Page) map[string]bool {
	made := map[string]bool{}
	for i, row := range page.Rows {
		for j, text := range row {
			if text = strings.TrimSpace(text); page.Kinds[i][j] == sheetapi.KindText && !strings.Contains(sql, "'"+text+"'") {
				made[text] = true
			}
		}
	}
	for _, one := range sources {
		if delete(made, one.File.Name); len(made) == 0 {
			break
		}
		source, err := open(ctx, one.File, one.Raw)
		if err != nil {
			continue // its cells stay masked
		}
		for sheet, about := range source.Sheets() {
			delete(made, about.Name)
			(&secrets{source: source}).eachRow(ctx, sheet, func(_ int, texts []string) error {
				for _, text := range texts {
					delete(made, text)
				}
				if len(made) == 0 {
					return errEnough
				}
				return nil
			})
		}
	}
	return made
}

func (s *secrets) isNamedIn(text string) bool {
	return slices.ContainsFunc(s.headings, func(heading string) bool { return strings.Contains(onlyLetters(text), onlyLetters(heading)) })
}

// onlyLetters is what a heading and its name in SQL have in common.
func onlyLetters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
