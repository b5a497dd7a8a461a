package guide

import (
	"context"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/privacy/egress"
)

const chatSystem = "You are Alcove, an assistant that answers questions about the user's folder, and edits and sorts its files when asked. " +
	"You are only talking now, and change no file. Answer briefly, in the user's language."

// chat answers from the conversation alone.
func (j *job) chat(ctx context.Context, s step) error {
	prompt := transcript.Project(j.Entries())
	request := j.Request(prompt.Messages)
	request.MaxTokens = j.env.Budget / 3
	reply, err := j.Ask(egress.Carrying(ctx, prompt.Files), request, "Writing")
	if err != nil {
		return err
	}
	if strings.TrimSpace(reply.Text) == "" {
		return j.askBack(ctx, s)
	}
	if j.tell(strings.TrimSpace(reply.Text)); len(j.steps) == 1 && len(claims(reply.Text, changeClaim)) > 0 {
		j.tell(j.say(ctx, "No file was changed."))
	}
	return nil
}

func (j *job) decline(ctx context.Context, s step) error {
	return j.declineWith(ctx, s, "I cannot do that, because I can only read and change the files in this folder. Should I note it in a file instead?")
}

// declineWith looks at the folder first, since a word like "book" or "cancel" may only mean a line in a file.
func (j *job) declineWith(ctx context.Context, s step, why string) error {
	o, err := j.overview(ctx, s, anyFile)
	if err != nil {
		return err
	}
	if len(o.hinted) > 0 && len(s.tried) == 1 {
		answers, err := j.answersTo(ctx, question{
			lesson: "outside", label: "Looking through the folder", message: o.text + j.wish(s), files: o.hinted,
			form: oneOf(shape{field("Needs"), field("Kind", "outside", "edit", "ask")}),
		})
		if err != nil {
			return err
		}
		if answers.Get("Kind") != "outside" {
			return j.as(ctx, answers.Get("Kind"), s)
		}
	}
	return &halt{why: why}
}

func (j *job) askBack(context.Context, step) error {
	return &halt{why: "I am not sure what you mean. Which file is it about, and what exactly should I do?"}
}

// undo takes back the latest turn of this conversation that still has changes.
func (j *job) undo(ctx context.Context, _ step) error {
	entries := j.Entries()
	for i := len(entries) - 1; i >= 0; i-- {
		if entries[i].Kind != transcript.End || len(entries[i].Changes) == 0 {
			continue
		}
		if past, err := j.env.Journal.Describe(ctx, entries[i].Turn); err != nil || past.Undone {
			continue
		}
		result, err := j.mustPerform(ctx, call("undo", "turn", entries[i].Turn))
		if err != nil {
			return err
		}
		j.tell(j.say(ctx, "I took back the changes to:") + list(pathsOf(result.Diffs)))
		return j.restage(ctx)
	}
	return &halt{why: "This conversation has no change left to undo."}
}
