// Package agent runs a turn: it asks the model, passes each call through the gate, and records all of it.
package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"alcove/internal/agent/guide"
	"alcove/internal/agent/transcript"
	"alcove/internal/extension/skill"
	"alcove/internal/llm"
	"alcove/internal/policy"
	"alcove/internal/tool"
)

const (
	maxSteps = 100
	// minShare is the least room that a result gets, however many calls came at once.
	minShare = 800
)

// Choice is the model that the user has chosen, and how it is to be used.
type Choice struct {
	Model llm.Model
	// Name tells the model from any other. Remote is its host, if that is another machine.
	Name, Remote string
	// Hosts is the permission that reaching the model takes; it is empty for a model in the tab.
	Hosts   []policy.Need
	Options Options
}

// Turn is one request of the user's, from the first step to the last.
type Turn struct {
	Choice
	// Rechosen, if set, is asked before each step. It gives nil while the choice stands.
	Rechosen func() (*Choice, error)
	Log      *transcript.Log
	Tools    tool.Set
	Env      *tool.Env
	Gate     *Gate
	Watcher  Watcher
	// Steering hands over the next message that the user typed during the turn.
	Steering func() (message Message, waiting bool)
	// Spoken gives a channel that is closed once Steering has a message. It is nil where nobody can steer.
	Spoken func() <-chan struct{}
	// Notices are recorded for the user after the request.
	Notices []string
	// Closing is asked when the model has finished. A nudge among its entries sends the model back to work.
	Closing func(ctx context.Context) []transcript.Entry

	guide    *guide.Guide
	guided   bool
	partial  *transcript.Partial
	window   int
	textOnly bool // the model takes no images
	refused  bool // the user or the mode has said no since the latest message
	objected bool // the user has declined a call of this batch in words, which hold back the rest as a message does
	// imagesRefused is set once the turn has had to go on without its images.
	imagesRefused bool
	images        []llm.Image
	fill          *transcript.Fill
	overflow      error
	resumed       *llm.Reply // stands for the model's first, so that a run goes on exactly as it was asked for
	usage         llm.Usage
	skills        skill.Skills
	skillsErr     error
	cutBy         string // a warning that the server seems to shorten prompts
}

// Run runs the turn and returns its last entry. It fails only if that could not be stored.
func (t *Turn) Run(ctx context.Context, request string, attachments ...string) (transcript.Entry, error) {
	return t.Answer(ctx, Message{Text: request, Attachments: attachments})
}

// Answer is Run for a whole message.
func (t *Turn) Answer(ctx context.Context, message Message) (transcript.Entry, error) {
	return t.loop(ctx, t.begin(ctx, message))
}

// loop takes the steps of a turn whose start has been recorded, unless that start failed with err.
func (t *Turn) loop(ctx context.Context, err error) (transcript.Entry, error) {
	var reason transcript.Reason
	for _, notice := range t.Notices {
		err = errors.Join(err, t.record(ctx, transcript.Entry{Kind: transcript.Notice, Text: notice}))
	}
	for step := 0; err == nil && reason == ""; step++ {
		if reason = transcript.OutOfSteps; step < maxSteps {
			reason, err = t.step(ctx)
		}
	}
	// What the user said meanwhile may withdraw the request, so trying again must find it in the conversation.
	for err != nil && ctx.Err() == nil {
		message, waiting := t.Steering()
		if !waiting {
			break
		}
		err = errors.Join(err, t.recordUnread(ctx, t.withUnsaved(ctx, message), true))
	}
	if t.cutBy != "" {
		err = errors.Join(err, t.record(ctx, transcript.Entry{Kind: transcript.Notice, Text: t.cutBy}))
	}
	end := ending(reason, err, ctx.Err() != nil)
	end.Usage, end.Fill = t.usage, t.fill
	return Finish(ctx, t.Log, t.Env.Journal, end)
}

// step gets one reply and acts on it. It gives a reason when the turn is over.
func (t *Turn) step(ctx context.Context) (transcript.Reason, error) {
	if err := t.followChoice(ctx); err != nil {
		return "", err
	}
	reply, err := t.ask(ctx)
	if err != nil {
		return "", err
	}
	var reason transcript.Reason
	switch {
	case len(reply.Calls) > 0:
		reason, err = t.act(ctx, reply.Calls)
	case reply.CutOff:
		reason = transcript.CutOff
	default:
		reason, err = t.review(ctx)
	}
	if err != nil {
		return "", err
	}
	if steered, err := t.steer(ctx); steered {
		return "", err
	}
	return reason, nil
}

