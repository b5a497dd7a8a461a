// Package ledger lists the requests that have left the tab, and records those that the page makes itself.
package ledger

import (
	"context"
	"errors"
	"slices"

	"alcove/internal/app/settings"
	"alcove/internal/platform/rpc"
	"alcove/internal/privacy/egress"
)

// Service shows and adds to the ledger of the one exit that all requests pass.
type Service struct {
	Exit *egress.Exit
}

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

// Methods is this package's part of the protocol.
func (s *Service) Methods() rpc.Methods {
	return rpc.Methods{
		"ledger.list": rpc.InOrder(func(ctx context.Context, r LedgerParams) (LedgerPage, error) {
			requests, more, err := s.Exit.Ledger.List(ctx, r.Before)
			return LedgerPage{requests, more}, err
		}),
		"ledger.begin": rpc.InOrder(func(ctx context.Context, r RequestStart) (RequestID, error) {
			purposes := []string{egress.Prompt, egress.Setup, egress.Download, egress.Bridge}
			if egress.Host(r.URL) == "" || r.Sent < 0 || !slices.Contains(purposes, r.Purpose) {
				return RequestID{}, errors.New("give a whole url, the bytes sent, and the purpose prompt, setup, download or bridge")
			}
			id, err := s.Exit.Begin(ctx, r.URL, egress.Request{Purpose: r.Purpose, Sent: r.Sent, Files: r.Files})
			return RequestID{id}, settings.WithCause(err)
		}),
		"ledger.end": rpc.InOrder(func(ctx context.Context, r RequestEnd) (struct{}, error) {
			return struct{}{}, s.Exit.Ledger.End(ctx, r.ID, r.Received, r.Outcome)
		}),
		"ledger.clear": rpc.InOrder(func(ctx context.Context, _ struct{}) (struct{}, error) { return struct{}{}, s.Exit.Ledger.Clear(ctx) }),
	}
}
