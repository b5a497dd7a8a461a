package app

import (
	"context"
	"errors"
	"slices"

	"alcove/internal/platform/rpc"
	"alcove/internal/privacy/egress"
)

// Destination is where prompts go.
type Destination struct {
	Kind    string `json:"kind"`
	Host    string `json:"host,omitempty"`
	Refused bool   `json:"refused,omitempty"`
}

func (s Settings) destination() Destination {
	switch {
	case s.Provider == inTab:
		return Destination{Kind: "tab"}
	case s.BaseURL == "":
		return Destination{Kind: "none"}
	case egress.IsLoopback(s.BaseURL):
		return Destination{Kind: "machine", Host: egress.Host(s.BaseURL)}
	}
	return Destination{Kind: "host", Host: egress.Host(s.BaseURL), Refused: s.LocalOnly}
}

func (a *App) newExit() *egress.Exit {
	return &egress.Exit{
		Ledger:    &egress.Ledger{Store: a.host.Store, Now: a.now, Changed: func() { a.emit("ledger", struct{}{}) }},
		Transport: a.host.Transport, Masks: &a.masks, LocalOnly: a.localOnly, Masking: a.awaitMasks,
		Project: func() string {
			if open, err := a.current(); err == nil {
				return open.Name
			}
			return ""
		},
	}
}

func (a *App) localOnly() bool { return a.currentSettings().LocalOnly }

// ledgerRequest holds the parameters of every ledger method.
type ledgerRequest struct {
	egress.Request
	URL, Before string
}

func (a *App) ledgerMethods() map[string]rpc.Handler {
	ledger := a.exit.Ledger
	return map[string]rpc.Handler{
		"ledger.list": rpc.Method(func(ctx context.Context, r ledgerRequest) (any, error) {
			requests, more, err := ledger.List(ctx, r.Before)
			return object{"requests": requests, "more": more}, err
		}),
		"ledger.begin": rpc.Method(func(ctx context.Context, r ledgerRequest) (any, error) {
			purposes := []string{egress.Prompt, egress.Setup, egress.Download, egress.Bridge}
			if egress.Host(r.URL) == "" || r.Sent < 0 || !slices.Contains(purposes, r.Purpose) {
				return nil, errors.New("give a whole url, the bytes sent, and the purpose prompt, setup, download or bridge")
			}
			id, err := a.exit.Begin(ctx, r.URL, egress.Request{Purpose: r.Purpose, Sent: r.Sent, Files: r.Files})
			return object{"id": id}, withCause(err)
		}),
		"ledger.end": rpc.Method(func(ctx context.Context, r ledgerRequest) (any, error) {
			return struct{}{}, ledger.End(ctx, r.ID, r.Received, r.Outcome)
		}),
		"ledger.clear": rpc.Method(func(ctx context.Context, _ ledgerRequest) (any, error) { return struct{}{}, ledger.Clear(ctx) }),
	}
}
