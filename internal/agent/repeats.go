package agent

import (
	"strconv"
	"strings"

	"alcove/internal/agent/transcript"
)

const (
	warnAtRepeats = 2
	stopAtRepeats = 4
	// stopAtFailures ends a turn whose calls all differ and all fail.
	stopAtFailures = 8

	repeatWarning = "\nYou have made this same call before. Do something different, or answer."
)

// countRepeats measures how stuck a turn is at its last result: how often that call has given that result, and
// how many calls in a row have failed. Looking again after a change, a compaction or a retry is no repeat.
func countRepeats(entries []transcript.Entry) (repeats, failures int) {
	calls := map[string]string{}
	looks, changes := map[string]int{}, map[string]int{}
	var lastRun, lastKey string
	for _, entry := range transcript.SinceRequest(entries) {
		for _, call := range entry.Calls {
			calls[call.ID] = call.Name + string(call.Args)
		}
		if entry.Kind == transcript.Compaction || len(entry.Diffs) > 0 {
			clear(looks)
		}
		if entry.About == transcript.AboutRetry {
			clear(looks)
			clear(changes)
			failures = 0
		}
		if entry.Kind != transcript.Result {
			continue
		}
		counts, key := looks, calls[entry.CallID]+strings.TrimSuffix(entry.Text, repeatWarning)
		if len(entry.Diffs) > 0 {
			counts, key = changes, calls[entry.CallID]
		}
		// A command prints other times on each run, so straight after itself only its status tells them apart.
		run := ""
		if entry.Run != nil {
			if run = calls[entry.CallID] + strconv.Itoa(entry.Run.Status); run == lastRun {
				key = lastKey
			}
		}
		lastRun, lastKey = run, key
		counts[key]++
		if repeats, failures = counts[key], failures+1; entry.OK {
			failures = 0
		}
	}
	return repeats, failures
}

// Text is going round in circles when its last repeatLength bytes repeat at most maxRepeatPeriod of them.
const (
	repeatLength    = 2400
	maxRepeatPeriod = 400
)

func repeatsItself(text string) bool {
	if len(text) < repeatLength {
		return false
	}
	tail := text[len(text)-repeatLength:]
	for period := 1; period <= maxRepeatPeriod; period++ {
		if tail[period:] == tail[:len(tail)-period] {
			return true
		}
	}
	return false
}
