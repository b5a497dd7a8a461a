package app_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/calls"
	"alcove/internal/app/events"
	"alcove/internal/bridge"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/platform/rpc"
)

const bridgeToken = "TOKEN0123456789TOKEN"

var pairingCode = object{"code": "ws://127.0.0.1:8765/#" + bridgeToken}

// localBridge is the real service, which a core dials within this process.
type localBridge struct {
	refusal atomic.Pointer[error]
	conn    atomic.Pointer[rpc.Conn]
	core    atomic.Pointer[rpc.Peer]
	// unconfined is set before pairing.
	unconfined bool
}

func (w *world) bridgeIn(dir string) *localBridge {
	b, sessions := &localBridge{}, &sync.WaitGroup{}
	w.t.Cleanup(sessions.Wait)
	w.dial = func(context.Context, string, string) (rpc.Conn, error) {
		if refusal := b.refusal.Load(); refusal != nil {
			return nil, *refusal
		}
		near, far := rpc.NewPipe()
		b.conn.Store(&far)
		session := bridge.NewSession(bridge.Options{Dir: dir, NoSandbox: b.unconfined, Announce: func(core *rpc.Peer) func() {
			b.core.Store(core)
			return func() {}
		}}, far)
		sessions.Go(func() { _ = session.Serve(w.t.Context()) })
		return near, nil
	}
	return b
}

func (b *localBridge) drop() { _ = (*b.conn.Load()).Close() }

func (w *world) openPaired(mode string) (*client, *localBridge) {
	w.t.Helper()
	b := w.bridgeIn(w.dir)
	c := w.open(mode)
	c.gives("bridge.pair", pairingCode, `"status":"connected"`)
	return c, b
}

// hearing gives a channel that has a value after each event of that name.
func (c *client) hearing(event string) <-chan struct{} {
	heard := make(chan struct{}, 1)
	c.listen(func(method string) {
		if method == event {
			select {
			case heard <- struct{}{}:
			default:
			}
		}
	})
	return heard
}

func (c *client) awaitBridge(status string) {
	for changed := c.hearing("status"); ; <-changed {
		var state events.State
		if c.do("state", nil, &state); state.Bridge.Status == status {
			return
		}
	}
}

func TestPairingSaysWhatIsWrong(t *testing.T) {
	w := newWorld(t, nil)
	b := w.bridgeIn(t.TempDir())
	c := w.start()
	wantCause := func(code object, want string) {
		failure, _ := errors.AsType[*rpc.Error](c.begin("bridge.pair", code)(nil))
		wantText(t, fmt.Sprint(failure.Data), "cause:"+want)
	}
	wantCause(object{"code": "hello"}, "code")
	for want, refusal := range map[string]error{
		"down": bridgeapi.ErrDown, "origin": bridgeapi.ErrOrigin, "token": bridgeapi.ErrToken, "local-network": bridgeapi.ErrLocalNetwork,
	} {
		b.refusal.Store(&refusal)
		wantCause(pairingCode, want)
	}
	c.gives("state", nil, `!"bridge"`)
	b.refusal.Store(nil)
	c.gives("bridge.pair", pairingCode, `"status":"waiting"`, "!"+bridgeToken)
	c.gives("project.open", object{"location": "one", "name": "One", "consent": true}, `"status":"mismatch"`, "not the open folder")
	c.useTool("run", object{"command": "true"}, "ok=false", "no bridge")
	c.gives("bridge.unpair", nil, `!"bridge"`)
}

func TestALostBridgeIsDialledAgain(t *testing.T) {
	w := newWorld(t, nil, finished, finished)
	c, b := w.openPaired("ask")
	c.say("The code is " + bridgeToken)(transcript.Done)

	printed, wait := c.hearing("output"), c.begin("command.run", object{"command": "echo started; sleep 600"})
	<-printed
	b.refusal.Store(&bridgeapi.ErrDown)
	b.drop()
	var result calls.ToolResult
	c.must(wait(&result))
	wantText(t, result.Run.Killed+" "+result.Text, "lost Killed", "started")
	c.awaitBridge("reconnecting")
	c.say("And now?")(transcript.Done)
	wantText(t, w.model.Requests()[0].Body, `"name":"run"`)
	wantText(t, w.model.Requests()[1].Body, `!"name":"run"`)

	b.refusal.Store(nil)
	c.awaitBridge("connected")
	c.useTool("run", object{"command": "echo back"}, "ok=true", "back")
	b.refusal.Store(&bridgeapi.ErrToken)
	b.drop()
	c.awaitBridge("refused")
	c.gives("ledger.list", nil, `"host":"127.0.0.1:8765"`, `"purpose":"bridge"`)
	w.wantNowhere(bridgeToken, "")
}
