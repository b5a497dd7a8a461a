package bridge

import (
	"context"
	"errors"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/mirror"
	"alcove/internal/platform/rpc"
)

func inMirror[P, R any](s *Session, handle func(*mirror.Mirror, context.Context, P) (R, error)) rpc.Method {
	return inProject(s, func(p *project, ctx context.Context, params P) (any, error) {
		if p.mirror == nil {
			return nil, errors.New("only the virtual workspace has a mirror; commands work on this folder itself")
		}
		result, err := handle(p.mirror, ctx, params)
		for cause, known := range bridgeapi.FileErrors {
			if errors.Is(err, known) {
				return nil, rpc.Failure(cause, err.Error())
			}
		}
		return result, err
	})
}

func put(m *mirror.Mirror, ctx context.Context, chunk bridgeapi.Chunk) (any, error) { //nolint:revive // shaped like a method of Mirror
	return nil, m.Put(ctx, chunk)
}
