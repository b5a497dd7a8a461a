package app

import (
	"context"
	"errors"
	"time"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/bridgeclient"
	"alcove/internal/platform/rpc"
)

const (
	firstRetry   = 250 * time.Millisecond
	longestRetry = 15 * time.Second
)

// bridgeRequest holds the parameters of every method here.
type bridgeRequest struct {
	Code    string   `json:"code,omitempty"`
	Command string   `json:"command"`
	Timeout int      `json:"timeout"`
	Network bool     `json:"network"`
	Secrets []string `json:"secrets"`
}

func (a *App) bridgeMethods() map[string]rpc.Handler {
	stopDialling := func() {}
	return map[string]rpc.Handler{
		"bridge.pair": rpc.Method(func(ctx context.Context, request bridgeRequest) (any, error) {
			stopDialling()
			dialling, stop := context.WithCancel(ctx)
			stopDialling = stop
			return rpc.Later(func() (any, error) {
				err := a.pair(ctx, dialling, request.Code)
				return a.State(), err
			}), nil
		}),
		"bridge.unpair": rpc.Method(func(context.Context, bridgeRequest) (any, error) {
			stopDialling()
			return a.setPairing(nil), nil
		}),
		"command.run": rpc.Method(a.runByHand),
	}
}

// pair leaves an earlier pairing as it is unless the new one works. Dialling ends with the next pair or unpair.
func (a *App) pair(ctx, dialling context.Context, code string) error {
	host, token, err := bridgeclient.ParseCode(code)
	if err != nil {
		return pairingFailure("code", err)
	}
	if a.host.Dial == nil {
		return errors.New("only the page pairs with a bridge; this program runs commands by itself")
	}
	if !isPlaceholder(token) {
		a.masks.Add("bridge token", token)
	}
	life, end := context.WithCancel(ctx)
	paired := &pairing{host: host, end: end, state: Bridge{Status: bridgeWaiting, Address: "ws://" + host}}
	dial := func() (bridgeapi.Conn, error) { return a.host.Dial(life, "ws://"+host, token) }
	var conn bridgeapi.Conn
	spare := context.AfterFunc(dialling, end)
	err = a.recorded(life, paired, 0, nil, func() (_ int, err error) {
		conn, err = dial()
		return 0, err
	})
	if !spare() && err == nil {
		_ = conn.Close() // it was never used
		err = errors.New("pairing was called off")
	}
	if err != nil {
		end()
		return pairingFailure(causeOf(err), err)
	}
	a.setPairing(paired)
	go a.stayConnected(life, paired, a.speak(life, paired, conn), dial)
	return nil
}

func pairingFailure(cause string, err error) error {
	return &rpc.Error{Code: rpc.CodeFailed, Message: err.Error(), Data: map[string]any{"cause": cause}}
}

func causeOf(err error) string {
	switch {
	case errors.Is(err, bridgeapi.ErrOrigin):
		return "origin"
	case errors.Is(err, bridgeapi.ErrToken):
		return "token"
	case errors.Is(err, bridgeapi.ErrLocalNetwork):
		return "local-network"
	}
	return "down"
}

// stayConnected dials again whenever the connection ends, until the bridge wants this tab no more.
func (a *App) stayConnected(life context.Context, paired *pairing, ended <-chan error, dial func() (bridgeapi.Conn, error)) {
	err, wait := <-ended, firstRetry
	for life.Err() == nil {
		if errors.Is(err, bridgeapi.ErrReplaced) || errors.Is(err, bridgeapi.ErrToken) || errors.Is(err, bridgeapi.ErrOrigin) {
			a.disconnected(paired, bridgeRefused, err)
			return
		}
		if !errors.Is(err, bridgeapi.ErrLocalNetwork) {
			err = bridgeapi.ErrDown
		}
		a.disconnected(paired, bridgeReconnecting, err)
		select {
		case <-life.Done():
			return
		case <-time.After(wait):
		}
		wait = min(2*wait, longestRetry)
		var conn bridgeapi.Conn
		if conn, err = dial(); err != nil {
			continue
		}
		since := time.Now()
		_ = a.recorded(life, paired, 0, nil, func() (int, error) { return 0, nil }) // what is sent has lines of its own
		if err = <-a.speak(life, paired, conn); time.Since(since) > longestRetry {
			wait = firstRetry
		}
	}
}
