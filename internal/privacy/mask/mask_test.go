package mask

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

func setOf(pairs ...string) *Set {
	var s Set
	for i := 0; i < len(pairs); i += 2 {
		s.Add(pairs[i], pairs[i+1])
	}
	return &s
}

func TestText(t *testing.T) {
	const pem = "-----BEGIN KEY-----\r\n  MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\r\nshort\r\n"
	for _, c := range []struct {
		name       string
		set        *Set
		text, want string
	}{
		{"nil", nil, "abcd", "abcd"},
		{"zero", &Set{}, "abcd", "abcd"},
		{"ends and middle", setOf("a", "hunter2"), "hunter2 x hunter2hunter2", "[secret:a] x [secret:a][secret:a]"},
		{"near miss", setOf("a", "hunter2"), "hunter3 Hunter2 hunter", "hunter3 Hunter2 hunter"},
		{"too short", setOf("a", "abc"), "abc abc", "abc abc"},
		{"longest wins", setOf("a", "abcd", "b", "abcdef", "c", "cdef"), "abcdef abcde", "[secret:b] [secret:a]e"},
		{"overlap", setOf("a", "abcdef", "b", "defghi"), "abcdefghi", "[secret:a][secret:b]"},
		{"overlap with itself", setOf("a", "aaaa"), "baaaaaaab", "b[secret:a]b"},
		{"name", setOf("my \"clé\"\\]<\n", "hunter2"), "hunter2", "[secret:my _clé_____]"},
		{"value within its marker", setOf("token", "secret", "b", "token"), "secret token", "[secret:token] [secret:b]"},
		{"pasted with a newline", setOf("a", "hunter2\n"), "=hunter2;", "=[secret:a];"},
		{"lines", setOf("a", pem), "2: MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n3: short", "2: [secret:a]\n3: short"},
		{"JavaScript's JSON", setOf("a", "<\"\\u003c\u2028&>"), "<\\\"\\\\u003c\u2028&>", "[secret:a]"},
		{"encodeURIComponent", setOf("a", "a b!(é)/"), "a%20b!(%C3%A9)%2F", "[secret:a]"},
		{"bytes that are not text", setOf("a", "\x00\xff\xfe\x00"), "\xff\x00\xff\xfe\x00\x80", "\xff[secret:a]\x80"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := c.set.Text(c.text); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if again := c.set.Text(c.want); again != c.want {
				t.Errorf("masking again gave %q", again)
			}
			data := []byte(c.text)
			if got := c.set.Bytes(data); string(got) != c.want || string(data) != c.text {
				t.Errorf("Bytes gave %q and left %q", got, data)
			}
		})
	}
}

func TestEmptyAndLongest(t *testing.T) {
	var none *Set
	none.Add("a", "abcd")
	if !none.Empty() || !setOf("a", "abc").Empty() || setOf("a", "abcd").Empty() {
		t.Error("only a set with a value of four bytes has something to mask")
	}
	if got := setOf("a", "<<<<").Longest(); got != len(`\u003c`)*4 {
		t.Errorf("Longest is %d", got)
	}
}

func TestEverySpellingIsMasked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringN(Shortest, 40, -1).Filter(func(v string) bool { return len(strings.TrimSpace(v)) >= Shortest }).Draw(t, "value")
		s := setOf("a", value)
		quoted, _ := json.Marshal(value)
		for _, spelling := range []string{
			value, string(quoted[1 : len(quoted)-1]), url.QueryEscape(value),
			base64.StdEncoding.EncodeToString([]byte(value)), base64.RawURLEncoding.EncodeToString([]byte(value)),
		} {
			if got := s.Text(spelling); got != "[secret:a]" {
				t.Fatalf("%q became %q", spelling, got)
			}
		}
	})
}

func TestValueInsideLongerBase64(t *testing.T) {
	s := setOf("a", "correct horse")
	for _, user := range []string{"ab:", "abc:", "abcd:"} {
		got := s.Text(base64.StdEncoding.EncodeToString([]byte(user + "correct horse!")))
		if before, after, found := strings.Cut(got, "[secret:a]"); !found || len(before) > 7 || len(after) > 4 {
			t.Errorf("after %q: %q", user, got)
		}
	}
}

// The bytes that remain are exactly those that a plain search finds in no value.
func TestAgreesWithPlainSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.StringMatching(`[01]{4,9}`), 1, 6).Draw(t, "values")
		text := rapid.StringMatching(`[01]{0,200}`).Draw(t, "text")
		var s Set
		want := []byte(text)
		for _, value := range values {
			s.Add("a", value)
			for at := range len(text) {
				if strings.HasPrefix(text[at:], value) {
					clear(want[at : at+len(value)])
				}
			}
		}
		want = bytes.ReplaceAll(want, []byte{0}, nil)
		if got := strings.ReplaceAll(s.Text(text), "[secret:a]", ""); got != string(want) {
			t.Fatalf("%q remains, want %q", got, want)
		}
	})
}

// Comparing afresh at each position would take 10^11 steps here.
func TestLongNearMisses(t *testing.T) {
	value, lead := strings.Repeat("a", 64<<10)+"b", strings.Repeat("a", 2<<20)
	if setOf("a", value).Text(lead+value) != lead+"[secret:a]" {
		t.Error("the value at the end was not the one thing masked")
	}
}

func TestKeepsNoValue(t *testing.T) {
	if dump := fmt.Sprintf("%v", setOf("a", "hunter2")); strings.Contains(dump, "hunt") || !strings.Contains(dump, Marker) {
		t.Error("the set should hold the marker and nothing of the value")
	}
}

func TestConcurrentUse(t *testing.T) {
	var (
		s     Set
		group sync.WaitGroup
	)
	for n := range 8 {
		group.Go(func() {
			value := fmt.Sprint("value-", n)
			s.Add("a", value)
			if got := s.Text(value); got != "[secret:a]" {
				t.Errorf("got %q", got)
			}
		})
	}
	group.Wait()
}
