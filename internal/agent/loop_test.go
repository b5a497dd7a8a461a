package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
)

// calls makes a step with one call, which gets a new id each time that the step is taken.
func calls(name, args string) step {
	count := 0
	return func() (llm.Reply, error) {
		count++
		return llm.Reply{Calls: []llm.Call{{ID: fmt.Sprint(name, args, count), Name: name, Args: json.RawMessage(args)}}}, nil
	}
}

func reads(path string) step { return calls("read", `{"path":"`+path+`"}`) }

func refuses(failure llm.Error) step {
	return func() (llm.Reply, error) { return llm.Reply{}, &failure }
}

func (s *session) kinds() string {
	var kinds []string
	for _, entry := range s.log.Entries() {
		kinds = append(kinds, string(entry.Kind))
	}
	return strings.Join(kinds, " ")
}

func TestACallIsOnRecordBeforeItTakesEffect(t *testing.T) {
	s := newSession(t)
	s.model.steps = []step{deletes("a.txt"), says("Fine.")}
	s.onEntry = func(entry transcript.Entry) {
		if len(entry.Calls) > 0 {
			s.wantFiles("a.txt b.txt")
		} else if entry.Kind == transcript.Result {
			s.wantFiles("b.txt")
		}
	}
	end, err := s.turn().Run(t.Context(), "Delete a")
	s.ends(transcript.Done)(end, err)
	if s.kinds() != "user assistant result assistant end" || !slices.Equal(end.Changes, []transcript.Change{{Path: "a.txt", Status: "deleted"}}) {
		t.Errorf("the log is %q, with the changes %v", s.kinds(), end.Changes)
	}
}

func TestACallThatACrashLeftOpenIsNotRunAgain(t *testing.T) {
	s := newSession(t)
	reply, _ := deletes("a.txt")()
	s.must(s.log.Append(t.Context(), transcript.Entry{Kind: transcript.User, Turn: "crashed", Text: "Delete a"}))
	s.must(s.log.Append(t.Context(), transcript.Entry{Kind: transcript.Assistant, Turn: "crashed", Calls: reply.Calls}))
	s.must(agent.Resume(t.Context(), s.log, s.turn().Env.Journal))
	s.wantFiles("a.txt b.txt")
	if entries := s.log.Entries(); s.kinds() != "user assistant result end" || entries[3].Reason != transcript.Interrupted {
		t.Errorf("the log is %+v", entries)
	}
}

func TestARepeatedCallIsWarnedOfAndThenStopped(t *testing.T) {
	s := newSession(t)
	s.model.steps = slices.Repeat([]step{reads("a.txt")}, 10)
	s.ends(transcript.Looping)(s.turn().Run(t.Context(), "Look"))
	s.wantSent(map[string]int{"<tool>": 3, "same call before": 2})
}

func TestLookingAgainAfterAChangeIsNoRepeat(t *testing.T) {
	s, look := newSession(t), reads("a.txt")
	for i := range 5 {
		s.model.steps = append(s.model.steps, look, calls("append", fmt.Sprintf(`{"path":"b.txt","text":"line %d"}`, i)))
	}
	s.model.steps = append(s.model.steps, says("Fine."))
	s.ends(transcript.Done)(s.turn().Run(t.Context(), "Look"))
	s.wantSent(map[string]int{"<tool>": 10, "same call before": 0})
}

func TestCallsThatAllFailEndTheTurn(t *testing.T) {
	s := newSession(t)
	for i := range 20 {
		s.model.steps = append(s.model.steps, reads(fmt.Sprint("missing", i)))
	}
	s.ends(transcript.Looping)(s.turn().Run(t.Context(), "Look"))
	if len(s.model.sent) != 8 {
		t.Errorf("the model was asked %d times", len(s.model.sent))
	}
}

// echo is a model that writes one sentence until it is stopped.
type echo struct{ model }

func (*echo) Complete(ctx context.Context, _ llm.Request, write func(llm.Delta)) (llm.Reply, error) {
	for i := 0; i < 1000 && ctx.Err() == nil; i++ {
		write(llm.Delta{Text: "And so on. "})
	}
	return llm.Reply{Text: "And so on."}, ctx.Err()
}

func TestAReplyThatRepeatsItselfIsStopped(t *testing.T) {
	s := newSession(t)
	turn := s.turn()
	turn.Model = &echo{}
	s.ends(transcript.Looping)(turn.Run(t.Context(), "Talk"))
}

func TestOnlyACallThatLooksIsTakenFromThinking(t *testing.T) {
	s := newSession(t)
	deletion, _ := deletes("a.txt")()
	look, _ := reads("b.txt")()
	s.model.steps = []step{func() (llm.Reply, error) {
		return llm.Reply{ThoughtCalls: slices.Concat(deletion.Calls, look.Calls)}, nil
	}, says("Fine.")}
	s.ends(transcript.Done)(s.turn().Run(t.Context(), "Look"))
	s.wantFiles("a.txt b.txt")
	s.wantSent(map[string]int{"<tool>": 1, "beans": 1})
}

// The clock in a synctest bubble is simulated, so the waits take no time and can be compared exactly.
func TestPassingTroubleIsRetriedAfterAWait(t *testing.T) {
	busy := refuses(llm.Error{Cause: llm.CauseBusy})
	for name, one := range map[string]struct {
		steps  []step
		reason transcript.Reason
		waited time.Duration
	}{
		"the wait doubles":      {[]step{busy, busy, says("Fine.")}, transcript.Done, 1500 * time.Millisecond},
		"six attempts at most":  {slices.Repeat([]step{busy}, 6), transcript.Failed, 15500 * time.Millisecond},
		"the server names it":   {[]step{refuses(llm.Error{Cause: llm.CauseBusy, RetryAfter: 7 * time.Second}), says("Fine.")}, transcript.Done, 7 * time.Second},
		"an hour is too long":   {[]step{refuses(llm.Error{Cause: llm.CauseBusy, RetryAfter: time.Hour})}, transcript.Failed, 0},
		"a wrong key stays bad": {[]step{refuses(llm.Error{Cause: llm.CauseKey})}, transcript.Failed, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, start := newSession(t), time.Now()
			s.model.steps = one.steps
			s.ends(one.reason)(s.turn().Run(t.Context(), "Hello"))
			if waited := time.Since(start); waited != one.waited || len(s.model.sent) != len(one.steps) {
				t.Errorf("%s: %d requests in %v", name, len(s.model.sent), waited)
			}
		})
	}
}

func TestStopEndsTheWaitForARetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSession(t)
		ctx, stop := context.WithCancel(t.Context())
		time.AfterFunc(1500*time.Millisecond, stop)
		s.model.steps = []step{refuses(llm.Error{Cause: llm.CauseBusy, RetryAfter: time.Minute}), says("Fine.")}
		s.ends(transcript.Cancelled)(s.turn().Run(ctx, "Hello"))
	})
}
