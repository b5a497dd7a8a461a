package xls

import (
	"bytes"

	"alcove/internal/sheet/cell"
)

// formulas tells a sheet's stored results from the fillers of a writer that does not calculate: 0, or an empty text.
type formulas struct {
	stale      bool // the sheet says that it was saved without recalculating
	calculated bool // some formula stores more than a filler
	doubtful   []place
}

type place struct{ row, column int }

// note takes a FORMULA record that has been read as far as its result.
func (f *formulas) note(row, column int, result uint64, r *record) {
	const calculateOnLoad, emptyText, beforeTokens = 0x02, 3, 6
	const sharedToken, emptyTextToken = "\x01", "\x17\x00"
	flagged := r.u16()&calculateOnLoad != 0
	tokens := r.data[min(len(r.data), beforeTokens):]
	switch isEmpty := result>>48 == 0xFFFF && uint8(result) == emptyText; {
	case result != 0 && !isEmpty:
		f.calculated = true
	case f.stale, flagged && !isEmpty,
		isEmpty && !bytes.HasPrefix(tokens, []byte(sharedToken)) && !bytes.Contains(tokens, []byte(emptyTextToken)):
		f.doubtful = append(f.doubtful, place{row, column})
	}
}

// settleFormulas marks the doubtful results as unknown, unless another shows that the sheet was calculated.
func (s *sheetReader) settleFormulas() (notes []string, err error) {
	f := s.formulas
	if f.calculated || len(f.doubtful) == 0 {
		if f.stale {
			notes = []string{"The sheet was saved without recalculating, so the values of its formulas may be out of date."}
		}
		return notes, nil
	}
	var unknown cell.List
	for _, at := range f.doubtful {
		unknown.Add(cell.Name(at.row, at.column))
		if err := s.grid.Put(at.row, at.column, cell.Uncalculated); err != nil {
			return nil, err
		}
	}
	return []string{cell.UncalculatedNote(unknown)}, nil
}
