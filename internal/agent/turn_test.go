package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"alcove/internal/agent"
	"alcove/internal/agent/guide"
	"alcove/internal/agent/transcript"
	"alcove/internal/app/native"
	"alcove/internal/index/search/searchtest"
	"alcove/internal/llm"
	"alcove/internal/platform/store"
	"alcove/internal/policy"
	"alcove/internal/tool"
	"alcove/internal/tool/notes"
	"alcove/internal/workspace"
	"alcove/internal/workspace/journal"
)

var errDown = errors.New("the server is down")

type step func() (llm.Reply, error)

// model answers with one step after another, and keeps what it was sent.
type model struct {
	steps []step
	down  bool
	sent  [][]llm.Message
}

func (m *model) Describe(context.Context) (llm.Info, error) {
	if m.down {
		return llm.Info{}, errDown
	}
	return llm.Info{}, nil
}

func (m *model) Complete(_ context.Context, request llm.Request, _ func(llm.Delta)) (llm.Reply, error) {
	if m.sent = append(m.sent, request.Messages); len(m.sent) > len(m.steps) {
		return llm.Reply{}, errDown
	}
	return m.steps[len(m.sent)-1]()
}

// last spells the latest prompt.
func (m *model) last() (prompt string) {
	for _, message := range m.sent[len(m.sent)-1] {
		prompt += fmt.Sprintf("<%s> %s\n", message.Role, message.Text)
	}
	return prompt
}

func says(text string) step { return func() (llm.Reply, error) { return llm.Reply{Text: text}, nil } }

func fails() (llm.Reply, error) { return llm.Reply{}, errDown }

func deletes(paths ...string) step {
	var reply llm.Reply
	for _, path := range paths {
		args := json.RawMessage(`{"action":"delete","path":"` + path + `"}`)
		reply.Calls = append(reply.Calls, llm.Call{ID: "delete-" + path, Name: "file", Args: args})
	}
	return func() (llm.Reply, error) { return reply, nil }
}

func (s step) after(act func()) step {
	return func() (llm.Reply, error) {
		act()
		return s()
	}
}

type unwatched struct{}

func (unwatched) Delta(agent.Delta)       {}
func (unwatched) Activity(agent.Activity) {}
func (unwatched) Fill(*transcript.Fill)   {}

// session is a conversation about a.txt and b.txt, and a user who can type during its turns.
type session struct {
	t             *testing.T
	files         workspace.FS
	conversations transcript.Conversations
	log           *transcript.Log
	model         *model
	mode          policy.Mode
	turns         int
	typed         []agent.Message
	spoken        chan struct{}
	onEntry       func(transcript.Entry)
}

func newSession(t *testing.T) *session {
	s := &session{t: t, files: workspace.NewMemory(), model: &model{}, mode: policy.ModeEdits, spoken: make(chan struct{}), onEntry: func(transcript.Entry) {}}
	s.conversations = transcript.Conversations{Store: store.NewMemory(), Project: "p", Now: time.Now, Announce: func(entry transcript.Entry) { s.onEntry(entry) }}
	s.log = s.conversations.Begin("c")
	s.must(errors.Join(s.files.Write(t.Context(), "a.txt", []byte("apples\n"), 0), s.files.Write(t.Context(), "b.txt", []byte("beans\n"), 0)))
	return s
}

func (s *session) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *session) say(text string) {
	s.typed = append(s.typed, agent.Message{Text: text})
	close(s.spoken)
}

func (s *session) turn() *agent.Turn {
	s.turns++
	stored := s.conversations.Store
	return &agent.Turn{
		Choice: agent.Choice{Model: s.model, Options: agent.Options{Guidance: guide.Off}},
		Log:    s.log, Tools: tool.Offered(), Watcher: unwatched{},
		Env: &tool.Env{
			Files: s.files, Search: searchtest.Fresh{Files: s.files}, Modules: native.Modules, Turn: fmt.Sprint("turn", s.turns),
			Journal: journal.New(s.files, stored, "p", journal.DefaultLimits), Notes: notes.Book{Store: stored, Project: "p"},
		},
		Gate: &agent.Gate{
			Mode: func() policy.Mode { return s.mode }, Grants: agent.Grants{Store: stored, Project: "p"}, Given: []policy.Need{{Scope: policy.Read}},
		},
		Spoken: func() <-chan struct{} { return s.spoken },
		Steering: func() (message agent.Message, waiting bool) {
			if waiting = len(s.typed) > 0; waiting {
				message, s.typed, s.spoken = s.typed[0], nil, make(chan struct{})
			}
			return message, waiting
		},
	}
}

