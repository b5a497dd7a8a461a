package llm

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/llm/toolcall"
)

var gbnfToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\[(?:[^\]\\]|\\.)*\]|\{[\d,]+\}|\w+|[()|?*]`)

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
		{Param: Param{Name: "old", Required: true}, Lines: [][]string{{"if a < b {", "\tx = \"\\\"", "", "}"}, {"é"}}},
		{Param: Param{Name: "new"}},
	}},
	{Name: "never", Args: []ArgShape{{Param: Param{Name: "old", Required: true}, Lines: [][]string{{" "}}}}},
}

func TestGrammarAllowsExactlyTheShapes(t *testing.T) {
	pattern := asRegexp(t, Constraint{Words: []string{"no"}, Calls: testShapes}, 12)
	edit := func(rest string) string { return `edit{"path":"a \"b\".go","old":` + rest + "}" }
	for call, want := range map[string]bool{
		`tree{}`: true, `tree{"depth":-12}`: true, `tree{"all":true}`: true, `tree{"all":false,"depth":0}`: true,
		`tree{"depth":07}`: false, `tree{"depth":1,"all":true}`: false, `tree{,"depth":1}`: false,
		edit(`"if a < b {\n\tx = \"\\\"\n\n}"`): true, edit(`"x = \"\\\""`): true, edit(`"\tx = \"\\\"\n"`): true,
		edit(`"é","new":"a: \"b\",\n\u00e9"`): true, edit(`"é","new":"\q"`): false,
		edit(`"if a"`): false, edit(`""`): false, edit(`"\n}"`): false, edit(`"}\né"`): false,
		edit(`"if a < b {\nx = \"\\\""`): false,
		`edit{"path":"c.go","old":"é"}`:  false, `edit{"old":"é"}`: false, `never{"old":" "}`: false,
	} {
		brace := strings.Index(call, "{")
		if text := callText(Call{Name: call[:brace], Args: []byte(call[brace:])}); pattern.MatchString(text) != want {
			t.Errorf("%s: allowed should be %v", text, want)
		}
	}
	if !pattern.MatchString("no") || pattern.MatchString("nope") {
		t.Error("only the word itself should be allowed")
	}
	if _, err := (Constraint{Calls: testShapes[2:]}).grammar(); err == nil {
		t.Error("a constraint that allows nothing should be an error")
	}
}

func TestProseIsAnyTextWithoutTheMarker(t *testing.T) {
	grammar, _ := Constraint{Prose: true}.grammar()
	type edge struct {
		char *regexp.Regexp
		to   string
	}
	edges := map[string][]edge{}
	for line := range strings.Lines(grammar) {
		for _, m := range regexp.MustCompile(`(\[[^\]]+\]|"[^"]") (p\d+)`).FindAllStringSubmatch(line, -1) {
			from := strings.Fields(line)[0]
			edges[from] = append(edges[from], edge{regexp.MustCompile(strings.Trim(m[1], `"`)), m[2]})
		}
	}
	pieces := rapid.SampledFrom([]string{"<", "<tool", "_call", ">", "<tool_call", "{x}\n", "l", "é"})
	rapid.Check(t, func(t *rapid.T) {
		text, state := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), ""), "p0"
		for _, char := range text {
			if i := slices.IndexFunc(edges[state], func(e edge) bool { return e.char.MatchString(string(char)) }); i >= 0 {
				state = edges[state][i].to
			} else {
				state = "refused"
			}
		}
		if (state == "refused") != strings.Contains(text, callMarker) {
			t.Fatalf("%q ended as %s", text, state)
		}
	})
	pattern := asRegexp(t, Constraint{Prose: true, Calls: testShapes[:1]}, 6)
	if !pattern.MatchString("a<") || !pattern.MatchString("a<"+callText(Call{Name: "tree"})) {
		t.Error("prose should be allowed with and without a call")
	}
}

func TestGrammarGrowsInStepWithLines(t *testing.T) {
	lines := make([]string, 2000)
	for i := range lines {
		lines[i] = fmt.Sprint("  line ", i)
	}
	grammar, err := Constraint{Calls: []CallShape{{Name: "edit", Args: []ArgShape{{Lines: [][]string{lines}}}}}}.grammar()
	if err != nil || len(grammar) > 60*len(lines) {
		t.Errorf("%d bytes, %v", len(grammar), err)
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
