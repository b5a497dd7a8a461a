package connectors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"alcove/internal/connector/connectorapi"
	"alcove/internal/llm"
	"alcove/internal/platform/store"
	"alcove/internal/privacy/egress"
)

const (
	maxServers = 16
	// maxOn is for each server, and maxOffered for all. Some providers take no more than 128 tools.
	maxOn      = 32
	maxOffered = 64
	maxName    = 24
)

// NewConnector adds a server, or gives one another token. Only URL is needed.
type NewConnector struct {
	URL  string `json:"url,omitempty"`
	Name string `json:"name,omitempty"`
	// Token is one to keep, and Secret the name of one in the vault.
	Token    string `json:"token,omitempty"`
	Secret   string `json:"secret,omitempty"`
	Header   string `json:"header,omitempty"`
	ClientID string `json:"clientId,omitempty"`
}

// ConnectorName names a connector.
type ConnectorName struct {
	Name string `json:"name"`
}

// ToolChoice switches some of a connector's tools on or off.
type ToolChoice struct {
	Name  string   `json:"name"`
	Tools []string `json:"tools"`
	On    bool     `json:"on"`
}

// Add is the user's consent to reaching a server. It stores nothing unless the server lists its tools or asks for a sign-in.
func (s *Service) Add(ctx context.Context, wanted NewConnector) (Connectors, error) {
	one, key, err := s.propose(ctx, wanted)
	if err != nil {
		return s.listAfter(ctx, err)
	}
	s.mask(one, key)
	listing, err := s.exchange(ctx, one, key, connectorapi.Usage{})
	switch {
	case err != nil:
		return s.listAfter(ctx, err)
	case listing.Denied && one.Auth != "":
		return s.listAfter(ctx, &llm.Error{Cause: llm.CauseKey, Message: egress.Host(one.URL) + " refused the token. Check it, or leave it out to sign in."})
	case listing.Denied:
		one.Auth, one.Denied = bySignIn, true
	default:
		one.take(listing)
	}
	if err = format.Save(ctx, s.Store, serverPrefix+one.Name, one); err == nil && one.Auth == byToken {
		err = s.keep(ctx, one, key)
	}
	return s.listAfter(ctx, err)
}

func (s *Service) propose(ctx context.Context, wanted NewConnector) (one server, key connectorapi.Key, err error) {
	servers, err := s.servers(ctx)
	if err != nil {
		return one, key, err
	}
	if one, err = place(servers, wanted); err != nil {
		return one, key, err
	}
	one.Auth, one.Secret = "", strings.TrimSpace(wanted.Secret)
	one.Header, one.ClientID = cmp.Or(strings.TrimSpace(wanted.Header), one.Header), cmp.Or(strings.TrimSpace(wanted.ClientID), one.ClientID)
	key = connectorapi.Key{Server: one.URL, Access: strings.TrimSpace(wanted.Token)}
	switch {
	case strings.Trim(strings.ToLower(one.Header), nameCharacters) != "":
		err = errors.New("a header's name has only letters, digits and hyphens, like X-API-Key")
	case one.Secret != "" && key.Access != "":
		err = errors.New("give a token or a secret of the vault, but not both")
	case one.Secret != "":
		one.Auth = bySecret
		key, err = s.secretKey(ctx, &one)
	case key.Access != "":
		one.Auth, key.Access = byToken, bare(one, key.Access)
	}
	if err == nil && !llm.ValidKey(key.Access) {
		err = errors.New("the token holds a line break or another character that no token has; copy it again")
	}
	return one, key, err
}

// bare takes a token as it is often copied, with the header's own word before it.
func bare(one server, token string) string {
	if one.Header != "" {
		return token
	}
	return strings.TrimSpace(strings.TrimPrefix(token, "Bearer "))
}

const nameCharacters = "abcdefghijklmnopqrstuvwxyz0123456789-_"

