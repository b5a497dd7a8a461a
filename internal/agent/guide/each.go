package guide

import (
	"context"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool/each"
)

const seeTable = "The table has the answer for each file."

var yesOrNo = lazyregexp.New(`(?i)^(?:yes|no)\b`)

// askEach puts a question to every file that matches, and with save writes the table.
func (j *job) askEach(ctx context.Context, s step, glob, save string) error {
	answers, err := j.answersTo(ctx, question{
		lesson: "each", label: "Wording the question", message: "Files: " + glob + "\n" + j.wish(s),
		form: oneOf(shape{field("Ask"), optional(field("Columns")), field("Then", "list", "add up", "compare")}),
	})
	if err != nil {
		return err
	}
	result, err := j.mustPerform(ctx, call("each", given("glob", glob, "ask", answers.Get("Ask"), "columns", answers.Get("Columns"), "save", save)...))
	if err != nil || save != "" {
		return err
	}
	j.quoted = append(j.quoted, result.Sources...)
	j.cite("", asText(result.Table.Summary()))
	rows := xslices.Filter(result.Table.Rows, func(row each.Row) bool { return row.Problem == "" && row.Cells[0].Answer != "" })
	// A total or a list without some of the files would be wrong.
	switch then := answers.Get("Then"); {
	case slices.ContainsFunc(result.Table.Rows, func(row each.Row) bool { return row.Problem != "" }):
		j.tell(j.say(ctx, seeTable))
	case len(rows) > 0 && then == "add up":
		return j.addUp(ctx, rows, xslices.Filter(result.Table.Rows, func(row each.Row) bool { return row.Cells[0].Answer == "" }))
	case len(rows) > 0 && then == "compare" && len(rows) <= maxNamed:
		return j.compare(ctx, s, rows)
	case then == "list":
		if slices.ContainsFunc(rows, func(row each.Row) bool { return !yesOrNo.MatchString(row.Cells[0].Answer) }) {
			return j.compare(ctx, s, rows)
		}
		rows = xslices.Filter(rows, func(row each.Row) bool { return strings.HasPrefix(strings.ToLower(row.Cells[0].Answer), "yes") })
		if len(rows) == 0 {
			j.tell(j.say(ctx, "None of the files says so."))
			return nil
		}
		j.tell(j.say(ctx, "These fit:")+list(xslices.Map(rows, func(row each.Row) string { return asText(j.titleOf(ctx, row.Path)) + " (" + code(row.Path) + ")" })), result.Sources...)
	default:
		j.tell(j.say(ctx, seeTable))
	}
	return nil
}

// titleOf gives a document's first words, which say more than a name like scan-3.pdf.
func (j *job) titleOf(ctx context.Context, name string) string {
	excerpt, _ := j.pageOf(ctx, name, look.Focus{Room: openingBytes}) // each has just read it
	for _, piece := range excerpt.Pieces {
		if !strings.HasPrefix(piece.Text, "[") {
			return brief(strings.Trim(piece.Text, "#* "), 2*maxSampleBytes)
		}
	}
	return ""
}

// compare has the model answer from the table.
func (j *job) compare(ctx context.Context, s step, rows []each.Row) error {
	lines := xslices.Map(rows, func(row each.Row) string {
		return j.titleOf(ctx, row.Path) + ": " + strings.Join(xslices.Map(row.Cells, func(one each.Cell) string { return one.Answer + " (" + brief(one.Quote, hintBytes) + ")" }), ", ")
	})
	return j.answerFromText(ctx, s, "Each file says", strings.Join(lines, "\n"), xslices.Map(rows, func(row each.Row) string { return row.Path }))
}
