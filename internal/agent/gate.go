package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"alcove/internal/bridge/bridgeclient"
	"alcove/internal/module"
	"alcove/internal/platform/xslices"
	"alcove/internal/policy"
	"alcove/internal/tool"
	"alcove/internal/workspace"
)

// NobodyLeft is the reason with which a question is declined once the interface has gone.
const NobodyLeft = "There is nobody left to ask."

// NobodyToAsk ends the refusal of a call that needed a yes in an unattended turn.
const NobodyToAsk = ", and there is nobody to ask."

var errOvertaken = errors.New("Not done: the user sent a new message first. Read it, and make this call again only if it is still wanted.")

// RefusedError is a no, from the user or from the permission mode.
type RefusedError struct {
	// why is for the model.
	why, forUser string
	// inWords is set when the user gave a reason, which may speak of other calls too.
	inWords bool
}

func (e *RefusedError) Error() string { return e.why }

// Gate stands between every plan and its effect, for the length of one turn.
type Gate struct {
	Mode   func() policy.Mode
	Grants Grants
	// Ask is nil when there is nobody to ask; every question is then answered no.
	Ask func(context.Context, Question) (Answer, error)
	// Before may veto a call that has been planned, before the user is asked about it.
	Before func(ctx context.Context, name string, args json.RawMessage, plan tool.Plan) error
	// After may add to the result of a call that has been applied.
	After func(ctx context.Context, env *tool.Env, name string, args json.RawMessage, result *tool.Result)
	// Progress hears how many of a long plan's changes have been made.
	Progress func(done, total int)
	// Given holds needs that are met for this turn only.
	Given []policy.Need
	// guessing is set while the calls are a small model's guess at what the user means.
	guessing bool
}

// needsOf lists all that a planned call takes.
func (g *Gate) needsOf(chosen tool.Tool, plan tool.Plan) []policy.Need {
	needs := append(chosen.Needs(), plan.Needs...)
	if g.guessing {
		needs = append(needs, policy.Need{Scope: policy.Guess})
	}
	return needs
}

// Run plans a call, passes the plan through the gate and applies it.
func (g *Gate) Run(ctx context.Context, env *tool.Env, chosen tool.Tool, args json.RawMessage) (tool.Result, error) {
	return g.runUnless(ctx, nil, env, chosen, args)
}

// runUnless is Run for a call that must not start once the user has spoken: it was made without those words.
func (g *Gate) runUnless(ctx context.Context, spoken <-chan struct{}, env *tool.Env, chosen tool.Tool, args json.RawMessage) (tool.Result, error) {
	if isClosed(spoken) {
		return tool.Result{}, errOvertaken
	}
	// Planning reads files, so what is refused outright, and reading itself, are settled first.
	_, err := g.open(ctx, chosen.Needs())
	if err == nil {
		err = g.Read(ctx, env)
	}
	if err != nil {
		return tool.Result{}, err
	}
	plan, err := chosen.Plan(ctx, env, args)
	if err != nil {
		return tool.Result{}, err
	}
	result, err := g.apply(ctx, spoken, env, chosen, args, plan)
	if err != nil || result.Then == nil {
		return result, err
	}
	var further tool.Result
	if plan, err = result.Then(ctx); err == nil {
		further, err = g.apply(ctx, spoken, env, chosen, args, plan)
	}
	if result.Diffs = further.Diffs; err != nil {
		return result, fmt.Errorf("%w\n%s", err, result.Text)
	}
	result.Text = further.Text + "\n" + result.Text
	return result, nil
}

// apply lets a plan take effect once nothing and nobody objects.
func (g *Gate) apply(ctx context.Context, spoken <-chan struct{}, env *tool.Env, chosen tool.Tool, args json.RawMessage, plan tool.Plan) (tool.Result, error) {
	if err := g.vet(ctx, env, chosen, args, plan); err != nil {
		return tool.Result{}, err
	}
	out, err := g.approve(ctx, spoken, g.needsOf(chosen, plan), plan)
	if err == nil {
		plan, err = plan.Without(out, &tool.Missed{})
	}
	if err != nil {
		return tool.Result{}, err
	}
	return g.enact(ctx, env, chosen, args, plan)
}

// vet raises the objections that come before the user is asked.
func (g *Gate) vet(ctx context.Context, env *tool.Env, chosen tool.Tool, args json.RawMessage, plan tool.Plan) error {
	err := refuseSandbox(env.Files, plan.Diffs)
	if err == nil && g.Before != nil {
		err = g.Before(ctx, chosen.Name, args, plan)
	}
	return err
}

