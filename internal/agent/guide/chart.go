package guide

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/tool"
	"alcove/internal/workspace/filetype"
)

// chart draws in the page. Elsewhere it saves a picture if the request names one, and otherwise gives the figures.
func (j *job) chart(ctx context.Context, s step) error {
	o, err := j.locate(ctx, &s, filetype.IsTable)
	if len(o.choices) == 1 {
		o.Keep(o.choices, 1)
	} else if err == nil {
		var table string
		if table, err = j.pickTable(ctx, &s, o); table != "" {
			return j.draw(ctx, s, table)
		}
	}
	if err != nil || len(o.Matches) == 0 {
		return cmp.Or(err, j.notThere(ctx, s, o, "Which table should I draw?"))
	}
	return j.draw(ctx, s, o.Matches[0].Path)
}

func (j *job) draw(ctx context.Context, s step, name string) error {
	answers, err := j.answersTo(ctx, question{
		lesson: "chart", label: "Choosing the chart", message: j.wish(s), form: oneOf(shape{field("Kind", "bar", "line", "pie", "scatter")}),
	})
	if err != nil {
		return err
	}
	order := "\nFor a chart: select a label, then the number."
	if answers.Get("Kind") == "scatter" {
		order = "\nFor a chart: select the two numbers."
	}
	drafted, err := j.draftQuery(ctx, s, name, order)
	if err != nil {
		return err
	}
	for _, word := range typedWords(j.text) {
		if slices.Contains([]string{".png", ".svg"}, strings.ToLower(path.Ext(word))) && len(look.Named(word, j.files)) == 0 {
			drafted.Save = word
		}
	}
	if chart, _ := j.tools.Lookup("chart"); chart.Requires == tool.HasPage || drafted.Save != "" {
		drafted.Kind = answers.Get("Kind")
	} else {
		j.tell(j.say(ctx, "Charts are drawn in Alcove's page. These are the figures."))
	}
	return j.showQuery(ctx, drafted)
}
