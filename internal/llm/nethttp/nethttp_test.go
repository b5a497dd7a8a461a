package nethttp

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"alcove/internal/llm"
)

func TestTransport(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/old" {
			http.Redirect(w, r, "/new", http.StatusTemporaryRedirect)
			return
		}
		if !r.Close {
			t.Error("the connection would be used again")
		}
		w.Header().Set("X-Seen", r.Header.Get("Authorization"))
		_, _ = io.Copy(w, r.Body)
	}))
	defer server.Close()
	request := llm.HTTPRequest{Method: "POST", URL: server.URL + "/old", Header: map[string]string{"Authorization": "k"}, Body: []byte("hi")}
	response, err := Transport{}.Do(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	if body, _ := io.ReadAll(response.Body); string(body) != "hi" || response.Header["x-seen"] != "k" {
		t.Errorf("after a redirect within the server: %q, %v", body, response.Header)
	}
	_ = response.Body.Close()

	server.Close()
	if _, err := (Transport{}).Do(t.Context(), request); !errors.Is(err, llm.ErrUnreachable) {
		t.Errorf("a stopped server gave %v", err)
	}
}
