package llm

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// This file reads what a server says of an account's limits.

const maxRetryAfter = 24 * time.Hour

// isOutOfQuota tells an empty account from a rate limit, although most providers give both the status 429.
// Gemini words its limit for a minute as OpenAI does an empty account, so the codes decide.
func isOutOfQuota(status int, lowerBody string) bool {
	return status == 402 || containsAny(lowerBody, "insufficient_quota", "credit balance is too low") ||
		status == 429 && strings.Contains(lowerBody, "perday")
}

func busyMessage(wait time.Duration) string {
	const trouble = "The server is busy, or the account is at its limit. "
	if wait == 0 {
		return trouble + "Try again later."
	}
	return trouble + "It asks you to wait " + InWords(wait) + " before you try again."
}

func retryAfter(header map[string]string) time.Duration {
	var seconds float64
	if millis, err := strconv.ParseFloat(header["retry-after-ms"], 64); err == nil {
		seconds = millis / 1000
	} else if date, err := time.Parse(time.RFC1123, header["retry-after"]); err == nil {
		seconds = time.Until(date).Seconds()
	} else {
		seconds, _ = strconv.ParseFloat(header["retry-after"], 64)
	}
	return boundedWait(seconds)
}

// statedWait finds the wait in an error's body. Gemini gives it only there, and a page sees no header that CORS does not expose.
func statedWait(lowerBody string) time.Duration {
	for _, marker := range []string{`"retrydelay"`, "try again in ", "retry in ", "retry after "} {
		_, rest, _ := strings.Cut(lowerBody, marker)
		var amount, unit string
		_, _ = fmt.Sscan(strings.TrimLeft(rest, `: "`), &amount, &unit)
		amount, _, _ = strings.Cut(amount, `"`)
		for _, name := range []string{"second", "minute", "hour"} {
			if _, err := strconv.ParseFloat(amount, 64); err == nil && strings.HasPrefix(unit, name) {
				amount += name[:1]
			}
		}
		if wait, err := time.ParseDuration(strings.TrimRight(amount, ".,")); err == nil {
			return boundedWait(wait.Seconds())
		}
	}
	return 0
}

func boundedWait(seconds float64) time.Duration {
	if seconds > 0 {
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	return 0
}
