package app

import (
	"context"

	"alcove/internal/agent/guide"
	"alcove/internal/llm"
	"alcove/internal/platform/rpc"
)

// warm has the in-tab model read the start that all prompts share, which takes a minute on a slow processor.
func (a *App) warm(ctx context.Context, _ struct{}) (rpc.Reply[struct{}], error) {
	model, settings, err := a.chosenModel()
	if err != nil || settings.Provider != inTab || a.State().Busy {
		return rpc.Reply[struct{}]{}, err
	}
	a.stopWarming()
	ctx, stop := context.WithCancel(ctx)
	a.stopWarming = stop
	return rpc.Later(func() (struct{}, error) {
		defer stop()
		tools := a.hostTools()
		if open, err := a.current(); err == nil {
			tools = open.tools(ctx)
		}
		info, err := model.Describe(ctx)
		if err == nil {
			request := guide.New(settings.options().Guidance, info, a.withSecrets(a.withRun(tools)), nil).Request([]llm.Message{{Role: llm.User, Text: "."}})
			request.MaxTokens = 1
			_, err = model.Complete(ctx, request, func(llm.Delta) {})
		}
		if ctx.Err() != nil {
			err = nil // a turn has taken over, and keeps what was read
		}
		return struct{}{}, err
	}), nil
}
