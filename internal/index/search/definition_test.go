package search_test

import (
	"testing"

	"alcove/internal/index/search"
)

func TestWhatCountsAsADefinition(t *testing.T) {
	for _, c := range []struct {
		name, line string
		defines    bool
	}{
		{"z.go", "func total() {", true}, {"z.go", "func (t *Total) Total() {", true}, {"z.go", "type Total struct {", true},
		{"z.go", "func sum(total int) {", false}, {"z.go", "\ttotal = 1", false}, {"z.go", "// func total", false},
		{"z.js", "export default async function* total() {", true}, {"z.js", "const sum = total();", false},
		{"z.py", "    def total(self):", true}, {"z.py", "TOTAL = 3", true}, {"z.py", "# total", false},
		{"z.rs", "pub(crate) const fn total() {", true}, {"z.rs", "let mut total = 0;", true},
		{"z.c", "static int *total(void) {", true}, {"z.c", "int total(void);", false}, {"z.c", "#define TOTAL 1", true},
		{"z.java", "  public List<Row> total() {", true}, {"z.java", "  return total();", false},
		{"z.md", "## Total", true}, {"z.md", "let total be", false}, {"z.txt", "class total", false},
	} {
		got := where(t, project(t, map[string]string{"a": "use(total)", c.name: c.line}, nil), "total")
		equal(t, c.line, got, map[bool]string{true: c.name + ":1 a:1", false: "a:1 " + c.name + ":1"}[c.defines])
	}
}

func TestDefinitionsLeadThePages(t *testing.T) {
	p := project(t, map[string]string{"a": "parse()", "b": "parse()\nfunc parseAll()", "c": "parse()\nfunc parse()"}, nil)
	for page, want := range []string{"c:2", "b:2", "a:1", "b:1", "c:1"} {
		found, err := p.Find(t.Context(), search.Query{Text: "parse", Page: page + 1, PageSize: 1})
		check(t, err)
		equal(t, "page", places(found), want)
		equal(t, "totals", []int{found.Total, found.Files, found.Pages}, []int{5, 3, 5})
	}
	found, err := p.Find(t.Context(), search.Query{Text: "parse", ForEditor: true})
	check(t, err)
	equal(t, "for an editor", places(found), "c:1 c:2 b:1 b:2 a:1")
}
