package guide

import (
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/tool"
)

// A Turn's Perform fails with these when the user has said no, or has sent another message.
var (
	ErrRefused   = errors.New("a call was refused")
	ErrOvertaken = errors.New("the user has spoken")
)

// job is the work on one request.
type job struct {
	*Guide
	Turn
	request
	language string
	standing string // the project's instructions and notes
	steps    []step

	// files and ahead are the project as the staged calls will leave it.
	files     []string
	folders   map[string][]string // by their names in lower case, once placed has needed them
	ahead     *tool.Env
	rehearsal *tool.Rehearsal
	staged    []llm.Call
	diffs     []tool.Diff
	// guessed is set once a staged call rests on the model's word alone, with nothing in the request or the files to bear it out.
	guessed bool

	// known is what the steps so far have found out, for those that follow.
	known string
	// failure is the result of a command that failed, and that has not passed since.
	failure *transcript.Entry
	ran     bool
	// looked are the files that the model has been shown some of. A question to the user may quote them.
	looked  []string
	said    []string
	sources []string
}

// A step is one thing that the user wants.
type step struct {
	kind string
	// task says it in English, without need of the conversation.
	task string
	// said is the part of the message that it stands for, where there are several steps.
	said string
	// files are those that it is about, once that is settled.
	files []string
	// thing is what the model says it is about, once it has been asked, and synonyms the words that it proposes to look for.
	thing, synonyms string
	// weighed are the files' words that it has nearly proposed.
	weighed []look.Weighed
	// sheet is the one that the model has picked for a query.
	sheet string
	// fullNames says who is meant by a first name, since a table may only have the last.
	fullNames string
	// tried are the kinds that it has been, so that it cannot go round in a circle.
	tried []string
}

const notWorkedOut = "I could not work this out. Could you say it in other words, or name the file?"

// A halt ends a job and drops the changes that are staged. It says why, in English.
type halt struct {
	why string
	// detail is shown as it is: paths, or a tool's own words.
	detail string
}

func (h *halt) Error() string { return h.why }

// toolFailed passes on a tool's own words.
func toolFailed(result string) error { return &halt{"That did not work.", asText(firstLine(result))} }

func (g *Guide) work(ctx context.Context, turn Turn) (llm.Reply, error) {
	j := &job{Guide: g, Turn: turn, request: requestIn(turn.Entries())}
	g.quoted = j.pastFiles
	if len(j.text) > g.env.Budget {
		return llm.Reply{Text: "That message is too long for a small model. Put the text in a file, and ask about the file."}, nil
	}
	err := j.doAll(ctx)
	stop, halted := errors.AsType[*halt](err)
	if _, failed := errors.AsType[fault](err); failed {
		stop, halted = &halt{why: notWorkedOut}, true
	}
	switch {
	case errors.Is(err, ErrOvertaken):
		return llm.Reply{}, nil
	case errors.Is(err, ErrRefused) && j.guessed:
		stop = &halt{why: "I could only guess at what you mean, and that was not approved. Which file and which entry is it?"}
	case errors.Is(err, ErrRefused):
		stop = &halt{why: "That was not allowed, so I did not do it."}
	case err != nil && !halted:
		return llm.Reply{}, err
	}
	if stop != nil && stop.detail != "" {
		g.quoted = append(g.quoted, j.looked...)
	}
	report, err := j.report(ctx, stop)
	return llm.Reply{Text: report}, err
}

func (j *job) doAll(ctx context.Context) (err error) {
	if j.standing, err = j.Standing(ctx); err == nil {
		err = j.restage(ctx)
	}
	if err == nil && j.finished {
		// Working the request out again would make its changes twice.
		return &halt{why: "Changes for that request have been made already. If something is missing, what is it?"}
	}
	if err == nil {
		err = j.plan(ctx)
	}
	for i := 0; err == nil && i < len(j.steps); i++ {
		// What only looks or runs should find the changes made, unless more are to come: the user approves them as one.
		if !slices.ContainsFunc(j.steps[i:], func(one step) bool { return kindOf(one.kind).changes }) {
			err = j.apply(ctx)
		}
		if err == nil && !j.isDone(j.steps[i]) {
			err = j.as(ctx, j.steps[i].kind, j.steps[i])
		}
	}
	if err == nil {
		err = j.apply(ctx)
	}
	if err == nil {
		err = j.runAgain(ctx)
	}
	return err
}

// as does a step as a kind of work. A later question can so correct the choice of an earlier one.
func (j *job) as(ctx context.Context, name string, s step) error {
	if slices.Contains(s.tried, name) {
		return errMisfit
	}
	s.kind, s.tried = name, append(slices.Clip(s.tried), name)
	err := kindOf(name).do(j, ctx, s)
	// The step has had its tries, so the question that led to it is not put again.
	if refused, byTool := errors.AsType[*refusal](err); byTool {
		return toolFailed(refused.Error())
	} else if _, failed := errors.AsType[fault](err); failed {
		return &halt{notWorkedOut, j.stepNamed(ctx, s)}
	}
	return err
}

// wish is how a step is put to the model. The user's own words come first, since a restatement can lose or twist a detail.
func (j *job) wish(s step) string {
	switch {
	case len(j.steps) > 1 && j.inEnglish() && len(look.TermsOf(s.said).Missing(s.task)) > 2:
		return j.known + j.earlier + "Message: " + j.text + "\nTask (only this part): " + s.said
	case len(j.steps) > 1:
		return j.known + j.earlier + "Message: " + j.text + "\nTask (only this part): " + s.task
	case !j.inEnglish():
		return j.known + j.earlier + "Task: " + j.text + " (" + s.task + ")"
	}
	return j.known + j.earlier + "Task: " + j.text
}

// around puts a step both before and after what the model is shown for it, and ends on a question. A model that knows the
// task while it reads picks the right line or table far more often.
func (j *job) around(s step, shown, closing string) string {
	wish := j.wish(s)
	return wish[strings.LastIndex("\n"+wish, "\nTask"):] + "\n\n" + shown + strings.TrimSpace(wish+"\n"+closing)
}

// words are those by which a step's files and lines are looked for.
func (j *job) words(s step) string {
	switch {
	case j.failure != nil:
		return s.task + " " + j.failure.Text
	case len(j.steps) > 1, s.said != "" && s.said != j.text: // the rest may say what to leave alone
		return s.task + " " + s.said
	case j.inEnglish() && j.earlier == "":
		return j.text
	}
	return s.task + " " + j.text
}

func (j *job) terms(s step) look.Terms {
	terms := look.TermsOf(j.words(s))
	if j.failure == nil && j.inEnglish() {
		terms = terms.Stressing(s.task + " " + s.thing)
	}
	if s.thing != "" {
		terms = terms.Stressing(s.synonyms)
	}
	terms = terms.Proposing(s.fullNames + " " + s.synonyms)
	if kindOf(s.kind).changes && s.kind != "add" && j.failure == nil {
		terms = terms.ForChange()
	}
	return terms.Weighing(s.weighed)
}

// perform makes one call at once.
func (j *job) perform(ctx context.Context, one llm.Call) (transcript.Entry, error) {
	results, err := j.Perform(ctx, llm.Reply{Calls: []llm.Call{one}}, false)
	if err != nil {
		return transcript.Entry{}, err
	}
	return results[0], nil
}

// mustPerform is perform for a call whose failure ends the job.
func (j *job) mustPerform(ctx context.Context, one llm.Call) (transcript.Entry, error) {
	result, err := j.perform(ctx, one)
	if err == nil && !result.OK {
		err = toolFailed(result.Text)
	}
	return result, err
}
