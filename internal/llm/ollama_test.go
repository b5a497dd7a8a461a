package llm_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"alcove/internal/llm"
)

const ollamaCalled = `{"message":{"thinking":"Hm.","tool_calls":[{"id":"p","function":{"name":"read","arguments":{"path":"a"}}}]}}` + "\n"

func ollamaSays(text, reason string) (lines string) {
	for _, char := range text {
		lines += fmt.Sprintf(`{"message":{"content":%q}}`+"\n", string(char))
	}
	return lines + `{"done":true,"done_reason":"` + reason + `","prompt_eval_count":9,"eval_count":3}`
}

func ollamaShows(capabilities string, trained int) []string {
	return []string{fmt.Sprintf(`{"capabilities":[%s],"model_info":{"general.architecture":"x","x.context_length":%d,"general.parameter_count":7}}`, capabilities, trained)}
}

func TestOllamaWire(t *testing.T) {
	server := startMock(t, "ollama", script{"/api/show": ollamaShows(`"tools","thinking"`, 99999), "/api/chat": {ollamaCalled + ollamaSays("Hi.", "stop")}})
	model, request := open(t, server.Endpoint), ask()
	request.NoThinking, request.MaxTokens, request.Temperature = true, 5, new(0.0)
	reply := complete(t, model, request)
	if outline(reply) != `Hi.|read{"path":"a"}` || reply.Thinking != "Hm." || reply.Usage != (llm.Usage{Prompt: 9, Output: 3}) {
		t.Errorf("%+v", reply)
	}
	request = answered(request, reply)
	request.Tools, request.Messages[2].ToolName = request.Tools[1:], "read"
	complete(t, model, request)
	wantSame(t, server.sent("/api/chat")[1], `{"model":"m","messages":[{"role":"system","content":"Be brief."},{"role":"user","content":"<b>&"},`+
		`{"role":"assistant","content":"Hi.","tool_calls":[{"id":"p","function":{"name":"read","arguments":{"path":"a"}}}]},`+
		`{"role":"tool","content":"ok","tool_name":"read","tool_call_id":"p"}],`+
		`"tools":[{"type":"function","function":{"name":"tree","parameters":{"type":"object","properties":{}}}}],`+
		`"think":false,"stream":true,"truncate":false,"shift":false,"options":{"num_ctx":8192,"num_predict":5,"temperature":0}}`)
}

func TestOllamaReportsTheWindowThatItSends(t *testing.T) {
	for _, test := range []struct {
		show                 []string
		chosen, loaded, want int
	}{
		{ollamaShows("", 99999), 0, 4096, 8192},
		{ollamaShows("", 2048), 0, 0, 2048},
		{ollamaShows("", 99999), 0, 32768, 32768},
		{ollamaShows("", 99999), 3000, 32768, 3000},
		{[]string{`{"parameters":"stop \"x\"\nnum_ctx      16384","model_info":{"general.parameter_count":7}}`}, 0, 0, 16384},
	} {
		for _, provider := range []string{"ollama", "openai"} {
			server := startMock(t, provider, script{
				"/api/version": {`{"version":"0.24.0"}`}, "/api/show": test.show, "/api/chat": {ollamaSays("Hi.", "stop")},
				"/api/ps": {fmt.Sprintf(`{"models":[{"name":"m:latest","context_length":%d},{"name":"n","context_length":65536}]}`, test.loaded)},
			})
			server.Window = test.chosen
			model := open(t, server.Endpoint)
			info, err := model.Describe(t.Context())
			complete(t, model, ask())
			if sent := server.sent("/api/chat")[0]; err != nil || info != (llm.Info{Window: test.want, Parameters: 7, Constrains: true, Blind: strings.Contains(test.show[0], "capabilities")}) ||
				!strings.Contains(sent, fmt.Sprintf(`"num_ctx":%d}`, test.want)) {
				t.Errorf("%s, want %d: %+v, %v, %s", provider, test.want, info, err, sent)
			}
		}
	}
}

func TestEveryFormOfAddressListsModels(t *testing.T) {
	for provider, paths := range map[string][]string{"ollama": {"", "/v1/", "/api", "/api/chat"}, "anthropic": {"", "/v1", "/v1/messages"}} {
		server := startMock(t, provider, script{"/api/tags": {`{"models":[{"name":"b"},{"name":"a"}]}`}, "/v1/models": {`{"data":[{"id":"b"},{"id":"a"}]}`}})
		for _, path := range paths {
			endpoint := server.Endpoint
			endpoint.BaseURL += path
			if names, _, err := llm.ListModels(t.Context(), endpoint); !slices.Equal(names, []string{"a", "b"}) {
				t.Errorf("%s at %q: %q, %v", provider, path, names, err)
			}
		}
	}
}

func TestOllamaWithoutTools(t *testing.T) {
	said := ollamaSays(readMarked, "stop")
	for _, answers := range []script{
		{"/api/show": ollamaShows(`"completion"`, 4096), "/api/chat": {said}},
		{"/api/chat": {`400 {"error":"m does not support tools"}`, said}},
	} {
		server, request := startMock(t, "ollama", answers), ask()
		request.NoThinking = true
		wantSame(t, outline(complete(t, open(t, server.Endpoint), request)), `|read{"path": "a"}`)
		sent := server.sent("/api/chat")[len(answers["/api/chat"])-1]
		if strings.Contains(sent, `"tools"`) || strings.Contains(sent, `"think"`) || !strings.Contains(sent, "read(path, around?)") {
			t.Error(sent)
		}
	}
}