// act gives each call its result, and ends a turn that is going nowhere.
func (t *Turn) act(ctx context.Context, calls []llm.Call) (reason transcript.Reason, err error) {
	// All results together must leave room in the window.
	env := *t.Env
	env.Budget = min(env.Budget, max(2*env.Budget/len(calls), minShare))
	// The model has yet to receive these calls' results, so they show it nothing but what it wrote itself.
	env.Seen = transcript.Project(t.Log.Entries()).Seen
	t.prepareReads(&env)
	t.objected, env.OnReading = false, t.showReading
	var failures int
	planned := &batch{}
	for i, call := range calls {
		if len(planned.calls) == 0 {
			planned = t.prepare(ctx, &env, calls[i:])
		}
		result := t.perform(ctx, &env, call, planned)
		var repeats int
		if repeats, failures = countRepeats(append(t.Log.Entries(), result)); repeats >= warnAtRepeats {
			result.Text += repeatWarning
		}
		if repeats >= stopAtRepeats {
			reason = transcript.Looping
		}
		if err := t.record(ctx, result); err != nil {
			return "", err
		}
	}
	if t.Env.Grants = env.Grants; failures >= max(stopAtFailures, 2*len(calls)) {
		reason = transcript.Looping
	}
	return reason, ctx.Err()
}

// review holds a final reply against the journal. The guide may send the model back to work.
func (t *Turn) review(ctx context.Context) (transcript.Reason, error) {
	remark, err := t.guide.Review(ctx, t.Log.Entries())
	if err == nil && remark.Kind != "" {
		err = t.record(ctx, remark)
	}
	if remark.Kind == transcript.Nudge {
		return "", err
	}
	if err != nil || t.Closing == nil {
		return transcript.Done, err
	}
	reason := transcript.Done
	for _, entry := range t.Closing(ctx) {
		if err = errors.Join(err, t.record(ctx, entry)); entry.Kind == transcript.Nudge {
			reason = ""
		}
	}
	return reason, errors.Join(err, ctx.Err())
}

// perform turns a call into its result, whatever happens.
func (t *Turn) perform(ctx context.Context, env *tool.Env, call llm.Call, planned *batch) transcript.Entry {
	env.Sources = nil
	result, err := tool.Result{}, errOvertaken
	if one := planned.next(); one != nil {
		t.Watcher.Activity(Activity{Label: "Running " + one.chosen.Name})
		result, err = planned.apply(ctx, one, t.spoken(), t.objected)
		env.Sources = one.env.Sources
	} else if !t.objected {
		result, err = t.attempt(ctx, env, call, t.spoken())
	}
	refusal, refused := errors.AsType[*RefusedError](err)
	if _, leftOut := errors.AsType[*tool.LeftOutError](err); refused || leftOut {
		t.refused, t.objected = true, t.objected || refused && refusal.inWords
	}
	if err != nil {
		result.Text = Explain(err)
	}
	env.Seen = append(env.Seen, result.Authored...)
	for _, seen := range result.Authored {
		env.Sources = append(env.Sources, seen.Path)
	}
	diffs, more := tool.Abridge(result.Diffs)
	return transcript.Entry{
		Kind: transcript.Result, CallID: call.ID, Name: call.Name, OK: err == nil, Sources: env.Sources,
		Text: result.Text, Diffs: diffs, Figure: result.Figure, Table: result.Table, Run: result.Run, Seen: append(result.Authored, result.Seen...),
		Picture: result.Picture, MoreDiffs: more, Plan: result.Tasks, Refusal: Refusal(err),
	}
}

// Explain words a call's failure for whoever made it.
func Explain(err error) string {
	return strings.ReplaceAll(err.Error(), context.Canceled.Error(), "stopped by the user")
}

func (t *Turn) attempt(ctx context.Context, env *tool.Env, call llm.Call, spoken <-chan struct{}) (tool.Result, error) {
	if err := ctx.Err(); err != nil {
		return tool.Result{}, err
	}
	if call.Problem != "" {
		return tool.Result{}, errors.New(call.Problem)
	}
	chosen, err := t.Tools.Find(call.Name)
	if err != nil {
		return tool.Result{}, err
	}
	t.Watcher.Activity(Activity{Label: "Running " + chosen.Name})
	return t.Gate.runUnless(ctx, spoken, env, chosen, call.Args)
}

func (t *Turn) showReading(done, total int) {
	t.Watcher.Activity(Activity{Label: "Reading the documents", Done: done, Total: total})
}

func (t *Turn) showChanging(done, total int) {
	t.Watcher.Activity(Activity{Label: fmt.Sprintf("Making the changes: %d of %d done", done, total), Done: done, Total: total})
}

// spoken is nil, and so never closed, where nobody can steer.
func (t *Turn) spoken() <-chan struct{} {
	if t.Spoken == nil {
		return nil
	}
	return t.Spoken()
}

func (t *Turn) record(ctx context.Context, entry transcript.Entry) error {
	entry.Turn = t.Env.Turn
	return t.Log.Append(ctx, entry)
}
