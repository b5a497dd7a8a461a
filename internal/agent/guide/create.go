package guide

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
)

const (
	maxSources   = 3
	createTokens = 900
)

var listNumber = lazyregexp.New(`(?m)^[# ]*\d+[.)] `)

// create makes a new file: from a query, from a question to each document, or in the model's words.
func (j *job) create(ctx context.Context, s step) error {
	o, err := j.overview(ctx, s, anyFile)
	if err != nil {
		return err
	}
	sources := slices.Concat(o.choices, j.collections(o), []string{none})
	answers, err := j.answersTo(ctx, question{
		lesson: "create", label: "Choosing the name", message: o.text + j.wish(s), files: o.hinted,
		form: oneOf(shape{field("New"), upTo(maxSources, field("Using", sources...))}, shape{field("Reply")}),
	})
	name := j.placed(ctx, j.asTyped(strings.Trim(answers.Get("New"), " `\"")))
	sources = slices.DeleteFunc(slices.Compact(answers.All("Using")), func(one string) bool { return one == none })
	switch {
	case err != nil:
		return err
	case name == "":
		return j.as(ctx, "ask", s)
	case j.is(ctx, name, workspace.File):
		s.files = []string{name}
		return j.as(ctx, "edit", s)
	case filetype.IsTable(name) && len(sources) > 0 && isCollection(sources[0]):
		return j.askEach(ctx, s, sources[0], name)
	case filetype.IsTable(name) && len(sources) > 0 && filetype.IsTable(sources[0]):
		return j.saveRows(ctx, s, sources[0], name)
	}
	if sources = slices.DeleteFunc(sources, isCollection); len(sources) > 0 {
		if o, err = j.locate(ctx, &s, anyFile); err != nil {
			return err
		}
	}
	return j.write(ctx, s, name, sources, o)
}

func (j *job) saveRows(ctx context.Context, s step, table, name string) error {
	drafted, err := j.draftQuery(ctx, s, table, "\nOnly select the rows. They are saved for you.")
	if drafted.Save = name; err != nil {
		return err
	}
	return j.stage(ctx, j.saveCalls(ctx, s, drafted)...)
}

var wholeTable = lazyregexp.New(`(?i)^select \* from (?:"[^"]+"|\w+)$`)

// saveCalls gives each sheet a file of its own where a whole workbook is converted, so that none is left out.
func (j *job) saveCalls(ctx context.Context, s step, drafted tableCall) (calls []llm.Call) {
	sheets, _ := j.ahead.Tables(ctx, drafted.Path) // the query has just read them
	terms := look.TermsOf(strings.ReplaceAll(j.words(s), path.Base(drafted.Path), ""))
	if len(sheets) < 2 || !wholeTable.MatchString(drafted.SQL) || slices.ContainsFunc(sheets, func(one sheetapi.Schema) bool { return terms.Held(one.Table) > 0 }) {
		return []llm.Call{call("query", drafted.pairs()...)}
	}
	for i, sheet := range sheets {
		one, ending := drafted, path.Ext(drafted.Save)
		one.SQL = "SELECT * FROM " + quoted(sheet.Table)
		one.Save = fmt.Sprintf("%s-%d-%s%s", strings.TrimSuffix(drafted.Save, ending), i+1, strings.Join(identifier.FindAllString(sheet.Table, -1), "-"), ending)
		calls = append(calls, call("query", one.pairs()...))
	}
	return calls
}

func (j *job) write(ctx context.Context, s step, name string, sources []string, o overview) error {
	sources = xslices.Filter(slices.Compact(slices.Sorted(slices.Values(sources))), func(one string) bool { return o.Share(one) >= closeSecond || slices.Contains(j.named(ctx, s), one) })
	var pages []page
	if len(sources) > 0 {
		pages, _ = j.pagesOf(ctx, sources, o, look.Focus{Room: answerBytes}) // the text is then held against the request alone
	}
	shown := strings.Join(xslices.Map(pages, page.String), "")
	for _, one := range o.Matches {
		if slices.Contains(o.hinted, one.Path) && !slices.Contains(sources, one.Path) && one.Line != "" {
			shown = "From " + one.Path + ": " + one.Line + "\n" + shown
		}
	}
	form := name
	if filetype.IsWorkbook(name) {
		form += ", with tabs between the cells"
	}
	q := question{lesson: "write", label: "Writing " + name, files: slices.Concat(sources, o.hinted), tokens: createTokens, message: j.standing + shown + j.wish(s) + "\nWrite " + form + "."}
	return j.consult(ctx, q, func(reply string) error {
		lines, closed := codeBlock(reply)
		if !closed {
			return errMisfit
		}
		if len(lines) > 1 && strings.Trim(lines[0], "#/ ") == path.Base(name) {
			lines = lines[1:] // the file's name as a caption
		}
		content := strings.TrimLeft(strings.Join(lines, "\n"), "\n") + "\n"
		if made := ungrounded(listNumber.ReplaceAllString(content, ""), q.message+j.today()); len(made) > 0 && (isProse(name) || filetype.IsTable(name)) {
			return fault("Nothing above says " + strings.Join(made, ", ") + ". Use only the facts that are given, and keep it short.")
		}
		j.guessed = j.guessed || hasUnaskedFacts(content, shown, j.text+j.earlier+j.known+s.task+name, o.Terms.Written())
		if filetype.IsWorkbook(name) {
			return j.stage(ctx, call("cells", "path", name, "at", "A1", "values", content))
		}
		return j.stage(ctx, call("write", "path", name, "content", content))
	})
}

// hasUnaskedFacts reports whether a text takes figures or names from a line of the files that the request has no word of.
func hasUnaskedFacts(content, shown, request string, terms look.Terms) bool {
	asked, others := request, ""
	for line := range strings.Lines(shown) {
		if terms.Held(digitRun.ReplaceAllString(line, "")) > 0 && !strings.HasPrefix(line, "From ") {
			asked += "\n" + line
		} else {
			others += line
		}
	}
	content = listNumber.ReplaceAllString(content, "")
	return len(ungrounded(content, asked)) > 0 || look.TermsOf(strings.Join(look.TermsOf(content).Missing(asked), " ")).Held(others) > 1
}
