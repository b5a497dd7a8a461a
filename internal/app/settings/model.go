package settings

import (
	"context"
	"errors"

	"alcove/internal/agent"
	"alcove/internal/agent/guide"
	"alcove/internal/app/events"
	"alcove/internal/llm"
	"alcove/internal/platform/rpc"
	"alcove/internal/policy"
	"alcove/internal/privacy/egress"
)

// hosts is the permission that using the chosen model takes.
func hosts(s events.Settings) []policy.Need {
	if s.Provider == InTab || s.BaseURL == "" {
		return nil
	}
	return []policy.Need{{Scope: policy.Host, Target: llm.Origin(s.BaseURL)}}
}

func options(s events.Settings) agent.Options {
	if s.Provider == InTab && s.Guidance == guide.Auto {
		s.Guidance = guide.On // whatever fits in a tab is small
	}
	return agent.Options{Window: s.Context, Guidance: s.Guidance}
}

// DestinationOf says where prompts go.
func DestinationOf(s events.Settings) events.Destination {
	switch {
	case s.Provider == InTab:
		return events.Destination{Kind: "tab"}
	case s.BaseURL == "":
		return events.Destination{Kind: "none"}
	case egress.IsLoopback(s.BaseURL):
		return events.Destination{Kind: "machine", Host: egress.Host(s.BaseURL)}
	}
	return events.Destination{Kind: "host", Host: egress.Host(s.BaseURL), Refused: s.LocalOnly}
}

func (s *Service) endpoint(settings events.Settings, key credential) (llm.Endpoint, error) {
	if settings.Provider == InTab {
		settings.BaseURL, key = egress.InTab+"/v1", credential{}
	}
	if settings.BaseURL == "" {
		return llm.Endpoint{}, errors.New("no model is chosen; enter a server's address in Settings")
	}
	return llm.Endpoint{
		Provider: settings.Provider, BaseURL: settings.BaseURL, Model: settings.Model, APIKey: key.value,
		Window: settings.Context, Origin: s.Origin, Transport: s.Exit.To(settings.BaseURL, func() error { return s.revoked(key) }),
	}, nil
}

// Endpoint is the chosen server, for a request that is no prompt.
func (s *Service) Endpoint() (llm.Endpoint, error) {
	s.Current()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.endpoint(s.settings, s.key)
}

// Choice gives the chosen model, which is kept between turns with what it has learned of its server.
func (s *Service) Choice() (agent.Choice, events.Settings, error) {
	s.Current()
	s.mu.Lock()
	defer s.mu.Unlock()
	endpoint, err := s.endpoint(s.settings, s.key)
	if err == nil && s.model == nil {
		s.model, err = llm.New(endpoint)
	}
	choice := agent.Choice{Model: s.model, Name: s.settings.BaseURL + " " + s.settings.Model, Hosts: hosts(s.settings), Options: options(s.settings)}
	if destination := DestinationOf(s.settings); destination.Kind == "host" {
		choice.Remote = destination.Host
	}
	return choice, s.settings, err
}

// Choose gives a turn its model, and the means to follow a later choice. Each model passes through wrap.
func (s *Service) Choose(wrap func(llm.Model) llm.Model) (first agent.Choice, rechosen func() (*agent.Choice, error), err error) {
	var inUse events.Settings
	next := func() (choice agent.Choice, err error) {
		choice, inUse, err = s.Choice()
		choice.Model = wrap(choice.Model)
		return choice, err
	}
	first, err = next()
	return first, func() (*agent.Choice, error) {
		// The gate and the exit ask for the two other settings themselves.
		if strictest(s.Current()) == strictest(inUse) {
			return nil, nil
		}
		choice, err := next()
		return &choice, err
	}, err
}

// ModelList is the names of the models that a server offers.
type ModelList struct {
	Models []string `json:"models"`
	// Suggested is the one to preselect. It is left out if none can chat.
	Suggested string `json:"suggested,omitempty"`
}

func (s *Service) listModels(ctx context.Context, change SettingsChange) (ModelList, error) {
	settings, key, err := s.propose(change)
	var endpoint llm.Endpoint
	if err == nil {
		endpoint, err = s.endpoint(settings, key)
	}
	if err != nil {
		return ModelList{}, rpc.Failure(llm.CauseAddress, err.Error())
	}
	models, suggested, err := llm.ListModels(ctx, endpoint)
	return ModelList{append([]string{}, models...), suggested}, WithCause(err)
}

// WithCause passes a failed request's cause on to the interface.
func WithCause(err error) error {
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		return rpc.Failure(failure.Cause, failure.Message)
	}
	return err
}
