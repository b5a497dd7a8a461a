package jsonmask_test

import (
	"encoding/json"
	"testing"

	"alcove/internal/privacy/mask"
	"alcove/internal/privacy/mask/jsonmask"
)

func masking(values ...string) *mask.Set {
	var masks mask.Set
	for _, value := range values {
		masks.Add("X", value)
	}
	return &masks
}

func TestJSONKeepsItsStructure(t *testing.T) {
	masks := masking("user", "4096", "note", "content", `a"b\c`)
	for raw, want := range map[string]string{
		`{"role":"user","content":"user 4096","max_tokens":4096}`: `{"role":"user","content":"[secret:X] [secret:X]","max_tokens":4096}`,
		`{"content" : "\note", "images":["AAuserAA","AA4096AA"]}`: `{"content" : "\note", "images":["AAuserAA","AA4096AA"]}`,
		`{"text":["\u0075ser","a\"b\\c","\\"],"path":"user"}`:     `{"text":["[secret:X]","[secret:X]","\\"],"path":"user"}`,
	} {
		if got := string(jsonmask.JSON(masks, []byte(raw), "path")); got != want {
			t.Errorf("%s gave %s", raw, got)
		}
	}
}

func FuzzJSON(f *testing.F) {
	f.Add([]byte(`{"a":["note\\",{"role":"\note"}]}`))
	f.Add([]byte(`"\`))
	masks := masking("note", "true")
	f.Fuzz(func(t *testing.T, raw []byte) {
		if got := jsonmask.JSON(masks, raw); json.Valid(raw) && !json.Valid(got) {
			t.Errorf("%q gave %q", raw, got)
		}
	})
}

func TestValueLeavesItsArgumentAlone(t *testing.T) {
	given := []string{"a canary"}
	if got, err := jsonmask.Value(masking("canary"), given); err != nil || got[0] != "a [secret:X]" || given[0] != "a canary" {
		t.Errorf("gave %q, %v, and left %q", got, err, given)
	}
}
