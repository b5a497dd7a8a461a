// Package jsonmask masks secrets inside JSON, where plain replacement would break it.
package jsonmask

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"alcove/internal/privacy/mask"
)

// protocolKeys hold a provider's own words and encoded bytes. A secret may well be "user", or turn up in base64.
var protocolKeys = strings.Fields(`role type model id name url data images signature thought_signature encrypted_content media_type ` +
	`tool_call_id tool_use_id tool_name grammar required enum`)

// JSON masks the strings of valid JSON and leaves its structure alone: keys, numbers, the values of a provider's
// own keys, and those of the spared keys. It returns raw itself if nothing had to change.
func JSON(masks *mask.Set, raw []byte, spared ...string) []byte {
	if masks.Empty() {
		return raw
	}
	var out []byte
	key, copied := "", 0
	for start := 0; start < len(raw); start++ {
		if raw[start] != '"' {
			continue
		}
		end := stringEnd(raw, start)
		var plain string
		if bytes.HasPrefix(bytes.TrimLeft(raw[end:], " \t\r\n"), []byte(":")) {
			key = string(raw[start+1 : end-1])
		} else if !slices.Contains(protocolKeys, key) && !slices.Contains(spared, key) && json.Unmarshal(raw[start:end], &plain) == nil {
			if masked := masks.Text(plain); masked != plain {
				spelled, _ := json.Marshal(masked) // a string always encodes
				out, copied = append(append(out, raw[copied:start]...), spelled...), end
			}
		}
		start = end - 1
	}
	if out == nil {
		return raw
	}
	return append(out, raw[copied:]...)
}

// stringEnd is the offset after the string that opens at start.
func stringEnd(raw []byte, start int) int {
	for at := start + 1; at < len(raw); at++ {
		switch raw[at] {
		case '\\':
			at++
		case '"':
			return at + 1
		}
	}
	return len(raw)
}

// Value gives a masked copy of a value that survives encoding as JSON.
func Value[T any](masks *mask.Set, value T, spared ...string) (masked T, err error) {
	if masks.Empty() {
		return value, nil
	}
	raw, err := json.Marshal(value)
	clean := JSON(masks, raw, spared...)
	if err != nil || bytes.Equal(raw, clean) {
		return value, err
	}
	err = json.Unmarshal(clean, &masked)
	return masked, err
}
