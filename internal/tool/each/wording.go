package each

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"alcove/internal/llm"
)

const (
	wordingSystem = "Write the one short question that asks only for the given part of the request. " +
		"Then list other words that a document might use where it answers that."
	wordingName = "word"
	wholeAsk    = "all of it"
)

var wordingExamples = [][4]string{
	{"What are the applicant's name and degree?", "degree", "What degree does the applicant have?", "graduated, studied, university, bachelor, master, diploma"},
	{"Is it paid (yes/no), and when was it sent?", "is_paid", "Has this invoice been paid?", "payment, received, settled, outstanding, overdue, balance"},
	{"Are pets allowed?", wholeAsk, "Are pets allowed?", "animals, dogs, cats, keep, permitted, forbidden"},
}

// wording is how one column is asked, and the words by which its passages are found.
type wording struct {
	Question string `json:"question"`
	Words    string `json:"words"`
}

// wordings has a small model put each column as a question of its own, once for the run. Shown the whole request, it answers
// the wrong part, and shown only a few passages, it depends on their being the right ones.
func (r *Run) wordings(ctx context.Context) (_ []wording, err error) {
	r.wordingOnce.Lock()
	defer r.wordingOnce.Unlock()
	for i := len(r.worded); i < max(len(r.Columns), 1); i++ {
		one, part := wording{Question: r.Ask, Words: r.Ask}, wholeAsk
		if len(r.Columns) > 0 {
			part = r.Columns[i]
			one = wording{Question: fmt.Sprintf("%s\nGive only this: %s", r.Ask, part), Words: strings.ReplaceAll(part, "_", " ")}
		}
		if r.Model.Small {
			if one, err = r.reword(ctx, part, one); err != nil {
				return nil, err
			}
		}
		r.worded = append(r.worded, one)
	}
	return r.worded, nil
}

func (r *Run) reword(ctx context.Context, part string, plain wording) (wording, error) {
	free := func(name string) llm.ArgShape { return llm.ArgShape{Param: llm.Param{Name: name, Required: true}} }
	asking := func(ask, part string) llm.Message {
		return llm.Message{Role: llm.User, Text: fmt.Sprintf("Request: %s\nPart: %s", ask, part)}
	}
	request := llm.Request{
		System: wordingSystem, NoThinking: true, Temperature: new(0.0), MaxTokens: tokensEach, Knows: func(name string) bool { return name == wordingName },
		Constraint: &llm.Constraint{Calls: []llm.CallShape{{Name: wordingName, Args: []llm.ArgShape{free("question"), free("words")}}}},
	}
	for _, example := range wordingExamples {
		args := json.RawMessage(fmt.Sprintf(`{"question": %q, "words": %q}`, example[2], example[3]))
		request.Messages = append(request.Messages, asking(example[0], example[1]), llm.Message{Role: llm.Assistant, Calls: []llm.Call{{Name: wordingName, Args: args}}})
	}
	request.Messages = append(request.Messages, asking(r.Ask, part))
	reply, err := r.Model.Ask(ctx, request)
	var worded wording
	if len(reply.Calls) != 1 || json.Unmarshal(reply.Calls[0].Args, &worded) != nil || worded.Question == "" {
		return plain, err
	}
	if len(r.Columns) == 0 {
		worded.Question = plain.Question
	}
	worded.Words += " " + plain.Words
	return worded, err
}
