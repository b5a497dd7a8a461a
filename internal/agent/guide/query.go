package guide

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/platform/xslices"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace/filetype"
)

// doubtSign is in the refusal of a column that can be read in two ways. Another query would only step round it.
const doubtSign = " is ambiguous: "

// tableCall is the arguments of query or chart.
type tableCall struct{ Path, SQL, Kind, Save, Dates, Decimal string }

func (c tableCall) pairs() []string {
	return given("path", c.Path, "sql", c.SQL, "kind", c.Kind, "save", c.Save, "dates", c.Dates, "decimal", c.Decimal)
}

// lastQuery is the latest query or chart of the turn before.
func (j *job) lastQuery() (last tableCall) {
	for _, entry := range j.before {
		for _, one := range entry.Calls {
			if one.Name == "query" || one.Name == "chart" {
				last = tableCall{}
				_ = json.Unmarshal(one.Args, &last) // a malformed call leaves nothing to follow up
			}
		}
	}
	return last
}

func (j *job) rowsOf(ctx context.Context, c tableCall) (sheetapi.Result, error) {
	return j.ahead.QueryFile(ctx, c.Path, sheetapi.Query{SQL: c.SQL, Count: maxNamed, Coverage: true, Hints: sheetapi.Hints{Dates: c.Dates, Decimal: c.Decimal}})
}

// errOneValue is for a value that is read from its row, which the model finds by its meaning where a query needs its very words.
var errOneValue = errors.New("the table is to be read")

const errNoRows fault = "That found no rows. Check the spelling of values and the form of dates."

// draftQuery has the model write a SELECT that runs and finds something.
func (j *job) draftQuery(ctx context.Context, s step, name, order string) (drafted tableCall, err error) {
	j.env.FollowEncodingAdvice(ctx, name)
	schemas, err := j.ahead.Tables(ctx, name)
	if err != nil {
		return drafted, unreadable(ctx, err)
	}
	if len(schemas) == 0 {
		return drafted, errNoRows
	}
	if drafted.Path = name; !filetype.IsWorkbook(name) && !plainName.MatchString(schemas[0].Table) {
		schemas = []sheetapi.Schema{schemas[0]}
		schemas[0].Table = "data" // its other name, which the model cannot misspell
	}
	all := j.stackOf(ctx, name, schemas, s)
	// Shown sheets that it does not need, the model draws on them too.
	shown := all.asOneTable(schemas)
	if picked := xslices.Filter(shown, func(one sheetapi.Schema) bool { return one.Sheet == s.sheet }); len(picked) == 1 && !all.several() {
		shown = picked
	}
	described := j.describeTables(ctx, name, all, shown, s)
	message, mentions := described.text, described.mentions
	if last := j.lastQuery(); last.Path == name {
		drafted.Dates, drafted.Decimal, message = last.Dates, last.Decimal, message+"Last query: "+all.undefine(last.SQL)+"\n"
	}
	q := question{
		lesson: "query", label: "Writing a query", files: []string{name}, tokens: usualTokens / 2, form: oneOf(shape{{Name: "SQL", End: ";"}}),
		message: j.standing + j.around(s, message+s.fullNames, "Write the query. Filter only by what the task says."+order),
	}
	toldDate := false
	err = j.consult(ctx, q, func(reply string) (err error) {
		_, sql, found := strings.Cut(reply, "SQL:")
		if sql = strings.Trim(sql, "; \n"); !found {
			return errMisfit
		}
		if changingSQL.MatchString(sql) {
			return errMeansChange
		}
		// Told the date beforehand, the model filters by it even in a table without dates.
		if !toldDate && len(monthsIn(s.task)) == 0 && len(ungrounded(strings.Join(yearPattern.FindAllString(sql, -1), " "), message+j.wish(s))) > 0 {
			toldDate = true
			return fault(strings.TrimSpace(j.today()) + ". Filter by a date only if the task does.")
		}
		if sql, err = j.withoutStrayConditions(ctx, s, name, withRealValues(respelled(sql, schemas), described), described.states); err != nil {
			return err
		}
		if err := checkMentions(sql, mentions); err != nil {
			mentions = nil // the model may know better
			return err
		}
		drafted.SQL = all.define(j.inItsYear(ctx, s, name, all, shown[0], withItsMeasure(sql)))
		switch rows, err := j.rowsOf(ctx, drafted); {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil && strings.Contains(err.Error(), doubtSign), err == nil && !isEmpty(rows) && (!isZero(rows) || hasOnlyValuesOf(sql, message)):
			return nil
		case order == "" && !aggregate.MatchString(sql) && described.namesRow:
			return errOneValue
		case err != nil:
			return fault(brief(err.Error(), 2*recalledBytes))
		}
		return errNoRows + fault(strings.Join(xslices.Map(mentions, func(one mention) string { return " " + one.String() }), ""))
	})
	return drafted, err
}

