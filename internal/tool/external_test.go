package tool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"alcove/internal/llm"
	"alcove/internal/tool"
)

func TestAnExternalToolsArgumentsAreNotGuessed(t *testing.T) {
	external := tool.External(llm.ToolSpec{Name: "other", Params: []llm.Param{
		{Name: "op", Type: llm.String, Enum: []string{"-", "/", "move", "rename", "delete"}},
		{Name: "path", Type: llm.String}, {Name: "a_b", Type: llm.String}, {Name: "aB", Type: llm.String},
	}}, func(_ context.Context, _ *tool.Env, args tool.Args) (tool.Plan, error) {
		return tool.Plan{Title: fmt.Sprint(args)}, nil
	})
	for args, want := range map[string]string{
		`{"op": "/"}`: "map[op:/]", `{"op": "rename"}`: "map[op:rename]", `{"op": "Rename"}`: "map[op:rename]", `{"aB": "1"}`: "map[aB:1]",
		`{"op": "_"}`: "op must be one of", `{"op": "remove"}`: "op must be one of", `{"file_path": "a"}`: "there is no argument",
	} {
		plan, err := external.Plan(t.Context(), &tool.Env{}, json.RawMessage(args))
		if got := fmt.Sprint(plan.Title, err); !strings.Contains(got, want) {
			t.Errorf("%s gave %s, want %s", args, got, want)
		}
	}
}
