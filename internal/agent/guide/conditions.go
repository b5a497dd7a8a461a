package guide

import (
	"context"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/platform/lazyregexp"
)

// errMeansChange says that the model has written a statement which would change the table.
var errMeansChange = &halt{why: notWorkedOut}

var (
	changingSQL = lazyregexp.New(`(?i)^(?:update|insert|delete)\b`)
	// furtherCondition compares a column with a text, beside other conditions.
	furtherCondition = lazyregexp.New(`(?i) AND ("[^"]+"|\w+) = '([^']*)'`)
)

// withoutStrayConditions drops those that nobody asked for, which a small model adds and which make a total short. The
// model is asked about each one whose value is not in the request.
func (j *job) withoutStrayConditions(ctx context.Context, s step, file, sql string) (string, error) {
	terms := look.TermsOf(j.words(s) + " " + s.task)
	for _, found := range furtherCondition.FindAllStringSubmatch(sql, -1) {
		if terms.Fit(found[2]) > 0 || numberPattern.MatchString(found[2]) {
			continue
		}
		answers, err := j.answersTo(ctx, question{
			lesson: "condition", label: "Checking the query", files: []string{file},
			message: j.wish(s) + "\nFilter: " + found[0][len(" AND "):], form: oneOf(shape{field("Asked for", "yes", "no")}),
		})
		if err != nil {
			return "", err
		}
		if answers.Get("Asked for") == "no" {
			sql = strings.Replace(sql, found[0], "", 1)
		}
	}
	return sql, nil
}
