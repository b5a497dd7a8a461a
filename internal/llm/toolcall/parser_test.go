package toolcall

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const (
	readJSON   = `{"name":"read","arguments":{"path":"a.go"}}`
	readMarked = "<tool_call>" + readJSON + "</tool_call>"
	readCall   = `read{"path":"a.go"}`
)

func knows(name string) bool { return slices.Contains([]string{"read", "write", "tree"}, name) }

var wireShapes = []string{
	readMarked,
	`<tool_call>{"arguments":{"path":"a.go",},"name":"read"}</tool_call>`,
	"{\"name\":\"read\",\"arguments\":{\"path\":\"a.go\" // the file\n},}",
	`<tool_call>{"name":"read","arguments":"{\"path\":\"a.go\",}"}</tool_call>`,
	"<tool_call>\n" + readJSON + "\n</tool_call>",
	"<tool_call>" + readJSON,
	readJSON + "\n</tool_call>",
	"<tool_call>\n```json\n" + readJSON + "\n```\n</tool_call>",
	`<tool_call>{"arguments":"{\"path\":\"a.go\"}","name":"read"}</tool_call>`,
	"<tool_call>\n<function=read>\n<parameter=path>\na.go\n</parameter>\n</function>\n</tool_call>",
	"<function=read>\n<parameter=path>\na.go\n</parameter>\n</function>\n</tool_call>",
	readJSON,
	"```json\n" + readJSON + "\n```",
	"```\n" + readMarked + "\n```\n",
	"<tools>\n" + readJSON + "\n</tools>",
	`{"type":"function","function":` + readJSON + `}`,
	`<|python_tag|>{"type":"function","name":"read","parameters":{"path":"a.go"}}<|eom_id|>`,
	`<function=read>{"path":"a.go"}</function>`,
	`[read(path="a.go")]`,
	`<|tool_call_start|>[read(path='a.go')]<|tool_call_end|>`,
	`[TOOL_CALLS][` + readJSON + `]`,
	`[TOOL_CALLS]read[ARGS]{"path":"a.go"}`,
	`[TOOL_CALLS]read{"path":"a.go"}`,
	`[TOOL_CALLS]read[CALL_ID]a1B2c3D4e[ARGS]{"path":"a.go"}`,
	`<|tool_call>call:read{path:<|"|>a.go<|"|>}<tool_call|>`,
	`call:read{path:"a.go"}`,
	`<start_function_call>call:read{path:<escape>a.go<escape>}<end_function_call>`,
	`<function name="read"><param name="path">a.go</param></function>`,
	"<function name=\"read\">\n<param name=\"path\"><![CDATA[a.go]]></param>\n</function>",
	`functools[` + readJSON + `]`,
	"```tool_code\nread(path=\"a.go\")\n```",
}

var onlyText = []string{
	`The record is {"name":"tree"}`,
	`{"name":"tree"}`,
	`<function name="add"><param name="a">int</param></function>`,
	"```xml\n<function name=\"add\"></function>\n```",
	`{"name":"bob","arguments":{}}`,
	`{"name":"read","description":"Reads.","parameters":{}}`,
	"You could send " + readJSON,
	readJSON + "\nThat is how a call looks.",
	"```json\n" + readJSON + "\n```\nThat is how a call looks.",
	"[\n" + readJSON + ",\n" + readJSON + ", 3]",
	"Write `" + readMarked + "`",
	"Write " + readMarked + " to read it.",
	`It says "` + readMarked + `"`,
	"> " + readMarked,
	"```python\nx = 1\n" + readMarked + "\n```",
	"~~~\n" + readMarked + "\n~~~",
	"```python\nread(path=\"a.go\")\n```",
	"read(path=\"a.go\")",
	"    [read(path='a.go')]",
	"The <tool_call> tag starts a call, and <think> a thought, which </think> ends.",
	"[read](a.go) is a link; a < b, é漢 <tool_c",
}

type parseCase struct {
	input, text, thinking string
	calls                 []string
}

