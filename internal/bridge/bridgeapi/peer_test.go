package bridgeapi_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/platform/rpc"
)

// connect gives the asking end, its connection, and a channel that closes when the answering end has finished.
func connect(t *testing.T, methods map[string]bridgeapi.Handler) (*bridgeapi.Peer, bridgeapi.Conn, chan struct{}) {
	near, far := bridgeapi.Pipe()
	asking, finished := bridgeapi.NewPeer(near, nil), make(chan struct{})
	go func() { _ = asking.Serve(t.Context()) }()
	go func() {
		defer close(finished)
		_ = bridgeapi.NewPeer(far, methods).Serve(t.Context())
	}()
	return asking, near, finished
}

func untilCancelled(ctx context.Context, _ json.RawMessage, output func(string)) (any, error) {
	output("started")
	<-ctx.Done()
	return "stopped", nil
}

func TestOutputComesInOrderBeforeTheAnswer(t *testing.T) {
	peer, _, _ := connect(t, map[string]bridgeapi.Handler{"spell": func(_ context.Context, params json.RawMessage, output func(string)) (any, error) {
		for _, letter := range string(params) {
			output(string(letter))
		}
		return len(params), nil
	}})
	var heard []string
	var count int
	err := peer.Call(t.Context(), "spell", 123, &count, func(text string) { heard = append(heard, text) })
	if err != nil || count != 3 || !slices.Equal(heard, []string{"1", "2", "3"}) {
		t.Errorf("got %d, %q, %v", count, heard, err)
	}
}

func TestACancelledCallWaitsForItsWorkToStop(t *testing.T) {
	peer, _, _ := connect(t, map[string]bridgeapi.Handler{"wait": untilCancelled})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var result string
	if err := peer.Call(ctx, "wait", nil, &result, func(string) { cancel() }); !errors.Is(err, context.Canceled) || result != "stopped" {
		t.Errorf("got %q, %v", result, err)
	}
}

func TestALostConnectionEndsCallsAndWork(t *testing.T) {
	peer, conn, finished := connect(t, map[string]bridgeapi.Handler{"wait": untilCancelled})
	if err := peer.Call(t.Context(), "wait", nil, nil, func(string) { _ = conn.Close() }); !errors.Is(err, bridgeapi.ErrLost) {
		t.Errorf("got %v", err)
	}
	<-finished
}

func TestFailuresLeaveTheConnectionUsable(t *testing.T) {
	peer, _, _ := connect(t, map[string]bridgeapi.Handler{"repeat": bridgeapi.Method(func(_ context.Context, times int) (string, error) {
		return strings.Repeat("x", times), nil
	})})
	for _, c := range []struct {
		method string
		params any
		code   int
	}{{"other", 1, rpc.CodeMethod}, {"repeat", "x", rpc.CodeParams}, {"repeat", bridgeapi.MaxMessage, rpc.CodeFailed}} {
		if failure, ok := errors.AsType[*rpc.Error](peer.Call(t.Context(), c.method, c.params, nil, nil)); !ok || failure.Code != c.code {
			t.Errorf("%s(%v) failed with %v, want code %d", c.method, c.params, failure, c.code)
		}
	}
	var result string
	if err := peer.Call(t.Context(), "repeat", 2, &result, nil); err != nil || result != "xx" {
		t.Errorf("got %q, %v", result, err)
	}
}
