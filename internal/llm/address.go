package llm

import (
	"slices"
	"strings"

	"alcove/internal/address"
)

// Origin is an address's scheme://host[:port] in lower case, or "" if it has none.
func Origin(text string) string {
	if parsed, ok := address.Parse(text); ok {
		return parsed.Origin()
	}
	return ""
}

// NormalBaseURL turns an address as a person types or pastes it into the base URL of an API.
func NormalBaseURL(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	hasScheme := strings.Contains(typed, "://")
	if !hasScheme {
		typed = "http://" + typed
	}
	// No message repeats the address, which may hold a password.
	url, ok := address.Parse(typed)
	switch {
	case !ok || strings.HasSuffix(url.Host, ":"):
		return "", badAddress("That is not a server's address.")
	case url.Scheme != "http" && url.Scheme != "https":
		return "", badAddress("The address must start with http:// or https://.")
	case url.HasUser:
		return "", badAddress("The address must not hold a name or password; give the key as the API key.")
	case url.Query != "":
		return "", badAddress("The address must not hold a query; leave out the ? and what follows it.")
	}
	if !hasScheme && expectsTLS(url) {
		url.Scheme = "https"
	}
	path := trimRoutes(strings.TrimRight(url.Path, "/"), "/chat/completions", "/completions", "/models")
	if path == "" {
		path = "/v1"
	}
	return url.Origin() + path, nil
}

func trimRoutes(path string, routes ...string) string {
	for _, route := range routes {
		path = strings.TrimSuffix(path, route)
	}
	return path
}

// isAt reports whether the endpoint is on one of these public hosts.
func (e Endpoint) isAt(hosts ...string) bool {
	url, ok := address.Parse(e.BaseURL)
	return ok && slices.Contains(hosts, url.Hostname())
}

// expectsTLS is true of public hosts, so that a key never crosses the internet in the clear by default.
func expectsTLS(url address.URL) bool {
	host := url.Hostname()
	if url.Port() == "443" {
		return true
	}
	if ip, ok := address.ParseIP(host); ok {
		return ip.IsPublic()
	}
	switch host[strings.LastIndexByte(host, '.')+1:] {
	case host, "localhost", "local", "lan", "internal":
		return false
	}
	return true
}

func badAddress(why string) error {
	return &Error{Cause: CauseAddress, Message: why + " An address looks like http://localhost:8080/v1."}
}
