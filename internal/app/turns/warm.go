package turns

import (
	"context"

	"alcove/internal/agent"
	"alcove/internal/agent/guide"
	"alcove/internal/app/settings"
	"alcove/internal/llm"
	"alcove/internal/platform/rpc"
	"alcove/internal/tool"
)

// warm has the in-tab model read the starts that most prompts share, which takes minutes on a slow processor.
func (s *Service) warm(ctx context.Context, _ struct{}) (rpc.Reply[struct{}], error) {
	choice, chosen, err := s.Settings.Choice()
	if err != nil || chosen.Provider != settings.InTab || s.Work.Busy() {
		return rpc.Reply[struct{}]{}, err
	}
	s.prompting.Lock()
	defer s.prompting.Unlock()
	s.endWarming()
	ctx, stop := context.WithCancel(ctx)
	s.stopWarming = stop
	return rpc.Later(func() (struct{}, error) {
		defer stop()
		tools := s.Projects.HostTools()
		if open, err := s.Projects.Current(); err == nil {
			tools = open.Tools(ctx)
		}
		info, err := choice.Model.Describe(ctx)
		env := &tool.Env{Budget: tool.BudgetFor(agent.WindowOf(choice.Options.Window, info.Window))}
		for _, request := range guide.New(choice.Options.Guidance, info, s.Vault.WithSecrets(s.Bridge.WithRun(tools)), env).Openings() {
			if request.MaxTokens = 1; err == nil {
				_, err = choice.Model.Complete(ctx, request, func(llm.Delta) {})
			}
		}
		if ctx.Err() != nil {
			err = nil // a turn has taken over, and keeps what was read
		}
		return struct{}{}, err
	}), nil
}

func (s *Service) endWarming() {
	if s.stopWarming != nil {
		s.stopWarming()
	}
}