// approve is Pass for plans. It withdraws the question once the user has spoken, and gives the files that they left out.
func (g *Gate) approve(ctx context.Context, spoken <-chan struct{}, needs []policy.Need, plans ...tool.Plan) (tool.LeftOut, error) {
	asking, withdraw := context.WithCancel(ctx)
	go func() {
		select {
		case <-spoken:
			withdraw()
		case <-asking.Done():
		}
	}()
	question := sync.OnceValue(func() Question { return questionAbout(plans...) })
	chosen, err := g.pass(asking, question, needs)
	if withdraw(); isClosed(spoken) && ctx.Err() == nil && (err == nil || errors.Is(err, context.Canceled)) {
		err = errOvertaken
	}
	if err != nil || len(chosen) == 0 {
		return tool.LeftOut{}, err
	}
	return question().proposal.LeaveOut(chosen)
}

// enact applies a plan that has passed.
func (g *Gate) enact(ctx context.Context, env *tool.Env, chosen tool.Tool, args json.RawMessage, plan tool.Plan) (tool.Result, error) {
	if plan.Command != "" && !plan.RunsNothing {
		_ = env.Journal.NoteCommand(ctx, env.Turn) // a command does not need the journal, so it does not wait for it
	}
	applying := ctx
	if g.Progress != nil && plan.ListsChanges() {
		applying = module.WithProgress(ctx, g.Progress)
	}
	result, err := plan.Apply(applying)
	if err == nil && g.After != nil && result.Then == nil {
		g.After(ctx, env, chosen.Name, args, &result)
	}
	return result, err
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// refuseSandbox spares the user a question about a change that could not be made.
func refuseSandbox(files workspace.FS, diffs []tool.Diff) error {
	for _, diff := range diffs {
		// An attached folder may have had the name first.
		if mount, _ := workspace.SplitMount(files, diff.Path); mount == bridgeclient.Mount && !slices.Contains(workspace.MountsOf(files), mount) {
			return fmt.Errorf("nothing was changed: %w", bridgeclient.ErrReadOnly)
		}
	}
	return nil
}

// Read gets leave to read the folder, and tells env which secret files the model may see.
func (g *Gate) Read(ctx context.Context, env *tool.Env) error {
	err := g.Pass(ctx, Question{Title: "Read this folder"}, policy.Need{Scope: policy.Read})
	if err == nil {
		env.Grants, err = g.Grants.List(ctx)
	}
	return err
}

// Pass returns nil when all needs are met, asking one question for those that are open.
func (g *Gate) Pass(ctx context.Context, question Question, needs ...policy.Need) error {
	_, err := g.pass(ctx, func() Question { return question }, needs)
	return err
}

// pass words the question only if it must ask, and gives the paths that the user chose to leave out.
func (g *Gate) pass(ctx context.Context, word func() Question, needs []policy.Need) (leaveOut []string, err error) {
	open, err := g.open(ctx, needs)
	if err != nil || len(open) == 0 {
		return nil, err
	}
	if g.Ask == nil {
		return nil, unasked(phrase(open))
	}
	question, lasting := word(), xslices.Filter(open, policy.Need.Lasts)
	question.Why, question.Always = "Alcove needs your yes to "+phrase(open)+".", phrase(lasting)
	answer, err := g.Ask(ctx, question)
	if err != nil {
		return nil, err
	}
	if answer.Answer == Decline {
		return nil, declined(phrase(open), answer.Reason)
	}
	if err := g.remember(ctx, lasting, answer.Answer); err != nil {
		return nil, err
	}
	// The mode may have changed, or a grant been revoked, while the question was open.
	leaveOut, err = g.pass(ctx, word, slices.DeleteFunc(slices.Clone(needs), func(need policy.Need) bool {
		return slices.Contains(open, need) && policy.Decide(g.Mode(), nil, need) != policy.Deny
	}))
	return append(leaveOut, answer.LeaveOut...), err
}

func (g *Gate) remember(ctx context.Context, needs []policy.Need, answer string) error {
	for _, need := range needs {
		if answer == Always {
			if err := g.Grants.Add(ctx, need); err != nil {
				return err
			}
		} else if answer == ThisTurn || need.Scope == policy.Read || need.Scope == policy.Host {
			g.Given = append(g.Given, need) // every step needs the last two, so for them "once" means this turn
		}
	}
	return nil
}

// open gives the needs that must be asked about.
func (g *Gate) open(ctx context.Context, needs []policy.Need) ([]policy.Need, error) {
	grants, err := g.Grants.List(ctx)
	if err != nil {
		return nil, err
	}
	grants = append(grants, g.Given...)
	var open []policy.Need
	for _, need := range needs {
		switch policy.Decide(g.Mode(), grants, need) {
		case policy.Deny:
			return nil, readOnly(need.String())
		case policy.Ask:
			if !slices.Contains(open, need) { // a tool and its plan may name the same
				open = append(open, need)
			}
		case policy.Allow:
		}
	}
	return open, ctx.Err()
}

func phrase(needs []policy.Need) string {
	return strings.Join(xslices.Map(needs, policy.Need.String), " and to ")
}
