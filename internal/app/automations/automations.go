// Package automations lists and changes a project's watches and schedules, and does their work while nobody looks on.
package automations

import (
	"context"
	"errors"

	"alcove/internal/app/projects"
	"alcove/internal/app/settings"
	"alcove/internal/app/vault"
	"alcove/internal/app/work"
	"alcove/internal/automation"
	"alcove/internal/platform/rpc"
	"alcove/internal/platform/store"
	"alcove/internal/privacy/mask"
	"alcove/internal/tool"
)

// Service connects the scheduler to the open project and the model.
type Service struct {
	Work     *work.Runner
	Settings *settings.Service
	Projects *projects.Service
	Vault    *vault.Service
	Store    store.Store
	Masks    *mask.Set
	// Scheduler is nil for a host that does not stay open.
	Scheduler *automation.Service
}

var errNoAutomations = errors.New("only the page runs automations")

// AutomationID names an automation.
type AutomationID struct {
	ID string `json:"id"`
}

// PauseParams pauses an automation, or lets it go on.
type PauseParams struct {
	ID     string `json:"id"`
	Paused bool   `json:"paused"`
}

// EditParams is a new order for an automation.
type EditParams struct {
	automation.Order
	ID string `json:"id"`
}

// CodeParams names a script, or a skill that has one.
type CodeParams struct {
	Script string `json:"script"`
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

// Methods is this package's part of the protocol.
func (s *Service) Methods() rpc.Methods {
	return rpc.Methods{
		"automations.list":    whenAutomating(s, s.listAutomations),
		"automations.preview": whenAutomating(s, s.previewSchedule),
		"automations.save":    thenList(s, s.saveAutomation),
		"automations.edit":    thenList(s, s.editAutomation),
		"automations.code":    whenAutomating(s, s.showCode),
		"automations.stop": whenAutomating(s, func(ctx context.Context, request AutomationID) (struct{}, error) {
			return struct{}{}, s.Scheduler.Stop(ctx, request.ID)
		}),
		"automations.pause": thenList(s, func(ctx context.Context, p *projects.Project, request PauseParams) error {
			return s.Scheduler.Pause(ctx, p.ID, request.ID, request.Paused)
		}),
		"automations.delete": thenList(s, func(ctx context.Context, p *projects.Project, request AutomationID) error {
			return s.Scheduler.Delete(ctx, p.ID, request.ID)
		}),
		"automations.check": whenAutomating(s, func(ctx context.Context, _ struct{}) (struct{}, error) {
			return struct{}{}, s.Scheduler.Check(ctx)
		}),
	}
}

// whenAutomating makes a method that only a host with a clock has.
func whenAutomating[P, R any](s *Service, work func(context.Context, P) (R, error)) rpc.Method {
	return rpc.InOrder(func(ctx context.Context, request P) (none R, _ error) {
		if s.Scheduler == nil {
			return none, errNoAutomations
		}
		return work(ctx, request)
	})
}

// thenList makes a method that changes the automations and then lists them.
func thenList[P any](s *Service, change func(context.Context, *projects.Project, P) error) rpc.Method {
	return whenAutomating(s, func(ctx context.Context, request P) (AutomationList, error) {
		project, err := s.Projects.CurrentOrWorkspace(ctx)
		if err == nil {
			err = change(ctx, project, request)
		}
		if err != nil {
			return AutomationList{}, err
		}
		return s.listAutomations(ctx, struct{}{})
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

func (s *Service) listAutomations(ctx context.Context, _ struct{}) (AutomationList, error) {
	var items []automation.Automation
	var err error
	if open, none := s.Projects.Current(); none == nil {
		items, err = s.Scheduler.List(ctx, open.ID)
	}
	listed := make([]ListedAutomation, len(items))
	for i, item := range items {
		listed[i] = ListedAutomation{
			item.Order, item.ID, item.Label(s.Scheduler.Clock), item.State(), item.Why, item.Next, append([]automation.Run{}, item.History...),
		}
	}
	return AutomationList{listed, s.Scheduler.Leads()}, err
}

func (s *Service) previewSchedule(_ context.Context, request ScheduleParams) (SchedulePreview, error) {
	when, err := automation.ParseWhen(request.When, s.Scheduler.Clock)
	return SchedulePreview{when.Label(s.Scheduler.Clock), when.First}, err
}

func (s *Service) draft(ctx context.Context, p *projects.Project, order automation.Order) (automation.Automation, error) {
	order.Prompt, order.Reminder = s.Masks.Text(order.Prompt), s.Masks.Text(order.Reminder)
	return automation.Draft(ctx, order, p.Files, s.Scheduler.Clock)
}

func (s *Service) saveAutomation(ctx context.Context, p *projects.Project, request automation.Order) error {
	draft, err := s.draft(ctx, p, request)
	if err == nil {
		_, err = s.Scheduler.Add(ctx, p.ID, draft)
	}
	return err
}

func (s *Service) editAutomation(ctx context.Context, p *projects.Project, request EditParams) error {
	draft, err := s.draft(ctx, p, request.Order)
	if err != nil {
		return err
	}
	return s.Scheduler.Edit(ctx, p.ID, request.ID, draft)
}

func (s *Service) showCode(ctx context.Context, request CodeParams) (automation.Code, error) {
	project, err := s.Projects.Current()
	if err != nil {
		return automation.Code{}, err
	}
	code, err := automation.FindCode(ctx, project.Files, request.Script)
	return project.Env().MaskedCode(code), err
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

// For implements projects.Automations.
func (s *Service) For(projectID string) tool.Automations {
	return projectAutomations{s.Scheduler, projectID}
}

// FilesChanged implements projects.Automations.
func (s *Service) FilesChanged(paths []string) { s.Scheduler.FilesChanged(paths) }