func constrained(t *testing.T, constraint llm.Constraint, answers ...string) (reply llm.Reply, formats []string) {
	t.Helper()
	server, request := startMock(t, "ollama", script{"/api/chat": answers}), ask()
	request.Constraint = &constraint
	reply, shown := streamed(t, open(t, server.Endpoint), request)
	wantSame(t, shown, reply.Text)
	for _, sent := range server.sent("/api/chat") {
		var body struct{ Format json.RawMessage }
		if err := json.Unmarshal([]byte(sent), &body); err != nil {
			t.Fatal(err)
		}
		formats = append(formats, string(body.Format))
	}
	return reply, formats
}

func editOf(olds ...string) []llm.CallShape {
	return []llm.CallShape{{Name: "edit", Args: []llm.ArgShape{
		{Param: llm.Param{Name: "path", Type: llm.String, Required: true, Enum: []string{"a"}}},
		{Param: llm.Param{Name: "old", Type: llm.String, Required: true, Enum: olds}},
	}}}
}

func TestOllamaSchemas(t *testing.T) {
	edit := func(old string) string {
		return `{"type":"object","properties":{"name":{"type":"string","enum":["edit"]},"arguments":{"type":"object","properties":` +
			`{"path":{"type":"string","enum":["a"]},"old":{"type":"string"` + old + `}},"required":["path","old"]}},"required":["name","arguments"]}`
	}
	for want, constraint := range map[string]llm.Constraint{
		`{"anyOf":[` + edit(`,"enum":["x","y"]`) + "," + edit("") + "]}": {Calls: append(editOf("x", "y"), editOf()...)},
		edit(""): {Calls: editOf()},
	} {
		_, formats := constrained(t, constraint, ollamaSays("", "stop"))
		wantSame(t, strings.Join(formats, " and "), want)
	}
}

func TestOllamaFormattedReplies(t *testing.T) {
	for _, test := range []struct{ said, reason, want string }{
		{`yes`, "stop", "yes"},
		{` {"name": "edit", "arguments": {"z":"</tool_call>","a":1}}`, "stop", `|edit{"z":"</tool_call>","a":1}`},
		{`{"name": "edit", "arguments": {"path":"a"}`, "length", "|edit{}The call was cut off"},
		{`{"path":"a"}`, "stop", "|unknown{}The call was malformed"},
	} {
		reply, _ := constrained(t, llm.Constraint{Calls: editOf("x")}, ollamaSays(test.said, test.reason))
		wantSame(t, outline(reply), test.want)
	}
}

func TestOllamaWholeJSONIsNotCutOff(t *testing.T) {
	if reply, _ := constrained(t, llm.Constraint{Calls: editOf()}, ollamaSays(`{"name":"edit","arguments":{}}`+"\n  ", "length")); outline(reply) != "|edit{}" || reply.CutOff {
		t.Errorf("%+v", reply)
	}
}

var verdictForm = llm.Form{{Shapes: [][]llm.Field{{{Name: "Right", Choices: []string{"yes", "no"}}, {Name: "Because", Optional: true, Most: 2}}}}}

func TestOllamaGetsASchemaOnlyOnceAFormIsMissed(t *testing.T) {
	for _, test := range []struct {
		said []string
		want string
	}{
		{[]string{"Right: yes"}, "Right: yes"},
		{[]string{"Sure!", `{"part1": [{"Because": ["a", "b"], "Right": "no"}]}`}, "Right: no\nBecause: a\nBecause: b"},
		{[]string{"Sure!", `{"part1": [{"Wrong": "no"}]}`}, ""},
		{[]string{"Sure!", `{"part1": [{"Rig`}, ""},
	} {
		var answers []string
		for _, text := range test.said {
			answers = append(answers, ollamaSays(text, "stop"))
		}
		server, request := startMock(t, "ollama", script{"/api/chat": answers}), ask()
		request.Tools, request.Constraint = nil, &llm.Constraint{Form: verdictForm}
		reply, sent := complete(t, open(t, server.Endpoint), request), server.sent("/api/chat")
		if reply.Text != test.want || len(sent) != len(answers) || reply.Usage.Output != 3*len(answers) {
			t.Errorf("%q gives %+v in %d requests", test.said, reply, len(sent))
		}
		for i, body := range sent {
			wantIn(t, body, map[string]int{`"Right":{"type":"string","enum":["yes","no"]}`: i})
		}
	}
}

func TestOllamaFailures(t *testing.T) {
	const hi = `{"message":{"content":"Hi."}}` + "\n"
	checkFailures(t, "ollama", "/api/chat", []failureCase{
		{`400 {"error":"the input length exceeds the context length"}`, llm.CauseOverflow, "", false},
		{hi + `{"error":"the model runner has stopped"}`, llm.CauseServer, "Hi.", true},
		{hi + ollamaCalled, llm.CauseDropped, "Hi.", true},
		{hi + `{"mess`, llm.CauseDropped, "Hi.", true},
		{"<html>", llm.CauseAddress, "", false},
	})
	checkFailures(t, "ollama", "/api/show", []failureCase{{`404 {"error":"model 'm' not found"}`, llm.CauseModel, "", false}})

	server := startMock(t, "ollama", script{"/api/tags": {"403"}})
	server.Origin = "https://page.example"
	blocked := transportFunc(func(context.Context, llm.HTTPRequest) (*llm.HTTPResponse, error) { return nil, llm.ErrCORS })
	for _, server.Transport = range []llm.Transport{server.Transport, blocked} {
		if _, _, err := llm.ListModels(t.Context(), server.Endpoint); !strings.Contains(failureOf(t, err).Message, "OLLAMA_ORIGINS=https://page.example") {
			t.Error(err)
		}
	}
}
