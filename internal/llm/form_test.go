package llm

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

var testForm = Form{
	{Shapes: [][]Field{
		{{Name: "Change", Choices: []string{`a "b" \`, "é"}}, {Name: "To"}, {Name: "Tracked", Choices: []string{"yes"}, Optional: true}},
		{{Name: "Add", Most: 2}},
		{{Name: "SQL", End: ";"}},
	}},
	{Shapes: [][]Field{{{Name: "Delete", Choices: []string{"x", "y"}}}}, Most: 2, Optional: true},
}

func TestAFormsGrammarAndReadAgree(t *testing.T) {
	pattern := asRegexp(t, Constraint{Form: testForm}, 4)
	for reply, want := range map[string]bool{
		"Change: a \"b\" \\\nTo: c: d": true, "Change: é\nTo: c\nTracked: yes\nDelete: x\nDelete: y\n\n": true, "Add: 1\nAdd: 2": true, "SQL: select 1;": true,
		"": false, "Change: é": false, "Change: e\nTo: c": false, "To: c\nChange: é": false, "Add: 1\nAdd: 2\nAdd: 3": false, "Add:1": false, "Delete: x": false,
		"Add: 1\nDelete: x\nDelete: x\nDelete: x": false, "Add: 1\nThat is all.": false, "Sure!\nAdd: 1": false, "Add: 1\nSQL: 2": false,
	} {
		if _, fits := testForm.Read(reply); fits != want || pattern.MatchString(reply) != want {
			t.Errorf("%q: Read says %t and the grammar %t", reply, fits, pattern.MatchString(reply))
		}
	}
	if pattern.MatchString("SQL: select 1; -- and so on") {
		t.Error("a remark may follow the end")
	}
}

func TestReadForgivesSpacingAndKeepsTheValues(t *testing.T) {
	answers, fits := testForm.Read("\nAdd:   a: b \r\n\r\nAdd:\nDelete: y\t\n")
	if !fits || !slices.Equal(answers.All("Add"), []string{"  a: b", ""}) || answers.Get("Delete") != "y" || answers.Get("To") != "" {
		t.Errorf("%q, %t", answers, fits)
	}
}

func TestAFormsSchemaIsJSON(t *testing.T) {
	var schema struct {
		Properties map[string]struct{ MaxItems int }
		Required   []string
	}
	if err := json.Unmarshal(testForm.schema(), &schema); err != nil || !slices.Equal(schema.Required, []string{"part1"}) || schema.Properties["part2"].MaxItems != 2 {
		t.Errorf("%s: %v", testForm.schema(), err)
	}
}

func FuzzFormRead(f *testing.F) {
	f.Add("Change: é\nTo: c\nDelete: x")
	f.Add("Add:\r\n\nAdd: \xff")
	f.Add(`{"part1": [{"Add": ["a", 1]}, {}], "part2": [{"Delete": "x"}]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		for _, text := range []string{reply, testForm.linesOf(reply)} {
			answers, fits := testForm.Read(text)
			if !fits {
				continue
			}
			var lines []string
			for _, one := range answers {
				lines = append(lines, one.Name+": "+one.Value)
			}
			if again, fits := testForm.Read(strings.Join(lines, "\n")); len(answers) == 0 || !fits || !slices.Equal(again, answers) {
				t.Fatalf("%q is read as %q, and that as %q", text, answers, again)
			}
		}
	})
}