// place gives the server that is meant, if it is there already, or else a new one.
func place(servers []server, wanted NewConnector) (server, error) {
	name := strings.Join(strings.Fields(strings.ToLower(wanted.Name)), "-")
	named := slices.IndexFunc(servers, func(one server) bool { return one.Name == name })
	if named >= 0 && wanted.URL == "" {
		return servers[named], nil
	}
	address, err := parseAddress(wanted.URL, "https://example.org/mcp")
	if err != nil {
		return server{}, err
	}
	if at := slices.IndexFunc(servers, func(one server) bool { return one.URL == address.String() && one.Name == cmp.Or(name, one.Name) }); at >= 0 {
		return servers[at], nil
	}
	switch name = cmp.Or(name, nameOf(address)); {
	case !store.ValidName(name) || len(name) > maxName:
		err = fmt.Errorf("give the connector a name of up to %d plain letters, digits and hyphens, which starts the names of its tools", maxName)
	case slices.ContainsFunc(servers, func(one server) bool { return one.Name == name }):
		err = fmt.Errorf("there is a connector named %q already; give this one another name, or remove that one", name)
	case len(servers) >= maxServers:
		err = fmt.Errorf("the limit is %d connectors; remove one first", maxServers)
	}
	return server{Name: name, URL: address.String()}, err
}

// nameOf makes "linear" of mcp.linear.app.
func nameOf(address *url.URL) string {
	labels := strings.Split(address.Hostname(), ".")
	if strings.Contains(address.Hostname(), ":") || strings.Trim(address.Hostname(), "0123456789.") == "" {
		return "server"
	}
	for len(labels) > 2 && slices.Contains([]string{"www", "mcp", "api"}, labels[0]) {
		labels = labels[1:]
	}
	return fmt.Sprintf("%.*s", maxName, labels[0])
}

// parseAddress takes one without its scheme too. No message repeats it, since it may hold a secret.
func parseAddress(typed, example string) (*url.URL, error) {
	if typed = strings.TrimSpace(typed); !strings.Contains(typed, "://") {
		scheme := "https://"
		if plain, err := url.Parse("http://" + typed); err == nil && connectorapi.IsLocal(plain.Hostname()) {
			scheme = "http://"
		}
		typed = scheme + typed
	}
	address, err := url.Parse(typed)
	if err != nil || llm.Origin(typed) == "" || address.Scheme != "http" && address.Scheme != "https" || address.User != nil {
		return nil, &llm.Error{Cause: llm.CauseAddress, Message: "Give an address like " + example + ", with no name or password before its host."}
	}
	address.Host, address.Fragment = strings.ToLower(address.Host), ""
	return address, nil
}

// take replaces the tools. One that was off stays so, and past the limit a new one starts off.
func (one *server) take(listing connectorapi.Outcome) {
	var off, fresh []string
	on := 0
	for _, tool := range listing.Tools {
		switch {
		case slices.Contains(one.Off, tool.Name):
			off = append(off, tool.Name)
		case one.has(tool.Name):
			on++
		default:
			fresh = append(fresh, tool.Name)
		}
	}
	one.Off = slices.Concat(off, fresh[min(max(maxOn-on, 0), len(fresh)):])
	one.Tools, one.Problems, one.Denied = listing.Tools, listing.Problems, false
}

func (one *server) has(name string) bool {
	return slices.ContainsFunc(one.Tools, func(tool connectorapi.Tool) bool { return tool.Name == name })
}

// Refresh asks a server for its tools again.
func (s *Service) Refresh(ctx context.Context, which ConnectorName) (Connectors, error) {
	one, err := s.server(ctx, which.Name)
	var listing connectorapi.Outcome
	if err == nil {
		listing, err = s.use(ctx, one, connectorapi.Usage{})
	}
	if err == nil {
		err = s.change(ctx, one.Name, func(now *server) error {
			now.take(listing)
			return nil
		})
	}
	return s.listAfter(ctx, err)
}

// Choose says which tools the model is told of.
func (s *Service) Choose(ctx context.Context, choice ToolChoice) (Connectors, error) {
	return s.listAfter(ctx, s.change(ctx, choice.Name, func(one *server) error {
		for _, name := range choice.Tools {
			if !one.has(name) {
				return fmt.Errorf("%s has no tool named %.80q", one.Name, name)
			}
			if one.Off = slices.DeleteFunc(one.Off, func(off string) bool { return off == name }); !choice.On {
				one.Off = append(one.Off, name)
			}
		}
		return nil
	}))
}

// Remove forgets a server and its key. A secret that the user put in the vault stays.
func (s *Service) Remove(ctx context.Context, which ConnectorName) (Connectors, error) {
	one, err := s.server(ctx, which.Name)
	if err == nil {
		err = s.forget(ctx, one)
	}
	if err == nil {
		err = s.Store.Delete(ctx, serverPrefix+one.Name)
	}
	return s.listAfter(ctx, err)
}
