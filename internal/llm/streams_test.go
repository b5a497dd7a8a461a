package llm

import (
	"encoding/json"
	"strings"
	"testing"
)

func fuzzBuilder() *replyBuilder {
	return newReplyBuilder(Request{Tools: []ToolSpec{{Name: "read"}}}, nil)
}

// readSoundly returns the reply in a body, if there is one, and checks that its calls could be stored and run.
func readSoundly(t *testing.T, stream replyStream, body string) Reply {
	t.Helper()
	if stream.read(t.Context(), strings.NewReader(body)) != nil {
		return Reply{}
	}
	reply := stream.finish()
	for _, call := range reply.Calls {
		if call.ID == "" || call.Name == "" || !json.Valid(call.Args) || call.Args[0] != '{' {
			t.Fatalf("bad call %+v", call)
		}
	}
	return reply
}

func FuzzOllamaStream(f *testing.F) {
	f.Add(`{"message":{"content":"a","thinking":"b","tool_calls":[{"function":{"name":"read","arguments":{}}}]}}`+"\n"+`{"done":true}`, false)
	f.Add(`{"message":{"content":"{\"name\":\"read\",\"arguments\":{}}"},"done":true,"done_reason":"length"}`, true)
	f.Fuzz(func(t *testing.T, body string, formatted bool) {
		readSoundly(t, &ollamaStream{reply: fuzzBuilder(), formatted: formatted}, body)
	})
}

func FuzzAnthropicStream(f *testing.F) {
	f.Add(`data: {"type":"content_block_start","content_block":{"type":"thinking","thinking":"a","signature":"s"}}
data: {"type":"content_block_start","index":1,"content_block":{"type":"tool_use","id":"p","name":"read","input":{}}}
data: {"type":"content_block_delta","index":1,"delta":{"partial_json":"{}"}}
data: {"type":"message_delta","delta":{"stop_reason":"max_tokens"}}`)
	f.Fuzz(func(t *testing.T, body string) {
		reply := readSoundly(t, &anthropicStream{reply: fuzzBuilder()}, body)
		calls := 0
		for _, sent := range assistantBlocks(Message{Text: reply.Text, Calls: reply.Calls, Opaque: reply.Opaque}) {
			if sent.Type == "tool_use" {
				calls++
			}
			if _, err := encodeJSON(sent); err != nil || sent.Type == "text" && strings.TrimSpace(sent.Text) == "" {
				t.Fatalf("bad block %+v, %v", sent, err)
			}
		}
		if calls != len(reply.Calls) {
			t.Fatalf("%d of the calls in %+v went back", calls, reply)
		}
	})
}

func FuzzResponsesStream(f *testing.F) {
	f.Add(`data: {"type":"response.output_item.done","item":{"type":"reasoning","encrypted_content":"a"}}
data: {"type":"response.output_text.delta","delta":"a"}
data: {"type":"response.output_item.done","item":{"type":"message","content":[{"text":"a"}]}}
data: {"type":"response.output_item.done","item":{"type":"function_call","call_id":"p","name":"read","arguments":"{}"}}
data: {"type":"response.completed"}`)
	f.Fuzz(func(t *testing.T, body string) {
		reply := readSoundly(t, &responsesStream{reply: fuzzBuilder()}, body)
		calls := 0
		for _, sent := range assistantItems(Message{Text: reply.Text, Calls: reply.Calls, Opaque: reply.Opaque}) {
			if sent.CallID != "" && sent.Type == "function_call" {
				calls++
			}
		}
		if calls != len(reply.Calls) {
			t.Fatalf("%d of the calls in %+v went back", calls, reply)
		}
	})
}
