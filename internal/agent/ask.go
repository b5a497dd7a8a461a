package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/tool/each"
)

// maxOverflows is how often one step may be refused as too long, and be shortened, before the turn fails.
const maxOverflows = 3

// maxThinking is the most tokens that one reply may think for, in however large a window.
const maxThinking = 32768

var (
	errRepeating    = errors.New("the reply kept repeating itself")
	errOverthinking = errors.New("the thinking left no room for a reply")
)

// Watcher is told what a turn is doing between its entries.
type Watcher interface {
	Delta(Delta)
	Activity(Activity)
	Fill(*transcript.Fill)
}

// Delta is a piece of the reply in progress.
type Delta struct {
	Text     string `json:"text,omitempty"`
	Thinking string `json:"thinking,omitempty"`
	Reset    bool   `json:"reset,omitempty"`
	// Table has the next row of a run of each, or no row at its start.
	Table *each.Table `json:"table,omitempty"`
}

// Activity is what a turn is busy with, and how far it has got if that is known.
type Activity struct {
	Label       string `json:"label"`
	Done        int    `json:"done,omitempty"`
	Total       int    `json:"total,omitempty"`
	SecondsLeft int    `json:"secondsLeft,omitempty"`
	Retrying    bool   `json:"retrying,omitempty"`
	Silent      bool   `json:"silent,omitempty"`
}

// ask gets the model's next reply and records it, or as much of it as arrived.
func (t *Turn) ask(ctx context.Context) (llm.Reply, error) {
	t.partial = t.Log.Partial(ctx, t.Env.Turn)
	defer t.partial.Discard()
	reply, err := t.askWithinWindow(ctx)
	if err != nil && strings.TrimSpace(reply.Text) == "" {
		return reply, err
	}
	if len(reply.Calls) == 0 {
		reply.Calls = xslices.Filter(reply.ThoughtCalls, t.harmless)
	}
	err = errors.Join(err, t.record(ctx, transcript.Entry{
		Kind: transcript.Assistant, Text: reply.Text, Thinking: reply.Thinking, Calls: reply.Calls,
		Usage: reply.Usage, Opaque: reply.Opaque, Sources: t.guide.Quoted(), Citations: t.citations(ctx, reply),
	}))
	t.measure()
	return reply, err
}

func (t *Turn) askWithinWindow(ctx context.Context) (llm.Reply, error) {
	if reply := t.resumed; reply != nil {
		t.resumed = nil
		return *reply, nil
	}
	for overflows := 0; ; overflows++ {
		before := len(t.Log.Entries())
		if err := t.fit(ctx); err != nil {
			return llm.Reply{}, err
		}
		if len(t.Log.Entries()) > before {
			t.measure()
		} else if overflows > 0 {
			if dropped, err := t.dropAttachments(ctx); !dropped {
				return llm.Reply{}, cmp.Or(err, t.overflow) // nothing more can go, so asking again would fail again
			}
		}
		reply, err := t.next(ctx)
		failure, ok := errors.AsType[*llm.Error](err)
		if !ok || failure.Cause != llm.CauseOverflow || overflows == maxOverflows {
			return reply, err
		}
		// Whatever the server says that it holds, this prompt was too long.
		t.overflow = failure
		t.resize(min(cmp.Or(failure.Window, t.window), t.fill.Used))
	}
}

// harmless is true of a call that only looks. A model that thought of a call and then said nothing meant to
// make it, but that is too little to change anything on.
func (t *Turn) harmless(call llm.Call) bool {
	chosen, known := t.Tools.Lookup(call.Name)
	return known && chosen.Effect == tool.OnlyLooks
}

// complete is the only place where a turn calls the model. An aside is Alcove's own request: the user
// sees its label in place of the reply.
func (t *Turn) complete(ctx context.Context, request llm.Request, aside string) (reply llm.Reply, err error) {
	if request.Messages, err = t.withImages(ctx, request.Messages); err != nil {
		return reply, err
	}
	err = t.withRetries(ctx, func() error {
		reply, err = t.stream(ctx, request, aside)
		if errors.Is(err, errOverthinking) {
			t.Watcher.Delta(Delta{Reset: true})
			request.NoThinking = true
			reply, err = t.stream(ctx, request, aside)
		}
		if blamesImages(request.Messages, err) {
			return &imagesError{err.Error()}
		}
		return err
	})
	t.count(reply.Usage)
	if expected := estimate(request); expected > minSuspectPrompt && !llm.HasImages(request.Messages) && undercounted(reply.Usage.Prompt, expected) {
		t.cutBy = fmt.Sprintf("The server counted %d tokens in a prompt of about %d, so it may be dropping part of it. "+
			"Raise the server's context size, or set the real one in Settings.", reply.Usage.Prompt, expected)
	}
	if aside != "" && err != nil {
		return llm.Reply{}, err
	}
	return reply, err
}

// stream shows one reply as it comes, and stops one that is getting nowhere.
func (t *Turn) stream(ctx context.Context, request llm.Request, aside string) (llm.Reply, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	t.partial.Discard() // what an earlier attempt wrote
	var written strings.Builder
	// Thinking may take half of what the prompt leaves of the window.
	thinkingLeft := min(max(t.window-estimate(request), t.window/4)/2, maxThinking) * proseBytesPerToken
	isReading := false
	reply, err := t.Model.Complete(ctx, request, func(delta llm.Delta) {
		written.WriteString(delta.Text + delta.Thinking)
		if repeatsItself(written.String()) {
			stop(errRepeating)
		}
		if thinkingLeft -= len(delta.Thinking); thinkingLeft < 0 && !request.NoThinking {
			stop(errOverthinking)
		}
		if progress := delta.Progress; progress != nil || strings.TrimSpace(delta.Text+delta.Thinking) != "" {
			isReading = progress != nil && progress.Read < progress.Total
		}
		if delta.Silence == nil {
			t.show(delta, aside)
		} else if !isReading { // reports on the reading may be minutes apart, and say more
			t.Watcher.Activity(silent(*delta.Silence))
		}
	})
	if cause := context.Cause(ctx); errors.Is(cause, errRepeating) || errors.Is(cause, errOverthinking) {
		return reply, cause
	}
	return reply, err
}

func (t *Turn) count(usage llm.Usage) {
	t.usage.Prompt += usage.Prompt
	t.usage.Cached += usage.Cached
	t.usage.Output += usage.Output
	t.usage.Cost += usage.Cost
}

// minSuspectPrompt is the smallest window that servers default to.
const minSuspectPrompt = 2048

func (t *Turn) show(delta llm.Delta, aside string) {
	writing := Activity{Label: cmp.Or(aside, "Writing")}
	switch progress := delta.Progress; {
	case progress != nil && progress.Read < progress.Total:
		t.Watcher.Activity(reading(*progress))
	// llama.cpp sends the white space that ends its template before it has read the prompt.
	case progress != nil, strings.TrimSpace(delta.Text+delta.Thinking) != "":
		t.Watcher.Activity(writing)
	}
	if aside == "" && delta.Text+delta.Thinking != "" {
		t.partial.Add(delta.Text, delta.Thinking)
		t.Watcher.Delta(Delta{Text: delta.Text, Thinking: delta.Thinking})
	}
}

func reading(progress llm.Progress) Activity {
	activity := Activity{Label: "Reading the prompt", Done: progress.Read - progress.Cached, Total: progress.Total - progress.Cached}
	if activity.Done > 0 {
		activity.SecondsLeft = 1 + int(progress.Millis/1000*float64(activity.Total-activity.Done)/float64(activity.Done))
	}
	return activity
}
