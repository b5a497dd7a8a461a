// Package service is the far side of sheetapi.Ask: it keeps the last few files open, and answers requests about them.
// The same code runs in the tab's modules and in native programs.
package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"alcove/internal/sheet"
	"alcove/internal/sheet/cell"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace/text/charset"
)

// Older files are dropped past either limit. The newest always stays.
const (
	maxFiles = 4
	MaxBytes = 384 << 20
)

// Book is an open file, and what has been worked out from it.
type Book interface {
	Answer(ctx context.Context, request sheetapi.Request) (sheetapi.Reply, error)
	// Size estimates the memory that it holds.
	Size() int
	Close()
}

// Service answers one module's messages, one at a time.
type Service struct {
	// Open wraps a file that has so many bytes.
	Open func(source cell.Source, size int) Book

	lock        sync.Mutex
	newestFirst []held
}

type held struct {
	key     key
	book    Book
	secrets *secrets
	loss    *charset.Loss
}

// key has the name, which errors carry, and the password, without which the content must stay unread.
type key struct{ name, hash, password, encoding string }

// Answer gives the reply to a message. An error names the file.
func (s *Service) Answer(ctx context.Context, message []byte) ([]byte, error) {
	var request sheetapi.Request
	raw, err := sheetapi.Unpack(message, &request)
	if err != nil {
		return nil, err
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	reply, err := s.reply(ctx, request, raw)
	if err != nil && !strings.HasPrefix(err.Error(), request.Name) {
		err = fmt.Errorf("%s: %w", request.Name, err)
	}
	if errors.Is(err, cell.ErrPassword) {
		reply, err = sheetapi.Reply{Locked: err.Error()}, nil
	}
	if err != nil {
		return nil, err
	}
	body := [][]byte{reply.Body}
	for i, one := range reply.Converted {
		body, reply.Sizes = append(body, one.Data), append(reply.Sizes, len(one.Data))
		reply.Converted[i].Data = nil
	}
	return sheetapi.Pack(reply, body...)
}

func (s *Service) reply(ctx context.Context, request sheetapi.Request, raw []byte) (sheetapi.Reply, error) {
	defer s.trim()
	wanted := key{request.Name, request.Hash, request.Password, request.Encoding}
	at := slices.IndexFunc(s.newestFirst, func(one held) bool { return one.key == wanted })
	switch {
	case request.Op == sheetapi.Load:
		source, err := sheet.Open(ctx, request.Name, raw, sheet.Options{Password: request.Password, Encoding: request.Encoding})
		if err == nil && len(source.Sheets()) == 0 {
			err = errors.New("this workbook has no sheet of cells")
		}
		if err == nil {
			s.newestFirst = slices.Insert(s.newestFirst, 0, held{wanted, s.Open(source, len(raw)), &secrets{source: source}, cell.LossOf(source)})
		}
		return sheetapi.Reply{}, err
	case at < 0:
		return sheetapi.Reply{Missing: true}, nil
	}
	found := s.newestFirst[at]
	s.newestFirst = slices.Insert(slices.Delete(s.newestFirst, at, at+1), 0, found)
	// The caller refuses such a query, and SQLite's complaint about a garbled name would hide the cause.
	if found.loss != nil && found.loss.Widespread && (request.Op == sheetapi.Prepare || request.Op == sheetapi.Query) {
		return sheetapi.Reply{Loss: found.loss}, nil
	}
	reply, err := found.secrets.answer(ctx, found.book, request)
	reply.Loss = found.loss
	return reply, err
}

func (s *Service) trim() {
	size := 0
	for i, one := range s.newestFirst {
		if size += one.book.Size(); i > 0 && (i == maxFiles || size > MaxBytes) {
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
