// Package app joins the parts into the methods and events that an interface uses; see docs/protocol.md.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/automation"
	"alcove/internal/llm"
	"alcove/internal/module"
	"alcove/internal/platform/rpc"
	"alcove/internal/platform/store"
	"alcove/internal/policy"
	"alcove/internal/privacy/egress"
	"alcove/internal/privacy/mask"
	"alcove/internal/privacy/vault/vaultclient"
	"alcove/internal/workspace"
)

// Host is what differs between the tab and the native command.
type Host struct {
	Store     store.Store
	Transport llm.Transport
	Modules   module.Host
	// Blobs is nil where bytes travel inside the JSON.
	Blobs  Blobs
	Origin string
	// InTab offers the in-tab model, and keeps settings from one visit to the next.
	InTab bool
	// Unattended says that nobody can answer a question.
	Unattended bool
	OpenFolder func(ctx context.Context, location string) (files workspace.FS, projectID string, err error)
	// Workspace is nil where there is none, and then there are no mounts either.
	Workspace Workspace
	// OpenWorkspace gives the workspace at "workspace/PROJECT": with that project's attachments, and no other's.
	OpenWorkspace func(location string) (Workspace, error)
	// Clock is set by a host that stays open, and so can run automations.
	Clock automation.Clock
	// Dial reaches a bridge at ws://HOST:PORT. It is nil where there is no pairing.
	Dial func(ctx context.Context, address, token string) (rpc.Conn, error)
	// Warn, if set, hears what the user must know even where no interface listens to events.
	Warn func(text string)
}

var (
	errNoProject = errors.New("open a folder first")
	errBusy      = errors.New("a turn is running; stop it or let it finish first")
)

// App is one running core. Its methods are called one at a time; the work that they put off runs beside them.
type App struct {
	host        Host
	hungUp      chan struct{} // closed when the interface has gone
	stopWarming func()
	automations *automation.Service // nil without a Host.Clock
	opening     sync.Mutex          // held while the project is replaced, which work that was put off may do too
	prompting   sync.Mutex          // held while a turn is started, likewise
	choosing    sync.Mutex          // held while the settings are read from the store or saved to it
	unlocking   sync.Mutex          // held while the vault is unlocked and its key released
	masks       mask.Set
	vault       *vaultclient.Client
	exit        *egress.Exit

	mu       sync.Mutex // guards all below, and orders status events
	notify   func(event string, payload any)
	settings Settings
	key      credential
	locks    int           // how often the vault has been locked by hand
	model    llm.Model     // for the current settings, once it has been needed
	consents []policy.Need // hosts configured since the start, which hold for each folder opened
	project  *project
	running  *running
	pairing  *pairing
	damaged  []Damage
	yield    func() // makes an unattended turn give up the model

	untilStop context.Context // ends with the next Cancel
	stop      context.CancelFunc
}

// New starts a core with the stored settings.
func New(ctx context.Context, host Host) (*App, error) {
	a := &App{host: host, notify: func(string, any) {}, stopWarming: func() {}, yield: func() {}, hungUp: make(chan struct{})}
	a.host.Store = store.Reporting{Store: host.Store, Report: a.reportDamage}
	a.untilStop, a.stop = context.WithCancel(context.Background())
	a.automations, a.vault, a.exit = a.newAutomations(), a.newVault(), a.newExit()
	err := a.loadSettings(ctx)
	return a, cmp.Or(err, a.vault.Check(ctx))
}

// Listen sets who hears the events. The listener must not call back into the App before it returns.
func (a *App) Listen(notify func(event string, payload any)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.notify = notify
}

// State is all that an interface shows besides the conversation.
type State struct {
	Settings     Settings           `json:"settings"`
	HasKey       bool               `json:"hasKey"`
	KeyName      string             `json:"keyName,omitempty"`
	Destination  Destination        `json:"destination"`
	Vault        vaultclient.Status `json:"vault"`
	Project      *ProjectName       `json:"project"`
	Mounts       []Mount            `json:"mounts,omitempty"`
	Conversation string             `json:"conversation"`
	Busy         bool               `json:"busy"`
	Queued       []string           `json:"queued,omitempty"`
	Context      *transcript.Fill   `json:"context,omitempty"`
	Activity     *agent.Activity    `json:"activity"`
	Approval     *agent.Question    `json:"approval"`
	Indexing     *Progress          `json:"indexing,omitempty"`
	Bridge       *Bridge            `json:"bridge,omitempty"`
	Caller       string             `json:"caller,omitempty"`
	Damaged      []Damage           `json:"damaged,omitempty"`
}

// State gives the current state.
func (a *App) State() State {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.snapshot()
}

func (a *App) snapshot() State {
	state := State{
		Settings: a.settings, HasKey: a.key.value != "", KeyName: a.key.name, Destination: a.settings.destination(), Vault: a.vault.Status(),
	}
	state.Damaged = a.damaged
	if a.project != nil {
		state.Project, state.Conversation = &a.project.ProjectName, a.project.log.ID()
		state.Mounts, state.Indexing = a.project.mounts.shown, a.project.survey.indexing
		state.Context = transcript.LastFill(a.project.log.Entries())
	}
	if a.pairing != nil {
		state.Bridge = new(a.pairing.state)
	}
	if a.running != nil {
		state.Caller = a.running.caller
		state.Busy, state.Activity, state.Approval = true, state.Indexing.during(a.running.activity), a.running.question
		state.Context = cmp.Or(a.running.fill, state.Context)
		for _, message := range a.running.queued {
			state.Queued = append(state.Queued, message.Label())
		}
	}
	return state
}

// update changes the state and announces it.
func (a *App) update(change func()) State {
	a.mu.Lock()
	defer a.mu.Unlock()
	change()
	state := a.snapshot()
	a.notify("status", state)
	return state
}

func (a *App) emit(event string, payload any) {
	if changed, _ := payload.(FilesChanged); event == "files" && a.automations != nil {
		a.automations.FilesChanged(changed.Paths)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.notify(event, payload)
}

// newID need only be unique, not secret.
func newID() string { return fmt.Sprintf("%016x", rand.Uint64()) }
