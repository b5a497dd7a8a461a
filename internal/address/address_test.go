package address

import (
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var pieces = strings.Split(`http://|HTTPS://|://|/|//|?|#|@|:|::|:80|:x|[|]|[::1]|[::ffff:1.2.3.4]|[1.2.3.4]|%|%2F|%zz|%25|.|`+
	"localhost|Example.COM|127.0.0.1|a_b|é|\xff| |\\|\n|(|\"|<|{|+|~|0|fe80", "|")

func joined(pieces []string, most int, between string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, most), func(parts []string) string { return strings.Join(parts, between) })
}

func compareParse(t rapid.TB, text string) {
	got, ok := Parse(text)
	want, err := url.Parse(text)
	if !ok {
		if err == nil && strings.HasPrefix(want.Scheme, "http") && want.Hostname() != "" && !hasOddHost(text, want) {
			t.Fatalf("%q was refused", text)
		}
		return
	}
	if err != nil {
		t.Fatalf("%q was accepted, but: %v", text, err)
	}
	path, _ := url.PathUnescape(got.Path)
	wasEscaped := strings.Contains(text, want.EscapedPath())
	if got.Scheme != want.Scheme || got.Host != strings.ToLower(want.Host) || got.Port() != want.Port() ||
		got.Hostname() != strings.ToLower(want.Hostname()) || got.Query != want.RawQuery || got.HasUser != (want.User != nil) ||
		path != want.Path || wasEscaped && want.RawPath == "" && got.Path != want.EscapedPath() {
		t.Fatalf("%q gave %+v, want %#v", text, got, want)
	}
}

// hasOddHost is true where net/url accepts an escape, a stray bracket or a second colon, which no server's name has.
func hasOddHost(text string, parsed *url.URL) bool {
	name, _ := cutPort(parsed.Host)
	return !strings.Contains(text, "/"+parsed.Host) && !strings.Contains(text, "@"+parsed.Host) ||
		strings.Contains(name, "%") || name[0] != '[' && strings.ContainsAny(name, "[]:")
}

func compareIP(t rapid.TB, text string) {
	got, ok := ParseIP(text)
	want, err := netip.ParseAddr(text)
	if ok != (err == nil && want.Zone() == "") {
		t.Fatalf("%q: accepted is %v; netip says %v", text, ok, err)
	}
	if ok && (string(got) != string(want.Unmap().AsSlice()) || got.IsPublic() != (want.IsGlobalUnicast() && !want.IsPrivate())) {
		t.Fatalf("%q gave %x, public %v", text, got, got.IsPublic())
	}
}

func compareEscapes(t rapid.TB, text string) {
	if PathEscape(text) != url.PathEscape(text) || QueryEscape(text) != url.QueryEscape(text) {
		t.Fatalf("%q gave %q and %q", text, PathEscape(text), QueryEscape(text))
	}
}

func TestAgreesWithTheStandardLibrary(t *testing.T) {
	octets := strings.Fields("0 1 00 10 16 31 32 127 168 169 172 192 224 240 254 255 256")
	groups := strings.Split("||0|1|ffff|fe80|fec0|fc00|FDFF|ff02|2001|00001|g|8.8.8.8|10.0.0.1", "|")
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			text := joined(pieces, 6, "").Draw(t, "text")
			compareParse(t, text)
			compareParse(t, "http://"+text)
			compareParse(t, "http://host"+text)
			compareEscapes(t, text)
			compareIP(t, joined(octets, 5, ".").Draw(t, "IPv4"))
			compareIP(t, joined(groups, 9, ":").Draw(t, "IPv6"))
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"https://me:pw@Example.com:443/a b/%2f?q#f", "http://[::1]:80/v1", "http://localhost@evil.example",
		"::", "::1", "::ffff:127.0.0.1", "1:2:3:4:5:6:7:8", "1:2:3:4:5:6:7::", "1:2:3:4:5:6:1.2.3.4", "255.255.255.255", "0.0.0.0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		compareParse(t, text)
		compareIP(t, text)
		compareEscapes(t, text)
	})
}
