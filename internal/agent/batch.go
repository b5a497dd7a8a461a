package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/policy"
	"alcove/internal/tool"
)

// batch is a run of a reply's calls whose changes are planned and approved together, and then applied in order.
type batch struct {
	gate *Gate
	// calls has nil for one that only looks, which is made in its turn like any other.
	calls  []*plannedCall
	missed tool.Missed
}

type plannedCall struct {
	call   llm.Call
	chosen tool.Tool
	env    *tool.Env
	// path is the file that the call names.
	path string
	plan tool.Plan
	// open are the needs that the question covers.
	needs, open []policy.Need
	// writer is the earlier call that makes this one's change along with its own.
	writer *plannedCall
	// err is why the call is not done.
	err error
}

// prepare makes a batch of the first calls. It is empty unless the first and at least one more change files, with
// nothing between them that could act on the project in other ways.
func (t *Turn) prepare(ctx context.Context, env *tool.Env, calls []llm.Call) *batch {
	b, spoken := &batch{gate: t.Gate}, t.spoken()
	var run []*plannedCall
	for _, call := range calls {
		chosen, known := t.Tools.Lookup(call.Name)
		if known && chosen.Rehearsable(call.Args) {
			run = append(run, &plannedCall{call: call, chosen: chosen})
			continue
		}
		if len(run) == 0 || known && chosen.Effect != tool.OnlyLooks {
			break
		}
		run = append(run, nil)
	}
	if len(present(run)) < 2 || t.objected || isClosed(spoken) {
		return b
	}
	if run[0].err = t.Gate.Read(ctx, env); run[0].err != nil {
		run[0].env, b.calls = env, run[:1]
		return b
	}
	rehearsal := tool.Rehearse(env.Files)
	for i, one := range run {
		if one != nil {
			t.Watcher.Activity(Activity{Label: "Preparing the changes", Done: i, Total: len(run)})
			own := *env
			own.Sources, one.env = nil, &own
			if one.err = b.plan(ctx, rehearsal, one); errors.Is(one.err, tool.ErrAlone) {
				break
			}
		}
		b.calls = append(b.calls, one)
	}
	b.holdBack()
	b.ask(ctx, spoken)
	b.holdBack()
	b.joinWrites()
	return b
}

func present(calls []*plannedCall) []*plannedCall {
	return xslices.Filter(calls, func(one *plannedCall) bool { return one != nil })
}

// standing gives the calls that are still to be applied.
func (b *batch) standing() []*plannedCall {
	return xslices.Filter(b.calls, func(one *plannedCall) bool { return one != nil && one.err == nil })
}

func plansOf(calls []*plannedCall) []tool.Plan {
	return xslices.Map(calls, func(one *plannedCall) tool.Plan { return one.plan })
}

// plan takes a call as far as the question.
func (b *batch) plan(ctx context.Context, rehearsal *tool.Rehearsal, one *plannedCall) (err error) {
	if _, err = b.gate.open(ctx, one.chosen.Needs()); err != nil {
		return err
	}
	var plan tool.Plan
	if plan, one.path, err = rehearsal.Plan(ctx, one.chosen, one.env, one.call.Args); one.call.Problem != "" {
		return errors.New(one.call.Problem)
	}
	if err == nil {
		err = b.gate.vet(ctx, one.env, one.chosen, one.call.Args, plan)
	}
	if err == nil {
		one.needs = b.gate.needsOf(one.chosen, plan)
		one.open, err = b.gate.open(ctx, one.needs)
	}
	if err == nil {
		one.plan = plan
		rehearsal.Stage(ctx, plan)
	}
	return err
}

// holdBack spreads each failure to the other edits of its file, and to the calls that count on it.
func (b *batch) holdBack() {
	for before := -1; before != len(b.standing()); {
		before = len(b.standing())
		calls, spoiled := present(b.calls), map[string]bool{}
		for _, one := range calls {
			spoiled[one.path] = spoiled[one.path] || one.err != nil && one.chosen.Revises
		}
		var missed tool.Missed
		failed := map[string]bool{}
		for _, one := range calls {
			switch {
			case one.err != nil:
			case one.chosen.Revises && spoiled[one.path]:
				one.err = notWithoutTheOthers(one.path)
			case one.path != "" && failed[one.path] && one.plan.Deletes():
				one.err = fmt.Errorf("Not done: an earlier call of this reply on %s has failed, so that was not deleted", one.path)
			default:
				one.err = missed.Refuse(one.plan)
			}
			if one.err != nil {
				failed[one.path] = true
				missed.Add(one.plan)
			}
		}
	}
}

func notWithoutTheOthers(path string) error {
	return fmt.Errorf("Not done: the edits of one reply to %s apply together or not at all, and another of them was not made. "+
		"Once that one is put right, send this one again with it", path)
}

// ask puts one question for all the calls that need a yes.
func (b *batch) ask(ctx context.Context, spoken <-chan struct{}) {
	asked := xslices.Filter(b.standing(), func(one *plannedCall) bool { return len(one.open) > 0 })
	if len(asked) == 0 {
		return
	}
	var needs []policy.Need
	for _, one := range asked {
		needs = append(needs, one.open...)
	}
	out, err := b.gate.approve(ctx, spoken, needs, plansOf(asked)...)
	for _, one := range asked {
		if one.err = err; err != nil {
			continue
		}
		var kept tool.Plan
		if kept, one.err = one.plan.Without(out, &b.missed); one.err == nil {
			one.plan = kept
		}
	}
}

func (b *batch) joinWrites() {
	standing := b.standing()
	for i, writer := range tool.JoinWrites(plansOf(standing)) {
		if writer != i {
			standing[i].writer = standing[writer]
		}
	}
}

// next takes the batch's next call.
func (b *batch) next() (one *plannedCall) {
	if len(b.calls) > 0 {
		one, b.calls = b.calls[0], b.calls[1:]
	}
	return one
}

// apply makes a call's change, unless overtaken says that the user has spoken or something else has come between.
func (b *batch) apply(ctx context.Context, one *plannedCall, spoken <-chan struct{}, overtaken bool) (result tool.Result, err error) {
	switch {
	case one.err != nil:
	case one.writer != nil && one.writer.err != nil:
		one.err = one.writer.err
	case one.writer != nil: // the change has been made, so nothing may now say that it was not
	case overtaken || isClosed(spoken):
		one.err = cmp.Or(ctx.Err(), errOvertaken)
	default:
		if one.err = b.missed.Refuse(one.plan); one.err == nil {
			one.err = b.recheck(ctx, one, spoken)
		}
	}
	if one.err == nil {
		result, one.err = b.gate.enact(ctx, one.env, one.chosen, one.call.Args, one.plan)
	}
	if one.err != nil {
		b.missed.Add(one.plan)
	}
	return result, one.err
}

// recheck follows a mode or a grant that has changed since the batch was approved.
func (b *batch) recheck(ctx context.Context, one *plannedCall, spoken <-chan struct{}) error {
	open, err := b.gate.open(ctx, one.needs)
	if open = slices.DeleteFunc(open, func(need policy.Need) bool { return slices.Contains(one.open, need) }); err != nil || len(open) == 0 {
		return err
	}
	out, err := b.gate.approve(ctx, spoken, open, one.plan)
	if err == nil {
		one.plan, err = one.plan.Without(out, &b.missed)
	}
	return err
}