func (j *job) today() string {
	if j.env.Now == nil {
		return ""
	}
	return j.env.Now().Format("Today: Monday 2006-01-02\n")
}

func (j *job) answerByQuery(ctx context.Context, s step, name string) error {
	drafted, err := j.draftQuery(ctx, s, name, "")
	if _, failed := errors.AsType[fault](err); failed {
		return errElsewhere
	} else if s.files = []string{name}; errors.Is(err, errMeansChange) {
		return j.as(ctx, "edit", s)
	} else if err != nil {
		return err
	}
	if err = j.showQuery(ctx, drafted); err != nil || s.kind != "calculate" || !oneColumn.MatchString(drafted.SQL) || shaping.MatchString(drafted.SQL) {
		return err
	}
	// Bare numbers may be the answer, but mostly the model has forgotten to add them up.
	if rows, _ := j.rowsOf(ctx, drafted); !isAmounts(rows) { // showQuery has just run it
		return nil
	}
	drafted.SQL = oneColumn.ReplaceAllString(drafted.SQL, "SELECT SUM($1) FROM $2")
	return j.showQuery(ctx, drafted)
}

// showQuery makes the call, and replies with the cells themselves. A small model that is asked to copy numbers alters them.
func (j *job) showQuery(ctx context.Context, c tableCall) error {
	name := "query"
	if c.Kind != "" {
		name = "chart"
	}
	result, err := j.mustPerform(ctx, call(name, c.pairs()...))
	if strings.Contains(result.Text, doubtSign) {
		doubt, _, _ := strings.Cut(firstLine(result.Text), " Ask the user")
		return &halt{"Is the day or the month first in its dates, and is its decimal mark a comma or a point?", asText(doubt)}
	}
	if err != nil || c.Save != "" {
		return err
	}
	rows, err := j.rowsOf(ctx, c)
	if err != nil {
		return unreadable(ctx, err)
	}
	j.known += "Known: " + brief(figures(rows), recalledBytes) + "\n"
	j.tell(figures(rows), c.Path)
	j.cite("", strings.TrimSpace(code(c.Path)+" "+asText(strings.Join(rows.Notes, " "))))
	return nil
}

// settleDoubt makes the last query again, if the message says how its column is to be read.
func (j *job) settleDoubt(ctx context.Context) (settled bool, err error) {
	if !slices.ContainsFunc(j.before, func(entry transcript.Entry) bool {
		return entry.Kind == transcript.Result && strings.Contains(entry.Text, doubtSign)
	}) {
		return false, nil
	}
	readings := map[string]tableCall{"day first": {Dates: "dmy"}, "month first": {Dates: "mdy"}, "decimal comma": {Decimal: "comma"}, "decimal point": {Decimal: "point"}}
	answers, err := j.answersTo(ctx, question{
		lesson: "doubt", label: "Working out what is asked", message: brief(j.text, planBytes),
		form: oneOf(shape{field("Reading", "day first", "month first", "decimal comma", "decimal point", none)}),
	})
	reading, settled := readings[answers.Get("Reading")]
	if !settled || err != nil {
		return false, err
	}
	last := j.lastQuery()
	last.Dates, last.Decimal = cmp.Or(reading.Dates, last.Dates), cmp.Or(reading.Decimal, last.Decimal)
	return true, j.showQuery(ctx, last)
}
