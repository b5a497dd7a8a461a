package guide

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
)

// A lineChange has an empty side where a line is added or deleted.
type lineChange struct{ old, updated string }

// checkGrounds holds a change against the request: it must bring in nothing of the model's own, and leave out no
// number that the user gave. Asked whether its change is right, a small model nearly always says yes.
func (j *job) checkGrounds(ctx context.Context, s step, e entry, change lineChange) error {
	request := strings.Join([]string{j.text, s.task, j.earlier, j.known}, "\n")
	if err := checkShape(s, e, change); err != nil {
		return err
	}
	if err := j.checkNumbers(ctx, request, e.Excerpt, change); err != nil {
		return err
	}
	// One word may be the file's own way to say it, such as true for "on".
	words := look.TermsOf(change.updated).Missing(strings.Join(e.Lines, "\n") + "\n" + request + s.synonyms + j.today())
	if len(words) > 1 && !codeFile.MatchString(e.path) {
		return madeUp(words)
	}
	return j.checkCoverage(s, e, change)
}

// checkCoverage stops a change that leaves out a number of the request.
func (j *job) checkCoverage(s step, e entry, change lineChange) error {
	// The restatement has dropped the numbers that are only chat.
	wanted := xslices.Filter(numberPattern.FindAllString(s.task, -1), func(number string) bool { return len(ungrounded(number, j.latest())) == 0 })
	touched := []string{e.said(), change.updated, strconv.Itoa(e.Line + 1), e.Lines[0]} // a line may be named by its number
	if e.grid != nil {
		touched = append(touched, e.Lines[e.header])
	}
	for _, number := range ungrounded(strings.Join(wanted, " "), strings.Join(touched, "\n")) {
		if !change.uses(number) {
			return fault("That leaves out " + number + ".")
		}
	}
	return nil
}

// dropsNumber is true where neither a step nor a change has some number of the request, so that a wish may have been lost.
func (j *job) dropsNumber() bool {
	if slices.ContainsFunc(j.steps, func(one step) bool { return one.kind == "fix" }) {
		return false // a fault is often told by an example
	}
	covered := strings.Join(slices.Concat(
		xslices.Map(j.diffs, func(diff tool.Diff) string { return diff.From + " " + diff.Path + "\n" + diff.Unified }),
		xslices.Map(j.steps, func(one step) string { return one.task }),
	), "\n")
	return slices.ContainsFunc(ungrounded(j.latest(), covered), func(number string) bool {
		return len(number) > 1 && !slices.ContainsFunc(j.diffs, func(diff tool.Diff) bool {
			return lineChange{strings.Join(linesOf(diff, '-'), " "), strings.Join(linesOf(diff, '+'), " ")}.uses(number)
		})
	})
}

// uses reports whether a new number of a change follows from a number of the request.
func (c lineChange) uses(given string) bool {
	return slices.ContainsFunc(ungrounded(c.updated, c.old), func(fresh string) bool { return isWorkedOut(fresh, c.old, given) })
}

// latest is the part of the request whose numbers count. A message that has overtaken another may correct its number.
func (j *job) latest() string {
	if last := j.text[strings.LastIndex(j.text, "\n")+1:]; digitRun.MatchString(last) {
		return last
	}
	return j.text
}

// checkNumbers stops a number that the request gives no ground for.
func (j *job) checkNumbers(ctx context.Context, request string, excerpt look.Excerpt, change lineChange) error {
	made := func(request string) []string {
		// A date may be "next Friday", and a new row may take the next number.
		updated := change.updated
		if change.old == "" || digitRun.MatchString(request) {
			updated = datePattern.ReplaceAllString(updated, " ")
		}
		return slices.DeleteFunc(ungrounded(updated, request+" "+change.old+" "+j.today()), func(number string) bool {
			return isWorkedOut(number, change.old, request) ||
				change.old == "" && isWorkedOut(number, digitRun.FindString(excerpt.Pieces[len(excerpt.Pieces)-1].Text), "1")
		})
	}
	if len(excerpt.Pieces) == 0 || len(made(request)) == 0 {
		return nil
	}
	// The value may be spelled out. The model does not see the file now, so it cannot make up the same one again.
	value := ""
	q := question{lesson: "given", label: "Checking the change", message: brief(j.text, planBytes), form: oneOf(shape{field("Value")})}
	err := j.fill(ctx, q, func(answers llm.Answers) error {
		if value != "" || answers.Get("Value") == none || digitRun.MatchString(answers.Get("Value")) {
			value = answers.Get("Value")
			return nil
		}
		value = none
		return fault("Write it in digits.")
	})
	switch unfounded := made(request + " " + value); {
	case err != nil || len(unfounded) == 0:
		return err
	case !digitRun.MatchString(j.text + j.known):
		return askValue(change.old)
	default:
		return madeUp(unfounded)
	}
}

func madeUp(words []string) error {
	return fault("The task does not say " + strings.Join(words, ", ") + ". Use its own words, and make nothing up.")
}

func askValue(line string) error { return &halt{"What should the new value be?", asText(line)} }

// checkShape stops a change that drops a part of its line.
func checkShape(s step, e entry, change lineChange) error {
	lost := len(look.TermsOf(change.old).Missing(change.updated)) + len(ungrounded(change.old, change.updated))
	gained := len(look.TermsOf(change.updated).Missing(change.old)) + len(ungrounded(change.updated, change.old))
	switch {
	case e.grid != nil:
	case strings.HasPrefix(e.Text, "|") && slices.ContainsFunc(strings.Split(change.updated, "\n"), func(row string) bool { return strings.Count(row, "|") != strings.Count(e.Text, "|") }):
		return fault("A row must have the same columns as the others.")
	case change.old == "", s.removes() && gained == 0:
	case gained > lost+len(look.TermsOf(s.task))/2+2 && s.kind != "add":
		return fault("Change the line, and add no remark.")
	case strings.Count(change.updated, "**") < strings.Count(change.old, "**"):
		return fault("Keep the ** marks.")
	case lost > gained+1 && !keepsLabel(change.old, change.updated), lost > 1 && 3*look.TermsOf(change.old).Held(change.updated) < lost && !keepsLabel(change.old, change.updated):
		return fault("Keep the rest of the line as it is.")
	}
	return nil
}

// keepsLabel is true where only what follows a colon or an equals sign is new.
func keepsLabel(old, updated string) bool {
	at := strings.IndexAny(old, ":=")
	return at > 0 && strings.HasPrefix(updated, old[:at+1]) && !digitRun.MatchString(old[at-1:at])
}
