package connector

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"alcove/internal/connector/connectorapi"
	"alcove/internal/llm"
	"alcove/internal/workspace/text"
)

// beginSignIn prepares OAuth's authorization code flow, with PKCE.
func beginSignIn(net *network, client connectorapi.Client) (none connectorapi.SignIn, _ error) {
	// A request without a token draws the challenge. The usual places serve where there is none, or the page cannot see it.
	denial, _ := errors.AsType[deniedError]((&session{net, connectorapi.Usage{URL: client.Server}}).open())
	guarded, signer, err := discover(net, client.Server, denial.challenge["resource_metadata"])
	if err != nil {
		return none, err
	}
	scopes := strings.Fields(cmp.Or(denial.challenge["scope"], strings.Join(guarded.Scopes, " ")) + " " + client.Scope)
	if len(scopes) > 0 && slices.Contains(signer.Scopes, "offline_access") { // alone, it would replace the default scopes
		scopes = append(scopes, "offline_access")
	}
	slices.Sort(scopes)
	key := connectorapi.Key{
		Server: client.Server, Resource: guarded.Resource, TokenURL: signer.TokenURL, ClientID: client.ID, Scope: strings.Join(slices.Compact(scopes), " "),
	}
	if key.ClientID == "" {
		if err := register(net, signer, client.Redirect, &key); err != nil {
			return none, err
		}
	}
	signIn := connectorapi.SignIn{
		Redirect: client.Redirect, State: net.random("state"), Verifier: net.random("verifier"),
		Issuer: signer.Issuer, NamesIssuer: signer.NamesItself, Key: key,
	}
	address, err := url.Parse(signer.AuthorizeURL)
	if err != nil {
		return none, err
	}
	query := address.Query()
	for name, value := range map[string]string{
		"response_type": "code", "client_id": key.ClientID, "redirect_uri": client.Redirect, "state": signIn.State, "scope": key.Scope,
		"code_challenge": digest(signIn.Verifier), "code_challenge_method": "S256", "resource": key.Resource,
	} {
		if value != "" {
			query.Set(name, value)
		}
	}
	address.RawQuery = query.Encode()
	signIn.Address = address.String()
	return signIn, nil
}

// register gets a client's id (RFC 7591).
func register(net *network, signer issuer, redirect string, key *connectorapi.Key) error {
	byHand := "Register " + redirect + " with it yourself, and add the connector with the client ID that you get, or with a token"
	if signer.RegisterURL == "" {
		return fmt.Errorf("%s does not let a program register itself. %s", hostOf(signer.Issuer), byHand)
	}
	kind := "web"
	if isLoopback(redirect) {
		kind = "native"
	}
	response, err := net.do(request("POST", signer.RegisterURL, map[string]string{"Content-Type": "application/json", "Accept": "application/json"}, text.JSON(object{
		"client_name": "Alcove", "application_type": kind, "redirect_uris": []string{redirect}, "token_endpoint_auth_method": "none",
		"grant_types": []string{"authorization_code", "refresh_token"}, "response_types": []string{"code"},
	})))
	if err != nil {
		return err
	}
	var client struct {
		ID     string `json:"client_id"`
		Secret string `json:"client_secret"`
		Method string `json:"token_endpoint_auth_method"`
	}
	if response.Status/100 != 2 || json.Unmarshal(response.Body, &client) != nil || client.ID == "" {
		return fmt.Errorf("%w. %s", unexpected(signer.RegisterURL, response), byHand)
	}
	if key.ClientID = client.ID; client.Method != "none" {
		key.ClientSecret, key.SecretInHeader = client.Secret, client.Secret != "" && client.Method != "client_secret_post"
	}
	return nil
}

func getKey(net *network, signIn connectorapi.SignIn) (connectorapi.Key, error) {
	if signIn.State == "" {
		return exchange(net, signIn.Key, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {signIn.Key.Refresh}})
	}
	code, err := codeOf(signIn)
	if err != nil {
		return connectorapi.Key{}, err
	}
	return exchange(net, signIn.Key, url.Values{
		"grant_type": {"authorization_code"}, "code": {code}, "redirect_uri": {signIn.Redirect}, "code_verifier": {signIn.Verifier},
	})
}

// codeOf checks that the user has come back from this sign-in, and from the server that they were sent to (RFC 9207).
func codeOf(signIn connectorapi.SignIn) (string, error) {
	returned, err := url.Parse(strings.TrimSpace(signIn.Returned))
	if err != nil || returned.Query().Get("state") != signIn.State {
		return "", errors.New("that is not the end of this sign-in; sign in again")
	}
	switch query := returned.Query(); {
	case (signIn.NamesIssuer || query.Has("iss")) && query.Get("iss") != signIn.Issuer:
		return "", fmt.Errorf("the sign-in came back from another server than %s, so it was not used", hostOf(signIn.Issuer))
	case query.Get("code") == "":
		return "", fmt.Errorf("%s did not sign you in: %.300q", hostOf(signIn.Issuer), cmp.Or(query.Get("error_description"), query.Get("error")))
	default:
		return query.Get("code"), nil
	}
}

func exchange(net *network, key connectorapi.Key, form url.Values) (connectorapi.Key, error) {
	header := map[string]string{"Content-Type": "application/x-www-form-urlencoded", "Accept": "application/json"}
	form.Set("resource", key.Resource)
	if key.SecretInHeader {
		header["Authorization"] = "Basic " + base64.StdEncoding.EncodeToString([]byte(url.QueryEscape(key.ClientID)+":"+url.QueryEscape(key.ClientSecret)))
	} else if form.Set("client_id", key.ClientID); key.ClientSecret != "" {
		form.Set("client_secret", key.ClientSecret)
	}
	response, err := net.do(request("POST", key.TokenURL, header, form.Encode()))
	if err != nil {
		return key, err
	}
	var given struct {
		Access      string      `json:"access_token"`
		Refresh     string      `json:"refresh_token"`
		Seconds     json.Number `json:"expires_in"`
		Error       string      `json:"error"`
		Description string      `json:"error_description"`
	}
	_ = json.Unmarshal(response.Body, &given) // no message quotes the body, which may hold a token
	switch {
	case given.Error != "" && response.Status < 429 && form.Has("refresh_token"):
		return key, connectorapi.ErrSignedOut
	case given.Access == "" || !llm.ValidKey(given.Access):
		return key, fmt.Errorf("%s gave no token, with status %d: %.300q", hostOf(key.TokenURL), response.Status, cmp.Or(given.Description, given.Error))
	}
	key.Access, key.Refresh, key.Expires = given.Access, cmp.Or(given.Refresh, key.Refresh), 0
	if seconds, _ := given.Seconds.Int64(); seconds > 0 {
		key.Expires = net.now + seconds
	}
	return key, nil
}
