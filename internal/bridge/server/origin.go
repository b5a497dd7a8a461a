package server

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
)

// maxRefusals keeps other sites from filling the terminal.
const maxRefusals = 32

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// ParseOrigin turns the address of a page into the Origin that a browser sends for it.
func ParseOrigin(page string) (string, error) {
	const hostLetters = "abcdefghijklmnopqrstuvwxyz0123456789.-_:[]"
	parsed, err := url.Parse(strings.ToLower(page))
	if err != nil || defaultPorts[parsed.Scheme] == "" || parsed.User != nil || parsed.Hostname() == "" || strings.Trim(parsed.Host, hostLetters) != "" {
		return "", fmt.Errorf("%q is not the address of one page, such as https://alcove.example", page)
	}
	return parsed.Scheme + "://" + strings.TrimSuffix(parsed.Host, defaultPorts[parsed.Scheme]), nil
}

// ParseAddress gives an address to listen on that no other computer can reach. It asks no resolver.
func ParseAddress(text string) (netip.AddrPort, error) {
	literal := text
	if host, port, err := net.SplitHostPort(text); err == nil && strings.EqualFold(host, "localhost") {
		literal = net.JoinHostPort("127.0.0.1", port)
	}
	address, err := netip.ParseAddrPort(literal)
	if err != nil || !address.Addr().IsLoopback() {
		return netip.AddrPort{}, fmt.Errorf("%q is not a loopback HOST:PORT, such as 127.0.0.1:8765; the bridge serves this machine only", text)
	}
	return address, nil
}

// isLoopbackHost takes any port, so that a forwarded one works. A name that merely resolves to loopback fails.
func isLoopbackHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, _ := netip.ParseAddr(name)
	return address.IsLoopback() || strings.EqualFold(name, "localhost")
}

// logRefusal names each origin once, since a page tries again and again.
func (h *Handler) logRefusal(origin string) {
	const longest = 300
	line := fmt.Sprintf("Refused a request from %.*q.", longest, origin)
	if parsed, _ := ParseOrigin(origin); parsed == origin && origin != "" && len(origin) <= longest {
		line = "Refused a page at " + origin + ". If that is your Alcove, start the bridge with --origin " + origin
	}
	h.mu.Lock()
	fresh := !h.refused[line] && len(h.refused) < maxRefusals
	if fresh {
		h.refused[line] = true
		if len(h.refused) == maxRefusals {
			line += "\nFurther refusals are not shown."
		}
	}
	h.mu.Unlock()
	if fresh {
		h.options.Log(line)
	}
}
