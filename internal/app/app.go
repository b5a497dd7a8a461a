// Package app joins the subjects in its subpackages into one core, and serves their methods; see docs/protocol.md.
package app

import (
	"cmp"
	"context"
	"time"

	"alcove/internal/app/automations"
	"alcove/internal/app/backup"
	"alcove/internal/app/calls"
	"alcove/internal/app/commands"
	"alcove/internal/app/connectors"
	"alcove/internal/app/conversations"
	"alcove/internal/app/events"
	"alcove/internal/app/extensions"
	"alcove/internal/app/files"
	"alcove/internal/app/ledger"
	"alcove/internal/app/permissions"
	"alcove/internal/app/projects"
	"alcove/internal/app/settings"
	"alcove/internal/app/skills"
	"alcove/internal/app/turns"
	"alcove/internal/app/undo"
	"alcove/internal/app/vault"
	"alcove/internal/app/work"
	"alcove/internal/automation"
	"alcove/internal/bridge/bridgeclient"
	"alcove/internal/llm"
	"alcove/internal/module"
	"alcove/internal/platform/rpc"
	"alcove/internal/platform/store"
	"alcove/internal/privacy/egress"
	"alcove/internal/privacy/mask"
	"alcove/internal/tool"
	"alcove/internal/workspace"
)

// Host is what differs between the tab and the native command.
type Host struct {
	Store     store.Store
	Transport llm.Transport
	Modules   module.Host
	// Blobs is nil where bytes travel inside the JSON.
	Blobs  files.Blobs
	Origin string
	// InTab offers the in-tab model, and keeps settings from one visit to the next.
	InTab bool
	// Unattended says that nobody can answer a question.
	Unattended bool
	OpenFolder func(ctx context.Context, location string) (files workspace.FS, projectID string, err error)
	// Workspace is nil where there is none, and then there are no mounts either.
	Workspace projects.Workspace
	// OpenWorkspace gives the workspace at "workspace/PROJECT": with that project's attachments, and no other's.
	OpenWorkspace func(location string) (projects.Workspace, error)
	// Clock is set by a host that stays open, and so can run automations.
	Clock automation.Clock
	// Dial reaches a bridge at ws://HOST:PORT. It is nil where there is no pairing.
	Dial func(ctx context.Context, address, token string) (rpc.Conn, error)
	// TryPage is nil where no page can be run.
	TryPage tool.TryPage
	// Warn, if set, hears what the user must know even where no interface listens to events.
	Warn func(text string)
}

// App is one running core. Each subject guards its own state, and knows only those that are listed before it.
// Where it needs a later one, it has a function or a small interface for that.
type App struct {
	Events        *events.Hub
	Work          work.Runner
	Settings      settings.Service
	Vault         vault.Service
	Ledger        ledger.Service
	Projects      projects.Service
	Files         files.Service
	Conversations conversations.Service
	Skills        skills.Service
	Undo          undo.Service
	Bridge        commands.Bridge
	Permissions   permissions.Service
	Connectors    connectors.Service
	Extensions    extensions.Service
	Turns         turns.Service
	Calls         calls.Service
	Automations   automations.Service
	Backup        backup.Service
}

