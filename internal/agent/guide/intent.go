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
	// other is what cannot be done with files at all.
	other intent = "other"
	// automate is a watch or a schedule.
	automate intent = "automate"
	// operate is a command, and perhaps fixing what it shows.
	operate intent = "operate"
)

// intentByForm goes by the request's verbs and punctuation, and gives "" where they do not settle it.
// Where they do, they are right far more often than a 3B model.
func (g *Guide) intentByForm() intent {
	switch {
	case readsAsQuestion(g.request):
		return question
	case gitOrder.MatchString(g.request) && g.asksGit():
		return question
	case outsideOrder.MatchString(g.request) && !g.aboutFiles():
		if len(g.matched) > 0 {
			g.matchesClosely = true
			return question
		}
		return other
	case changeOrder.MatchString(g.request), addOrder.MatchString(g.request), suggestionCue.MatchString(g.request),
		renameCue.MatchString(g.request), rememberCue.MatchString(g.request):
		return change
	case wonderCue.MatchString(g.request):
		return question
	case strings.Contains(g.request+" ", "? "):
		return ""
	case wishCue.MatchString(g.request):
		return change
	case curiosityCue.MatchString(g.request):
		return question
	case fixCue.MatchString(g.request), len(g.newFiles) > 0, newsCue.MatchString(g.request) && !isForeign(g.request):
		return change
	}
	return ""
}

// aboutFiles tells "send a 404 from getUser" and "book the dentist: add that to my list" from tasks outside the folder.
func (g *Guide) aboutFiles() bool {
	first := outsideOrder.FindStringIndex(g.request)[0]
	changeFirst := changeOrder.FindStringIndex(g.request)
	return changeFirst != nil && (changeFirst[0] <= first || addOrder.MatchString(g.request)) ||
		renameCue.MatchString(g.request) || slices.ContainsFunc(tokenPattern.FindAllString(g.request, -1), isIdentifier)
}

func (g *Guide) classify(ctx context.Context, ask Ask) (intent, error) {
	switch {
	case g.automation.tool != "" && !g.resumed:
		return automate, nil
	case g.runAt() >= 0:
		return operate, nil
	case g.table.path == "":
	case g.table.save != "", g.wantsApp():
		return change, nil
	case g.wantsChart(), g.asksForSum(), g.followsQuery() && !changeOrder.MatchString(g.request):
		return question, nil
	}
	if found := g.intentByForm(); found != "" {
		return found, nil
	}
	var messages []llm.Message
	for _, example := range intentExamples {
		messages = append(messages, llm.Message{Role: llm.User, Text: example[0]}, llm.Message{Role: llm.Assistant, Text: example[1]})
	}
	request := g.narrow(intentSystem, g.request, &llm.Constraint{Words: []string{string(question), string(change)}})
	request.Messages = append(messages, request.Messages...)
	reply, err := ask(ctx, request, "Working out what is asked")
	if intent(strings.TrimSpace(reply.Text)) == change {
		return change, err
	}
	return question, err
}
