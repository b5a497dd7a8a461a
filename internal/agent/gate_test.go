package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/policy"
	"alcove/internal/tool"
)

// probe is a tool that declares nothing, and notes how far its calls get.
type probe struct {
	events []string
	needs  []policy.Need
}

func (p *probe) note(event string) { p.events = append(p.events, event) }

func (p *probe) run(t *testing.T, turn *agent.Turn) error {
	chosen := tool.Tool{Name: "probe", Planner: func(context.Context, *tool.Env, tool.Args) (tool.Plan, error) {
		p.note("plan")
		return tool.Plan{Needs: p.needs, Apply: func(context.Context) (tool.Result, error) {
			p.note("apply")
			return tool.Result{}, nil
		}}, nil
	}}
	_, err := turn.Gate.Run(t.Context(), turn.Env, chosen, json.RawMessage(`{}`))
	return err
}

func (p *probe) answers(answer string) func(context.Context, agent.Question) (agent.Answer, error) {
	return func(context.Context, agent.Question) (agent.Answer, error) {
		p.note("ask")
		return agent.Answer{Answer: answer}, nil
	}
}

func TestTheGateStandsBetweenPlanAndApply(t *testing.T) {
	runsLater := []policy.Need{{Scope: policy.RunsLater, Target: "Makefile"}}
	for _, one := range []struct {
		name    string
		mode    policy.Mode
		answer  string
		needs   []policy.Need
		want    string // over two calls
		refusal string
	}{
		{"read-only plans nothing", policy.ModeReadOnly, agent.Once, nil, "", "read-only mode"},
		{"edits asks nothing", policy.ModeEdits, agent.Decline, nil, "plan apply plan apply", ""},
		{"once is asked again", policy.ModeAsk, agent.Once, nil, "plan ask apply plan ask apply", ""},
		{"always is kept", policy.ModeAsk, agent.Always, nil, "plan ask apply plan apply", ""},
		{"a no", policy.ModeAsk, agent.Decline, nil, "plan ask plan ask", "the user declined"},
		{"nobody to ask", policy.ModeAsk, "", nil, "plan plan", agent.NobodyToAsk},
		{"no mode or grant covers what runs later", policy.ModeAll, agent.Always, runsLater, "plan ask apply plan ask apply", ""},
	} {
		t.Run(one.name, func(t *testing.T) {
			s, p := newSession(t), &probe{needs: one.needs}
			s.mode = one.mode
			for range 2 {
				turn := s.turn()
				if one.answer != "" {
					turn.Gate.Ask = p.answers(one.answer)
				}
				err := p.run(t, turn)
				_, refused := errors.AsType[*agent.RefusedError](err)
				if one.refusal == "" && err != nil || one.refusal != "" && (!refused || !strings.Contains(err.Error(), one.refusal)) {
					t.Errorf("got %v, want %q", err, one.refusal)
				}
			}
			if got := strings.Join(p.events, " "); got != one.want {
				t.Errorf("got %q, want %q", got, one.want)
			}
		})
	}
}

func TestAYesDoesNotOutlastASwitchToReadOnly(t *testing.T) {
	s, p := newSession(t), &probe{}
	turn := s.turn()
	s.mode, turn.Gate.Ask = policy.ModeAsk, func(context.Context, agent.Question) (agent.Answer, error) {
		s.mode = policy.ModeReadOnly
		return agent.Answer{Answer: agent.Once}, nil
	}
	if err := p.run(t, turn); err == nil || strings.Join(p.events, " ") != "plan" {
		t.Errorf("got %v after %q", err, p.events)
	}
}

func TestHooksSurroundTheQuestionAndAVetoSparesIt(t *testing.T) {
	for want, veto := range map[string]error{"plan before ask apply after": nil, "plan before": errors.New("no")} {
		s, p := newSession(t), &probe{}
		turn := s.turn()
		s.mode, turn.Gate.Ask = policy.ModeAsk, p.answers(agent.Once)
		turn.Gate.Before = func(context.Context, string, json.RawMessage, tool.Plan) error {
			p.note("before")
			return veto
		}
		turn.Gate.After = func(context.Context, *tool.Env, string, json.RawMessage, *tool.Result) { p.note("after") }
		if err := p.run(t, turn); !errors.Is(err, veto) || strings.Join(p.events, " ") != want {
			t.Errorf("got %v after %q, want %q", err, p.events, want)
		}
	}
}

func TestEachCallOfABatchMeetsItsOwnHooks(t *testing.T) {
	s, p := newSession(t), &probe{}
	s.must(s.files.Write(t.Context(), "c.txt", nil, 0))
	s.model.steps = []step{deletes("a.txt", "b.txt", "c.txt"), says("Fine.")}
	turn := s.turn()
	s.mode, turn.Gate.Ask = policy.ModeAsk, p.answers(agent.Once)
	pathIn := func(args json.RawMessage) string { return turn.Tools.Display("file", args).Path }
	turn.Gate.Before = func(_ context.Context, _ string, args json.RawMessage, _ tool.Plan) error {
		if p.note("before " + pathIn(args)); pathIn(args) == "b.txt" {
			return errors.New("vetoed")
		}
		return nil
	}
	turn.Gate.After = func(_ context.Context, _ *tool.Env, _ string, args json.RawMessage, _ *tool.Result) {
		p.note("after " + pathIn(args))
	}
	s.ends(transcript.Done)(turn.Run(t.Context(), "Delete all"))
	s.wantFiles("b.txt")
	if got := strings.Join(p.events, ", "); got != "before a.txt, before b.txt, before c.txt, ask, after a.txt, after c.txt" {
		t.Errorf("got %s", got)
	}
}

func TestTheRestOfABatchFollowsAChangeOfMode(t *testing.T) {
	for _, mode := range []policy.Mode{policy.ModeReadOnly, policy.ModeAsk} {
		s := newSession(t)
		s.model.steps = []step{deletes("a.txt", "b.txt"), says("Fine.")}
		s.onEntry = func(entry transcript.Entry) {
			if entry.CallID == "delete-a.txt" {
				s.mode = mode
			}
		}
		s.ends(transcript.Done)(s.turn().Run(t.Context(), "Delete both"))
		s.wantFiles("b.txt")
	}
}
