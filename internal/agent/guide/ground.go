package guide

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/filetype"
)

// A lineChange has an empty side where a line is added or deleted.
type lineChange struct{ old, updated string }

// checkGrounds holds a step's changes against the request: they must bring in nothing of the model's own, and leave out no
// number that the user gave. Asked whether its change is right, a small model nearly always says yes.
func (j *job) checkGrounds(ctx context.Context, s step, name string, excerpt look.Excerpt, changes []lineChange) error {
	request := strings.Join([]string{j.text, s.task, j.earlier, j.known}, "\n")
	for _, one := range changes {
		if err := checkShape(name, one); err != nil {
			return err
		}
		if err := j.checkNumbers(ctx, request, excerpt, one); err != nil {
			return err
		}
		// One word may be the file's own way to say it, such as true for "on".
		words := look.TermsOf(one.updated).Missing(strings.Join(excerpt.Lines, "\n") + "\n" + request + s.synonyms + j.today())
		if len(words) > 1 && !codeFile.MatchString(name) {
			return madeUp(words)
		}
	}
	return j.checkCoverage(s, name, excerpt, changes)
}

// checkCoverage stops changes that leave out a number of the request.
func (j *job) checkCoverage(s step, name string, excerpt look.Excerpt, changes []lineChange) error {
	touched := xslices.Map(changes, func(one lineChange) string {
		return one.old + "\n" + one.updated + "\n" + strconv.Itoa(pieceOf(excerpt, one.old).Line+1) // a line may be named by its number
	})
	// A message that has overtaken another may correct its number.
	latest := j.text
	if last := j.text[strings.LastIndex(j.text, "\n")+1:]; digitRun.MatchString(last) {
		latest = last
	}
	// The restatement has dropped the numbers that are only chat.
	wanted := xslices.Filter(numberPattern.FindAllString(s.task, -1), func(number string) bool { return len(ungrounded(number, latest)) == 0 })
	for _, piece := range excerpt.Pieces {
		if piece.Line == 0 || strings.ContainsAny(piece.Text[:1], "#[") {
			touched = append(touched, piece.Text)
		}
	}
	for _, number := range ungrounded(strings.Join(wanted, " "), strings.Join(append(touched, name), "\n")) {
		if digitsOf(number) != digitsOf(strconv.Itoa(len(changes))) && !slices.ContainsFunc(changes, func(one lineChange) bool {
			fresh := strings.Join(ungrounded(one.updated, one.old), " ")
			return len(ungrounded(fresh, workedOut(one.old, number))) < len(strings.Fields(fresh))
		}) {
			return fault("That leaves out " + number + ".")
		}
	}
	return nil
}

// checkNumbers stops a number that the request gives no ground for.
func (j *job) checkNumbers(ctx context.Context, request string, excerpt look.Excerpt, change lineChange) error {
	made := func(request string) []string {
		// A date may be "next Friday", and a new row may take the next number.
		sources := request + " " + change.old + " " + workedOut(change.old, request)
		if change.old == "" {
			sources += workedOut(digitRun.FindString(excerpt.Pieces[len(excerpt.Pieces)-1].Text), "1")
		}
		updated := change.updated
		if change.old == "" || digitRun.MatchString(request) {
			updated = datePattern.ReplaceAllString(updated, " ")
		}
		return ungrounded(updated, sources+j.today())
	}
	if len(excerpt.Pieces) == 0 || len(made(request)) == 0 {
		return nil
	}
	// The value may be spelled out. The model does not see the file now, so it cannot make up the same one again.
	answers, err := j.answersTo(ctx, question{
		lesson: "given", label: "Checking the change", message: brief(j.text, planBytes), form: oneOf(shape{field("Value")}),
	})
	switch unfounded := made(request + " " + answers.Get("Value")); {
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

// checkShape stops a change that drops a part of its line, or puts a value where none of its kind was.
func checkShape(name string, change lineChange) error {
	if change.old == "" || change.updated == "" {
		return nil
	}
	lost, gained := look.TermsOf(change.old).Missing(change.updated), look.TermsOf(change.updated).Missing(change.old)
	before, after := ungrounded(change.old, change.updated), ungrounded(change.updated, change.old)
	switch {
	case strings.Count(change.updated, "**") < strings.Count(change.old, "**"):
		return fault("Keep the ** marks.")
	case len(gained)+len(after) > 0 && len(lost) > len(gained)+2 && !keepsLabel(change.old, change.updated):
		return fault("Keep the rest of the line as it is.")
	case filetype.IsTable(name) && len(after) > 0 && len(gained) == 0 && (len(lost) > 1 || len(strings.Join(before, "")) > len(strings.Join(after, ""))+4):
		return errElsewhere // a price in the place of a name or a phone number
	}
	return nil
}
