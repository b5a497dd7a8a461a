// Package commands pairs with the bridge, keeps it on the open project, and runs commands through it.
package commands

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"alcove/internal/app/events"
	"alcove/internal/app/projects"
	"alcove/internal/app/settings"
	"alcove/internal/app/vault"
	"alcove/internal/app/work"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/platform/rpc"
	"alcove/internal/privacy/egress"
	"alcove/internal/privacy/mask"
	"alcove/internal/tool"
)

// attachPatience bounds how long a bridge can hold up the opening of a project.
const attachPatience = 15 * time.Second

// The values of events.BridgeState.Status.
const (
	bridgeConnected    = "connected"
	bridgeWaiting      = "waiting"
	bridgeMismatch     = "mismatch"
	bridgeReconnecting = "reconnecting"
	bridgeRefused      = "refused"
)

// ErrNoBridge is worded for a model.
var ErrNoBridge = errors.New("no bridge is connected, so no command can run. The user can start alcove-bridge and pair it in Settings > Commands")

// Bridge is the connection to the program that runs commands.
type Bridge struct {
	Events   *events.Hub
	Work     *work.Runner
	Settings *settings.Service
	Projects *projects.Service
	Vault    *vault.Service
	Masks    *mask.Set
	Exit     *egress.Exit
	// Dial is that of app.Host.
	Dial func(ctx context.Context, address, token string) (rpc.Conn, error)
	// Outside gives the methods with which the bridge serves an agent elsewhere.
	Outside func(*Pairing) rpc.Methods

	mu      sync.Mutex
	pairing *Pairing
}

// Pairing lasts from a pasted code to the next, across connections.
type Pairing struct {
	exit *egress.Exit
	// host is empty for a bridge within this process, which is attached on first use and needs no ledger.
	host                 string
	end                  context.CancelFunc
	attaching, mirroring sync.Mutex

	// Bridge.mu guards the rest.
	state    events.BridgeState
	peer     *rpc.Peer
	attached *projects.Project
	seen     map[string]tool.SeenRanges
}

// Connect runs commands through a bridge within this process, until ctx or the connection ends.
func (b *Bridge) Connect(ctx context.Context, conn rpc.Conn) error {
	life, end := context.WithCancel(ctx)
	paired := &Pairing{exit: b.Exit, end: end}
	b.setPairing(paired)
	ended := b.speak(life, paired, conn)
	go func() { b.disconnected(paired, bridgeRefused, <-ended) }()
	return ctx.Err()
}

func (b *Bridge) setPairing(next *Pairing) events.State {
	return b.Events.Update(&b.mu, func() {
		if b.pairing != nil {
			b.pairing.end()
		}
		b.pairing = next
	})
}

// speak starts on a new connection. The channel says why that ended.
func (b *Bridge) speak(life context.Context, paired *Pairing, conn rpc.Conn) <-chan error {
	peer, ended := bridgeapi.NewPeer(conn, b.Outside(paired)), make(chan error, 1)
	b.mu.Lock()
	paired.peer, paired.attached = peer, nil
	b.mu.Unlock()
	go func() {
		err := peer.Serve(life)
		_ = conn.Close() // it may have ended already
		ended <- err
	}()
	b.attach(life, paired, false)
	return ended
}

func (b *Bridge) disconnected(paired *Pairing, status string, why error) {
	b.Events.Update(&b.mu, func() {
		paired.peer, paired.attached, paired.state.Status, paired.state.Why = nil, nil, status, why.Error()
	})
}

