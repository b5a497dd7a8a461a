package tool

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"alcove/internal/privacy/mask"
	"alcove/internal/workspace/text"
)

func TestAnAppIsTriedOnMaskedRowsAndItsOutputIsBounded(t *testing.T) {
	b := newBench(t, map[string]string{"a.csv": "user,password,note\nann,Zx8kQ2vLp9wRt4,a gooseberry\n"})
	b.env.Masks = new(mask.Set)
	b.env.Masks.Add("Fruit", "gooseberry")
	show := func(try TryPage) string {
		b.env.TryPage = try
		plan, err := appTool.Plan(t.Context(), b.env, json.RawMessage(`{"html": "<p>", "path": "a.csv"}`))
		if err != nil {
			t.Fatal(err)
		}
		result, err := plan.Apply(t.Context())
		if err != nil || result.Figure == nil || len(result.Text) > b.env.Budget {
			t.Fatalf("got %d bytes and %v", len(result.Text), err)
		}
		return result.Text
	}
	got := show(func(_ context.Context, figure string) (string, error) {
		expectText(t, figure, "ann", "!Zx8kQ2", "!gooseberry")
		return text.JSON(trial{Errors: []string{"x is not defined (line 3)"}, Console: []string{"gooseberry", strings.Repeat("long ", 9000)}}), nil
	})
	expectText(t, got, "x is not defined (line 3)", "more bytes]", "!gooseberry", "!without errors")
	got = show(func(context.Context, string) (string, error) { return "", errors.New("no sandbox") })
	expectText(t, got, "not tried", "no sandbox", "!without errors")
}
