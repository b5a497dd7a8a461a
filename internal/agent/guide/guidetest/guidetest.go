// Package guidetest plays a small model for tests. It tells the guide's questions apart by their files of examples, and
// not by their order, so a test scripts only those that it is about.
package guidetest

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"alcove/internal/llm/llmtest"
	"alcove/internal/platform/xslices"
)

// Other names the requests that start with no file of examples. The server's own script answers those.
const Other = ""

// agreeable replies let the work go on. A question that is neither here nor scripted gets its first example's reply.
var agreeable = map[string]string{
	"kind": "Kind: answer a question", "chart": "Kind: bar", "given": "Value: none", "condition": "Asked for: yes", "meant": "It is: one\nMeant: yes",
	"outside": "Needs: more\nKind: outside", "answer": "NOT FOUND", "fits": "Name: it\nIt says: so\nFits: yes", "period": "Days: any",
	"number": "Entries: one", "which": "Kind: files\nCondition: none",
}

// Model answers the guide's questions.
type Model struct {
	t        testing.TB
	server   *llmtest.Server
	examples map[string]string

	mu      sync.Mutex
	scripts map[string][]llmtest.Step
}

// Play makes the server a 3B model behind llama.cpp.
func Play(t testing.TB, server *llmtest.Server) *Model {
	t.Helper()
	m := &Model{t: t, server: server, examples: Examples(t), scripts: map[string][]llmtest.Step{}}
	server.LookLike(llmtest.Llama{Window: 8192, Parameters: 3e9})
	server.AnswerWith(m.answer)
	return m
}

// Examples gives the text of each file of examples by the name of its question.
func Examples(t testing.TB) map[string]string {
	t.Helper()
	for _, root := range []string{"../..", "../../..", "../../../.."} {
		files, _ := filepath.Glob(root + "/internal/agent/guide/examples/*.txt") // the pattern is well formed
		examples := map[string]string{}
		for _, file := range files {
			content, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			examples[strings.TrimSuffix(filepath.Base(file), ".txt")] = string(content)
		}
		if len(examples) > 0 {
			return examples
		}
	}
	t.Fatal("the guide's examples were not found")
	return nil
}

// Does sets how a question is answered from now on. The last step is repeated.
func (m *Model) Does(question string, steps ...llmtest.Step) *Model {
	m.t.Helper()
	if m.examples[question] == "" {
		m.t.Fatalf("the guide has no question %q", question)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[question] = steps
	return m
}

// Answers is Does for replies that are only text.
func (m *Model) Answers(question string, replies ...string) *Model {
	m.t.Helper()
	return m.Does(question, xslices.Map(replies, llmtest.Say)...)
}

// Finds sets the words that the model proposes.
func (m *Model) Finds(words string) *Model {
	return m.Answers("words", "Things: "+words+"\nEnglish: "+words)
}

// Quotes sets the line that the model picks for each change.
func (m *Model) Quotes(lines ...string) *Model {
	return m.Answers("entry", xslices.Map(lines, Quote)...)
}

// Quote is the reply that picks some lines.
func Quote(lines string) string {
	return "Entry: " + strings.ReplaceAll(lines, "\n", "\nEntry: ")
}

// Plans sets the steps that a request is split into. Otherwise the request itself is the one step.
func (m *Model) Plans(language string, steps ...string) *Model {
	return m.Answers("plan", "Language: "+language+"\nStep: "+strings.Join(steps, "\nStep: "))
}

// Kinds sets the kind of each step, by the labels that the model chooses from.
func (m *Model) Kinds(labels ...string) *Model {
	return m.Answers("kind", xslices.Map(labels, func(label string) string { return "Kind: " + label })...)
}

// Asked gives the requests that put a question.
func (m *Model) Asked(question string) []llmtest.Request {
	return xslices.Filter(m.server.Requests(), func(request llmtest.Request) bool { return m.questionOf(request) == question })
}

// Last gives the message with which a question was last put.
func (m *Model) Last(question string) string {
	m.t.Helper()
	asked := m.Asked(question)
	if len(asked) == 0 {
		m.t.Fatalf("%q was not among the questions %q", question, xslices.Map(m.server.Requests(), m.questionOf))
	}
	return asked[len(asked)-1].Last().Content
}

func (m *Model) questionOf(request llmtest.Request) string {
	for question, text := range m.examples {
		if instructions, _, _ := strings.Cut(text, "\n--- user\n"); strings.Contains(request.Messages[0].Content, strings.TrimSpace(instructions)) {
			return question
		}
	}
	return Other
}

func (m *Model) answer(request llmtest.Request) (llmtest.Step, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	question := m.questionOf(request)
	if steps := m.scripts[question]; len(steps) > 0 {
		m.scripts[question] = steps[min(1, len(steps)-1):]
		return steps[0], true
	}
	if question == Other {
		return llmtest.Step{}, false
	}
	return llmtest.Say(usualReply(question, request)), true
}

func usualReply(question string, request llmtest.Request) string {
	message := request.Last().Content
	switch {
	case question == "plan":
		return "Language: English\nStep: " + strings.TrimPrefix(message[strings.LastIndex(message, "\n")+1:], "Now: ")
	case question == "words", question == "table":
		return "" // which leaves the ranking as it is
	case question == "entry":
		return "Entry: none"
	case agreeable[question] != "":
		return agreeable[question]
	}
	return request.Messages[2].Content
}
