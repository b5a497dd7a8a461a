package agent

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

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

// Text is going round in circles when its last repeatLength bytes repeat at most maxRepeatPeriod of them. Data, such as
// a matrix of zeros, rightly repeats itself for much longer.
const (
	repeatLength     = 2400
	dataRepeatLength = 64 << 10
	maxRepeatPeriod  = 400
)

func repeatsItself(text string) bool {
	repeats := func(length, period int) bool {
		return len(text) >= length && text[len(text)-length+period:] == text[len(text)-length:len(text)-period]
	}
	for period := 1; period <= maxRepeatPeriod; period++ {
		if repeats(repeatLength, period) {
			return !isData(text[len(text)-2*period:]) || repeats(dataRepeatLength, period)
		}
	}
	return false
}

// isData is true of numbers, cells or rows with hardly any words. Twice holds the repeated piece two times, so that a word
// which its edge cuts is also there whole.
func isData(twice string) bool {
	const maxWords = 2 // as in true and false, or tr and td
	words := strings.FieldsFunc(strings.TrimFunc(twice, unicode.IsLetter), func(r rune) bool { return !unicode.IsLetter(r) })
	slices.Sort(words)
	return len(slices.Compact(words)) <= maxWords && strings.TrimSpace(twice) != "" && strings.ContainsAny(twice, "0123456789,\n")
}
