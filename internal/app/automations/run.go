package automations

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/app/projects"
	"alcove/internal/app/settings"
	"alcove/internal/app/work"
	"alcove/internal/automation"
	"alcove/internal/bridge/bridgeclient"
	"alcove/internal/llm"
	"alcove/internal/policy"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/tool"
	"alcove/internal/workspace/journal"
)

const (
	// An unattended turn asks this often whether the user's has ended.
	idlePoll = 250 * time.Millisecond
	// It is stopped after this long, since nobody is there to do so.
	longestUnattendedTurn = time.Hour
)

// unattended does an automation's work in one open project.
type unattended struct {
	*Service
	project *projects.Project
}

// Follow offers to run the automations of a project that has just been opened, or of none.
func (s *Service) Follow(p *projects.Project) {
	if p == nil {
		s.Scheduler.Open(context.Background(), nil)
		return
	}
	u := unattended{s, p}
	s.Scheduler.Open(p.Life, &automation.Project{
		ID: p.ID, Files: p.Files, Journal: p.Journal, Convert: u.convert, Allowed: u.allowed, Ready: u.ready, Prompt: u.prompt,
		Idle: u.awaitIdle, Script: u.script,
	})
}

func (u unattended) convert(ctx context.Context, path string, raw []byte) ([]sheetapi.CSV, error) {
	sheets, err := u.project.Env().Convert(ctx, path, raw, false)
	if err != nil && u.Masks.Text(err.Error()) != err.Error() {
		err = errors.New(u.Masks.Text(err.Error())) // it goes into the history
	}
	return sheets, err
}

func (u unattended) allowed(ctx context.Context, withModel bool) error {
	chosen, needs := u.Settings.Current(), []policy.Need{{Scope: policy.Read}}
	if chosen.PermissionMode == policy.ModeReadOnly {
		return errors.New("Alcove is in read-only mode; this resumes when you choose another")
	}
	if withModel {
		choice, _, err := u.Settings.Choice()
		if err != nil {
			return err
		}
		if settings.DestinationOf(chosen).Refused {
			return errors.New(`"This machine only" refuses the chosen server; this resumes when you change either`)
		}
		if err := u.Vault.MasksMissing(ctx); err != nil {
			return err
		}
		needs = append(needs, choice.Hosts...)
	}
	grants, err := u.project.Grants.List(ctx)
	for _, need := range needs {
		if err == nil && policy.Decide(chosen.PermissionMode, grants, need) != policy.Allow {
			return fmt.Errorf("Alcove is not allowed to %s; this resumes when you always allow that", need)
		}
	}
	return err
}

// ready finds a model server that is down before a run is spent on it.
func (u unattended) ready(ctx context.Context) error {
	err := u.awaitIdle(ctx)
	if err == nil {
		err = u.allowed(ctx, true)
	}
	if err != nil {
		return err
	}
	choice, _, err := u.Settings.Choice()
	if err == nil {
		_, err = choice.Model.Describe(ctx)
	}
	return err
}

// awaitIdle returns when the user has no turn running in this project, in any tab.
func (u unattended) awaitIdle(ctx context.Context) error {
	for ; ctx.Err() == nil; time.Sleep(idlePoll) {
		if u.Work.Busy() {
			continue
		}
		release, err := u.project.Journal.Hold(ctx)
		if err == nil {
			release()
		}
		if !errors.Is(err, journal.ErrBusy) {
			return err
		}
	}
	return ctx.Err()
}

// prompt plays a turn without the project's lock, which would make the user's next prompt fail. Each write takes that
// lock by itself, and the conversation has one of its own.
func (u unattended) prompt(ctx context.Context, id, text string, attachments ...string) (string, error) {
	choice, rechosen, err := u.Settings.Choose(func(model llm.Model) llm.Model { return yielding{model, u} })
	if err != nil {
		return "", err
	}
	unlock, err := u.Store.TryLock(ctx, projects.ConversationLock(id))
	if err != nil {
		return "", err
	}
	defer unlock()
	ctx, stop := context.WithTimeout(ctx, longestUnattendedTurn)
	defer stop()
	own := *u.project
	own.Automations = nil
	own.Conversations.Announce = func(transcript.Entry) {
		if open, err := u.Projects.Current(); err == nil && open.Log.ID() == id {
			_ = open.Log.CatchUp(ctx) // the user is reading along; opening it again shows the rest
		}
	}
	own.Log = own.Conversations.Begin(id)
	turn := &agent.Turn{
		Choice: choice, Rechosen: rechosen, Log: own.Log, Env: own.Env(),
		Gate: own.Gate(), Watcher: unwatched{}, Steering: func() (agent.Message, bool) { return agent.Message{}, false },
		Tools: own.Tools(ctx).Without(tool.HasAutomations),
	}
	turn.Env.Turn = id
	end, err := turn.Run(ctx, text, attachments...)
	outcome := work.OutcomeOf(own.Log, u.Masks, end)
	if err == nil && outcome.Reason != transcript.Done {
		err = errors.New(outcome.Text)
	}
	for _, entry := range own.Log.Entries() {
		// The model may well gloss over it, and the user must learn what to allow.
		if err == nil && entry.Kind == transcript.Result && !entry.OK && strings.HasSuffix(entry.Text, agent.NobodyToAsk) {
			err = errors.New(cmp.Or(entry.Refusal, entry.Text))
		}
	}
	return outcome.Text, err
}

// script meets the gate as any script does. The user's yes to its code stands for a yes to its changes, and to nothing more.
func (u unattended) script(ctx context.Context, id string, code automation.Code, file string) (string, error) {
	env, gate := u.project.Env(), u.project.Gate()
	env.Turn, gate.Given = id, []policy.Need{{Scope: policy.Change}}
	result, err := gate.Run(ctx, env, tool.WatchScript(code, file), []byte("{}"))
	if result.Run == nil {
		return "", err
	}
	return bridgeclient.Uncoloured(result.Run.Output), err
}

// yielding is a model that drops its request when the user starts a turn, and makes it again afterwards.
type yielding struct {
	llm.Model
	unattended
}

func (y yielding) Complete(ctx context.Context, request llm.Request, emit func(llm.Delta)) (llm.Reply, error) {
	for {
		if err := y.awaitIdle(ctx); err != nil {
			return llm.Reply{}, err
		}
		attempt, yield := y.Work.Yielding(ctx)
		reply, err := y.Model.Complete(attempt, request, emit)
		yielded := attempt.Err() != nil
		if yield(); err == nil {
			return reply, y.awaitIdle(ctx) // the calls in it must not run beside the user's
		}
		if !yielded || ctx.Err() != nil {
			return reply, err
		}
	}
}

// unwatched keeps a turn's progress off the screen.
type unwatched struct{}

func (unwatched) Delta(agent.Delta)       {}
func (unwatched) Activity(agent.Activity) {}
func (unwatched) Fill(*transcript.Fill)   {}
