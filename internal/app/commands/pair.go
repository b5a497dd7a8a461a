package commands

import (
	"context"
	"errors"
	"time"

	"alcove/internal/app/events"
	"alcove/internal/app/settings"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/bridgeclient"
	"alcove/internal/platform/rpc"
)

const (
	firstRetry   = 250 * time.Millisecond
	longestRetry = 15 * time.Second
)

// PairParams holds the line that alcove-bridge printed.
type PairParams struct {
	Code string `json:"code"`
}

// Methods is this package's part of the protocol.
func (b *Bridge) Methods() rpc.Methods {
	stopDialling := func() {}
	return rpc.Methods{
		"bridge.pair": rpc.Staged(func(ctx context.Context, request PairParams) (rpc.Reply[events.State], error) {
			stopDialling()
			dialling, stop := context.WithCancel(ctx)
			stopDialling = stop
			return rpc.Later(func() (events.State, error) {
				err := b.pair(ctx, dialling, request.Code)
				return b.Events.State(), err
			}), nil
		}),
		"bridge.unpair": rpc.InOrder(func(context.Context, struct{}) (events.State, error) {
			stopDialling()
			return b.setPairing(nil), nil
		}),
	}
}

// pair leaves an earlier pairing as it is unless the new one works. Dialling ends with the next pair or unpair.
func (b *Bridge) pair(ctx, dialling context.Context, code string) error {
	host, token, err := bridgeclient.ParseCode(code)
	if err != nil {
		return rpc.Failure("code", err.Error())
	}
	if b.Dial == nil {
		return errors.New("only the page pairs with a bridge; this program runs commands by itself")
	}
	if !settings.IsPlaceholder(token) {
		b.Masks.Add("bridge token", token)
	}
	life, end := context.WithCancel(ctx)
	paired := &Pairing{exit: b.Exit, host: host, end: end, state: events.BridgeState{Status: bridgeWaiting, Address: "ws://" + host}}
	dial := func() (rpc.Conn, error) { return b.Dial(life, "ws://"+host, token) }
	var conn rpc.Conn
	spare := context.AfterFunc(dialling, end)
	err = paired.Record(life, 0, nil, func() (_ int, err error) {
		conn, err = dial()
		return 0, err
	})
	if !spare() && err == nil {
		_ = conn.Close() // it was never used
		err = errors.New("pairing was called off")
	}
	if err != nil {
		end()
		return rpc.Failure(causeOf(err), err.Error())
	}
	b.setPairing(paired)
	go b.stayConnected(life, paired, b.speak(life, paired, conn), dial)
	return nil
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
func (b *Bridge) stayConnected(life context.Context, paired *Pairing, ended <-chan error, dial func() (rpc.Conn, error)) {
	err, wait := <-ended, firstRetry
	for life.Err() == nil {
		if errors.Is(err, bridgeapi.ErrReplaced) || errors.Is(err, bridgeapi.ErrToken) || errors.Is(err, bridgeapi.ErrOrigin) {
			b.disconnected(paired, bridgeRefused, err)
			return
		}
		if !errors.Is(err, bridgeapi.ErrLocalNetwork) {
			err = bridgeapi.ErrDown
		}
		b.disconnected(paired, bridgeReconnecting, err)
		select {
		case <-life.Done():
			return
		case <-time.After(wait):
		}
		wait = min(2*wait, longestRetry)
		var conn rpc.Conn
		if conn, err = dial(); err != nil {
			continue
		}
		since := time.Now()
		_ = paired.Record(life, 0, nil, func() (int, error) { return 0, nil }) // what is sent has lines of its own
		if err = <-b.speak(life, paired, conn); time.Since(since) > longestRetry {
			wait = firstRetry
		}
	}
}
