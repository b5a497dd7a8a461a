// Package sqlservice is the SQL module: it runs queries, and writes their results.
package sqlservice

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"alcove/internal/module"
	"alcove/internal/sheet/service"
	"alcove/internal/sheet/sheetapi"
)

// Module holds no file yet.
func Module() module.Server {
	s := &server{}
	return module.Server{
		sheetapi.LoadSources.Handle(s.load),
		sheetapi.Prepare.Handle(s.serve((*session).prepare)),
		sheetapi.RunQuery.Handle(s.serve((*session).run)),
	}
}

// server keeps the tables of the last few sets of files, and answers one call at a time.
type server struct {
	lock        sync.Mutex
	newestFirst []*session
}

func (s *server) load(_ context.Context, upload sheetapi.Upload) (none module.None, _ error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.newestFirst = slices.Insert(s.newestFirst, 0, newSession(upload))
	size := 0
	for i, one := range s.newestFirst {
		if size += one.size(); i > 0 && (i == service.MaxFiles || size > service.MaxBytes) {
			for _, old := range s.newestFirst[i:] {
				old.close()
			}
			s.newestFirst = slices.Delete(s.newestFirst, i, len(s.newestFirst))
			break
		}
	}
	return none, nil
}

type method func(*session, context.Context, sheetapi.Question) (sheetapi.Answer, error)

func (s *server) serve(work method) func(context.Context, sheetapi.Question) (sheetapi.Answer, error) {
	return func(ctx context.Context, question sheetapi.Question) (sheetapi.Answer, error) {
		s.lock.Lock()
		defer s.lock.Unlock()
		files := question.Sources.Files
		at := slices.IndexFunc(s.newestFirst, func(one *session) bool { return slices.EqualFunc(one.sources, files, (*service.Source).Is) })
		if at < 0 {
			return sheetapi.Answer{}, sheetapi.ErrNotLoaded
		}
		found := s.newestFirst[at]
		s.newestFirst = slices.Insert(slices.Delete(s.newestFirst, at, at+1), 0, found)
		answer, err := work(found, ctx, question)
		if errors.Is(err, service.ErrEncoding) {
			err = nil // the caller refuses by the losses, and knows which call to suggest
		}
		for _, source := range found.sources {
			answer.Losses = append(answer.Losses, source.Loss)
		}
		err = service.HideInAnswer(ctx, found.sources, question, &answer, err)
		if err != nil && len(files) == 1 && !strings.HasPrefix(err.Error(), files[0].Name) {
			err = fmt.Errorf("%s: %w", files[0].Name, err)
		}
		return answer, err
	}
}
