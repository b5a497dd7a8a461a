package llm

import (
	"strings"
	"testing"
)

func TestNormalBaseURL(t *testing.T) {
	for typed, want := range map[string]string{
		"localhost:8080\n":                         "http://localhost:8080/v1",
		"192.168.1.5:11434/":                       "http://192.168.1.5:11434/v1",
		"[::1]:1234/v1/":                           "http://[::1]:1234/v1",
		"box.local:8000/v1/models":                 "http://box.local:8000/v1",
		"API.example.com":                          "https://api.example.com/v1",
		"HTTP://example.com/#/chat":                "http://example.com/v1",
		"example.com/api/v1/chat/completions/":     "https://example.com/api/v1",
		"https://example.com/v1beta/openai/":       "https://example.com/v1beta/openai",
		"https://example.com:444/chat/completions": "https://example.com:444/v1",
	} {
		got, err := NormalBaseURL(typed)
		if again, _ := NormalBaseURL(got); got != want || again != want {
			t.Errorf("%q gave %q, then %q, %v", typed, got, again, err)
		}
	}
	for _, typed := range []string{"", "a b", "ftp://example.com", "file:///x", "javascript:alert(1)", "tab:/v1",
		"http://me:secret@example.com", "me:secret@example.com", "example.com/v1?key=secret", "localhost:port"} {
		if got, err := NormalBaseURL(typed); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gave %q, %v", typed, got, err)
		}
	}
}

func TestOrigin(t *testing.T) {
	for address, want := range map[string]string{
		"HTTPS://API.Example.com:444/v1?x": "https://api.example.com:444",
		"http://localhost@example.com/":    "http://example.com",
		"http://[::1]:8080":                "http://[::1]:8080",
		`http://example.com\@localhost/`:   "",
		"tab:/v1":                          "",
		"example.com":                      "",
	} {
		if got := Origin(address); got != want {
			t.Errorf("%q gave %q, want %q", address, got, want)
		}
	}
}
