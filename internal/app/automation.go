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

// automationRequest holds the parameters of every automations method.
type automationRequest struct {
	automation.Order
	ID     string `json:"id"`
	Paused bool   `json:"paused"`
}

func (a *App) automationMethods() map[string]rpc.Handler {
	method := func(work func(context.Context, automationRequest) (any, error)) rpc.Handler {
		return rpc.Method(func(ctx context.Context, request automationRequest) (any, error) {
			if a.automations == nil {
				return nil, errNoAutomations
			}
			return work(ctx, request)
		})
	}
	change := func(work func(context.Context, *project, automationRequest) error) rpc.Handler {
		return method(func(ctx context.Context, request automationRequest) (any, error) {
			project, err := a.orWorkspace(ctx)
			if err == nil {
				err = work(ctx, project, request)
			}
			if err != nil {
				return nil, err
			}
			return a.listAutomations(ctx, request)
		})
	}
	return map[string]rpc.Handler{
		"automations.list":    method(a.listAutomations),
		"automations.preview": method(a.previewSchedule),
		"automations.save":    change(a.saveAutomation),
		"automations.pause": change(func(ctx context.Context, p *project, request automationRequest) error {
			return a.automations.Pause(ctx, p.ID, request.ID, request.Paused)
		}),
		"automations.delete": change(func(ctx context.Context, p *project, request automationRequest) error {
			return a.automations.Delete(ctx, p.ID, request.ID)
		}),
		"automations.check": method(func(ctx context.Context, _ automationRequest) (any, error) {
			return struct{}{}, a.automations.Check(ctx)
		}),
	}
}

// listedAutomation is an automation as an interface shows it.
type listedAutomation struct {
	automation.Order
	ID      string           `json:"id"`
	Label   string           `json:"label"`
	State   string           `json:"state"`
	Why     string           `json:"why,omitempty"`
	Next    int64            `json:"next,omitempty"`
	History []automation.Run `json:"history"`
}

func (a *App) listAutomations(ctx context.Context, _ automationRequest) (any, error) {
	var items []automation.Automation
	var err error
	if open := a.State().Project; open != nil {
		items, err = a.automations.List(ctx, open.ID)
	}
	listed := make([]listedAutomation, len(items))
	for i, item := range items {
		listed[i] = listedAutomation{
			item.Order, item.ID, item.Label(a.host.Clock), item.State(), item.Why, item.Next, append([]automation.Run{}, item.History...),
		}
	}
	return object{"items": listed, "leader": a.automations.Leads()}, err
}

func (a *App) previewSchedule(_ context.Context, request automationRequest) (any, error) {
	when, err := automation.ParseWhen(request.When, a.host.Clock)
	return object{"label": when.Label(a.host.Clock), "next": when.First}, err
}

func (a *App) saveAutomation(ctx context.Context, p *project, request automationRequest) error {
	request.Prompt, request.Reminder = a.masks.Text(request.Prompt), a.masks.Text(request.Reminder)
	draft, err := automation.Draft(ctx, request.Order, p.files, a.host.Clock)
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
