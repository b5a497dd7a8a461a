// Package connectors keeps the remote MCP servers and the way to the web that the user has set up, and gives turns their tools.
package connectors

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"alcove/internal/app/commands"
	"alcove/internal/app/events"
	"alcove/internal/app/settings"
	"alcove/internal/app/vault"
	"alcove/internal/connector/connectorapi"
	"alcove/internal/module"
	"alcove/internal/platform/rpc"
	"alcove/internal/platform/store"
	"alcove/internal/privacy/egress"
	"alcove/internal/privacy/mask"
	"alcove/internal/privacy/vault/vaultclient"
)

const (
	format       store.Format = 1
	serverPrefix              = "connectors/servers/"
	keyPrefix                 = "connectors/keys/"
	webKey                    = "connectors/web"
)

// Service reads its records at each use, so that a change in any tab holds at once.
type Service struct {
	Events   *events.Hub
	Settings *settings.Service
	Vault    *vault.Service
	Bridge   *commands.Bridge
	Exit     *egress.Exit
	Store    store.Store
	Masks    *mask.Set
	Modules  module.Caller
	InTab    bool

	mu       sync.Mutex // guards all below
	reaching []string
	sessions map[string]connectorapi.Session // by name and address
	keys     map[string]heldKey              // by the server's name
	signIn   pendingSignIn
}

// How a server is opened, if it is not open to all.
const (
	byToken  = "token"
	bySecret = "secret"
	bySignIn = "sign-in"
)

// server is a connector as it is stored. Its tools are those that the user saw, until they list them again.
type server struct {
	Name     string `json:"name"`
	URL      string `json:"url"`
	Auth     string `json:"auth,omitempty"`
	Secret   string `json:"secret,omitempty"`
	Header   string `json:"header,omitempty"`
	ClientID string `json:"clientId,omitempty"`
	// Denied says that the server refused the last key, and Scope what more it has asked for.
	Denied   bool                `json:"denied,omitempty"`
	Scope    string              `json:"scope,omitempty"`
	Tools    []connectorapi.Tool `json:"tools"`
	Off      []string            `json:"off,omitempty"`
	Problems []string            `json:"problems,omitempty"`
}

// Methods is this package's part of the protocol.
func (s *Service) Methods() rpc.Methods {
	return rpc.Methods{
		"connectors.list":         rpc.Concurrent(s.List),
		"connectors.add":          rpc.Concurrent(s.Add),
		"connectors.refresh":      rpc.Concurrent(s.Refresh),
		"connectors.choose":       rpc.InOrder(s.Choose),
		"connectors.remove":       rpc.Concurrent(s.Remove),
		"connectors.signIn":       rpc.Concurrent(s.SignIn),
		"connectors.finishSignIn": rpc.Concurrent(s.FinishSignIn),
		"connectors.web":          rpc.Concurrent(s.SetWeb),
	}
}

// Connectors is all that has been set up.
type Connectors struct {
	Servers []Connector `json:"servers"`
	Web     WebSettings `json:"web"`
}

// Connector is a remote MCP server, as an interface shows it.
type Connector struct {
	Name string `json:"name"`
	Host string `json:"host"`
	Auth string `json:"auth,omitempty"`
	// Needs is what the user must do before it works: "unlock", or the value of Auth.
	Needs string `json:"needs,omitempty"`
	// Unsaved says that its key is in memory alone.
	Unsaved  bool            `json:"unsaved,omitempty"`
	Tools    []ConnectorTool `json:"tools"`
	Problems []string        `json:"problems,omitempty"`
}

// ConnectorTool is one tool of a connector.
type ConnectorTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	On          bool   `json:"on"`
}

// List makes no request.
func (s *Service) List(ctx context.Context, _ struct{}) (all Connectors, _ error) {
	servers, err := s.servers(ctx)
	if err != nil {
		return all, err
	}
	for _, one := range servers {
		shown := Connector{Name: one.Name, Host: egress.Host(one.URL), Auth: one.Auth, Problems: one.Problems}
		held, _ := s.keyOf(ctx, one) // then it needs one
		if shown.Unsaved = held.unsaved; one.Auth != "" && (held.Access == "" || one.Denied) {
			shown.Needs = one.Auth
		}
		if shown.Needs != "" && !one.Denied && s.Vault.Client.Status().Status == vaultclient.Locked {
			shown.Needs = "unlock"
		}
		for _, tool := range one.Tools {
			shown.Tools = append(shown.Tools, ConnectorTool{tool.Name, tool.Description, !slices.Contains(one.Off, tool.Name)})
		}
		all.Servers = append(all.Servers, shown)
	}
	err = format.Load(ctx, s.Store, webKey, &all.Web)
	return all, err
}

func (s *Service) servers(ctx context.Context) ([]server, error) {
	return store.LoadAll[server](ctx, format, s.Store, serverPrefix)
}

func (s *Service) server(ctx context.Context, name string) (found server, err error) {
	if store.ValidName(name) {
		err = format.Load(ctx, s.Store, serverPrefix+name, &found)
	}
	if err == nil && found.Name == "" {
		err = fmt.Errorf("there is no connector named %.60q", name)
	}
	return found, err
}

// change stores a change to a server as it is now, so that it undoes no other tab's, and revives none that was removed.
func (s *Service) change(ctx context.Context, name string, edit func(*server) error) error {
	unlock, err := store.Lock(ctx, s.Store, "connectors")
	if err != nil {
		return err
	}
	defer unlock()
	one, err := s.server(ctx, name)
	if err == nil {
		err = edit(&one)
	}
	if err != nil {
		return err
	}
	return format.Save(ctx, s.Store, serverPrefix+name, one)
}

// listAfter answers a method that has changed something.
func (s *Service) listAfter(ctx context.Context, err error) (Connectors, error) {
	if err != nil {
		return Connectors{}, settings.WithCause(err)
	}
	return s.List(ctx, struct{}{})
}
