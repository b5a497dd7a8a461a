package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
)

func TestAFullWindowLosesOldResultsBeforeAnythingElse(t *testing.T) {
	s := newSession(t)
	for i := range 5 {
		name := fmt.Sprint("file", i)
		s.must(s.files.Write(t.Context(), name, []byte(strings.Repeat("some words to fill a line of "+name+"\n", 100)), 0))
		s.model.steps = append(s.model.steps, reads(name))
	}
	s.model.steps = append(s.model.steps, says("Fine."))
	turn := s.turn()
	turn.Options.Window = 8192
	s.ends(transcript.Done)(turn.Run(t.Context(), "Read them all"))
	s.wantSent(map[string]int{"Read them all": 1, "<tool>": 5, "line of file0": 0, "line of file4": 100, "Summary of": 0})
	if strings.Count(s.kinds(), "compaction") != 1 {
		t.Errorf("each compaction spoils the server's cache, and the log is %q", s.kinds())
	}
}

func TestASummaryKeepsTheRequestsAndTheChangedFiles(t *testing.T) {
	s := newSession(t)
	var long strings.Builder
	for i := range 4000 {
		fmt.Fprint(&long, "word", i, " ")
	}
	s.model.steps = []step{deletes("a.txt"), says(long.String()), says("They talked."), says("Fine.")}
	for _, request := range []string{"Remove the first file", "And now?"} {
		turn := s.turn()
		turn.Options.Window = 8192
		s.ends(transcript.Done)(turn.Run(t.Context(), request))
	}
	s.wantSent(map[string]int{"They talked.": 1, "Remove the first file": 1, "Files changed so far: a.txt": 1, "And now?": 1, "word1": 0})
}

func TestAPromptThatTheServerRefusesIsShortenedAndSentAgain(t *testing.T) {
	s := newSession(t)
	s.must(s.files.Write(t.Context(), "long", []byte(strings.Repeat("some words to fill a line, and then some more\n", 100)), 0))
	s.model.steps = []step{reads("long"), reads("a.txt"), refuses(llm.Error{Cause: llm.CauseOverflow}), says("Fine.")}
	s.ends(transcript.Done)(s.turn().Run(t.Context(), "Read both"))
	s.wantSent(map[string]int{"some words": 0, "removed to save room": 1, "apples": 1})
}

func TestAnOverflowThatNothingCanCureFailsAtOnce(t *testing.T) {
	s := newSession(t)
	s.model.steps = []step{refuses(llm.Error{Cause: llm.CauseOverflow}), says("Fine.")}
	s.ends(transcript.Failed)(s.turn().Run(t.Context(), "Hello"))
}

func TestASummaryThatWentOnThinkingIsAskedForAgain(t *testing.T) {
	onlyThinks := func() (llm.Reply, error) { return llm.Reply{Thinking: "Hm.", CutOff: true}, nil }
	for want, second := range map[string]step{"They talked.": says("They talked."), "assistant: word0": onlyThinks} {
		s := newSession(t)
		var long strings.Builder
		for i := range 4000 {
			fmt.Fprint(&long, "word", i, " ")
		}
		s.model.steps = []step{says(long.String()), onlyThinks, second, says("Fine.")}
		for _, request := range []string{"Talk", "And now?"} {
			turn := s.turn()
			turn.Options.Window = 8192
			s.ends(transcript.Done)(turn.Run(t.Context(), request))
		}
		s.wantSent(map[string]int{want: 1, "word2000": 0})
	}
}
