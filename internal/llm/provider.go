package llm

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
)

const (
	providerOpenAI    = "openai"
	providerOllama    = "ollama"
	providerAnthropic = "anthropic"
	providerTab       = "tab"
	tabBaseURL        = "tab:/v1"
)

// Providers names the kinds of server that can be reached both natively and from the page.
var Providers = []string{providerOpenAI, providerOllama, providerAnthropic}

// provider is a Model that can also say which other models its server has.
type provider interface {
	Model
	list(ctx context.Context) ([]offer, error)
}

// New returns the model at an endpoint, without contacting it. Provider is one of Providers, where
// "openai" is any compatible server, or "tab", for the model in the page.
func New(endpoint Endpoint) (Model, error) { return newProvider(endpoint) }

// ValidKey reports whether a key is printable ASCII, and so can go in a header.
func ValidKey(key string) bool {
	return !strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' })
}

func newProvider(endpoint Endpoint) (provider, error) {
	endpoint.APIKey, endpoint.silences = strings.TrimSpace(endpoint.APIKey), new(atomic.Int32)
	if !ValidKey(endpoint.APIKey) {
		return nil, &Error{Cause: CauseKey, Message: "The API key holds a line break or another character that no key has. Copy it again."}
	}
	if endpoint.Provider == providerTab {
		endpoint.BaseURL, endpoint.APIKey = tabBaseURL, ""
		return newOpenAI(endpoint), nil
	}
	if !slices.Contains(Providers, endpoint.Provider) {
		return nil, fmt.Errorf("there is no provider %q; use one of %v, where %q is any compatible server", endpoint.Provider, Providers, providerOpenAI)
	}
	var err error
	if endpoint.BaseURL, err = NormalBaseURL(endpoint.BaseURL); err != nil {
		return nil, err
	}
	switch endpoint.Provider {
	case providerOllama:
		return newOllama(endpoint), nil
	case providerAnthropic:
		return newAnthropic(endpoint), nil
	}
	return newOpenAI(endpoint), nil
}
