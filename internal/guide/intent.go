package guide

import (
	"context"
	"slices"
	"strings"

	"alcove/internal/llm"
)

// intent is what the user wants of a turn, in the word that the model answers with.
type intent string

const (
	question intent = "question"
	change   intent = "change"
)

// classify asks the model what the request is. The question goes last, so that the server reads the rest
// of the prompt once for both this and the real request.
func classify(ctx context.Context, request llm.Request, ask Ask) (intent, error) {
	request.Messages = slices.Clone(request.Messages)
	request.Messages[len(request.Messages)-1].Text += "\n\n" + intentQuestion
	request.Constraint = &llm.Constraint{Words: []string{string(question), string(change)}}
	reply, err := ask(ctx, request, "Working out what is asked")
	if intent(strings.TrimSpace(reply.Text)) == change {
		return change, err
	}
	return question, err
}
