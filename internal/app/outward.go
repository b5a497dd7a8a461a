package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/platform/rpc"
	"alcove/internal/tool"
)

const (
	// outwardWindow is assumed of an agent elsewhere.
	outwardWindow = 32_000
	maxSights     = 5000
)

var errNotAttached = errors.New("the tab has closed that project; open it there again")

// outwardMethods answer an agent elsewhere, through the bridge.
func (a *App) outwardMethods(paired *pairing) rpc.Methods {
	return rpc.Methods{
		bridgeapi.MethodTools: rpc.Cancellable(func(ctx context.Context, _ struct{}) (offer bridgeapi.Offer, _ error) {
			open, err := a.current()
			if err != nil {
				return offer, errNotAttached
			}
			for _, one := range open.outwardTools(ctx) {
				offer.Tools = append(offer.Tools, bridgeapi.Tool{ToolSpec: one.Spec(false), OnlyLooks: one.Effect == tool.OnlyLooks})
			}
			return offer, nil
		}),
		bridgeapi.MethodTool: rpc.Cancellable(func(ctx context.Context, call bridgeapi.Call) (bridgeapi.Answer, error) {
			call.Caller = fmt.Sprintf("%.60s", cmp.Or(tool.Visible(strings.Join(strings.Fields(call.Caller), " ")), "An outside agent"))
			return a.callOutward(ctx, paired, call)
		}),
	}
}

func (p *project) outwardTools(ctx context.Context) tool.Set {
	tools := tool.Offered()
	if p.hasGit(ctx) {
		tools = tools.With(tool.HasGit)
	}
	return tools.Shared()
}

// callOutward waits for its turn, and passes the call through the same gate as the model's.
func (a *App) callOutward(ctx context.Context, paired *pairing, call bridgeapi.Call) (answer bridgeapi.Answer, err error) {
	ctx, finish, err := a.awaitTurn(ctx, call.Caller)
	if err != nil {
		return answer, err
	}
	defer finish()
	if err := a.awaitMasks(ctx); err != nil {
		return answer, err
	}
	paired.attaching.Lock() // the bridge may know of the project a moment before the core has heard its yes
	a.mu.Lock()
	open, attached, seen := a.project, a.isAttached(paired), paired.seen
	a.mu.Unlock()
	paired.attaching.Unlock()
	if !attached {
		return answer, errNotAttached
	}
	env, gate := open.env(), a.gate(open)
	if env.Budget, env.Seen = tool.BudgetFor(outwardWindow), seen[call.Caller]; !a.host.Unattended {
		gate.Ask = a.ask
	}
	tools := open.outwardTools(ctx)
	if offers(tools, call.Name) { // another name must start no server
		a.extendGate(ctx, open, gate, call.Name)
	}
	result, failure := use(ctx, gate, env, tools, ToolCall{call.Name, call.Args})
	a.tell(ctx, open, env.Turn, call.Caller)
	if err := a.awaitMasks(ctx); err != nil { // an approval may have taken long
		return answer, err
	}
	sights := append(append(env.Seen, result.Authored...), result.Seen...)
	seen[call.Caller] = sights[max(len(sights)-maxSights, 0):]
	for _, sight := range result.Seen {
		env.Sources = append(env.Sources, sight.Path)
	}
	answer = bridgeapi.Answer{OK: failure == nil, Text: a.masks.Text(result.Text)}
	return answer, a.recorded(context.WithoutCancel(ctx), paired, len(answer.Text), env.Sources, func() (int, error) { return len(call.Args), nil })
}

// tell shows in the conversation what a caller has changed, where it can be undone.
func (a *App) tell(ctx context.Context, p *project, turn, caller string) {
	ctx = context.WithoutCancel(ctx)
	changes, err := agent.Changes(ctx, p.journal, turn)
	if err != nil || len(changes) == 0 {
		return
	}
	release, err := p.take(ctx)
	if err != nil {
		return // another tab has the conversation, and the journal has the change
	}
	defer release()
	if p.log.Append(ctx, transcript.Entry{Kind: transcript.Notice, Turn: turn, Text: caller + " changed files through the bridge."}) == nil {
		_ = p.log.Append(ctx, transcript.Entry{Kind: transcript.End, Turn: turn, Reason: transcript.Done, Changes: changes}) // as above
	}
}