var parseCases = []parseCase{
	{input: "Looking. " + readMarked, text: "Looking. ", calls: []string{readCall}},
	{input: "```go\nx\n```\n" + readMarked + "\nDone.", text: "```go\nx\n```\nDone.", calls: []string{readCall}},
	{input: readMarked + "\n" + readMarked, calls: []string{readCall, readCall}},
	{input: readJSON + "\n" + readJSON, calls: []string{readCall, readCall}},
	{input: readMarked + "\n<tool_response>made up</tool_response>\n" + readMarked, calls: []string{readCall}},
	{input: `[read(path="a.go", around=42), tree()]`, calls: []string{`read{"path":"a.go","around":42}`, "tree{}"}},
	{input: `[write(a=True, b=None, c={'z': [1, 2.5]}, d='it\'s\n\d\ud83d\ude00\xe9', e="""x"y""")]`,
		calls: []string{`write{"a":true,"b":null,"c":{"z":[1,2.5]},"d":"it's\n\\d😀é","e":"x\"y"}`}},
	{input: `<tool_call>{"name":"launch"}</tool_call>`, calls: []string{"launch{}"}},
	{input: `<tool_call>{"name":"write","arguments":{"z":"</tool_call></think>","a":1}}</tool_call>`,
		calls: []string{`write{"z":"</tool_call></think>","a":1}`}},
	{input: "<function=write><parameter=path>\n007\n</parameter><parameter=content>\n  <b>1 & 2</b>\n\n</function>",
		calls: []string{`write{"path":"007","content":"  <b>1 & 2</b>\n"}`}},
	{input: "<function=write><parameter=content>a</function>b</parameter>c</parameter></function>",
		calls: []string{`write{"content":"a</function>b</parameter>c"}`}},
	{input: `<function name="write"><param name="content"><![CDATA[` + "\n<a>]]></param>b\n" + `]]></param><param name="path">1 & 2</param></function>`,
		calls: []string{`write{"content":"\n<a>]]></param>b\n","path":"1 & 2"}`}},
	{input: `<function name="tree"></function><function name="tree"></function>`, calls: []string{"tree{}", "tree{}"}},

	{input: `<function name="write"><param name="content"><![CDATA[on`, calls: []string{"write cut off"}},
	{input: `<tool_call>{"name":"write","arguments":{"path":"n.txt","content":"one\ntw`, calls: []string{"write cut off"}},
	{input: "```json\n" + `{"name":"write","arguments":{"content":"on`, calls: []string{"write cut off"}},
	{input: "<function=write><parameter=path>a</parameter>", calls: []string{"write cut off"}},
	{input: "[write(content='on", calls: []string{"write cut off"}},
	{input: "<tool_call>", calls: []string{" cut off"}},
	{input: `<tool_call>{"name":"read","arguments":{"path":"a"}</tool_call>`, calls: []string{"read malformed"}},
	{input: `<tool_call>{"name":"read","path":"a"}</tool_call>`, calls: []string{"read malformed"}},
	{input: `<tool_call>{"name":"write","arguments":{"content":"a"}}"}}</tool_call>`, calls: []string{"write malformed"}},
	{input: "<tool_call>{\"name\":\"write\",\"arguments\":{\"c\":\"a\nb\"}}</tool_call>Done.", text: "Done.", calls: []string{"write malformed"}},

	{input: "<think>" + readMarked + "</think>\n\nNo.", thinking: readMarked, text: "No."},
	{input: "[THINK]hm[/THINK]" + readJSON, thinking: "hm", calls: []string{readCall}},
	{input: "<|channel>thought\nhm<channel|>Yes.", thinking: "\nhm", text: "Yes."},
	{input: "<think>on and on", thinking: "on and on"},
	{input: "hm\n" + readMarked + "\n</think>\nYes.", thinking: "hm\n" + readMarked + "\n", text: "Yes."},
	{input: "</think>"},
}

func allCases() []parseCase {
	cases := slices.Clone(parseCases)
	for _, shape := range wireShapes {
		cases = append(cases, parseCase{input: shape, calls: []string{readCall}},
			parseCase{input: "I will look.\n" + shape + "\n", text: "I will look.\n", calls: []string{readCall}})
	}
	for _, text := range onlyText {
		cases = append(cases, parseCase{input: text, text: text})
	}
	return cases
}

func describe(calls []Call) (described []string) {
	unescape := strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&")
	for _, call := range calls {
		described = append(described, call.Name+[]string{unescape.Replace(string(call.Args)), " cut off", " malformed"}[call.Fault])
	}
	return described
}

func TestParse(t *testing.T) {
	for _, want := range allCases() {
		result := Parse(want.input, knows)
		if got := (parseCase{want.input, result.Text, result.Thinking, describe(result.Calls)}); !reflect.DeepEqual(got, want) {
			t.Errorf("\n got %q\nwant %q", got, want)
		}
	}
}

