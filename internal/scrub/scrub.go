// Package scrub masks secrets where plain replacement is not enough: inside JSON, and beside a cut.
package scrub

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"alcove/internal/mask"
)

// protocolKeys hold a provider's own words and encoded bytes. A secret may well be "user", or turn up in base64.
var protocolKeys = strings.Fields(`role type model id name url data images signature thought_signature media_type ` +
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

const (
	ellipsis = "…"
	// clipMark starts what text.Clip puts at a cut.
	clipMark   = ellipsis + " ["
	delimiters = " \t\n\"'`"
)

// Clipped masks a text in which a module has already shortened lines. Part of a value cannot be recognised,
// so the word that each cut went through is dropped.
func Clipped(masks *mask.Set, text string) string {
	parts := strings.Split(masks.Text(text), clipMark)
	for i := range len(parts) - 1 {
		parts[i] = dropLastWord(parts[i], masks.Longest())
	}
	return strings.Join(parts, clipMark)
}

// Excerpt is Clipped for a search's line, which has an ellipsis at each end that was cut.
func Excerpt(masks *mask.Set, line string) string {
	line = masks.Text(line)
	if rest, cut := strings.CutSuffix(line, ellipsis); cut {
		line = dropLastWord(rest, masks.Longest()) + ellipsis
	}
	if rest, cut := strings.CutPrefix(line, ellipsis); cut {
		word := min(strings.IndexAny(rest+" ", delimiters), masks.Longest())
		line = ellipsis + strings.ToValidUTF8(rest[word:], "")
	}
	return line
}

func dropLastWord(text string, most int) string {
	return strings.ToValidUTF8(text[:max(strings.LastIndexAny(text, delimiters)+1, len(text)-most)], "")
}
