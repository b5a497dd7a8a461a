package app_test

import (
	"reflect"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/document/cite"
	"alcove/internal/document/documenttest"
	"alcove/internal/llm/llmtest"
)

func TestQuotesAreCheckedAndKept(t *testing.T) {
	const secret = "ghp_" + "Zx81kQm2Vb7Lp0Wc4Ty9Hd3Fs6Ja5Ru8NeGi"
	lease := documenttest.Docx("Notice is 45 days.", "The token is "+secret)
	w := newWorld(t, files{"My lease.docx": string(lease), ".env": "WORDS=three plain words\n", "notes.txt": "call the landlord today\n"},
		read("My lease.docx"),
		llmtest.Say(`It says "Notice is 45 days", "Notice is 5 days", "The token is `+secret+`" and "three plain words". `+
			`On "early termination fees" it is silent. And "call the landlord" (notes.txt).`),
		llmtest.Say(`Still "Notice is 5 days".`))
	c := w.open("ask")
	outcome := c.say("What about early termination fees?")(transcript.Done)
	var verdicts []cite.Verdict
	for _, one := range outcome.Citations {
		verdicts = append(verdicts, one.Verdict)
	}
	if want := []cite.Verdict{cite.Found, cite.Missing, cite.Missing, cite.Missing, cite.Found, ""}; !reflect.DeepEqual(verdicts, want) {
		t.Fatalf("got %+v", outcome.Citations)
	}
	if again := c.say("Sure?")(transcript.Done).Citations; len(again) != 1 || again[0].Verdict != cite.Missing {
		t.Errorf("a false quote, repeated, gave %+v", again)
	}
	for _, message := range w.model.Requests()[2].Messages {
		wantText(t, message.Content, "!Not found in")
	}

	later := w.open("ask")
	later.do("conversation.open", object{"id": outcome.Conversation}, nil)
	if kept := later.entries()[3].Citations; !reflect.DeepEqual(kept, outcome.Citations) {
		t.Errorf("after a reload: %+v", kept)
	}
	later.gives("files.locate", object{"path": "My lease.docx", "passage": "45 DAYS"}, `"found":true`, `"column":11`)
	later.gives("files.open", object{"path": "My lease.docx", "preview": true}, `"kind":"document"`, `"text":""`)
}

func TestAMailOpensAsItsWordsOrItsSource(t *testing.T) {
	c := newWorld(t, files{"a.eml": "From: a@example.org\r\nSubject: Hi\r\nContent-Transfer-Encoding: base64\r\n\r\nRm9ydHkgY3JhdGVz\r\n"}).open("ask")
	c.gives("files.open", object{"path": "a.eml"}, `"kind":"text"`, "Rm9y")
	c.gives("files.open", object{"path": "a.eml", "preview": true}, `"kind":"document"`)
}
