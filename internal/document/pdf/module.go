// Package pdf reads and draws PDF files with PDFium, which gives it glyphs and shapes. Package layout makes text of them.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"alcove/internal/document/documentapi"
	"alcove/internal/document/pdf/pdfium"
	"alcove/internal/module"
	"alcove/internal/platform/pace"
)

const (
	maxFile = 100 << 20
	// readingRoom is the memory for reading a file, besides the file itself. Drawing a page may take pdfium.MaxMemory.
	readingRoom = 192 << 20
	// An engine that has grown beyond roomy is not used for another file, nor kept once it has been idle.
	roomy = 96 << 20
	idle  = 30 * time.Second
	// patience is how long one page may take. In the tab, static/host/modules.js keeps this time.
	patience = 30 * time.Second
	// In the tab, a report of progress for every page would take a tenth of the time.
	reportEvery = 200 * time.Millisecond
)

var (
	errDamaged   = errors.New("this file is damaged or is not a PDF. Download or export it again")
	errPassword  = errors.New("this PDF is encrypted with a password. Save a copy without one")
	errProtected = errors.New("this PDF is encrypted for certain readers only. Save a copy without that protection")
	errTooLarge  = fmt.Errorf("this PDF is larger than %d MB. Split it", maxFile>>20)
	errMemory    = errors.New("this PDF needs more than the memory that its reader may take. Split it, or print it to a new PDF")
	errStuck     = fmt.Errorf("the reader was stuck on one page for %.0f seconds. Print the file to a new PDF", patience.Seconds())
	errCrowded   = errors.New("this PDF has a page with too much on it to read. Print it to a new PDF")
)

// Module serves the PDF calls of documentapi, one at a time.
func Module(start pdfium.Start) module.Server {
	s := &service{start: start, turn: pace.NewTurn()}
	s.rest = time.AfterFunc(idle, s.shrink)
	return module.Server{
		documentapi.PDFText.Handle(func(ctx context.Context, file []byte) (documentapi.Text, error) {
			return with(ctx, s, file, (*document).text)
		}),
		documentapi.PDFPicture.Handle(func(ctx context.Context, request documentapi.PictureRequest) (documentapi.Picture, error) {
			return with(ctx, s, request.File, func(d *document) (documentapi.Picture, error) { return d.picture(request) })
		}),
		documentapi.PDFBoxes.Handle(func(ctx context.Context, request documentapi.BoxesRequest) ([]documentapi.Box, error) {
			return with(ctx, s, request.File, func(d *document) ([]documentapi.Box, error) { return d.boxes(request) })
		}),
	}
}

// service keeps the engine, and in it the last file, from one call to the next.
type service struct {
	start   pdfium.Start
	turn    pace.Turn
	rest    *time.Timer
	library *library
	open    *document
}

// with does some work on a file. An engine that has failed is replaced, so one file cannot spoil the next.
func with[Reply any](ctx context.Context, s *service, file []byte, work func(*document) (Reply, error)) (reply Reply, err error) {
	if len(file) > maxFile {
		return reply, errTooLarge
	}
	if err := s.turn.Take(ctx); err != nil {
		return reply, err
	}
	defer s.turn.Release()
	defer s.rest.Reset(idle)
	if err := s.prepare(ctx, file); err != nil {
		return reply, err
	}
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	overdue, report := time.AfterFunc(patience, func() { giveUp(errStuck) }), module.Progress(ctx)
	defer overdue.Stop()
	report(0, 1)
	reported := time.Now()
	s.library.ctx = module.WithProgress(ctx, func(done, total int) {
		if time.Since(reported) > reportEvery {
			reported = time.Now()
			overdue.Reset(patience)
			report(done, total)
		}
	})
	if err = s.load(file); err == nil {
		reply, err = work(s.open)
	}
	failure := s.library.err
	if failure == nil && ctx.Err() == nil {
		return reply, err
	}
	s.discard()
	switch {
	case ctx.Err() != nil:
		return reply, context.Cause(ctx)
	case errors.Is(failure, pdfium.ErrMemory):
		return reply, errMemory
	case errors.Is(failure, errCrowded):
		return reply, failure
	}
	return reply, errDamaged
}

// prepare sees to it that there is an engine, and that it has no other file to keep.
func (s *service) prepare(ctx context.Context, file []byte) error {
	if s.open != nil && bytes.Equal(s.open.file, file) {
		return nil
	}
	if s.open != nil {
		s.library.ctx = context.WithoutCancel(ctx)
		s.open.close()
		s.open = nil
	}
	if s.library != nil && (s.library.err != nil || s.library.engine.Size() > roomy) {
		s.discard()
	}
	if s.library == nil {
		engine, err := s.start(ctx)
		if err != nil {
			return fmt.Errorf("the PDF reader could not start: %w", err)
		}
		s.library = &library{engine: engine}
	}
	return nil
}

func (s *service) load(file []byte) (err error) {
	s.library.engine.Limit(readingRoom + len(file))
	if s.open == nil {
		s.open, err = openDocument(s.library, file)
	}
	return err
}

func (s *service) discard() {
	s.library.engine.Close()
	s.library, s.open = nil, nil
}

func (s *service) shrink() {
	if s.turn.Take(context.Background()) == nil {
		defer s.turn.Release()
		if s.library != nil && s.library.engine.Size() > roomy {
			s.discard()
		}
	}
}
