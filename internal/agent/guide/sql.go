package guide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace/text"
)

const (
	maxQueryDrafts = 3
	maxQueryTokens = 300
	maxSampleBytes = 40
	// maxSampled is the most columns of a table that are all shown with samples.
	maxSampled = 30
)

// draftQuery has the model write one SELECT, or fix the last one.
func (g *Guide) draftQuery(ctx context.Context, fault string, ask Ask) (*llm.Reply, error) {
	t, order := &g.table, queryOrder
	switch {
	case t.chart == scatter:
		order = scatterOrder
	case t.chart != "":
		order = chartQueryOrder
	case t.save != "":
		order = saveQueryOrder
	}
	list, schemas := stack{}, t.schemas
	if all, found := g.partedList(ctx); found {
		list, schemas = all, all.asOneTable(schemas)
	}
	before := ""
	if g.queried.Path == t.path && g.followsQuery() {
		before = "The last query was: " + list.undefine(g.queried.SQL) + "\n"
	}
	request := g.narrow(querySystem, g.standing+g.schemaText(schemas)+"\n"+before+g.request+"\n\n"+order, &llm.Constraint{Block: true})
	if request.MaxTokens = maxQueryTokens; fault != "" {
		fault, _ = text.Clip(fault, g.env.Budget/8)
		request.Messages = append(request.Messages, llm.Message{Role: llm.Assistant, Text: "```sql\n" + list.undefine(t.sql) + "\n```"},
			llm.Message{Role: llm.User, Text: fault + "\n\n" + fixQueryOrder})
	}
	if t.asked++; t.asked == maxQueryDrafts {
		request.Temperature = new(0.7)
	}
	reply, err := ask(g.carrying(ctx, nil, t.path), request, "Writing a query")
	if err != nil {
		return nil, err
	}
	lines, closed := codeBlock(reply.Text)
	if t.sql = strings.Join(lines, "\n"); !closed && !reply.CutOff {
		t.sql = strings.Trim(reply.Text, "`") // Ollama cannot enforce the block
	}
	if t.sql = strings.TrimRight(strings.TrimSpace(t.sql), ";"); t.sql == "" {
		return g.reports(fmt.Sprintf(noQueryReply, t.path, "")), nil
	}
	t.sql = list.define(t.sql)
	return &llm.Reply{Calls: []llm.Call{g.tableCall(t.sql, t.save)}}, nil
}

// schemaText puts the tables as a model has most often seen them.
func (g *Guide) schemaText(schemas []sheetapi.Schema) string {
	var all []string
	room := g.env.Budget
	for _, schema := range schemas {
		var one strings.Builder
		one.WriteString("CREATE TABLE " + quoted(schema.Table) + " (\n")
		for _, column := range schema.Columns {
			one.WriteString("  " + columnText(column, len(schema.Columns) <= maxSampled || g.mentions(column.Name)) + "\n")
		}
		if room -= one.Len(); room > 0 || len(all) == 0 || g.mentions(schema.Table) {
			all = append(all, one.String()+");\n")
		}
	}
	return strings.Join(all, "")
}

func columnText(column sheetapi.Column, withSamples bool) string {
	kind, remark, quote := "TEXT", "e.g. ", "'"
	switch column.Type {
	case "integer", "boolean":
		kind, quote = "INTEGER", ""
	case "decimal":
		kind, quote = "REAL", ""
	case "date":
		remark = "a date as YYYY-MM-DD, e.g. "
	}
	samples := slices.DeleteFunc(slices.Clone(column.Samples), func(one string) bool { return len(one) > maxSampleBytes || strings.Contains(one, "\n") })
	if column.Type != "text" {
		samples = samples[:min(len(samples), 1)]
	}
	if !withSamples || len(samples) == 0 {
		return quoted(column.Name) + " " + kind + ","
	}
	return quoted(column.Name) + " " + kind + ", -- " + remark + quote + strings.Join(samples, quote+", "+quote) + quote
}

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
