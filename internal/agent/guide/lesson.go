package guide

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"slices"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/privacy/egress"
)

// Each file has the instructions for one question to the model, and then its examples: "--- user", the message, "--- reply", the reply.
//
//go:embed examples
var examples embed.FS

// maxTries is how often a question is put before Alcove gives up on it.
const maxTries = 2

// A lesson is the start of every request of one kind. It never varies, so a server reads it once.
type lesson struct {
	system string
	turns  []llm.Message
}

func lessonFor(name string) (l lesson) {
	content, err := examples.ReadFile("examples/" + name + ".txt")
	if err != nil {
		panic(err)
	}
	parts := strings.Split(strings.TrimSpace(string(content)), "\n--- user\n")
	for _, example := range parts[1:] {
		asked, answered, _ := strings.Cut(example, "\n--- reply\n")
		l.turns = append(l.turns, llm.Message{Role: llm.User, Text: asked}, llm.Message{Role: llm.Assistant, Text: strings.TrimSpace(answered)})
	}
	l.system = strings.TrimSpace(parts[0])
	return l
}

func (l lesson) request(message string) llm.Request {
	return llm.Request{
		System: l.system, Messages: append(slices.Clip(l.turns), llm.Message{Role: llm.User, Text: message}), NoThinking: true, Temperature: new(0.0),
	}
}

// A question is one narrow request to the model.
type question struct {
	lesson string
	// label is what the user sees meanwhile.
	label   string
	message string
	// files are those whose content the message holds, for the ledger.
	files []string
	form  llm.Form
	// tokens bounds the reply, where the usual bound would not do.
	tokens int
	// mayCut takes a reply that has reached that bound.
	mayCut bool
	// weighed gets the reply's tokens, each with the likeliest in its place, from a server that tells them.
	weighed *[]llm.Token
}

const (
	usualTokens = 200
	// retryTemperature keeps a second try from repeating the first.
	retryTemperature = 0.6
)

// A fault is what is wrong with the model's reply, in words that let it do better.
type fault string

func (f fault) Error() string { return string(f) }

const (
	errMisfit   fault = "That does not follow the form of the examples."
	errNoChange fault = "That changes nothing."
	errTooLong  fault = "That is too long."
)

// consult puts a question, and hands the reply to use. After a fault it asks once more.
func (j *job) consult(ctx context.Context, q question, use func(reply string) error) (err error) {
	request := lessonFor(q.lesson).request(q.message)
	if request.MaxTokens = cmp.Or(q.tokens, usualTokens); q.form != nil {
		request.Constraint = &llm.Constraint{Form: q.form}
	}
	if q.weighed != nil {
		request.Likeliest = likeliest
	}
	j.looked = append(j.looked, q.files...)
	carrying := egress.Carrying(ctx, slices.Concat(q.files, j.instructions, j.quoted))
	for range maxTries {
		var reply llm.Reply
		if reply, err = j.Ask(carrying, request, q.label); err != nil {
			return err
		}
		if reply.CutOff && !q.mayCut {
			return errTooLong // another try would take as long
		}
		if q.weighed != nil {
			*q.weighed = reply.Tokens
		}
		err = use(strings.TrimSpace(reply.Text))
		wrong, mendable := errors.AsType[fault](err)
		if !mendable {
			return err
		}
		request.Temperature = new(retryTemperature)
		request.Messages = append(request.Messages, llm.Message{Role: llm.Assistant, Text: strings.TrimSpace(reply.Text)},
			llm.Message{Role: llm.User, Text: string(wrong) + " Try again."})
	}
	return err
}

// fill is consult for a question with a form.
func (j *job) fill(ctx context.Context, q question, use func(llm.Answers) error) error {
	return j.consult(ctx, q, func(reply string) error {
		answers, fits := q.form.Read(reply)
		if !fits {
			return errMisfit
		}
		return use(answers)
	})
}

// answersTo is fill for a caller that takes any reply which fits the form.
func (j *job) answersTo(ctx context.Context, q question) (answers llm.Answers, err error) {
	err = j.fill(ctx, q, func(given llm.Answers) error {
		answers = given
		return nil
	})
	return answers, err
}

func field(name string, choices ...string) llm.Field { return llm.Field{Name: name, Choices: choices} }

func optional(one llm.Field) llm.Field {
	one.Optional = true
	return one
}

func upTo(most int, one llm.Field) llm.Field {
	one.Most = most
	return one
}

// shape is the fields of one kind of reply, in their order.
type shape = []llm.Field

func oneOf(shapes ...shape) llm.Form { return llm.Form{{Shapes: shapes}} }
