package connectors

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"alcove/internal/app/settings"
	"alcove/internal/connector/connectorapi"
	"alcove/internal/llm"
	"alcove/internal/privacy/egress"
	"alcove/internal/tool"
)

// The values of WebSettings.Search.
const (
	SearXNG  = "searxng"
	Provider = "provider"
)

const (
	searxngNote  = "That server passes it on to search engines."
	providerNote = "The provider's model gets this and nothing else of the conversation. It may reword the query, and the provider charges for each search."
)

// WebSettings is all off until the user sets it.
type WebSettings struct {
	Search    string `json:"search"`
	SearchURL string `json:"searchUrl"`
	Read      bool   `json:"read"`
}

// SetWeb replaces the settings. It tries a new SearXNG server first, without a query.
func (s *Service) SetWeb(ctx context.Context, wanted WebSettings) (Connectors, error) {
	var before WebSettings
	err := format.Load(ctx, s.Store, webKey, &before)
	switch {
	case err != nil, wanted.Search == "", wanted.Search == Provider:
		wanted.SearchURL = before.SearchURL
	case wanted.Search != SearXNG:
		err = errors.New(`search is "searxng", "provider" or empty`)
	case before.Search != SearXNG || before.SearchURL != wanted.SearchURL:
		wanted.SearchURL, err = s.trySearXNG(ctx, wanted.SearchURL)
	}
	if err == nil {
		err = format.Save(ctx, s.Store, webKey, wanted)
	}
	return s.listAfter(ctx, err)
}

// trySearXNG also takes the address of a search, as the browser shows it.
func (s *Service) trySearXNG(ctx context.Context, typed string) (root string, err error) {
	address, err := parseAddress(typed, "http://localhost:8888")
	if err != nil {
		return "", err
	}
	root = llm.Origin(address.String()) + strings.TrimSuffix(strings.TrimRight(address.EscapedPath(), "/"), "/search")
	_, err = s.search(ctx, connectorapi.Query{Server: root})
	return root, err
}

func (s *Service) search(ctx context.Context, query connectorapi.Query) (llm.WebResults, error) {
	way := s.open(egress.Web)
	defer way.close()
	results, err := connectorapi.Search.Run(ctx, s.Modules, way.send, query)
	return results, withCure(err)
}

// webFor gives the way to the web, and the features that it has now.
func (s *Service) webFor(chosen WebSettings) (web *tool.Web, features []tool.Feature) {
	web = &tool.Web{Refusal: s.refusal}
	switch chosen.Search {
	case SearXNG:
		web.SearchAt, web.SearchNote = chosen.SearchURL, searxngNote
		web.Search = func(ctx context.Context, query string) (llm.WebResults, error) {
			return s.search(ctx, connectorapi.Query{Server: chosen.SearchURL, Text: query})
		}
	case Provider:
		if endpoint, err := s.Settings.Endpoint(); err == nil && endpoint.Provider != settings.InTab {
			web.SearchAt, web.SearchNote = endpoint.BaseURL, providerNote
			web.Search = func(ctx context.Context, query string) (llm.WebResults, error) {
				bounded, stop := context.WithTimeout(ctx, slowPatience)
				defer stop()
				results, err := llm.SearchWeb(egress.Carrying(bounded, nil), endpoint, query)
				if err != nil && bounded.Err() != nil {
					err = cmp.Or(ctx.Err(), errors.New("the provider did not finish the search within two minutes"))
				}
				return results, err
			}
		}
	}
	if web.Search != nil {
		features = append(features, tool.HasWebSearch)
	}
	// Few sites let another's page read them, so this always takes the bridge. The command has one within it.
	if chosen.Read && s.Bridge.Connected() {
		web.Fetch = (&way{Service: s, purpose: egress.Web, bridged: true}).send
		features = append(features, tool.HasWebRead)
	}
	return web, features
}
