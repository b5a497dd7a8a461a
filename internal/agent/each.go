package agent

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"alcove/internal/agent/guide"
	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/privacy/egress"
	"alcove/internal/tool/each"
)

// hostedSlots is how many requests at once go to a service, which does not say how many it takes.
const hostedSlots = 4

// NewRun is for tool.Env. It lends a tool the turn's model, under the same permissions, retries and ledger. A turn that is
// made only for this needs its Choice, Gate and Watcher.
func (t *Turn) NewRun(ctx context.Context) (*each.Run, error) {
	info, err := t.describe(ctx)
	if err != nil {
		return nil, err
	}
	model := each.Model{
		Name: t.Name, Host: t.Remote, Window: WindowOf(t.Options.Window, info.Window), Slots: max(info.Slots, 1),
		Small: info.Constrains && guide.Guides(t.Options.Guidance, info), Ask: (&lender{turn: t}).ask,
	}
	if info.Slots > 0 {
		model.Window /= info.Slots // they may share the window
	} else if t.Remote != "" && !info.Constrains {
		model.Slots = hostedSlots
	}
	run := &each.Run{Model: model, Show: t.showRows}
	if t.Log != nil {
		run.Store, run.Prefix = t.Log.Answers()
	}
	return run, nil
}

func (t *Turn) showRows(progress each.Progress) {
	t.Watcher.Delta(Delta{Table: &progress.Table})
	t.Watcher.Activity(Activity{
		Label: fmt.Sprintf("Asking each file: %d of %d done", progress.Done, progress.Files),
		Done:  progress.Done, Total: progress.Files, SecondsLeft: int(progress.Left.Seconds()),
	})
}

// lender makes a turn's model safe for concurrent use.
type lender struct {
	turn *Turn
	mu   sync.Mutex // guards the turn's gate and usage
}

func (l *lender) ask(ctx context.Context, request llm.Request, paths ...string) (reply llm.Reply, err error) {
	ctx = egress.Carrying(ctx, paths)
	err = retry(ctx, l.turn.Watcher, func() error {
		l.mu.Lock()
		err := l.turn.passHosts(ctx)
		l.mu.Unlock()
		if err == nil {
			reply, err = l.turn.Model.Complete(ctx, request, func(llm.Delta) {})
		}
		return err
	})
	l.mu.Lock()
	defer l.mu.Unlock()
	l.turn.count(reply.Usage)
	return reply, err
}

// unfinishedRun gives the reply whose one call was a run that a stop, a failure or a reload has cut short, if that ended
// the conversation's last turn.
func (t *Turn) unfinishedRun(entries []transcript.Entry) *llm.Reply {
	since := transcript.SinceRequest(entries)
	if !CanRetry(entries) {
		return nil
	}
	for i, entry := range slices.Backward(since) {
		if entry.Kind != transcript.Assistant {
			continue
		}
		if len(entry.Calls) != 1 || i+1 == len(since) || since[i+1].OK {
			break
		}
		if chosen, _ := t.Tools.Lookup(entry.Calls[0].Name); chosen.AsksModel && (since[i+1].Table != nil || since[len(since)-1].Reason == transcript.Interrupted) {
			call := entry.Calls[0]
			call.ID = llm.NewCallID()
			return &llm.Reply{Calls: []llm.Call{call}, Opaque: entry.Opaque}
		}
		break
	}
	return nil
}
