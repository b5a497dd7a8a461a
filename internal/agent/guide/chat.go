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

func (j *job) askBack(context.Context, step) error {
	return &halt{why: "I am not sure what you mean. Which file is it about, and what exactly should I do?"}
}
