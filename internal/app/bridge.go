package app

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/platform/rpc"
	"alcove/internal/privacy/egress"
	"alcove/internal/tool"
)

// attachPatience bounds how long a bridge can hold up the opening of a project.
const attachPatience = 15 * time.Second

// The values of Bridge.Status.
const (
	bridgeConnected    = "connected"
	bridgeWaiting      = "waiting"
	bridgeMismatch     = "mismatch"
	bridgeReconnecting = "reconnecting"
	bridgeRefused      = "refused"
)

var errNoBridge = errors.New("no bridge is connected, so no command can run. The user can start alcove-bridge and pair it in Settings > Commands")

// Bridge is the connection to the program that runs commands.
type Bridge struct {
	Status    string            `json:"status"`
	Address   string            `json:"address"`
	Why       string            `json:"why,omitempty"`
	Directory string            `json:"directory,omitempty"`
	System    string            `json:"system,omitempty"`
	Sandbox   bridgeapi.Sandbox `json:"sandbox"`
}

// pairing lasts from a pasted code to the next, across connections.
type pairing struct {
	// host is empty for a bridge within this process, which is attached on first use and needs no ledger.
	host                 string
	end                  context.CancelFunc
	attaching, mirroring sync.Mutex

	// App.mu guards the rest.
	state    Bridge
	peer     *rpc.Peer
	attached *mountTable // stands for the open project, which a new conversation replaces
	seen     map[string]tool.SeenRanges
}

// Connect runs commands through a bridge within this process, until ctx or the connection ends.
func (a *App) Connect(ctx context.Context, conn rpc.Conn) error {
	life, end := context.WithCancel(ctx)
	paired := &pairing{end: end}
	a.setPairing(paired)
	ended := a.speak(life, paired, conn)
	go func() { a.disconnected(paired, bridgeRefused, <-ended) }()
	return ctx.Err()
}

func (a *App) setPairing(next *pairing) State {
	return a.update(func() {
		if a.pairing != nil {
			a.pairing.end()
		}
		a.pairing = next
	})
}

// speak starts on a new connection. The channel says why that ended.
func (a *App) speak(life context.Context, paired *pairing, conn rpc.Conn) <-chan error {
	peer, ended := bridgeapi.NewPeer(conn, a.outwardMethods(paired)), make(chan error, 1)
	a.mu.Lock()
	paired.peer, paired.attached = peer, nil
	a.mu.Unlock()
	go func() {
		err := peer.Serve(life)
		_ = conn.Close() // it may have ended already
		ended <- err
	}()
	a.attach(life, paired, false)
	return ended
}

func (a *App) disconnected(paired *pairing, status string, why error) {
	a.update(func() {
		paired.peer, paired.attached, paired.state.Status, paired.state.Why = nil, nil, status, why.Error()
	})
}

// attach has the bridge follow the open project. One within this process is left alone until it is needed.
func (a *App) attach(ctx context.Context, paired *pairing, needed bool) {
	paired.attaching.Lock()
	defer paired.attaching.Unlock()
	a.mu.Lock()
	open, peer, state, attached := a.project, paired.peer, paired.state, paired.attached
	a.mu.Unlock()
	if peer == nil || open != nil && open.mounts == attached {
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
			attached = open.mounts
		}
	}
	a.update(func() {
		if paired.peer == peer {
			paired.state, paired.attached, paired.seen = state, attached, map[string]tool.SeenRanges{}
		}
	})
}

// prove shows the bridge that its directory is the open folder, by reading a file that it has put there.
func prove(ctx context.Context, peer *rpc.Peer, open *project, state *Bridge) error {
	var found bridgeapi.Attached
	if err := peer.Call(ctx, bridgeapi.MethodAttach, bridgeapi.Attach{Project: open.ID, Virtual: open.Virtual}, &found, nil); err != nil {
		return err
	}
	state.Directory, state.System, state.Sandbox = found.Directory, found.System, found.Sandbox
	var text []byte
	if strings.HasPrefix(found.Probe, ".alcove-") && !strings.Contains(found.Probe, "/") { // no other file is the bridge's business
		text, _ = open.files.Read(ctx, found.Probe) // the bridge says what a missing one means
	}
	return peer.Call(ctx, bridgeapi.MethodConfirm, bridgeapi.Confirm{Text: string(text)}, nil, nil)
}

func (a *App) paired() *pairing {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.pairing
}

// connected reports whether commands can run in the open project.
func (a *App) connected() bool {
	bridge := a.State().Bridge
	return bridge != nil && bridge.Status == bridgeConnected
}

// machineCall asks the bridge about the open project.
func (a *App) machineCall(ctx context.Context, method string, params, result any, output func(string)) error {
	paired := a.paired()
	if paired == nil {
		return errNoBridge
	}
	if a.connected() {
		a.attach(ctx, paired, true)
	}
	a.mu.Lock()
	peer, ready := paired.peer, a.isAttached(paired)
	a.mu.Unlock()
	if !ready {
		return errNoBridge
	}
	return peer.Call(ctx, method, params, result, output)
}

// isAttached needs a.mu.
func (a *App) isAttached(paired *pairing) bool {
	return a.project != nil && a.project.mounts == paired.attached
}

// recorded puts an exchange with the bridge in the ledger, and then makes it. Exchange counts the bytes that came back.
func (a *App) recorded(ctx context.Context, paired *pairing, sent int, files []string, exchange func() (received int, err error)) error {
	if paired == nil || paired.host == "" {
		_, err := exchange()
		return err
	}
	id, err := a.exit.Begin(ctx, "http://"+paired.host, egress.Request{Purpose: egress.Bridge, Sent: sent, Files: files})
	if err != nil {
		return err
	}
	received, err := exchange()
	a.exit.Finish(ctx, id, received, err != nil)
	return err
}
