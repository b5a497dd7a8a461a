package connectortest

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"testing"
)

// Issuer signs in whoever comes. It checks PKCE, the redirect and the resource, and takes a code or a refresh token once.
type Issuer struct {
	URL string
	// Metadata replaces parts of what it says of itself. Set it before the first request.
	Metadata map[string]any

	mu        sync.Mutex
	redirects map[string]string     // by client
	grants    map[string]url.Values // by code or refresh token
	resources map[string]string     // by access token
}

// StartIssuer serves, also to pages, until the test ends.
func StartIssuer(t testing.TB) *Issuer {
	i := &Issuer{redirects: map[string]string{}, grants: map[string]url.Values{}, resources: map[string]string{}}
	routes := http.NewServeMux()
	for pattern, handle := range map[string]http.HandlerFunc{
		"/.well-known/openid-configuration/tenant": i.describe, "/register": i.register, "/authorize": i.authorize, "/token": i.token,
	} {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			i.mu.Lock()
			defer i.mu.Unlock()
			handle(w, r)
		})
	}
	i.URL = Serve(t, routes, CORS("*", "")) + "/tenant"
	return i
}

func (i *Issuer) describe(w http.ResponseWriter, r *http.Request) {
	root := "http://" + r.Host
	metadata := object{
		"issuer": i.URL, "authorization_endpoint": root + "/authorize", "token_endpoint": root + "/token", "registration_endpoint": root + "/register",
		"code_challenge_methods_supported": []string{"S256"}, "authorization_response_iss_parameter_supported": true,
	}
	maps.Copy(metadata, i.Metadata)
	reply(w, http.StatusOK, metadata)
}

func (i *Issuer) register(w http.ResponseWriter, r *http.Request) {
	var client struct {
		Redirects [1]string `json:"redirect_uris"`
	}
	_ = json.NewDecoder(r.Body).Decode(&client) // then no redirect will match
	id := rand.Text()
	i.redirects[id] = client.Redirects[0]
	reply(w, http.StatusCreated, object{"client_id": id, "token_endpoint_auth_method": "none"})
}

func (i *Issuer) authorize(w http.ResponseWriter, r *http.Request) {
	asked, code := r.URL.Query(), rand.Text()
	if asked.Get("redirect_uri") != i.redirects[asked.Get("client_id")] || asked.Get("code_challenge_method") != "S256" || asked.Get("scope") != "notes" {
		http.Error(w, "bad request", http.StatusBadRequest)
		return
	}
	i.grants[code] = asked
	http.Redirect(w, r, asked.Get("redirect_uri")+"?"+url.Values{"code": {code}, "state": {asked.Get("state")}, "iss": {i.URL}}.Encode(), http.StatusFound)
}

func (i *Issuer) token(w http.ResponseWriter, r *http.Request) {
	grant := r.PostFormValue("code") + r.PostFormValue("refresh_token")
	asked, sum := i.grants[grant], sha256.Sum256([]byte(r.PostFormValue("code_verifier")))
	delete(i.grants, grant)
	same := func(name string) bool { return asked.Get(name) == r.PostFormValue(name) }
	proven := r.PostForm.Has("refresh_token") || base64.RawURLEncoding.EncodeToString(sum[:]) == asked.Get("code_challenge") && same("redirect_uri")
	if asked == nil || !proven || !same("client_id") || !same("resource") {
		reply(w, http.StatusBadRequest, object{"error": "invalid_grant"})
		return
	}
	access, refresh := "issued-"+rand.Text(), "issued-"+rand.Text()
	i.resources[access], i.grants[refresh] = asked.Get("resource"), asked
	reply(w, http.StatusOK, object{"access_token": access, "token_type": "Bearer", "expires_in": 3600, "refresh_token": refresh})
}

func (i *Issuer) accepts(token, resource string) bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.resources[token] == resource
}

// Expire ends every access token, and with forGood every refresh token too.
func (i *Issuer) Expire(forGood bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if clear(i.resources); forGood {
		clear(i.grants)
	}
}

// Visit is the user's part of a sign-in. It gives the address to which they are sent back.
func Visit(t testing.TB, address string) string {
	t.Helper()
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.Header.Get("Location")
}
