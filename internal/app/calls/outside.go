package calls

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/app/commands"
	"alcove/internal/app/projects"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/platform/rpc"
	"alcove/internal/tool"
)

const (
	// outsideWindow is assumed of an agent elsewhere.
	outsideWindow = 32_000
	maxSeenRanges = 5000
)

var errNotAttached = errors.New("the tab has closed that project; open it there again")

// OutsideMethods answer an agent elsewhere, through the bridge.
func (s *Service) OutsideMethods(paired *commands.Pairing) rpc.Methods {
	return rpc.Methods{
		bridgeapi.MethodTools: rpc.Cancellable(func(ctx context.Context, _ struct{}) (offer bridgeapi.Offer, _ error) {
			open, err := s.Projects.Current()
			if err != nil {
				return offer, errNotAttached
			}
			for _, one := range sharedTools(ctx, open) {
				offer.Tools = append(offer.Tools, bridgeapi.Tool{ToolSpec: one.Spec(false), OnlyLooks: one.Effect == tool.OnlyLooks})
			}
			return offer, nil
		}),
		bridgeapi.MethodTool: rpc.Cancellable(func(ctx context.Context, call bridgeapi.Call) (bridgeapi.Answer, error) {
			call.Caller = fmt.Sprintf("%.60s", cmp.Or(tool.Visible(strings.Join(strings.Fields(call.Caller), " ")), "An outside agent"))
			return s.callOutside(ctx, paired, call)
		}),
	}
}

func sharedTools(ctx context.Context, p *projects.Project) tool.Set {
	tools := tool.Offered()
	if p.HasGit(ctx) {
		tools = tools.With(tool.HasGit)
	}
	return tools.Shared()
}

// callOutside waits for its turn, and passes the call through the same gate as the model's.
func (s *Service) callOutside(ctx context.Context, paired *commands.Pairing, call bridgeapi.Call) (answer bridgeapi.Answer, err error) {
	ctx, finish, err := s.Work.AwaitTurn(ctx, call.Caller)
	if err != nil {
		return answer, err
	}
	defer finish()
	if err := s.Vault.AwaitMasks(ctx); err != nil {
		return answer, err
	}
	open, seen, attached := s.Bridge.Attached(paired)
	if !attached {
		return answer, errNotAttached
	}
	env, gate := open.Env(), open.Gate()
	env.Budget, env.Seen, env.Views = tool.BudgetFor(outsideWindow), seen[call.Caller], true
	s.Work.Attend(gate)
	tools := sharedTools(ctx, open)
	if tools.Has(call.Name) { // another name must start no server
		s.Extensions.ExtendGate(ctx, open, gate, s.ownTools(open), call.Name)
	}
	result, failure := use(ctx, gate, env, tools, ToolCall{call.Name, call.Args})
	s.tell(ctx, open, env.Turn, call.Caller)
	if err := s.Vault.AwaitMasks(ctx); err != nil { // an approval may have taken long
		return answer, err
	}
	ranges := append(append(env.Seen, result.Authored...), result.Seen...)
	seen[call.Caller] = ranges[max(len(ranges)-maxSeenRanges, 0):]
	for _, shown := range result.Seen {
		env.Sources = append(env.Sources, shown.Path)
	}
	answer = bridgeapi.Answer{OK: failure == nil, Text: s.Masks.Text(result.Text)}
	if result.Picture != nil {
		answer.Picture = result.Picture.Data
	}
	return answer, paired.Record(context.WithoutCancel(ctx), len(answer.Text)+len(answer.Picture), env.Sources, func() (int, error) { return len(call.Args), nil })
}

// tell shows in the conversation what a caller has changed, where it can be undone.
func (s *Service) tell(ctx context.Context, p *projects.Project, turn, caller string) {
	ctx = context.WithoutCancel(ctx)
	changes, err := agent.Changes(ctx, p.Journal, turn)
	if err != nil || len(changes) == 0 {
		return
	}
	release, err := p.Lock(ctx)
	if err != nil {
		return // another tab has the conversation, and the journal has the change
	}
	defer release()
	if p.Log.Append(ctx, transcript.Entry{Kind: transcript.Notice, Turn: turn, Text: caller + " changed files through the bridge."}) == nil {
		_ = p.Log.Append(ctx, transcript.Entry{Kind: transcript.End, Turn: turn, Reason: transcript.Done, Changes: changes}) // as above
	}
}
