package app

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"alcove/internal/agent"
	"alcove/internal/agent/transcript"
	"alcove/internal/automation"
	"alcove/internal/llm"
	"alcove/internal/platform/store"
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
	app     *App
	project *project
}

// automate offers to run the automations of a project that has just been opened, or of none.
func (a *App) automate(p *project) {
	switch work := (unattended{a, p}); {
	case a.automations == nil:
	case p == nil:
		a.automations.Open(context.Background(), nil)
	default:
		a.automations.Open(p.mounts.life, &automation.Project{
			ID: p.ID, Files: p.files, Journal: p.journal,
			Convert: work.convert, Allowed: work.allowed, Ready: work.ready, Prompt: work.prompt,
		})
	}
}

func (u unattended) convert(ctx context.Context, path string, raw []byte) ([]sheetapi.CSV, error) {
	sheets, err := u.project.env().Convert(ctx, path, raw, false)
	if err != nil && u.app.masks.Text(err.Error()) != err.Error() {
		err = errors.New(u.app.masks.Text(err.Error())) // it goes into the history
	}
	return sheets, err
}

func (u unattended) allowed(ctx context.Context, withModel bool) error {
	settings, needs := u.app.currentSettings(), []policy.Need{{Scope: policy.Read}}
	if settings.PermissionMode == policy.ModeReadOnly {
		return errors.New("Alcove is in read-only mode; this resumes when you choose another")
	}
	if withModel {
		if _, _, err := u.app.chosenModel(); err != nil {
			return err
		}
		if settings.destination().Refused {
			return errors.New(`"This machine only" refuses the chosen server; this resumes when you change either`)
		}
		if err := u.app.masksMissing(ctx); err != nil {
			return err
		}
		needs = append(needs, settings.hosts()...)
	}
	grants, err := u.project.grants.List(ctx)
	for _, need := range needs {
		if err == nil && policy.Decide(settings.PermissionMode, grants, need) != policy.Allow {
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
	model, _, err := u.app.chosenModel()
	if err == nil {
		_, err = model.Describe(ctx)
	}
	return err
}

// awaitIdle returns when the user has no turn running in this project, in any tab.
func (u unattended) awaitIdle(ctx context.Context) error {
	for ; ctx.Err() == nil; time.Sleep(idlePoll) {
		if u.app.State().Busy {
			continue
		}
		release, err := u.project.journal.Hold(ctx)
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
	choice, rechosen, err := u.app.choose(func(model llm.Model) llm.Model { return yielding{model, u} })
	if err != nil {
		return "", err
	}
	unlock, err := u.app.host.Store.TryLock(ctx, conversationLock(id))
	if err != nil {
		return "", err
	}
	defer unlock()
	ctx, stop := context.WithTimeout(ctx, longestUnattendedTurn)
	defer stop()
	own := *u.project
	own.automations = nil
	own.shelf.Announce = func(transcript.Entry) {
		if open, err := u.app.current(); err == nil && open.log.ID() == id {
			_ = open.log.CatchUp(ctx) // the user is reading along; opening it again shows the rest
		}
	}
	own.log = own.shelf.Begin(id)
	turn := &agent.Turn{
		Choice: choice, Rechosen: rechosen, Log: own.log, Env: own.env(),
		Gate: u.app.gate(&own), Watcher: unwatched{}, Steering: func() (agent.Message, bool) { return agent.Message{}, false },
		Tools: own.tools(ctx).Without(tool.HasAutomations),
	}
	turn.Env.Turn = id
	end, err := turn.Run(ctx, text, attachments...)
	outcome := own.outcomeOf(end)
	if err == nil && outcome.Reason != transcript.Done {
		err = errors.New(outcome.Text)
	}
	for _, entry := range own.log.Entries() {
		// The model may well gloss over it, and the user must learn what to allow.
		if err == nil && entry.Kind == transcript.Result && !entry.OK && strings.HasSuffix(entry.Text, agent.NobodyToAsk) {
			err = errors.New(entry.Text)
		}
	}
	return outcome.Text, err
}

func conversationLock(id string) string { return "automations/conversation/" + id }

// checkUnattended refuses to write to a conversation while an automation does, in any tab.
func (p *project) checkUnattended(ctx context.Context, conversation string) error {
	if !strings.HasPrefix(conversation, journal.Aside) {
		return nil
	}
	unlock, err := p.shelf.Store.TryLock(ctx, conversationLock(conversation))
	if errors.Is(err, store.ErrLocked) {
		return errUnattended
	}
	if err == nil {
		unlock()
	}
	return err
}

var errUnattended = errors.New("an automation is still working in that conversation; start a new one, or pause the automation")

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
		attempt, yield := context.WithCancel(ctx)
		y.app.mu.Lock()
		if y.app.yield = yield; y.app.running != nil {
			yield()
		}
		y.app.mu.Unlock()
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
