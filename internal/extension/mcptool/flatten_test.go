package mcptool

import (
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"pgregory.net/rapid"

	"alcove/internal/llm"
	"alcove/internal/workspace/text"
)

func nestedTool(t *testing.T) Flat {
	var input any
	if err := json.Unmarshal([]byte(`{"type": "object", "required": ["title", "edits"], "properties": {
		"title": {"type": "string", "description": "The\n  title."},
		"edits": {"type": "array", "items": {"$ref": "#/$defs/Edit"}},
		"$top": {"anyOf": [{"type": "integer"}, {"type": "null"}], "description": "How many."},
		"id": {"type": "integer", "format": "int64"},
		"key": {"type": ["string", "object"]},
		"loop": {"$ref": "#/properties/loop"},
		"mode": {"enum": ["a", "b"]},
		"ratio": {"type": "number"},
		"tags": {"type": ["array", "null"], "items": {"type": "string"}},
		"yes": {"type": "boolean"}},
		"$defs": {"Edit": {"type": "object", "required": ["old"], "properties": {"old": {"type": "string"}, "then": {"$ref": "#/$defs/Edit"}}}}}`), &input); err != nil {
		t.Fatal(err)
	}
	flat, err := Flatten("my notes", Listed{Name: "page.edit", InputSchema: input}, Names{})
	if err != nil {
		t.Fatal(err)
	}
	return flat
}

func TestArgumentsAreFlattened(t *testing.T) {
	want := llm.ToolSpec{Name: "my_notes_page_edit", Description: "page.edit", Params: []llm.Param{
		{Name: "title", Type: llm.String, Required: true, Description: "The title."},
		{Name: "edits", Type: llm.String, Required: true, Description: `As JSON: [{"old": string, "then"?: {"old": string, "then"?: object}}]`},
		{Name: "_top", Type: llm.Integer, Description: "How many."},
		{Name: "id", Type: llm.String, Description: "As JSON: integer"},
		{Name: "key", Type: llm.String, Description: "As JSON: any"},
		{Name: "loop", Type: llm.String, Description: "As JSON: any"},
		{Name: "mode", Type: llm.String, Enum: []string{"a", "b"}},
		{Name: "ratio", Type: llm.String, Description: "As JSON: number"},
		{Name: "tags", Type: llm.String, Description: "As JSON: [string]"},
		{Name: "yes", Type: llm.Boolean},
	}}
	if got := nestedTool(t).ToolSpec; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestArgumentsAreTurnedBack(t *testing.T) {
	flat := nestedTool(t)
	for given, want := range map[string]string{
		`{"title": "[1]", "_top": 3, "more": 1}`:     `{"$top":3,"more":1,"title":"[1]"}`,
		`{"title": 1.50, "yes": "true"}`:             `{"title":"1.50","yes":true}`,
		`{"edits": "[{\"old\": \"a\"},]"}`:           `{"edits":[{"old":"a"}]}`,
		`{"edits": "{\"old\": \"a\"}"}`:              `{"edits":[{"old":"a"}]}`,
		`{"edits": [{"old": "a"}]}`:                  `{"edits":[{"old":"a"}]}`,
		`{"id": "9007199254740993", "ratio": " .5"}`: "ratio must be JSON of the form number",
		`{"id": "9007199254740993", "ratio": "0.5"}`: `{"id":9007199254740993,"ratio":0.5}`,
		`{"tags": "2024", "key": "12"}`:              `{"key":"12","tags":["2024"]}`,
		`{"key": "{}", "loop": "plain"}`:             `{"key":{},"loop":"plain"}`,
		`{"tags": "", "ratio": null, "title": ""}`:   `{"title":""}`,
		`{"tags": "[\"a\""}`:                         "tags must be JSON of the form [string]",
		`[]`:                                         "the arguments must be a JSON object",
	} {
		args, err := flat.Restore(json.RawMessage(given))
		got := text.JSON(args)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s became %s, want %s", given, got, want)
		}
	}
}

func TestNamesAreValidAndDistinct(t *testing.T) {
	valid := regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_-]{0,63}$`)
	wishes := rapid.OneOf(rapid.String(), rapid.StringMatching(`[aA1._-]{0,3}`), rapid.StringMatching(`x{62,66}`))
	rapid.Check(t, func(t *rapid.T) {
		taken, seen := Names{}, map[string]bool{}
		for _, wish := range rapid.SliceOf(wishes).Draw(t, "wishes") {
			name := taken.claim(wish)
			if !valid.MatchString(name) || seen[fold(name)] {
				t.Fatalf("%q was named %q", wish, name)
			}
			seen[fold(name)] = true
		}
	})
}

func TestDescriptionsAreShortened(t *testing.T) {
	if got := Shorten("Finds a page by its title. Then a great deal more.", 40); got != "Finds a page by its title." {
		t.Errorf("got %q", got)
	}
	if got := Shorten(strings.Repeat("é", 50), 40); len(got) > 40 || !utf8.ValidString(got) || !strings.HasSuffix(got, "é…") {
		t.Errorf("got %q", got)
	}
}

func TestResultsBecomeBoundedText(t *testing.T) {
	for want, result := range map[string]mcp.CallToolResult{
		"a\n[image/png, 2 bytes, not shown]\nnote:1:\nb": {Content: []mcp.Content{
			&mcp.TextContent{Text: "a"}, &mcp.ImageContent{MIMEType: "image/png", Data: []byte{1, 2}},
			&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "note:1", Text: "b"}},
		}},
		`{"a":"<"}`:                    {StructuredContent: map[string]any{"a": "<"}},
		"(The tool returned nothing.)": {},
		strings.Repeat("x", maxResult) + "… [5 more bytes]": {Content: []mcp.Content{&mcp.TextContent{Text: strings.Repeat("x", maxResult+5)}}},
	} {
		if got := AnswerOf([]byte(text.JSON(&result))); !got.OK || got.Text != want {
			t.Errorf("got %.80q, want %.80q", got.Text, want)
		}
	}
}
