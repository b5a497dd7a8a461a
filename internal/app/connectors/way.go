package connectors

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"alcove/internal/app/events"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/connector/connectorapi"
	"alcove/internal/llm"
	"alcove/internal/privacy/egress"
)

const (
	patience     = 30 * time.Second
	slowPatience = 2 * time.Minute
)

// way carries the requests of one task through egress.
type way struct {
	*Service
	purpose string
	// bridged is settled before the first request. Trying the page first could do a call twice, since CORS may withhold
	// only the answer.
	bridged bool
	origins []string
}

func (s *Service) open(purpose string) *way {
	return &way{Service: s, purpose: purpose, bridged: s.InTab && s.Bridge.Connected()}
}

// Describe fills in its part of the state.
func (s *Service) Describe(state *events.State) {
	s.mu.Lock()
	defer s.mu.Unlock()
	state.Reaching = slices.Clone(s.reaching)
}

// close has the page shut the gates that it opened for the task.
func (w *way) close() {
	for _, origin := range w.origins {
		w.Events.Update(&w.mu, func() {
			at := slices.Index(w.reaching, origin)
			w.reaching = slices.Delete(w.reaching, at, at+1)
		})
	}
}

// refusal is that of egress, in words that do not speak of models.
func (s *Service) refusal(address string) error {
	if s.Exit.Refusal(address) == nil {
		return nil
	}
	return &llm.Error{Cause: llm.CauseLocalOnly, Message: "Nothing was sent to " + egress.Host(address) + `, because "This machine only" is on in Settings > Privacy.`}
}

// send does not mask, since a request may carry a key. What a model wrote was masked before the user was shown it.
func (w *way) send(ctx context.Context, request connectorapi.Request) (response connectorapi.Response, _ error) {
	_, query, _ := strings.Cut(request.URL, "?")
	id, err := w.Exit.Begin(ctx, request.URL, egress.Request{Purpose: w.purpose, Sent: len(request.Body) + len(query)})
	if refusal := w.refusal(request.URL); err != nil && refusal != nil {
		return response, refusal
	} else if err != nil {
		return response, err
	}
	limit := patience
	if request.Slow {
		limit = slowPatience
	}
	bounded, stop := context.WithTimeout(ctx, limit)
	defer stop()
	response, err = w.carry(bounded, request)
	w.Exit.Finish(ctx, id, len(response.Body), err != nil || response.Status >= 400)
	switch host := egress.Host(request.URL); {
	case ctx.Err() != nil:
		err = ctx.Err()
	case bounded.Err() != nil && request.Slow:
		err = fmt.Errorf("%s did not answer within %s. Part of the work may have been done", host, limit)
	case bounded.Err() != nil:
		err = fmt.Errorf("%s did not answer within %s", host, limit)
	case errors.Is(err, llm.ErrUnreachable): // its words hold the whole address
		err = &llm.Error{Cause: llm.CauseDown, Message: "Nothing answered at " + host + ". Check the address, its certificate and the connection."}
	case err != nil:
		err = fmt.Errorf("the request to %s failed: %w", host, err)
	}
	return response, err
}

func (w *way) carry(ctx context.Context, request connectorapi.Request) (response connectorapi.Response, err error) {
	if w.bridged {
		err = w.Bridge.Call(ctx, bridgeapi.MethodFetch, request, &response, nil)
		return response, err
	}
	if origin := llm.Origin(request.URL); w.InTab && !slices.Contains(w.origins, origin) {
		w.origins = append(w.origins, origin)
		w.Events.Update(&w.mu, func() { w.reaching = append(w.reaching, origin) })
	}
	answer, err := w.Exit.Transport.Do(ctx, request.HTTPRequest)
	if err != nil {
		return response, err
	}
	return connectorapi.Read(answer)
}

// withCure says what to do about a server that refuses the page.
func withCure(err error) error {
	if !errors.Is(err, llm.ErrCORS) {
		return err
	}
	return &llm.Error{Cause: llm.CauseCORS, Message: err.Error() + ". Start `alcove-bridge` and pair it in Settings > Commands: Alcove then goes through that."}
}
