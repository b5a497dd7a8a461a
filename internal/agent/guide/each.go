package guide

import (
	"context"
	"path"
	"slices"
	"strings"

	"alcove/internal/platform/xslices"
	"alcove/internal/tool/each"
	"alcove/internal/workspace/filetype"
)

// minCollection is the fewest documents that are asked one by one.
const minCollection = 3

func isCollection(name string) bool { return strings.Contains(name, "*") }

func isProse(name string) bool {
	ending := strings.ToLower(path.Ext(name))
	return ending == ".txt" || ending == ".md" || filetype.MayBeReadable(name) && !filetype.IsWorkbook(name)
}

// collections gives a pattern for each folder of documents in an overview, and for those that are named alike.
func (j *job) collections(o overview) []string {
	counts := map[string]int{}
	for _, name := range xslices.Filter(j.files, isProse) {
		counts[path.Dir(name)]++
	}
	folders := xslices.Filter(append(slices.Clip(o.Folders), "."), func(dir string) bool { return counts[dir] >= minCollection })
	return slices.Concat(xslices.Map(folders, func(dir string) string { return dir + "/*" }), xslices.Filter(o.Patterns, isProse))
}

// askEach puts a question to every file that matches, and with save writes the table.
func (j *job) askEach(ctx context.Context, s step, glob, save string) error {
	answers, err := j.answersTo(ctx, question{
		lesson: "each", label: "Wording the question", message: "Files: " + glob + "\n" + j.wish(s),
		form: oneOf(shape{field("Ask"), optional(field("Columns"))}),
	})
	if err != nil {
		return err
	}
	result, err := j.mustPerform(ctx, call("each", given("glob", glob, "ask", answers.Get("Ask"), "columns", answers.Get("Columns"), "save", save)...))
	if err != nil || save != "" {
		return err
	}
	j.tell(j.sumUp(ctx, *result.Table), result.Sources...)
	return nil
}

// sumUp names the files that said yes, where that was the question. The user sees the table, which a small model would miscount.
func (j *job) sumUp(ctx context.Context, table each.Table) string {
	var agreeing []string
	for _, row := range table.Rows {
		if row.Problem == "" && len(row.Cells) == 1 && strings.EqualFold(strings.TrimSuffix(row.Cells[0].Answer, "."), "yes") {
			agreeing = append(agreeing, code(row.Path))
		}
	}
	j.cite("", asText(table.Summary()))
	if len(agreeing) > 0 {
		return j.say(ctx, "These files fit:") + list(agreeing)
	}
	return j.say(ctx, "The table has the answer for each file.")
}
