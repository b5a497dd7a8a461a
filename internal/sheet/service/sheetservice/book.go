// Package sheetservice is the sheet module: it converts a file, describes its tables and pages through its rows.
package sheetservice

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/module"
	"alcove/internal/sheet"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/service"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/sheet/table"
	"alcove/internal/sheet/xlsxedit"
)

// Module holds no file yet.
func Module() module.Server {
	books := &service.Service[*book]{Open: func(source cell.Source, size int) *book {
		return &book{source: source, fileSize: size, grids: map[int]*grid{}}
	}}
	return module.Server{
		books.HandleLoad(sheetapi.SheetModule),
		service.Handle(books, sheetapi.Convert, (*book).convert),
		service.Handle(books, sheetapi.Describe, (*book).describe),
		service.Handle(books, sheetapi.ListSheets, (*book).list),
		service.Handle(books, sheetapi.Measure, (*book).measure),
		service.Handle(books, sheetapi.ReadRows, (*book).rows),
		sheetapi.Wake.Handle(func(_ context.Context, none module.None) (module.None, error) { return none, nil }),
		sheetapi.Write.Handle(write),
		sheetapi.SetCells.Handle(xlsxedit.SetCells),
		sheetapi.AddSheet.Handle(xlsxedit.AddSheet),
		documentapi.WorkbookText.Handle(sheet.Lines),
	}
}

// sourceGrowth is about how many times its file's size a reader holds, with its shared strings unpacked.
const sourceGrowth = 3

type book struct {
	source   cell.Source
	fileSize int
	tables   []sheetapi.Schema
	grids    map[int]*grid
}

func (b *book) Size() int {
	size := sourceGrowth * b.fileSize
	for _, one := range b.grids {
		size += one.size
	}
	return size
}

func (*book) Close() {}

func (b *book) convert(ctx context.Context, options sheetapi.ConvertOptions) (sheets []sheetapi.CSV, err error) {
	for i, one := range b.source.Sheets() {
		if one.Hidden {
			sheets = append(sheets, sheetapi.CSV{Sheet: one.Name, Empty: true, Hidden: true})
			continue
		}
		data, notes, err := sheet.CSV(ctx, b.source, i, sheet.CSVOptions{KeepFormulas: options.KeepFormulas})
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, sheetapi.CSV{Sheet: one.Name, Empty: len(data) == 0, Data: data, Notes: notes})
	}
	return sheets, nil
}

func (b *book) describe(ctx context.Context, _ module.None) ([]sheetapi.Schema, error) {
	if b.tables == nil {
		source := b.source
		// Only these formats are slow to read. Text has more to say to a table than a grid keeps, such as its separator.
		if _, zipped := source.(cell.FormulaSource); zipped {
			source = gridSource{b}
		}
		schemas, err := table.Describe(ctx, source, table.Hints{})
		if err != nil {
			return nil, err
		}
		for _, schema := range schemas {
			b.tables = append(b.tables, plain(schema))
		}
	}
	return b.tables, nil
}

var errHasValues = errors.New("the sheet has values")

// list reads no further than each sheet's first value. Damage is left for the reading of that sheet to report.
func (b *book) list(ctx context.Context, _ module.None) (sheets []sheetapi.Schema, err error) {
	if b.tables != nil {
		return b.tables, nil
	}
	names := table.Names(b.source)
	for i, one := range b.source.Sheets() {
		sheets = append(sheets, sheetapi.Schema{Sheet: one.Name, Hidden: one.Hidden})
		if _, err := b.source.Rows(ctx, i, func(_ int, cells []cell.Cell) error {
			if slices.ContainsFunc(cells, func(c cell.Cell) bool { return strings.TrimSpace(c.Text) != "" }) {
				return errHasValues
			}
			return nil
		}); err != nil {
			sheets[i].Table = names[i]
		}
	}
	return sheets, ctx.Err()
}

// plain puts doubts first among the notes, because a short summary keeps only the first few.
func plain(schema table.Schema) sheetapi.Schema {
	out := sheetapi.Schema{Sheet: schema.Sheet, Hidden: schema.Hidden, Rows: schema.Rows}
	var doubts, remarks []string
	if schema.Doubt != "" {
		doubts = append(doubts, schema.Doubt)
	}
	for _, column := range schema.Columns {
		out.Table = schema.Table
		if column.Amounts {
			column.Type = table.Decimal
		}
		out.Columns = append(out.Columns, sheetapi.Column{Name: column.Name, Type: string(column.Type), Samples: column.Samples})
		if remarks = append(remarks, column.Notes...); column.Doubt != "" {
			doubts = append(doubts, column.Doubt)
		}
	}
	out.Notes = slices.Concat(doubts, schema.Notes, remarks)
	return out
}

func (b *book) measure(ctx context.Context, _ module.None) (reply sheetapi.Outline, err error) {
	sheets := b.source.Sheets()
	reply.Sheets = make([]sheetapi.Sheet, len(sheets))
	// The first sheet is shown first, so it is the one that must still be held afterwards.
	for i, one := range slices.Backward(sheets) {
		rows, err := b.grid(ctx, i)
		if err != nil {
			return reply, err
		}
		reply.Sheets[i] = sheetapi.Sheet{Name: one.Name, Hidden: one.Hidden, Rows: len(rows.packed), Columns: rows.width}
		reply.Notes = slices.Concat(rows.notes, reply.Notes)
	}
	return reply, nil
}

func (b *book) rows(ctx context.Context, request sheetapi.Range) (sheetapi.Rows, error) {
	if count := len(b.source.Sheets()); request.Sheet < 0 || request.Sheet >= count {
		return sheetapi.Rows{}, fmt.Errorf("there is no sheet %d; they are numbered from 0 to %d", request.Sheet, count-1)
	}
	rows, err := b.grid(ctx, request.Sheet)
	if err != nil {
		return sheetapi.Rows{}, err
	}
	return rows.page(request), nil
}

func (b *book) grid(ctx context.Context, index int) (*grid, error) {
	if known := b.grids[index]; known != nil {
		return known, nil
	}
	if b.Size() > service.MaxBytes {
		clear(b.grids)
	}
	rows, err := readGrid(ctx, b.source, index)
	if err == nil {
		b.grids[index] = rows
	}
	return rows, err
}
