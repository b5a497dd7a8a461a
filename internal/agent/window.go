package agent

import (
	"cmp"
	"fmt"
	"slices"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
)

// DefaultWindow is assumed where neither the user nor the server gives a size.
const DefaultWindow = 32768

const (
	// bytesPerToken is on the low side for prose, as code and numbered lines are.
	bytesPerToken      = 3
	proseBytesPerToken = 4
	// messageTokens is what a chat template puts around each message or tool.
	messageTokens = 12
)

// measure notes and shows how full the window is.
func (t *Turn) measure() {
	t.fill = &transcript.Fill{Used: t.used(t.Log.Entries()), Window: t.window}
	t.Watcher.Fill(t.fill)
}

// WindowOf takes the smaller of the user's size and the server's, where both are known.
func WindowOf(chosen, reported int) int {
	if chosen > 0 && reported > 0 {
		return min(chosen, reported)
	}
	return cmp.Or(max(chosen, reported, 0), DefaultWindow)
}

func estimate(request llm.Request) int {
	bytes := len(request.System)
	for _, spec := range request.Tools {
		bytes += len(fmt.Sprint(spec))
	}
	for _, message := range request.Messages {
		bytes += len(message.Text) + len(message.Images)*llm.ImageTokens*bytesPerToken
		for _, call := range message.Calls {
			bytes += len(call.Name) + len(call.Args) + messageTokens*bytesPerToken
		}
	}
	return bytes/bytesPerToken + messageTokens*(len(request.Messages)+len(request.Tools))
}

// used is the size of the prompt for these entries: the estimate, scaled by how far it was off the last
// time that the server gave a count.
func (t *Turn) used(entries []transcript.Entry) int {
	counted, expected := t.calibration(entries)
	return t.size(entries) * counted / expected
}

func (t *Turn) size(entries []transcript.Entry) int {
	return estimate(t.guide.Request(transcript.Project(entries).Messages))
}

// calibration is the server's latest count that can be trusted, and the estimate of the same prompt.
func (t *Turn) calibration(entries []transcript.Entry) (counted, expected int) {
	for i, entry := range slices.Backward(entries) {
		if counted = entry.Usage.Prompt; entry.Kind == transcript.Assistant && counted > 0 {
			if expected = t.size(entries[:i]); !undercounted(counted, expected) {
				return counted, expected
			}
			break
		}
	}
	return 1, 1
}

// undercounted reports a count so far below the estimate that the server must have dropped part of the prompt.
func undercounted(counted, expected int) bool { return counted > 0 && counted < expected*2/5 }
