package address

import (
	"strconv"
	"strings"
)

// IP is the 4 or 16 bytes of a numeric host. An IPv4 address that was written as IPv6 has 4.
type IP string

const mappedPrefix = "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\xff\xff"

// ParseIP reads a Hostname. It takes only the plain forms: no octal, no short IPv4, no zone.
func ParseIP(host string) (_ IP, ok bool) {
	if ip, ok := parseIPv4(host); ok {
		return IP(ip), true
	}
	ip, ok := parseIPv6(host)
	return IP(strings.TrimPrefix(ip, mappedPrefix)), ok
}

// IsPublic is false of loopback, private, link-local, multicast, broadcast and unspecified addresses.
func (ip IP) IsPublic() bool {
	first, second := ip[0], ip[1]
	switch {
	case strings.Trim(string(ip), "\x00") == "":
		return false
	case len(ip) == 4:
		private := first == 10 || first == 172 && second&0xf0 == 16 || first == 192 && second == 168
		linkLocal := first == 169 && second == 254
		return !private && !linkLocal && first != 127 && first&0xf0 != 224 && ip != "\xff\xff\xff\xff"
	}
	loopback, linkLocal := strings.TrimLeft(string(ip), "\x00") == "\x01", first == 0xfe && second&0xc0 == 0x80
	return !loopback && !linkLocal && first&0xfe != 0xfc && first != 0xff
}

func parseIPv4(text string) (_ string, ok bool) {
	var ip []byte
	for field := range strings.SplitSeq(text, ".") {
		value, err := strconv.ParseUint(field, 10, 8)
		if err != nil || len(field) > 1 && field[0] == '0' {
			return "", false
		}
		ip = append(ip, byte(value))
	}
	return string(ip), len(ip) == 4
}

func parseIPv6(text string) (_ string, ok bool) {
	before, after, elided := strings.Cut(text, "::")
	head, headOK := parseGroups(before, !elided)
	tail, tailOK := parseGroups(after, true)
	gap := 16 - len(head) - len(tail)
	if !headOK || !tailOK || gap < 0 || elided != (gap > 0) {
		return "", false
	}
	return head + strings.Repeat("\x00", gap) + tail, true
}

// parseGroups reads groups of hexadecimal digits. The address's last may be IPv4.
func parseGroups(text string, endsAddress bool) (_ string, ok bool) {
	if text == "" {
		return "", true
	}
	var ip []byte
	groups := strings.Split(text, ":")
	for i, group := range groups {
		if four, ok := parseIPv4(group); ok && endsAddress && i == len(groups)-1 {
			return string(ip) + four, true
		}
		value, err := strconv.ParseUint(group, 16, 16)
		if err != nil || len(group) > 4 {
			return "", false
		}
		ip = append(ip, byte(value>>8), byte(value))
	}
	return string(ip), true
}
