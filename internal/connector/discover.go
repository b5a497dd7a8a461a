package connector

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"alcove/internal/llm"
)

// challenge has the parameters of a WWW-Authenticate header.
type challenge map[string]string

var challengeParameter = regexp.MustCompile(`(\w+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]+))`)

func parseChallenge(header string) challenge {
	found := challenge{}
	for _, match := range challengeParameter.FindAllStringSubmatch(header, -1) {
		found[strings.ToLower(match[1])] = match[2] + match[3]
	}
	return found
}

// resource is what an MCP server says of its sign-in (RFC 9728).
type resource struct {
	Resource string   `json:"resource"`
	Issuers  []string `json:"authorization_servers"`
	Scopes   []string `json:"scopes_supported"`
}

// issuer is what a server that signs users in says of itself (RFC 8414).
type issuer struct {
	Issuer       string   `json:"issuer"`
	AuthorizeURL string   `json:"authorization_endpoint"`
	TokenURL     string   `json:"token_endpoint"`
	RegisterURL  string   `json:"registration_endpoint"`
	Scopes       []string `json:"scopes_supported"`
	Challenges   []string `json:"code_challenge_methods_supported"`
	NamesItself  bool     `json:"authorization_response_iss_parameter_supported"`
}

// discover finds who signs users in to a server. Named is where its challenge said to look, if it did.
func discover(net *network, server, named string) (guarded resource, signer issuer, err error) {
	origin, path := split(server)
	places := []string{origin + "/.well-known/oauth-protected-resource" + path, origin + "/.well-known/oauth-protected-resource"}
	if named != "" {
		places = slices.Insert(places, 0, named)
	}
	if err := checkSecure(server, places...); err != nil {
		return guarded, signer, err
	}
	guarded, err = firstOf(net, places, func(found resource) bool { return len(found.Issuers) > 0 })
	if err != nil { // before 2025-06-18 a server signed users in by itself
		guarded = resource{Resource: origin + path, Issuers: []string{origin}}
	}
	// A token for another resource would let this server act there.
	if claimed, within := split(guarded.Resource); claimed != origin || !strings.HasPrefix(path+"/", within+"/") {
		return guarded, signer, fmt.Errorf("%s asks for a sign-in to %.200q, which is another server", hostOf(server), guarded.Resource)
	}
	signer, err = describeIssuer(net, server, guarded.Issuers[0])
	return guarded, signer, err
}

func describeIssuer(net *network, server, address string) (signer issuer, err error) {
	if err := checkSecure(server, address); err != nil {
		return signer, err
	}
	origin, path := split(address)
	signer, err = firstOf(net, []string{
		origin + "/.well-known/oauth-authorization-server" + path,
		origin + "/.well-known/openid-configuration" + path,
		origin + path + "/.well-known/openid-configuration",
	}, func(found issuer) bool { return found.AuthorizeURL != "" })
	switch claimed, within := split(signer.Issuer); {
	case errors.Is(err, llm.ErrCORS):
		return signer, err
	case err != nil:
		return signer, fmt.Errorf("%s does not say how to sign in. If you have a token for it, add the connector with that", hostOf(address))
	case claimed != origin || within != path:
		return signer, fmt.Errorf("%s describes the sign-in of %.200q in place of its own", hostOf(address), signer.Issuer)
	case !slices.Contains(signer.Challenges, "S256"):
		return signer, fmt.Errorf("%s does not offer PKCE, without which a sign-in could be stolen. Use a token instead", hostOf(address))
	}
	return signer, checkSecure(server, signer.AuthorizeURL, signer.TokenURL, cmp.Or(signer.RegisterURL, address))
}

// firstOf gives the first of some documents that is there and complete.
func firstOf[T any](net *network, places []string, complete func(T) bool) (none T, failure error) {
	for _, place := range slices.Compact(places) {
		var found T
		response, err := net.do(request("GET", place, map[string]string{"Accept": "application/json"}, ""))
		if response.Status == 200 && json.Unmarshal(response.Body, &found) == nil && complete(found) {
			return found, nil
		}
		failure = cmp.Or(failure, err)
	}
	return none, cmp.Or(failure, errors.New("none was found"))
}

// split gives an address's origin, and its path without a last slash.
func split(address string) (origin, path string) {
	if parsed, err := url.Parse(address); err == nil {
		path = strings.TrimRight(parsed.EscapedPath(), "/")
	}
	return llm.Origin(address), path
}

// checkSecure lets only a server on this machine send a sign-in to an address without TLS, and only to this machine.
func checkSecure(server string, addresses ...string) error {
	for _, address := range addresses {
		origin := llm.Origin(address)
		secure := strings.HasPrefix(origin, "https://") && !isLoopback(address)
		if !secure && (!strings.HasPrefix(origin, "http") || !isLoopback(address) || !isLoopback(server)) {
			return fmt.Errorf("signing in to %s would go through %.100q, and takes https:// on another machine", hostOf(server), origin)
		}
	}
	return nil
}

func isLoopback(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname())
	return ip.IsLoopback() || strings.HasSuffix("."+strings.ToLower(parsed.Hostname()), ".localhost")
}
