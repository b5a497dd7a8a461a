package llm

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

var eventCases = map[string][]string{
	"data: {}\n\ndata: [DONE]\n\n":                         {"{}", "[DONE]"},
	"\ufeff: hello\r\nevent: x\r\ndata:{}\r\ndata: []\r\n": {"{}", "[]"},
	"data: {\"a\":\ndata: 1}\n\n":                          {"{\"a\":\n1}"},
	"error: {\"code\":500}\n\n":                            {`{"error": {"code":500}}`},
	"{\n\"a\": 1\n}\n":                                     {`{"a": 1}`},
	": only a comment\n\n":                                 nil,
}

func collectEvents(body io.Reader) (all []string, err error) {
	for data, err := range events(body) {
		if err != nil {
			return all, err
		}
		all = append(all, string(data))
	}
	return all, nil
}

func TestEvents(t *testing.T) {
	for body, want := range eventCases {
		if got, err := collectEvents(strings.NewReader(body)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gave %q, %v", body, got, err)
		}
	}
}

func TestEndlessReplyIsStopped(t *testing.T) {
	megabyte := strings.Repeat("x", 1<<20)
	for _, piece := range []string{megabyte, "data: " + megabyte + "\n", `data: {"choices":[{"delta":{"reasoning":"` + megabyte + "\"}}]}\n"} {
		stream := openAIStream{reply: newReplyBuilder(Request{}, nil)}
		err := stream.read(t.Context(), strings.NewReader(strings.Repeat(piece, 17)))
		if failure, ok := errors.AsType[*Error](err); !ok || *failure != *tooLongError() {
			t.Errorf("%.20s gave %v", piece, err)
		}
	}
}

func FuzzStream(f *testing.F) {
	for body := range eventCases {
		f.Add(body)
	}
	f.Add(`data: {"choices":[{"delta":{"content":"a","reasoning_details":[{"type":"reasoning.text","text":"b"}],` +
		`"tool_calls":[{"index":0,"id":"c","function":{"name":"read","arguments":"{}"}}]},"finish_reason":"stop"}]}`)
	f.Fuzz(func(t *testing.T, body string) {
		whole, _ := collectEvents(strings.NewReader(body))
		if split, _ := collectEvents(iotest.OneByteReader(strings.NewReader(body))); !slices.Equal(whole, split) {
			t.Fatalf("whole %q, split %q", whole, split)
		}
		readSoundly(t, &openAIStream{reply: fuzzBuilder()}, body)
	})
}
