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

// LedgerParams asks for the requests that are older than the one with the id Before.
type LedgerParams struct {
	Before string `json:"before,omitempty"`
}

// LedgerPage holds requests, newest first.
type LedgerPage struct {
	Requests []egress.Request `json:"requests"`
	More     bool             `json:"more"`
}

// RequestStart announces a request that the page is about to make itself.
type RequestStart struct {
	URL     string   `json:"url"`
	Purpose string   `json:"purpose"`
	Sent    int      `json:"sent,omitempty"`
	Files   []string `json:"files,omitempty"`
}

// RequestID names a line of the ledger.
type RequestID struct {
	ID string `json:"id"`
}

// RequestEnd says how such a request went.
type RequestEnd struct {
	ID       string `json:"id"`
	Received int    `json:"received"`
	Outcome  string `json:"outcome"`
}

func (a *App) ledgerMethods() rpc.Methods {
	return rpc.Methods{
		"ledger.list": rpc.InOrder(func(ctx context.Context, r LedgerParams) (LedgerPage, error) {
			requests, more, err := a.exit.Ledger.List(ctx, r.Before)
			return LedgerPage{requests, more}, err
		}),
		"ledger.begin": rpc.InOrder(func(ctx context.Context, r RequestStart) (RequestID, error) {
			purposes := []string{egress.Prompt, egress.Setup, egress.Download, egress.Bridge}
			if egress.Host(r.URL) == "" || r.Sent < 0 || !slices.Contains(purposes, r.Purpose) {
				return RequestID{}, errors.New("give a whole url, the bytes sent, and the purpose prompt, setup, download or bridge")
			}
			id, err := a.exit.Begin(ctx, r.URL, egress.Request{Purpose: r.Purpose, Sent: r.Sent, Files: r.Files})
			return RequestID{id}, withCause(err)
		}),
		"ledger.end": rpc.InOrder(func(ctx context.Context, r RequestEnd) (struct{}, error) {
			return struct{}{}, a.exit.Ledger.End(ctx, r.ID, r.Received, r.Outcome)
		}),
		"ledger.clear": rpc.InOrder(func(ctx context.Context, _ struct{}) (struct{}, error) { return struct{}{}, a.exit.Ledger.Clear(ctx) }),
	}
}
