// Package events is what the core tells an interface unasked: the state, and the other events of docs/protocol.md.
package events

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"sync"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/automation"
	"alcove/internal/platform/rpc"
	"alcove/internal/workspace/journal"
)

// Event is the name of a notification whose payload is a P.
type Event[P any] string

// Types has the type of every event's payload.
var Types = map[string]reflect.Type{}

func declare[P any](name string) Event[P] {
	Types[name] = reflect.TypeFor[P]()
	return Event[P](name)
}

// The events of the protocol. Hub.Update sends the status.
var (
	status      = declare[State]("status")
	Delta       = declare[agent.Delta]("delta")
	Entry       = declare[transcript.Entry]("entry")
	Files       = declare[FilesChanged]("files")
	Moved       = declare[FilesMoved]("moved")
	Output      = declare[CommandOutput]("output")
	Ledger      = declare[struct{}]("ledger")
	Automations = declare[struct{}]("automations")
	Reminder    = declare[automation.Notice]("reminder")
)

// FilesChanged has no paths if anything may have changed.
type FilesChanged struct {
	Paths []string `json:"paths,omitempty"`
}

// FilesMoved has moves in the order in which they were made.
type FilesMoved struct {
	Moves []journal.Moved `json:"moves"`
}

// CommandOutput is the payload of an output event.
type CommandOutput struct {
	Text string `json:"text"`
}

// Send tells the listener.
func (e Event[P]) Send(hub *Hub, payload P) {
	hub.mu.Lock()
	defer hub.mu.Unlock()
	hub.notify(string(e), payload)
}

// Hub sends one event at a time, and puts the state together from the parts that the subjects own.
type Hub struct {
	parts  []func(*State)
	hungUp chan struct{}

	mu     sync.Mutex // taken before any subject's own
	notify func(event string, payload any)
}

// NewHub takes the functions that fill in the state, in their order.
func NewHub(parts ...func(*State)) *Hub {
	return &Hub{parts: parts, hungUp: make(chan struct{}), notify: func(string, any) {}}
}

// Listen sets who hears the events. The listener must not call back into the core before it returns.
func (h *Hub) Listen(notify func(event string, payload any)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.notify = notify
}

// HangUp says that the interface has gone, so that nothing waits for it.
func (h *Hub) HangUp() { close(h.hungUp) }

// HungUp is closed by HangUp.
func (h *Hub) HungUp() <-chan struct{} { return h.hungUp }

// State gives the current state.
func (h *Hub) State() State {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.snapshot()
}

func (h *Hub) snapshot() (state State) {
	for _, describe := range h.parts {
		describe(&state)
	}
	return state
}

// Update changes a subject's part of the state under that subject's lock, and announces the whole. No other change
// comes between, so the listener hears every state, in order.
func (h *Hub) Update(lock sync.Locker, change func()) State {
	h.mu.Lock()
	defer h.mu.Unlock()
	lock.Lock()
	change()
	lock.Unlock()
	return h.announce()
}

// Changed is Update for a change that has already been made.
func (h *Hub) Changed() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.announce()
}

func (h *Hub) announce() State {
	state := h.snapshot()
	h.notify(string(status), state)
	return state
}

// ThenState makes a method that answers with the state once its work is done.
func ThenState[P any](hub *Hub, work func(context.Context, P) error) rpc.Method {
	return rpc.InOrder(func(ctx context.Context, params P) (State, error) {
		err := work(ctx, params)
		return hub.State(), err
	})
}

// NewID need only be unique, not secret.
func NewID() string { return fmt.Sprintf("%016x", rand.Uint64()) }