// New starts a core with the stored settings.
func New(ctx context.Context, host Host) (*App, error) {
	a, masks, damage := new(App), new(mask.Set), &events.DamageList{Warn: host.Warn}
	// The running job comes last, since it shows the project's progress and context in its own way.
	hub := events.NewHub(damage.Describe, a.Settings.Describe, a.Vault.Describe, a.Projects.Describe, a.Bridge.Describe, a.Connectors.Describe, a.Work.Describe)
	a.Events, damage.Events = hub, hub
	records := store.Reporting{Store: host.Store, Report: damage.Report}
	exit := &egress.Exit{
		Ledger:    &egress.Ledger{Store: records, Now: host.now, Changed: func() { events.Ledger.Send(hub, struct{}{}) }},
		Transport: host.Transport, Masks: masks, LocalOnly: a.Settings.LocalOnly, Masking: a.Vault.AwaitMasks, Project: a.Projects.Name,
	}

	a.Work = work.Runner{Events: hub, Unattended: host.Unattended}
	a.Settings = settings.Service{
		Events: hub, Store: records, Masks: masks, Exit: exit, InTab: host.InTab, Origin: host.Origin, Grant: a.Projects.Grant, Servers: &a.Bridge,
	}
	a.Vault = vault.Service{Events: hub, Work: &a.Work, Settings: &a.Settings, Store: records, Masks: masks, Connectors: &a.Connectors}
	a.Vault.Start(host.Modules, host.now)
	a.Ledger = ledger.Service{Exit: exit}
	a.Projects = projects.Service{
		Events: hub, Work: &a.Work, Settings: &a.Settings, Store: records, Masks: masks, InTab: host.InTab, Modules: host.Modules,
		OpenFolder: host.OpenFolder, Workspace: host.Workspace, OpenWorkspace: host.OpenWorkspace, Offset: host.Clock.Offset,
		Secrets: a.Vault.Client.Names, Sandbox: bridgeclient.Sandbox{Call: a.Bridge.Call}, Replaced: a.Bridge.FollowProject,
		Now: host.localNow, TryPage: host.TryPage,
	}
	a.Files = files.Service{Events: hub, Projects: &a.Projects, Blobs: host.Blobs}
	a.Conversations = conversations.Service{Events: hub, Projects: &a.Projects}
	a.Skills = skills.Service{Projects: &a.Projects}
	a.Undo = undo.Service{Work: &a.Work, Projects: &a.Projects}
	a.Bridge = commands.Bridge{
		Events: hub, Work: &a.Work, Settings: &a.Settings, Projects: &a.Projects, Vault: &a.Vault, Masks: masks, Exit: exit,
		Dial: host.Dial, Outside: a.Calls.OutsideMethods,
	}
	a.Permissions = permissions.Service{Settings: &a.Settings, Projects: &a.Projects, Bridge: &a.Bridge}
	a.Connectors = connectors.Service{
		Events: hub, Settings: &a.Settings, Vault: &a.Vault, Bridge: &a.Bridge, Exit: exit, Store: records, Masks: masks, Modules: host.Modules, InTab: host.InTab,
	}
	a.Extensions = extensions.Service{Settings: &a.Settings, Projects: &a.Projects, Bridge: &a.Bridge, Connectors: &a.Connectors, Masks: masks, InTab: host.InTab}
	a.Turns = turns.Service{
		Work: &a.Work, Settings: &a.Settings, Projects: &a.Projects, Vault: &a.Vault, Bridge: &a.Bridge, Extensions: &a.Extensions, Masks: masks,
	}
	a.Calls = calls.Service{
		Work: &a.Work, Settings: &a.Settings, Projects: &a.Projects, Vault: &a.Vault, Bridge: &a.Bridge, Extensions: &a.Extensions, Masks: masks,
	}
	a.Automations = automations.Service{Work: &a.Work, Settings: &a.Settings, Projects: &a.Projects, Vault: &a.Vault, Store: records, Masks: masks}
	if host.Clock.Now != nil {
		a.Projects.Automations = &a.Automations
		a.Automations.Scheduler = &automation.Service{
			Store: records, Clock: host.Clock,
			Changed: func() { events.Automations.Send(hub, struct{}{}) },
			Notify:  func(notice automation.Notice) { events.Reminder.Send(hub, notice) },
		}
	}
	a.Backup = backup.Service{Work: &a.Work, Settings: &a.Settings, Vault: &a.Vault, Files: &a.Files, Store: records, Scheduler: a.Automations.Scheduler}

	err := a.Settings.Load(ctx)
	return a, cmp.Or(err, a.Vault.Client.Check(ctx))
}

func (h Host) localNow() time.Time {
	now := h.now()
	if h.Clock.Offset == nil {
		return now
	}
	return now.In(time.FixedZone("", int(h.Clock.Offset(now.UnixMilli())/1000)))
}

func (h Host) now() time.Time {
	if h.Clock.Now == nil {
		return time.Now()
	}
	return time.UnixMilli(h.Clock.Now())
}