func TestWithoutToolsNothingIsACall(t *testing.T) {
	for _, shape := range wireShapes {
		if got := Parse("<think>hm</think>"+shape, nil); !reflect.DeepEqual(got, Result{Text: shape, Thinking: "hm"}) {
			t.Errorf("%q gave %+v", shape, got)
		}
	}
}

func TestCutOffCallNeverRunsInPart(t *testing.T) {
	for _, shape := range wireShapes {
		for end := range len(shape) {
			parser := NewParser(knows, func(string, string) {})
			parser.Write(shape[:end])
			for _, call := range parser.Close(true).Calls {
				if call.Fault == None && string(call.Args) != `{"path":"a.go"}` {
					t.Errorf("%q gave %s", shape[:end], call.Args)
				}
			}
		}
	}
}

func TestOrdinaryTextIsNotHeldBack(t *testing.T) {
	for _, text := range []string{
		"Hello, wor", "read the file ", "a <b> and [1] ", "```go\nfunc read(", "```json\n{\"port\": 80",
		"```json\n{\n  \"name\": \"my-app\",", "```\nls -l", "[1, 2", "<div>",
	} {
		shown := ""
		NewParser(knows, func(text, _ string) { shown += text }).Write(text)
		if shown != text {
			t.Errorf("of %q only %q was shown", text, shown)
		}
	}
}

// checkSplit feeds input in pieces of the given sizes, over and over, and compares with parsing it whole.
func checkSplit(input string, sizes ...int) error {
	var shown strings.Builder
	parser := NewParser(knows, func(text, _ string) { shown.WriteString(text) })
	for rest, i := input, 0; rest != ""; i++ {
		size := min(sizes[i%len(sizes)], len(rest))
		parser.Write(rest[:size])
		rest = rest[size:]
	}
	got, want := parser.Close(false), Parse(input, knows)
	if !reflect.DeepEqual(got, want) {
		return fmt.Errorf("%q split by %v:\n got %+v\nwant %+v", input, sizes, got, want)
	}
	if !strings.HasSuffix(shown.String(), got.Text) || !strings.Contains(input, "</think>") && shown.String() != got.Text {
		return fmt.Errorf("%q split by %v showed %q for %q", input, sizes, shown.String(), got.Text)
	}
	for _, call := range got.Calls {
		if call.Fault == None && (call.Name == "" || !json.Valid(call.Args) || call.Args[0] != '{') {
			return fmt.Errorf("%q gave the call %q %s", input, call.Name, call.Args)
		}
	}
	return nil
}

func TestSplitAtEveryByte(t *testing.T) {
	for _, test := range allCases() {
		for at := 1; at < len(test.input); at++ {
			if err := checkSplit(test.input, at); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestSplitOfMixedFragments(t *testing.T) {
	fragment := rapid.Custom(func(t *rapid.T) string {
		input := rapid.SampledFrom(allCases()).Draw(t, "case").input
		cut := rapid.IntRange(0, len(input)).Draw(t, "cut")
		return rapid.SampledFrom([]string{input, input + "\n", input[:cut], input[cut:]}).Draw(t, "part")
	})
	rapid.Check(t, func(t *rapid.T) {
		input := strings.Join(rapid.SliceOfN(fragment, 1, 6).Draw(t, "fragments"), "")
		if err := checkSplit(input, rapid.SliceOfN(rapid.IntRange(1, 9), 1, 4).Draw(t, "sizes")...); err != nil {
			t.Fatal(err)
		}
	})
}

// Work that grew with the square of these inputs would run into the test's time limit.
func TestLongReplies(t *testing.T) {
	const count = 50_000
	for _, input := range []string{
		`<tool_call>{"name":"write","arguments":{"content":"` + strings.Repeat("some words\\n", count) + `"}}</tool_call>`,
		strings.Repeat("{\"arguments\":\n", count),
		strings.Repeat(readJSON+"\n", count/5) + "Prose.",
		"[read(a=" + strings.Repeat("[\n", count),
		strings.Repeat("\n", count) + strings.Repeat("<", count),
	} {
		if err := checkSplit(input, 4); err != nil {
			t.Errorf("%.200s", err)
		}
	}
}

func FuzzParser(f *testing.F) {
	for _, test := range allCases() {
		f.Add(test.input, uint8(0))
	}
	f.Fuzz(func(t *testing.T, input string, size uint8) {
		if err := checkSplit(input, int(size)+1); err != nil {
			t.Fatal(err)
		}
	})
}
