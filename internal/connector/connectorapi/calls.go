package connectorapi

import (
	"errors"

	"alcove/internal/llm"
)

const name = "connector"

var (
	// Use calls a tool of an MCP server, or without a tool lists them.
	Use = Task[Usage, Outcome]{Module: name, Name: "use"}
	// BeginSignIn finds out where the user signs in, and registers Alcove there.
	BeginSignIn = Task[Client, SignIn]{Module: name, Name: "beginSignIn"}
	// GetKey ends a sign-in, or renews the key of an earlier one.
	GetKey = Task[SignIn, Key]{Module: name, Name: "getKey"}
	// Search asks SearXNG. Without a query it only checks that the server would answer one.
	Search = Task[Query, llm.WebResults]{Module: name, Name: "search"}
)

// ErrSignedOut says that a key cannot be renewed.
var ErrSignedOut = errors.New("the sign-in has ended")

// Usage is a request to an MCP server.
type Usage struct {
	Name, URL string
	// Header carries Token as it is. Without one, the token is a bearer token.
	Header, Token string
	// Session is that of an earlier outcome, if there is one.
	Session Session
	// FromPage is set where the browser hides the headers that a server does not expose.
	FromPage bool
	// Definition is that of the tool to call, and Args a JSON object in its flat form.
	Definition, Args string
}

// Session is what was agreed with a server. ID is empty if the server keeps no state.
type Session struct{ Version, ID string }

// Outcome is what came of a Usage.
type Outcome struct {
	Session Session
	// Denied says that nothing was done for want of a good token, or of one with Scope.
	Denied bool
	Scope  string
	// Tools and Problems answer a listing, and OK and Text a call.
	Tools    []Tool
	Problems []string
	OK       bool
	Text     string
}

// Tool is a server's tool in its flat form, with the JSON in which the server defined it.
type Tool struct {
	llm.ToolSpec
	Definition string
}

// Client is what Alcove brings to a sign-in. Without an ID it registers for one.
type Client struct{ Server, Redirect, ID, Scope string }

// SignIn lasts while the user is at Address. Returned is the address to which they were then sent.
type SignIn struct {
	Address, Returned                 string
	Redirect, State, Verifier, Issuer string
	NamesIssuer                       bool
	Key                               Key
}

// Key opens the server at one address. All but Server and Access is for renewing it.
type Key struct {
	Server         string `json:"server"`
	Access         string `json:"access"`
	Refresh        string `json:"refresh,omitempty"`
	Expires        int64  `json:"expires,omitempty"`
	Scope          string `json:"scope,omitempty"`
	Resource       string `json:"resource,omitempty"`
	TokenURL       string `json:"tokenUrl,omitempty"`
	ClientID       string `json:"clientId,omitempty"`
	ClientSecret   string `json:"clientSecret,omitempty"`
	SecretInHeader bool   `json:"secretInHeader,omitempty"`
}

// Query is a search at a SearXNG server.
type Query struct{ Server, Text string }
