package llm

import (
	"fmt"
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

// leadingNumber is the count that text starts with, or 0.
func leadingNumber(text string) (number int) {
	_, _ = fmt.Sscanf(text, "%d", &number)
	return number
}
