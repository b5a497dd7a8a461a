// Package address reads the URL of a server. It stands in for net/url and net/netip, which would add 35 KB to the core.
package address

import (
	"strconv"
	"strings"
)

// URL is an address of the form scheme://host. Scheme and Host are in lower case.
type URL struct {
	Scheme  string
	Host    string // with its port, and an IPv6 literal in brackets
	Path    string // escaped
	Query   string
	HasUser bool
}

const (
	unreserved = "-_.~"
	subDelims  = "!$&'()*+,;="
)

// Parse refuses what net/url refuses, and also an address with no scheme, no host, or an escape in its host.
func Parse(text string) (_ URL, ok bool) {
	text, fragment, _ := strings.Cut(text, "#")
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r == 0x7f }) {
		return URL{}, false
	}
	text, query, _ := strings.Cut(text, "?")
	scheme, rest, _ := strings.Cut(text, "://")
	authority, _, _ := strings.Cut(rest, "/")
	path := rest[len(authority):]
	at := strings.LastIndexByte(authority, '@')
	user, host := authority[:at+1], authority[at+1:]
	if !isScheme(scheme) || !isHost(host) || !madeOf(user, unreserved+subDelims+":%@") ||
		!escapesAreWhole(user) || !escapesAreWhole(path) || !escapesAreWhole(fragment) {
		return URL{}, false
	}
	path = Escape(path, unreserved+subDelims+":@[]/%")
	return URL{strings.ToLower(scheme), strings.ToLower(host), path, query, at >= 0}, true
}

// Origin is scheme://host[:port].
func (u URL) Origin() string { return u.Scheme + "://" + u.Host }

// Hostname is the host without its port or brackets.
func (u URL) Hostname() string {
	name, _ := cutPort(u.Host)
	return strings.Trim(name, "[]")
}

// Port is empty if the address names none.
func (u URL) Port() string {
	_, port := cutPort(u.Host)
	return port
}

func cutPort(host string) (name, port string) {
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		return host[:colon], host[colon+1:]
	}
	return host, ""
}

func isScheme(scheme string) bool {
	return scheme != "" && isLetter(scheme[0]) && madeOf(scheme, "+-.")
}

func isHost(host string) bool {
	name, port := cutPort(host)
	if name == "" || strings.Trim(port, "0123456789") != "" {
		return false
	}
	if name[0] == '[' && name[len(name)-1] == ']' {
		_, ok := parseIPv6(name[1 : len(name)-1])
		return ok
	}
	return !strings.ContainsFunc(name, func(r rune) bool { return r < 0x80 && !isAmong(byte(r), unreserved+subDelims+`<>"`) })
}

func escapesAreWhole(text string) bool {
	for _, after := range strings.Split(text, "%")[1:] {
		if _, err := strconv.ParseUint(after[:min(2, len(after))], 16, 8); err != nil || len(after) < 2 {
			return false
		}
	}
	return true
}

// PathEscape makes text one segment of a path.
func PathEscape(text string) string { return Escape(text, unreserved+"$&+=:@") }

// QueryEscape makes text one name or value of a query.
func QueryEscape(text string) string {
	return strings.ReplaceAll(Escape(text, unreserved+" "), " ", "+")
}

// Escape percent-encodes every byte but ASCII letters, digits and those in keep.
func Escape(text, keep string) string {
	const hex = "0123456789ABCDEF"
	escaped := make([]byte, 0, len(text))
	for _, b := range []byte(text) {
		if isAmong(b, keep) {
			escaped = append(escaped, b)
		} else {
			escaped = append(escaped, '%', hex[b>>4], hex[b&15])
		}
	}
	return string(escaped)
}

func madeOf(text, marks string) bool { return Escape(text, marks) == text }

func isAmong(b byte, marks string) bool {
	return isLetter(b) || '0' <= b && b <= '9' || strings.IndexByte(marks, b) >= 0
}

func isLetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
