// Package service is the far side of sheetapi.Ask: it keeps the last few files open, and answers requests about them.
// The same code runs in the tab's modules and in native programs.
package service

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"alcove/internal/module"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace/text/charset"
)

// Older files are dropped past either limit. The newest always stays.
const (
	MaxFiles = 4
	MaxBytes = 384 << 20
)

// Book is an open file, and what has been worked out from it.
type Book interface {
	// Size estimates the memory that it holds.
	Size() int
	Close()
}

// Service answers one module's calls, one at a time.
type Service[B Book] struct {
	// Open wraps a file that has so many bytes.
	Open func(source cell.Source, size int) B

	lock        sync.Mutex
	newestFirst []held[B]
}

type held[B Book] struct {
	key     key
	book    B
	secrets *secrets
	loss    *charset.Loss
}

// key has the name, which errors carry, and the password, without which the content must stay unread.
type key struct{ name, hash, password, encoding string }

func keyOf(file sheetapi.File) key { return key{file.Name, file.Hash, file.Password, file.Encoding} }

// HandleLoad serves sheetapi.Load.
func (s *Service[B]) HandleLoad(moduleName string) module.Handler {
	return sheetapi.Load(moduleName).Handle(func(ctx context.Context, request sheetapi.Request[[]byte]) (reply sheetapi.Reply[module.None], err error) {
		file, raw := request.File, request.Args
		return reply, s.inTurn(file, func() error {
			source, err := open(ctx, file, raw)
			if err == nil {
				opened := held[B]{keyOf(file), s.Open(source, len(raw)), &secrets{source: source}, cell.LossOf(source)}
				s.newestFirst = slices.Insert(s.newestFirst, 0, opened)
			}
			return err
		})
	})
}

// Handle serves a call with a method of the file's book, and masks the secrets in what that gives.
func Handle[B Book, Args, Value any](s *Service[B], f sheetapi.Func[Args, Value], method func(B, context.Context, Args) (Value, error)) module.Handler {
	return f.Handle(func(ctx context.Context, request sheetapi.Request[Args]) (reply sheetapi.Reply[Value], err error) {
		err = s.inTurn(request.File, func() error {
			at := slices.IndexFunc(s.newestFirst, func(one held[B]) bool { return one.key == keyOf(request.File) })
			if at < 0 {
				return sheetapi.ErrNotLoaded
			}
			found := s.newestFirst[at]
			s.newestFirst = slices.Insert(slices.Delete(s.newestFirst, at, at+1), 0, found)
			reply.Loss = found.loss
			reply.Value, err = method(found.book, ctx, request.Args)
			err = found.secrets.hide(ctx, request.File, &reply.Value, err)
			return err
		})
		return reply, err
	})
}

// inTurn does one call's work. Its error names the file.
func (s *Service[B]) inTurn(file sheetapi.File, work func() error) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	defer s.trim()
	err := work()
	if err != nil && !strings.HasPrefix(err.Error(), file.Name) {
		err = fmt.Errorf("%s: %w", file.Name, err)
	}
	return err
}

func (s *Service[B]) trim() {
	size := 0
	for i, one := range s.newestFirst {
		if size += one.book.Size(); i > 0 && (i == MaxFiles || size > MaxBytes) {
			for _, old := range s.newestFirst[i:] {
				old.book.Close()
			}
			s.newestFirst = slices.Delete(s.newestFirst, i, len(s.newestFirst))
			return
		}
	}
}

var letters = [...]byte{
	cell.Empty: sheetapi.KindEmpty, cell.Text: sheetapi.KindText, cell.Number: sheetapi.KindNumber,
	cell.Date: sheetapi.KindDate, cell.Bool: sheetapi.KindBool, cell.Error: sheetapi.KindError,
}

// PageOf pads rows to a width.
func PageOf(rows [][]cell.Cell, width int) sheetapi.Page {
	page := sheetapi.Page{Rows: make([][]string, len(rows)), Kinds: make([]string, len(rows))}
	for i, row := range rows {
		texts, kinds := make([]string, width), slices.Repeat([]byte{sheetapi.KindEmpty}, width)
		for j, one := range row {
			texts[j], kinds[j] = one.Text, letters[one.Kind]
		}
		page.Rows[i], page.Kinds[i] = texts, string(kinds)
	}
	return page
}
