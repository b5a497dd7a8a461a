package llm_test

import (
	"strings"
	"testing"
	"time"

	"alcove/internal/llm"
	"alcove/internal/llm/llmtest"
)

func TestAnEmptyAccountIsNotRetried(t *testing.T) {
	for _, step := range []llmtest.Step{
		llmtest.Raw(429, `{"error":{"message":"You exceeded your current quota.","type":"insufficient_quota","code":"insufficient_quota"}}`),
		llmtest.Status(402, "Insufficient Balance"),
		llmtest.Status(400, "Your credit balance is too low to access the Anthropic API."),
		llmtest.Raw(429, `[{"error":{"code":429,"details":[{"violations":[{"quotaId":"GenerateRequestsPerDayPerProjectPerModel-FreeTier"}]},{"retryDelay":"9s"}]}}]`),
	} {
		if got := refusalOf(t, step); got.Cause != llm.CauseQuota || got.Retryable() {
			t.Errorf("%#v", got)
		}
	}
}

func TestARateLimitSaysHowLongToWait(t *testing.T) {
	for _, test := range []struct {
		step llmtest.Step
		wait time.Duration
		says string
	}{
		{llmtest.Status(429, "no", "Retry-After", "3600"), time.Hour, "wait 1 hour "},
		{llmtest.Status(429, "no", "Retry-After", "5400"), 90 * time.Minute, "wait 90 minutes "},
		{llmtest.Status(429, "Please try again in 6m0s. Visit the site."), 6 * time.Minute, "wait 6 minutes "},
		{llmtest.Status(429, "Please retry after 86400 seconds."), 24 * time.Hour, "wait 24 hours "},
		{llmtest.Raw(429, `[{"error":{"message":"You exceeded your current quota.","details":[{"retryDelay": "26s"}]}}]`), 26 * time.Second, "wait 26 seconds "},
		{llmtest.Status(429, "Try again in a while."), 0, "Try again later."},
	} {
		if got := refusalOf(t, test.step); got.Cause != llm.CauseBusy || got.RetryAfter != test.wait || !strings.Contains(got.Message, test.says) {
			t.Errorf("got %#v, want %q", got, test.says)
		}
	}
}
