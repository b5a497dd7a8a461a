package app

import (
	"context"
	"errors"

	"alcove/internal/automation"
	"alcove/internal/platform/rpc"
	"alcove/internal/tool"
)

var errNoAutomations = errors.New("only the page runs automations")

// newAutomations gives nil for a host that does not stay open.
func (a *App) newAutomations() *automation.Service {
	if a.host.Clock.Now == nil {
		return nil
	}
	return &automation.Service{
		Store: a.host.Store, Clock: a.host.Clock,
		Changed: func() { a.emit("automations", struct{}{}) },
		Notify:  func(notice automation.Notice) { a.emit("reminder", notice) },
	}
}

// AutomationID names an automation.
type AutomationID struct {
	ID string `json:"id"`
}

// PauseParams pauses an automation, or lets it go on.
type PauseParams struct {
	ID     string `json:"id"`
	Paused bool   `json:"paused"`
}

// ScheduleParams is a schedule in words.
type ScheduleParams struct {
	When string `json:"when"`
}

// SchedulePreview says how a schedule was understood, and when it is first due.
type SchedulePreview struct {
	Label string `json:"label"`
	Next  int64  `json:"next"`
}

// AutomationList is the open project's automations. Leader says that this tab runs them.
type AutomationList struct {
	Items  []ListedAutomation `json:"items"`
	Leader bool               `json:"leader"`
}

func (a *App) automationMethods() rpc.Methods {
	return rpc.Methods{
		"automations.list":    whenAutomating(a, a.listAutomations),
		"automations.preview": whenAutomating(a, a.previewSchedule),
		"automations.save":    thenList(a, a.saveAutomation),
		"automations.pause": thenList(a, func(ctx context.Context, p *project, request PauseParams) error {
			return a.automations.Pause(ctx, p.ID, request.ID, request.Paused)
		}),
		"automations.delete": thenList(a, func(ctx context.Context, p *project, request AutomationID) error {
			return a.automations.Delete(ctx, p.ID, request.ID)
		}),
		"automations.check": whenAutomating(a, func(ctx context.Context, _ struct{}) (struct{}, error) {
			return struct{}{}, a.automations.Check(ctx)
		}),
	}
}

// whenAutomating makes a method that only a host with a clock has.
func whenAutomating[P, R any](a *App, work func(context.Context, P) (R, error)) rpc.Method {
	return rpc.InOrder(func(ctx context.Context, request P) (none R, _ error) {
		if a.automations == nil {
			return none, errNoAutomations
		}
		return work(ctx, request)
	})
}

// thenList makes a method that changes the automations and then lists them.
func thenList[P any](a *App, change func(context.Context, *project, P) error) rpc.Method {
	return whenAutomating(a, func(ctx context.Context, request P) (AutomationList, error) {
		project, err := a.orWorkspace(ctx)
		if err == nil {
			err = change(ctx, project, request)
		}
		if err != nil {
			return AutomationList{}, err
		}
		return a.listAutomations(ctx, struct{}{})
	})
}

// ListedAutomation is an automation as an interface shows it.
type ListedAutomation struct {
	automation.Order
	ID      string           `json:"id"`
	Label   string           `json:"label"`
	State   string           `json:"state"`
	Why     string           `json:"why,omitempty"`
	Next    int64            `json:"next,omitempty"`
	History []automation.Run `json:"history"`
}

func (a *App) listAutomations(ctx context.Context, _ struct{}) (AutomationList, error) {
	var items []automation.Automation
	var err error
	if open := a.State().Project; open != nil {
		items, err = a.automations.List(ctx, open.ID)
	}
	listed := make([]ListedAutomation, len(items))
	for i, item := range items {
		listed[i] = ListedAutomation{
			item.Order, item.ID, item.Label(a.host.Clock), item.State(), item.Why, item.Next, append([]automation.Run{}, item.History...),
		}
	}
	return AutomationList{listed, a.automations.Leads()}, err
}

func (a *App) previewSchedule(_ context.Context, request ScheduleParams) (SchedulePreview, error) {
	when, err := automation.ParseWhen(request.When, a.host.Clock)
	return SchedulePreview{when.Label(a.host.Clock), when.First}, err
}

func (a *App) saveAutomation(ctx context.Context, p *project, request automation.Order) error {
	request.Prompt, request.Reminder = a.masks.Text(request.Prompt), a.masks.Text(request.Reminder)
	draft, err := automation.Draft(ctx, request, p.files, a.host.Clock)
	if err == nil {
		_, err = a.automations.Add(ctx, p.ID, draft)
	}
	return err
}

// projectAutomations is what the tools see of the service.
type projectAutomations struct {
	service *automation.Service
	project string
}

func (p projectAutomations) Clock() automation.Clock { return p.service.Clock }

func (p projectAutomations) Add(ctx context.Context, draft automation.Automation) (automation.Automation, error) {
	return p.service.Add(ctx, p.project, draft)
}

func (a *App) automationsOf(project string) tool.Automations {
	if a.automations == nil {
		return nil
	}
	return projectAutomations{a.automations, project}
}
