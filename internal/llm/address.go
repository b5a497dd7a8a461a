package llm

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// parseServer reads an address of the form scheme://host, and puts its host in lower case.
func parseServer(text string) (*url.URL, bool) {
	address, err := url.Parse(text)
	// A host with an escape or a zone could be read as another by the browser.
	if err != nil || address.Scheme == "" || address.Hostname() == "" || strings.Contains(address.Host, "%") {
		return &url.URL{}, false
	}
	address.Host = strings.ToLower(address.Host)
	return address, true
}

// Origin is an address's scheme://host[:port] in lower case, or "" if it has none.
func Origin(text string) string {
	if address, ok := parseServer(text); ok {
		return address.Scheme + "://" + address.Host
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
	address, ok := parseServer(typed)
	switch {
	case !ok || strings.HasSuffix(address.Host, ":"):
		return "", badAddress("That is not a server's address.")
	case address.Scheme != "http" && address.Scheme != "https":
		return "", badAddress("The address must start with http:// or https://.")
	case address.User != nil:
		return "", badAddress("The address must not hold a name or password; give the key as the API key.")
	case address.RawQuery != "":
		return "", badAddress("The address must not hold a query; leave out the ? and what follows it.")
	}
	if !hasScheme && expectsTLS(address) {
		address.Scheme = "https"
	}
	path := trimRoutes(strings.TrimRight(address.EscapedPath(), "/"), "/chat/completions", "/completions", "/models")
	if path == "" {
		path = "/v1"
	}
	return address.Scheme + "://" + address.Host + path, nil
}

func trimRoutes(path string, routes ...string) string {
	for _, route := range routes {
		path = strings.TrimSuffix(path, route)
	}
	return path
}

// isAt reports whether the endpoint is on one of these public hosts.
func (e Endpoint) isAt(hosts ...string) bool {
	address, ok := parseServer(e.BaseURL)
	return ok && slices.Contains(hosts, address.Hostname())
}

// expectsTLS is true of public hosts, so that a key never crosses the internet in the clear by default.
func expectsTLS(address *url.URL) bool {
	host := address.Hostname()
	if address.Port() == "443" {
		return true
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsGlobalUnicast() && !ip.IsPrivate()
	}
	switch host[strings.LastIndexByte(host, '.')+1:] {
	case host, "localhost", "local", "lan", "internal", "home", "arpa":
		return false
	}
	return true
}

func badAddress(why string) error {
	return &Error{Cause: CauseAddress, Message: why + " An address looks like http://localhost:8080/v1."}
}
