package tool

import (
	"context"
	"errors"

	"alcove/internal/automation"
	"alcove/internal/policy"
)

// Automations is where a project's watches and schedules are kept.
type Automations interface {
	Clock() automation.Clock
	Add(ctx context.Context, draft automation.Automation) (automation.Automation, error)
}

var scheduleTool = Tool{
	Name:        "schedule",
	Aliases:     []string{"remind", "reminder", "setreminder", "remindme", "settimer"},
	Description: "Show a reminder or run a prompt later. when is plain words: in 20 minutes, tomorrow 9am, every weekday at 9",
	Brief:       "remind the user, or run a prompt, later",
	Params: []Param{
		{Name: "when", Required: true, Aliases: []string{"time", "at", "delay", "schedule"}},
		{Name: "reminder", Aliases: []string{"text", "message", "note"}},
		{Name: "prompt"},
	},
	Example:  `{"when": "in 20 minutes", "reminder": "Call Ann"}`,
	Effect:   AsPlanned,
	Scopes:   []policy.Scope{policy.Automations},
	Lenient:  true,
	Requires: HasAutomations,
	Show: func(args Args) Display {
		return Display{Verb: "Schedule", Icon: "clock", Subject: args.String("when"), Notifies: true}
	},
	Planner: func(ctx context.Context, env *Env, args Args) (Plan, error) {
		return env.planAutomation(ctx, automation.Order{
			Kind: automation.Schedule, When: args.String("when"), Reminder: args.String("reminder"), Prompt: args.String("prompt"),
		})
	},
}

func (e *Env) planAutomation(ctx context.Context, order automation.Order) (Plan, error) {
	if e.Automations == nil {
		return Plan{}, errors.New("automations can be set only by the user, or in the user's own conversation in the page")
	}
	order.Prompt, order.Reminder = e.Masks.Text(order.Prompt), e.Masks.Text(order.Reminder)
	clock := e.Automations.Clock()
	draft, err := automation.Draft(ctx, order, e.Files, clock)
	if err != nil {
		return Plan{}, err
	}
	title := draft.Label(clock)
	switch {
	case draft.Prompt != "":
		title += " (unattended, reading and changing only what you have already allowed)"
	case draft.Script != "":
		title += " (unattended, with no model)"
	case draft.Kind == automation.Watch:
		title += " (unattended, reading every such file there now or later, and writing without asking again)"
	}
	order.Approved = draft.Approved
	plan := Plan{Title: title, Apply: func(ctx context.Context) (Result, error) {
		// A delay counts from the user's yes. A time that has passed meanwhile is not put off by a day: it fires late.
		if fresh, err := automation.Draft(ctx, order, e.Files, clock); err == nil && fresh.Next-draft.Next < maxAnswerWait {
			draft = fresh
		}
		added, err := e.Automations.Add(ctx, draft)
		return Result{Text: "Set. " + added.Label(clock) + "\n" + e.firstRun(ctx, added, clock) +
			" This tab must stay open; what is missed runs when Alcove is next opened."}, err
	}}
	if draft.Kind == automation.Watch {
		plan.Note = automation.Missing(ctx, e.Files, draft.Source)
	}
	if draft.Script != "" {
		err = e.askAboutCode(ctx, &plan, draft)
	}
	return plan, err
}

// maxAnswerWait is in milliseconds, and below the twelve hours that part two readings of "at 9".
const maxAnswerWait = 11 * 3600 * 1000

func (e *Env) firstRun(ctx context.Context, added automation.Automation, clock automation.Clock) string {
	if added.Kind == automation.Schedule {
		return "It first runs on " + clock.Spell(added.Next) + ", local time."
	}
	if missing := automation.Missing(ctx, e.Files, added.Source); missing != "" {
		return missing
	}
	return "It starts in a few seconds, with the files that are already there."
}
