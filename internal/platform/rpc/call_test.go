package rpc_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"alcove/internal/platform/rpc"
)

const maxMessage = 1 << 20

// connect gives the asking end, its connection, and a channel that closes when the answering end has finished.
func connect(t *testing.T, methods rpc.Methods) (*rpc.Peer, rpc.Conn, chan struct{}) {
	near, far := rpc.NewPipe()
	asking, finished := rpc.NewPeer(near, nil), make(chan struct{})
	go func() { _ = asking.Serve(t.Context()) }()
	go func() {
		defer close(finished)
		answering := rpc.NewPeer(far, methods)
		answering.MaxMessage = maxMessage
		_ = answering.Serve(t.Context())
	}()
	return asking, near, finished
}

func untilCancelled(ctx context.Context, _ struct{}) (string, error) {
	rpc.Output(ctx)("started")
	<-ctx.Done()
	return "stopped", nil
}

func TestOutputComesInOrderBeforeTheAnswer(t *testing.T) {
	peer, _, _ := connect(t, rpc.Methods{"spell": rpc.Cancellable(func(ctx context.Context, params json.RawMessage) (int, error) {
		for _, letter := range string(params) {
			rpc.Output(ctx)(string(letter))
		}
		return len(params), nil
	})})
	var heard []string
	var count int
	err := peer.Call(t.Context(), "spell", 123, &count, func(text string) { heard = append(heard, text) })
	if err != nil || count != 3 || !slices.Equal(heard, []string{"1", "2", "3"}) {
		t.Errorf("got %d, %q, %v", count, heard, err)
	}
}

func TestACancelledCallWaitsForItsWorkToStop(t *testing.T) {
	peer, _, _ := connect(t, rpc.Methods{"wait": rpc.Cancellable(untilCancelled)})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var result string
	if err := peer.Call(ctx, "wait", nil, &result, func(string) { cancel() }); !errors.Is(err, context.Canceled) || result != "stopped" {
		t.Errorf("got %q, %v", result, err)
	}
}

func TestALostConnectionEndsCallsAndWork(t *testing.T) {
	peer, conn, finished := connect(t, rpc.Methods{"wait": rpc.Cancellable(untilCancelled)})
	if err := peer.Call(t.Context(), "wait", nil, nil, func(string) { _ = conn.Close() }); !errors.Is(err, rpc.ErrLost) {
		t.Errorf("got %v", err)
	}
	<-finished
}

func TestFailuresLeaveTheConnectionUsable(t *testing.T) {
	peer, _, _ := connect(t, rpc.Methods{"repeat": rpc.Cancellable(func(_ context.Context, times int) (string, error) {
		return strings.Repeat("x", times), nil
	})})
	for _, c := range []struct {
		method string
		params any
		code   int
	}{{"other", 1, rpc.CodeMethod}, {"repeat", "x", rpc.CodeParams}, {"repeat", maxMessage, rpc.CodeFailed}} {
		if failure, ok := errors.AsType[*rpc.Error](peer.Call(t.Context(), c.method, c.params, nil, nil)); !ok || failure.Code != c.code {
			t.Errorf("%s(%v) failed with %v, want code %d", c.method, c.params, failure, c.code)
		}
	}
	var result string
	if err := peer.Call(t.Context(), "repeat", 2, &result, nil); err != nil || result != "xx" {
		t.Errorf("got %q, %v", result, err)
	}
}

func TestAPanicDoesNotWaitForOtherWork(t *testing.T) {
	near, far := rpc.NewPipe()
	endless := rpc.Concurrent(func(context.Context, struct{}) (int, error) {
		<-t.Context().Done()
		return 0, nil
	})
	broken := rpc.InOrder(func(context.Context, struct{}) (int, error) { panic("broken") })
	go func() {
		_ = near.Send([]byte(`{"id":1,"method":"endless"}`))
		_ = near.Send([]byte(`{"id":2,"method":"broken"}`))
	}()
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("Serve ended with %v", cause)
		}
		_ = near.Close()
	}()
	_ = rpc.NewPeer(far, rpc.Methods{"endless": endless, "broken": broken}).Serve(t.Context())
}
