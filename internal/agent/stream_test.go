package agent_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
)

// streamer is a model that writes the pieces which it picks for a request, until it is stopped.
type streamer struct {
	model
	pieces func(llm.Request) []llm.Delta
}

func (m *streamer) Complete(ctx context.Context, request llm.Request, write func(llm.Delta)) (reply llm.Reply, err error) {
	for _, piece := range m.pieces(request) {
		if write(piece); ctx.Err() != nil {
			return reply, ctx.Err()
		}
		reply.Text += piece.Text
	}
	return reply, nil
}

func TestRepeatedDataIsNoLoop(t *testing.T) {
	for _, one := range []struct {
		piece string
		times int
		want  transcript.Reason
	}{
		{strings.Repeat("0 ", 39) + "0\n", 40, transcript.Done},
		{"  [" + strings.Repeat("0.0, ", 39) + "0.0],\n", 40, transcript.Done},
		{"[" + strings.Repeat("false, ", 39) + "true], ", 40, transcript.Done},
		{"0, ", 1600, transcript.Done},
		{"0, ", 30000, transcript.Looping},
		{"Yes, I will do that now.\n", 200, transcript.Looping},
		{"the ", 1000, transcript.Looping},
		{"\n", 3000, transcript.Looping},
	} {
		s := newSession(t)
		turn := s.turn()
		turn.Model = &streamer{pieces: func(llm.Request) []llm.Delta {
			return slices.Repeat([]llm.Delta{{Text: strings.Repeat(one.piece, one.times/40)}}, 40)
		}}
		if end, err := turn.Run(t.Context(), "Write it"); err != nil || end.Reason != one.want {
			t.Errorf("%d times %q ended as %s, %v", one.times, one.piece, end.Reason, err)
		}
	}
}

func TestThinkingLeavesRoomForTheReply(t *testing.T) {
	for thoughts, want := range map[int]string{100: "Considered.", 3000: "At once."} {
		s := newSession(t)
		turn := s.turn()
		turn.Options.Window = 8192
		turn.Model = &streamer{pieces: func(request llm.Request) (pieces []llm.Delta) {
			if request.NoThinking {
				return []llm.Delta{{Text: "At once."}}
			}
			for i := range thoughts {
				pieces = append(pieces, llm.Delta{Thinking: fmt.Sprint("Or ", i, "? ")})
			}
			return append(pieces, llm.Delta{Text: "Considered."})
		}}
		s.ends(transcript.Done)(turn.Run(t.Context(), "Think"))
		if got := s.log.Entries()[1].Text; got != want {
			t.Errorf("%d thoughts led to %q", thoughts, got)
		}
	}
}

type labels struct {
	unwatched
	seen []string
}

func (l *labels) Activity(activity agent.Activity) { l.seen = append(l.seen, activity.Label) }

func TestSilenceIsShownUnlessThePromptIsBeingRead(t *testing.T) {
	s, watcher := newSession(t), &labels{}
	turn := s.turn()
	silence := llm.Delta{Silence: &llm.Silence{For: 30 * time.Second, Limit: 3 * time.Minute}}
	turn.Watcher, turn.Model = watcher, &streamer{pieces: func(llm.Request) []llm.Delta {
		return []llm.Delta{silence, {Silence: &llm.Silence{}}, {Progress: &llm.Progress{Total: 9}}, silence, {Text: "Hi."}, silence}
	}}
	s.ends(transcript.Done)(turn.Run(t.Context(), "Hello"))
	const silent = "The server has sent nothing for 30 seconds; waiting up to 3 minutes in case it is only slow"
	if got := strings.Join(watcher.seen, "|"); !strings.Contains(got, silent+"|Waiting for the model|Reading the prompt|Writing|"+silent) {
		t.Error(got)
	}
}
