package index

import (
	"context"
	"sync"

	"alcove/internal/index/git"
	"alcove/internal/index/indexapi"
	"alcove/internal/index/library"
	"alcove/internal/index/search"
	"alcove/internal/module"
	"alcove/internal/platform/store"
)

// Service serves one project, which its first call names.
type Service struct {
	Folders module.Folders
	// OpenStore gives the place where a project's index is kept between visits. It may be nil.
	OpenStore func(location string) store.Store
	// Documents says how a project's documents are read and kept. If it is nil, they are not searched.
	Documents func(location string) library.Options
	// Scratch is as for search.Options. It may be nil.
	Scratch search.Scratch
	// Progress gets a total of 0 when the work is over.
	Progress func(done, total int)

	mu      sync.Mutex
	project *project
}

// InMemory stores nothing, and searches only text files.
func InMemory(life context.Context, folders module.Folders) module.Server {
	return (&Service{Folders: folders, Progress: module.Progress(life)}).Module()
}

// Module serves the calls of indexapi.
func (s *Service) Module() module.Server {
	return module.Server{
		handle(s, indexapi.Walk, (*project).walk),
		handle(s, indexapi.Find, (*project).find),
		handle(s, indexapi.Holding, (*project).holding),
		handle(s, indexapi.Recheck, func(p *project, ctx context.Context, none module.None) (module.None, error) {
			return none, p.recheck(ctx)
		}),
		handle(s, indexapi.Summary, func(p *project, ctx context.Context, _ module.None) (git.Summary, error) {
			return p.git.Summary(ctx)
		}),
		handle(s, indexapi.Run, func(p *project, ctx context.Context, request git.Request) (indexapi.Masked[string], error) {
			text, err := p.git.Run(ctx, request)
			return indexapi.Masked[string]{Value: text, Learned: request.Masks.Learned()}, err
		}),
		handle(s, indexapi.HeadFile, func(p *project, ctx context.Context, path string) (file indexapi.Committed, err error) {
			file.Content, file.Exists, err = p.git.HeadFile(ctx, path)
			return file, err
		}),
		handleTexts(s, indexapi.KeptText, func(ctx context.Context, texts search.Texts, file indexapi.Extracted) indexapi.Extracted {
			file.Text, file.Found = texts.Kept(ctx, file.Path, file.Hash)
			return file
		}),
		handleTexts(s, indexapi.KeepText, func(ctx context.Context, texts search.Texts, file indexapi.Extracted) (none module.None) {
			texts.Keep(ctx, file.Path, file.Hash, file.Text)
			return none
		}),
		handleTexts(s, indexapi.Watch, func(ctx context.Context, texts search.Texts, none module.None) module.None {
			texts.Watch(ctx, module.Progress(ctx))
			return none
		}),
		indexapi.Changed.Handle(func(_ context.Context, request indexapi.Request[indexapi.Paths]) (module.None, error) {
			p, err := s.open(request.Root)
			if err == nil {
				p.snapshot.Changed(indexapi.SplitPaths(request.Args))
			}
			return module.None{}, err
		}),
	}
}

// handle brings the project's folders up to date before each answer.
func handle[Args, Reply any](
	s *Service, f module.Func[indexapi.Request[Args], Reply], answer func(*project, context.Context, Args) (Reply, error),
) module.Handler {
	return f.Handle(func(ctx context.Context, request indexapi.Request[Args]) (reply Reply, err error) {
		p, err := s.open(request.Root)
		if err == nil {
			err = p.mount(request.Mounts, s.Folders)
		}
		if err == nil {
			err = p.snapshot.CheckNewest(ctx)
		}
		if err != nil {
			return reply, err
		}
		return answer(p, ctx, request.Args)
	})
}

// handleTexts serves a call that needs the documents' text and none of the folders.
func handleTexts[Args, Reply any](s *Service, f module.Func[indexapi.Request[Args], Reply], answer func(context.Context, search.Texts, Args) Reply) module.Handler {
	return f.Handle(func(ctx context.Context, request indexapi.Request[Args]) (reply Reply, err error) {
		p, err := s.open(request.Root)
		if err == nil && s.Documents != nil {
			reply = answer(ctx, p.search.Texts(), request.Args)
		}
		return reply, err
	})
}

func (s *Service) open(root indexapi.Folder) (_ *project, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.project == nil {
		if root.Files, err = s.Folders(root.Location); err != nil {
			return nil, err
		}
		options := search.Options{Key: "index", Scratch: s.Scratch}
		if s.Documents != nil {
			options.Documents = s.Documents(root.Location)
		}
		if s.OpenStore != nil {
			options.Store = s.OpenStore(root.Location)
		}
		s.project = newProject(root, options, s.Progress)
	}
	return s.project, nil
}

// Flush stores the index now. It is for when the last call is over.
func (s *Service) Flush(ctx context.Context) error {
	if s.project == nil {
		return nil
	}
	return s.project.search.Flush(ctx)
}
