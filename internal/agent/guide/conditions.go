package guide

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/sheet/sheetapi"
)

// errMeansChange says that the model has written a statement which would change the table.
var errMeansChange = &halt{why: notWorkedOut}

var (
	changingSQL = lazyregexp.New(`(?i)^(?:update|insert|delete)\b`)
	aggregate   = lazyregexp.New(`(?i)\b(?:sum|count|avg|min|max)\(`)
	shaping     = lazyregexp.New(`(?i)\b(?:order by|group by|limit)\b`)
	textValue   = lazyregexp.New(`'[^'\d]+'`)
	// oneColumn selects that of all the rows that fit, and nothing else.
	oneColumn = lazyregexp.New(`^SELECT ("[^"]+"|[\pL\pN_]+) FROM (.* WHERE .*)$`)
	// textCondition compares a column with one or more texts.
	textCondition = lazyregexp.New(`(?i)\b(WHERE|AND) ((?:"[^"]+"|[\pL\pN_]+) (?:(?:=|<>|!=|LIKE) '((?:[^']|'')*)'|(?:NOT )?IN \(('[^)]*')\)))`)
	// orChain compares one column with several texts.
	orChain = lazyregexp.New(`(?i)\(?("[^"]+"|[\pL\pN_]+) = '[^']*'(?: OR (?:"[^"]+"|[\pL\pN_]+) = '[^']*')+\)?`)
	// topOne selects some columns of the row that comes first by a measure.
	topOne = lazyregexp.New(`(?i)^SELECT (.+?) FROM .* ORDER BY ([^\d].*?)(?: ASC| DESC)? LIMIT \d+$`)
)

// withoutStrayConditions drops those that nobody asked for, which a small model adds and which make a total short.
// A condition without a word of the request may stand for one ("unpaid" for 'open'), so the model is asked, unless it is the only one
// or picks one of two states.
func (j *job) withoutStrayConditions(ctx context.Context, s step, file, sql string, states []string) (string, error) {
	// Without brackets, such a chain would undo the other conditions.
	sql = orChain.ReplaceAllStringFunc(sql, func(chain string) string {
		column := orChain.FindStringSubmatch(chain)[1]
		values := strings.Split(strings.TrimPrefix(strings.Trim(chain, "()"), column+" = "), " OR "+column+" = ")
		if 2*len(values) != strings.Count(chain, "'") || strings.HasPrefix(chain, "(") != strings.HasSuffix(chain, ")") {
			return chain
		}
		if chain[0] == '(' {
			return "(" + column + " IN (" + strings.Join(values, ", ") + "))"
		}
		return column + " IN (" + strings.Join(values, ", ") + ")"
	})
	terms, conditions, unnamed := j.terms(s).Firm().Proposing(s.task+" "+j.earlier), textCondition.FindAllStringSubmatch(sql, -1), 0
	for _, found := range conditions {
		if values := found[3] + found[4]; terms.Fit(values) > 0 || digitRun.MatchString(values) {
			continue
		}
		stray := unnamed > 0 || strings.Count(found[4], ",") > 1
		if !stray && (len(conditions) > 1 && !slices.Contains(states, found[3]) || topOne.MatchString(sql)) {
			answers, err := j.answersTo(ctx, question{
				lesson: "condition", label: "Checking the query", files: []string{file},
				message: j.wish(s) + "\nFilter: " + found[2], form: oneOf(shape{field("Asked for", "yes", "no")}),
			})
			if err != nil {
				return "", err
			}
			stray = answers.Get("Asked for") == "no"
		}
		if stray {
			sql = withoutCondition(sql, found[0], found[1])
		} else {
			unnamed++
		}
	}
	return sql, nil
}

// withoutCondition takes one out, which starts with its WHERE or AND.
func withoutCondition(sql, condition, keyword string) string {
	sql = strings.Replace(sql, condition, keyword+" TRUE", 1)
	return strings.NewReplacer(" AND TRUE", "", "WHERE TRUE AND", "WHERE").Replace(sql)
}

// withRealValues puts a value that the request names in the place of a longer or shorter one that the table lacks, such as a full name.
func withRealValues(sql string, described description) string {
	return textValue.ReplaceAllStringFunc(sql, func(written string) string {
		for _, one := range described.mentions {
			words, real := " "+plainValue(written)+" ", " "+one.values[0]+" "
			if len(one.values) == 1 && !strings.Contains(described.text, written) && (strings.Contains(words, real) || strings.Contains(real, words)) {
				return literal(one.values[0])
			}
		}
		return written
	})
}

// checkMentions stops a query that ignores the column of a value which the request names.
func checkMentions(sql string, mentions []mention) error {
	for _, one := range mentions {
		if !strings.Contains(strings.ToLower(sql), strings.ToLower(one.column)) {
			return fault(one.String())
		}
	}
	return nil
}

// withItsMeasure shows what a top row has won by, so that the answer can be checked.
func withItsMeasure(sql string) string {
	found := topOne.FindStringSubmatch(sql)
	if found == nil || strings.Contains(found[1], found[2]) || found[1] == "*" || strings.Count(strings.ToUpper(sql), "SELECT") > 1 || strings.Contains(found[2], ",") {
		return sql
	}
	return strings.Replace(sql, found[1], found[1]+", "+found[2], 1)
}

// hasOnlyValuesOf reports whether each text in a query is one that the model was shown, and so no misspelling.
func hasOnlyValuesOf(sql, shown string) bool {
	return !slices.ContainsFunc(textValue.FindAllString(sql, -1), func(value string) bool { return !strings.Contains(shown, value) })
}

// inItsYear moves a query for a month without its year to this year, or to the table's last if that is earlier.
func (j *job) inItsYear(ctx context.Context, s step, file string, all stack, table sheetapi.Schema, sql string) string {
	head, conditions, _ := strings.Cut(sql, " WHERE ")
	date := slices.IndexFunc(table.Columns, func(column sheetapi.Column) bool { return column.Type == "date" })
	taken, err := strconv.Atoi(yearPattern.FindString(conditions))
	if err != nil || date < 0 || len(monthsIn(s.task)) == 0 || yearPattern.MatchString(j.text) {
		return sql
	}
	rows, _ := j.rowsOf(ctx, tableCall{Path: file, SQL: all.define("SELECT MAX(year(" + quoted(table.Columns[date].Name) + ")) FROM " + quoted(table.Table))})
	last, err := strconv.Atoi(at(rows.Page.Rows, 0, 0))
	if err != nil {
		return sql
	}
	if j.env.Now != nil {
		last = min(last, j.env.Now().Year())
	}
	return head + " WHERE " + yearPattern.ReplaceAllStringFunc(conditions, func(digits string) string {
		year, _ := strconv.Atoi(digits) // it is only digits
		return strconv.Itoa(year - taken + last)
	})
}
