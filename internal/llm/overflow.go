package llm

import (
	"strconv"
	"strings"
)

// overflowPhrases are how servers say that a prompt does not fit, in lower case.
var overflowPhrases = []string{
	"exceeds the available context", "exceed_context_size", "context size has been exceeded",
	"greater than the context length", "context length of only", "maximum context length", "maximum model length",
	"context_length_exceeded", "exceeds the context", "input token count", "prompt is too long", "exceed context limit",
}

// windowMarkers come just before the real context size in such a complaint.
var windowMarkers = []string{
	"n_ctx", "available context size", "context length of only", "maximum context length is",
	"maximum model length of", "tokens allowed", " > ",
}

func statedWindow(complaint string) int {
	complaint = strings.ToLower(complaint)
	for _, marker := range windowMarkers {
		_, rest, _ := strings.Cut(complaint, marker)
		rest = strings.ReplaceAll(strings.TrimLeft(rest, ` :("`), ",", "")
		if window := leadingNumber(rest); window > 0 {
			return window
		}
	}
	return 0
}

// leadingNumber is the count that text starts with, or 0. fmt.Sscanf would add its whole scanner to the core.
func leadingNumber(text string) int {
	text = strings.TrimLeft(text, " \t")
	number, err := strconv.Atoi(strings.TrimSuffix(text, strings.TrimLeft(text, "0123456789")))
	if err != nil {
		return 0
	}
	return number
}
