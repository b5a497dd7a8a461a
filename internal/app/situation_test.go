package app_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"alcove/internal/agent/transcript"
	"alcove/internal/automation"
)

func TestTheModelIsToldTheLocalDateOnceADay(t *testing.T) {
	w := newWorld(t, files{"a": ""}, finished, finished, finished)
	var now atomic.Int64
	now.Store(time.Date(2027, 3, 1, 23, 30, 0, 0, time.UTC).UnixMilli())
	w.clock = automation.Clock{Now: now.Load, Offset: func(int64) int64 { return time.Hour.Milliseconds() }}
	c := w.open("ask")
	c.say("One")(transcript.Done)
	c.say("Two")(transcript.Done)
	now.Add(24 * time.Hour.Milliseconds())
	c.say("Three")(transcript.Done)
	w.told(1, "Today is Tuesday, 2027-03-02.")
	w.told(2, "!Today")
	w.told(3, "Today is Wednesday, 2027-03-03.")
	if requests := w.model.Requests(); fmt.Sprint(requests[2].Messages[:2]) != fmt.Sprint(requests[0].Messages) {
		t.Error("a new day rewrites the start of the prompt")
	}
}

func TestTheModelIsToldTheSelectionWithoutItsSecrets(t *testing.T) {
	const source = "first = 1\npassword = \"Zx8kQ2vLp9wRt4\"\nthird = 3\n"
	w := newWorld(t, files{"a.py": source, ".env": "MODE=canary\n", "long.txt": strings.Repeat("a line of some length\n", 5000)})
	c := w.open("ask")
	for i, one := range []struct {
		open object
		want []string
	}{
		{object{"path": "a.py"}, []string{`has "a.py" open`, "!first ="}},
		{object{"path": "a.py", "first": 2, "last": 3}, []string{"2\tpassword = \"[secret:", "3\tthird", "!first =", "!Zx8k"}},
		{object{"path": "a.py", "first": 2, "last": 2, "words": "kQ2vL"}, []string{"2\tpassword", "!kQ2vL"}},
		{object{"path": "a.py", "first": 3, "last": 3, "words": "thi"}, []string{`selected "thi"`}},
		{object{"path": "a.py", "first": 1, "last": 2, "unsaved": "new = 0\ntoken = \"Hq7Lm3Vb9Tz2Xw5\"\n"}, []string{"unsaved", "1\tnew = 0", "!Hq7L"}},
		{object{"path": ".env", "first": 1, "last": 1, "words": "canary"}, []string{"not shown", "!canary"}},
		{object{"path": ".env", "first": 1, "last": 1, "unsaved": "MODE=canary\n"}, []string{"not shown", "!canary"}},
		{object{"path": "long.txt", "first": 1, "last": 5000}, []string{"goes on below line 3", "!400\t"}},
		{object{"path": "gone.txt", "first": 1, "last": 1}, []string{"not shown"}},
	} {
		w.model.Add(finished)
		c.do("prompt", object{"text": "Explain this", "open": one.open}, nil)
		w.told(i+1, one.want...)
	}
}