// attach has the bridge follow the open project. One within this process is left alone until it is needed.
func (b *Bridge) attach(ctx context.Context, paired *Pairing, needed bool) {
	paired.attaching.Lock()
	defer paired.attaching.Unlock()
	open, _ := b.Projects.Current() // nil if there is none
	b.mu.Lock()
	peer, state, attached := paired.peer, paired.state, paired.attached
	b.mu.Unlock()
	if peer == nil || open.SameOpening(attached) {
		return
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), attachPatience)
	defer stop()
	state.Status, state.Why, attached = bridgeConnected, "", nil
	if open == nil {
		state.Status = bridgeWaiting
		_ = peer.Call(ctx, bridgeapi.MethodDetach, struct{}{}, nil, nil) // a lost connection detaches too
	} else if needed || paired.host != "" {
		if err := prove(ctx, peer, open, &state); err != nil {
			state.Status, state.Why = bridgeMismatch, err.Error()
		} else {
			attached = open
		}
	}
	b.Events.Update(&b.mu, func() {
		if paired.peer == peer {
			paired.state, paired.attached, paired.seen = state, attached, map[string]tool.SeenRanges{}
		}
	})
}

// prove shows the bridge that its directory is the open folder, by reading a file that it has put there.
func prove(ctx context.Context, peer *rpc.Peer, open *projects.Project, state *events.BridgeState) error {
	var found bridgeapi.Attached
	if err := peer.Call(ctx, bridgeapi.MethodAttach, bridgeapi.Attach{Project: open.ID, Virtual: open.Virtual}, &found, nil); err != nil {
		return err
	}
	state.Directory, state.System, state.Sandbox = found.Directory, found.System, found.Sandbox
	var text []byte
	if strings.HasPrefix(found.Probe, ".alcove-") && !strings.Contains(found.Probe, "/") { // no other file is the bridge's business
		text, _ = open.Files.Read(ctx, found.Probe) // the bridge says what a missing one means
	}
	return peer.Call(ctx, bridgeapi.MethodConfirm, bridgeapi.Confirm{Text: string(text)}, nil, nil)
}

// Paired is nil before any pairing.
func (b *Bridge) Paired() *Pairing {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.pairing
}

// Status is nil before any pairing.
func (b *Bridge) Status() *events.BridgeState {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.pairing == nil {
		return nil
	}
	return new(b.pairing.state)
}

// Describe fills in its part of the state.
func (b *Bridge) Describe(state *events.State) { state.Bridge = b.Status() }

// Connected reports whether commands can run in the open project.
func (b *Bridge) Connected() bool {
	state := b.Status()
	return state != nil && state.Status == bridgeConnected
}

// FollowProject tells the bridge, if there is one, which project is open now.
func (b *Bridge) FollowProject() {
	if paired := b.Paired(); paired != nil {
		b.attach(context.Background(), paired, false)
	}
}

// Attached gives the open project if a pairing serves it, and what each outside agent has seen of it.
func (b *Bridge) Attached(paired *Pairing) (_ *projects.Project, seen map[string]tool.SeenRanges, ok bool) {
	paired.attaching.Lock() // the bridge may know of the project a moment before the core has heard its yes
	defer paired.attaching.Unlock()
	open, _ := b.Projects.Current() // nil if there is none
	b.mu.Lock()
	defer b.mu.Unlock()
	return open, paired.seen, open.SameOpening(paired.attached)
}

// Call asks the bridge about the open project.
func (b *Bridge) Call(ctx context.Context, method string, params, result any, output func(string)) error {
	paired := b.Paired()
	if paired == nil {
		return ErrNoBridge
	}
	if b.Connected() {
		b.attach(ctx, paired, true)
	}
	open, _ := b.Projects.Current() // nil if there is none
	b.mu.Lock()
	peer, ready := paired.peer, open.SameOpening(paired.attached)
	b.mu.Unlock()
	if !ready {
		return ErrNoBridge
	}
	return peer.Call(ctx, method, params, result, output)
}

// Record puts an exchange with the bridge in the ledger, and then makes it. Exchange counts the bytes that came back.
func (p *Pairing) Record(ctx context.Context, sent int, files []string, exchange func() (received int, err error)) error {
	if p == nil || p.host == "" {
		_, err := exchange()
		return err
	}
	id, err := p.exit.Begin(ctx, "http://"+p.host, egress.Request{Purpose: egress.Bridge, Sent: sent, Files: files})
	if err != nil {
		return err
	}
	received, err := exchange()
	p.exit.Finish(ctx, id, received, err != nil)
	return err
}
