package llm

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/llm/toolcall"
)

var gbnfToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\[(?:[^\]\\]|\\.)*\]|\{[\d,]+\}|\w+|[()|?*+]`)

// asRegexp expands a grammar into a regular expression, following rules to the given depth.
func asRegexp(t *testing.T, constraint Constraint, depth int) *regexp.Regexp {
	t.Helper()
	grammar, err := constraint.grammar()
	if err != nil {
		t.Fatal(err)
	}
	rules := map[string]string{}
	for line := range strings.Lines(grammar) {
		name, body, _ := strings.Cut(line, " ::= ")
		rules[name] = body
	}
	var expand func(name string, depth int) string
	expand = func(name string, depth int) string {
		var out strings.Builder
		for _, token := range gbnfToken.FindAllString(rules[name], -1) {
			text, err := strconv.Unquote(token)
			switch {
			case err == nil:
				token = "(?:" + regexp.QuoteMeta(text) + ")"
			case rules[token] != "" && depth > 0:
				token = expand(token, depth-1)
			case rules[token] != "":
				token = `[^\s\S]`
			}
			out.WriteString(token)
		}
		return "(?:" + out.String() + ")"
	}
	return regexp.MustCompile("^" + expand("root", depth) + "$")
}

var testShapes = []CallShape{
	{Name: "tree", Args: []ArgShape{{Param: Param{Name: "all", Type: Boolean}}, {Param: Param{Name: "depth", Type: Integer}}}},
	{Name: "edit", Args: []ArgShape{
		{Param: Param{Name: "path", Required: true, Enum: []string{`a "b".go`}}},
		{Param: Param{Name: "old", Required: true, Enum: []string{"if a < b {\n\tx = \"\\\"\n\n}", "é"}}},
		{Param: Param{Name: "new"}},
	}},
}

func TestGrammarAllowsExactlyTheShapes(t *testing.T) {
	pattern := asRegexp(t, Constraint{Calls: testShapes}, 12)
	edit := func(rest string) string { return `edit{"path":"a \"b\".go","old":` + rest + "}" }
	for call, want := range map[string]bool{
		`tree{}`: true, `tree{"depth":-12}`: true, `tree{"all":true}`: true, `tree{"all":false,"depth":0}`: true,
		`tree{"depth":07}`: false, `tree{"depth":1,"all":true}`: false, `tree{,"depth":1}`: false,
		edit(`"if a < b {\n\tx = \"\\\"\n\n}"`): true,
		edit(`"é","new":"a: \"b\",\n\u00e9"`):   true, edit(`"é","new":"\q"`): false,
		edit(`"if a"`): false, edit(`""`): false, edit(`"\n}"`): false, edit(`"}\né"`): false,
		edit(`"if a < b {\nx = \"\\\""`): false,
		`edit{"path":"c.go","old":"é"}`:  false, `edit{"old":"é"}`: false, `never{}`: false,
	} {
		brace := strings.Index(call, "{")
		if text := callText(Call{Name: call[:brace], Args: []byte(call[brace:])}); pattern.MatchString(text) != want {
			t.Errorf("%s: allowed should be %v", text, want)
		}
	}
	if _, err := (Constraint{}).grammar(); err == nil {
		t.Error("a constraint that allows nothing should be an error")
	}
}

func TestCallGoesBackAsItWasWritten(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"<", "&", `\\`, `\"`, `\n`, `\/`, `\u00e9`, "u003c", ": ", ",", "é", "\u2028", "</tool_call>"})
	rapid.Check(t, func(t *rapid.T) {
		written := rapid.SampledFrom([]string{"", "\n", "Now: ", "Now.\n\n"}).Draw(t, "prose") +
			`<tool_call>{"name": "write", "arguments": {"n": 1, "content": "` + strings.Join(rapid.SliceOf(pieces).Draw(t, "content"), "") + `"}}</tool_call>`
		parsed := toolcall.Parse(written, func(string) bool { return true })
		stored, _ := json.Marshal(Message{Text: parsed.Text, Calls: []Call{callFrom(parsed.Calls[0])}})
		var message Message
		if err := json.Unmarshal(stored, &message); err != nil || messageAsText(message).Text != written {
			t.Fatalf("%s came back as %s, %v", written, messageAsText(message).Text, err)
		}
	})
}