// ends gives a function that checks how a turn ended.
func (s *session) ends(want transcript.Reason) func(transcript.Entry, error) {
	return func(end transcript.Entry, err error) {
		s.t.Helper()
		if s.must(err); end.Reason != want || end.Turn != fmt.Sprint("turn", s.turns) {
			s.t.Fatalf("turn %d ended with %+v, want %s", s.turns, end, want)
		}
	}
}

func (s *session) wantFiles(want string) {
	s.t.Helper()
	entries, err := s.files.List(s.t.Context(), ".")
	s.must(err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	if got := strings.Join(names, " "); got != want {
		s.t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func (s *session) wantSent(counts map[string]int) {
	s.t.Helper()
	for part, count := range counts {
		if prompt := s.model.last(); strings.Count(prompt, part) != count {
			s.t.Errorf("want %q %d times in:\n%s", part, count, prompt)
		}
	}
}

func TestAMessageHoldsBackTheCallsThatWereBeingWritten(t *testing.T) {
	s := newSession(t)
	s.model.steps = []step{deletes("a.txt", "b.txt").after(func() { s.say("No! keep b.txt") }), deletes("a.txt"), says("Fine.")}
	s.ends(transcript.Done)(s.turn().Run(t.Context(), "Delete both"))
	s.wantFiles("b.txt")
	s.wantSent(map[string]int{"sent a new message first": 2, "No! keep b.txt": 1})
}

func TestAMessageHoldsBackTheRestOfABatch(t *testing.T) {
	s := newSession(t)
	s.model.steps = []step{deletes("a.txt", "b.txt"), says("Fine.")}
	s.onEntry = func(entry transcript.Entry) {
		if entry.CallID == "delete-a.txt" {
			s.say("No! keep b.txt")
		}
	}
	s.ends(transcript.Done)(s.turn().Run(t.Context(), "Delete both"))
	s.wantFiles("b.txt")
}

func TestAReasonForDecliningHoldsBackTheRestOfABatch(t *testing.T) {
	s := newSession(t)
	s.model.steps = []step{deletes("a.txt", "b.txt"), deletes("a.txt"), says("Fine.")}
	turn := s.turn()
	s.mode, turn.Gate.Ask = policy.ModeAsk, func(context.Context, agent.Question) (agent.Answer, error) {
		s.mode = policy.ModeEdits
		return agent.Answer{Answer: agent.Decline, Reason: "Only a.txt"}, nil
	}
	s.ends(transcript.Done)(turn.Run(t.Context(), "Delete both"))
	s.wantFiles("b.txt")
}

func TestAMessageHoldsBackACallThatIsAtTheGate(t *testing.T) {
	for name, prepare := range map[string]func(*session, *agent.Gate){
		"while its hooks run": func(s *session, gate *agent.Gate) {
			gate.Before = func(context.Context, string, json.RawMessage, tool.Plan) error {
				s.say("No!")
				return nil
			}
		},
		"while its question is open": func(s *session, gate *agent.Gate) {
			s.mode, gate.Ask = policy.ModeAsk, func(ctx context.Context, _ agent.Question) (agent.Answer, error) {
				s.say("No!")
				<-ctx.Done()
				return agent.Answer{}, ctx.Err()
			}
		},
		"just after a yes": func(s *session, gate *agent.Gate) {
			s.mode, gate.Ask = policy.ModeAsk, func(context.Context, agent.Question) (agent.Answer, error) {
				s.say("No!")
				return agent.Answer{Answer: agent.Once}, nil
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t)
			s.model.steps = []step{deletes("b.txt"), says("Fine.")}
			turn := s.turn()
			prepare(s, turn.Gate)
			s.ends(transcript.Done)(turn.Run(t.Context(), "Delete b"))
			s.wantFiles("a.txt b.txt")
			s.wantSent(map[string]int{"sent a new message first": 1, "No!": 1})
		})
	}
}

func TestRetryAddsNothingAndKeepsWhatWasSaidMeanwhile(t *testing.T) {
	s := newSession(t)
	s.model.steps = []step{step(fails).after(func() { s.say("No! keep b.txt") }), fails, fails, says("Fine.")}
	s.ends(transcript.Failed)(s.turn().Run(t.Context(), "Delete both"))
	s.ends(transcript.Failed)(s.turn().Retry(t.Context()))
	second := s.model.last()
	s.ends(transcript.Failed)(s.turn().Retry(t.Context()))
	s.ends(transcript.Done)(s.turn().Retry(t.Context()))
	s.wantSent(map[string]int{"Delete both": 1, "No! keep b.txt": 1})
	if s.model.last() != second || !strings.HasSuffix(second, "No! keep b.txt\n") || agent.CanRetry(s.log.Entries()) {
		t.Errorf("the first retry sent\n%s\nand the last\n%s", second, s.model.last())
	}
}

func TestRetryReadsAMessageThatFoundTheServerDown(t *testing.T) {
	s := newSession(t)
	s.model.down, s.model.steps = true, []step{fails, says("Apples."), says("Yes.")}
	s.ends(transcript.Failed)(s.turn().Run(t.Context(), "What is this?", "a.txt"))
	s.ends(transcript.Failed)(s.turn().Retry(t.Context()))
	s.model.down = false
	s.ends(transcript.Failed)(s.turn().Retry(t.Context()))
	s.ends(transcript.Done)(s.turn().Retry(t.Context()))
	once := map[string]int{"What is this?": 1, "apples": 1, "b.txt": 1, "not shown": 0}
	s.wantSent(once)

	var err error
	s.log, err = s.conversations.Open(t.Context(), "c")
	s.must(err)
	s.ends(transcript.Done)(s.turn().Run(t.Context(), "Sure?"))
	s.wantSent(once)
}

func TestRetryRepeatsNoCallAndBelievesWhatWasDone(t *testing.T) {
	s := newSession(t)
	brokenOff := func() (llm.Reply, error) { return llm.Reply{Text: "I have"}, errDown }
	s.model.steps = []step{deletes("a.txt"), brokenOff, says("I have deleted a.txt.")}
	s.ends(transcript.Failed)(s.turn().Run(t.Context(), "Delete a"))
	s.ends(transcript.Done)(s.turn().Retry(t.Context()))
	s.wantSent(map[string]int{"Delete a": 1, "<tool>": 1, "<user> Your reply broke off": 1})
	for _, entry := range s.log.Entries() {
		if entry.About == transcript.AboutClaim {
			t.Errorf("a true reply got the notice %q", entry.Text)
		}
	}
}

func TestATurnMovesToTheModelThatIsChosenMeanwhile(t *testing.T) {
	s := newSession(t)
	other := &model{steps: []step{says("Fine.")}}
	var chosen *agent.Choice
	s.model.steps = []step{deletes("a.txt").after(func() { chosen = &agent.Choice{Model: other} })}
	turn := s.turn()
	turn.Rechosen = func() (*agent.Choice, error) { return chosen, nil }
	s.ends(transcript.Done)(turn.Run(t.Context(), "Delete a"))
	if len(s.model.sent) != 1 || !strings.Contains(other.last(), "Delete a") {
		t.Errorf("the first model got %d requests, and the other %q", len(s.model.sent), other.last())
	}
}

func TestAConversationGoesOnWhicheverEntryIsDamaged(t *testing.T) {
	for seq := 1; seq <= 6; seq++ {
		s := newSession(t)
		s.model.steps = []step{deletes("a.txt", "b.txt"), says("Fine."), says("Yes.")}
		s.ends(transcript.Done)(s.turn().Run(t.Context(), "Delete both"))
		s.must(s.conversations.Store.Put(t.Context(), fmt.Sprintf("conversations/p/entries/c/%08d", seq), []byte(`{"v":1,"da`)))
		var err error
		s.log, err = s.conversations.Open(t.Context(), "c")
		turn := s.turn()
		s.must(errors.Join(err, agent.Resume(t.Context(), s.log, turn.Env.Journal)))
		s.ends(transcript.Done)(turn.Run(t.Context(), "Sure?"))

		open, prompt := 0, s.model.sent[2]
		for _, message := range prompt {
			if message.Role == llm.Tool {
				open--
			} else if open != 0 {
				break
			}
			open += len(message.Calls)
		}
		if open != 0 || prompt[0].Role != llm.User {
			t.Errorf("without entry %d the calls and results do not pair:\n%s", seq, s.model.last())
		}
		for i, entry := range s.log.Entries() {
			if entry.Seq != i+1 || (entry.About == transcript.AboutDamage) != (entry.Seq == seq) {
				t.Errorf("without entry %d, entry %d is %+v", seq, i+1, entry)
			}
		}
	}
}
