package guide

import (
	"context"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/platform/xslices"
)

// overview is the project as a step sees it.
type overview struct {
	look.Ranking
	look.Listing
	// hinted are the files of which text shows a line, and choices all that it shows.
	hinted, choices []string
	text            string
}

// synonyms has the model propose words to look for, which is how "car" finds "vehicle", and a German question an English line.
func (j *job) synonyms(ctx context.Context, s step) (step, error) {
	if s.synonyms != "" || len(j.named(ctx, s)) > 0 {
		return s, nil
	}
	task := s.task // in English, or the model would take the request's language for the folder's
	if j.words(s) == j.text {
		task = brief(j.text, planBytes)
	}
	answers, err := j.answersTo(ctx, question{
		lesson: "words", tokens: wordsTokens, mayCut: true, label: "Finding the place", message: "Folder: " + look.Sample(j.files) + "\nTask: " + task,
		form: oneOf(shape{field("Language"), field("Words")}),
	})
	s.synonyms = answers.Get("Words")
	return s, err
}

// overview lists the project, with the lines that fit a step among the files that pass.
func (j *job) overview(ctx context.Context, s step, passes func(string) bool) (o overview, err error) {
	files := xslices.Filter(j.files, passes)
	if o.Ranking, err = look.Rank(ctx, j.ahead, files, j.words(s)+" "+s.synonyms); err != nil {
		return o, err
	}
	recent := xslices.Filter(slices.Concat(j.named(ctx, s), []string{j.open.Path}, j.pastFiles), func(name string) bool { return slices.Contains(files, name) })
	o.Listing = look.List(files, slices.Concat(recent, o.Paths()), min(listingBytes, j.env.Budget/2))
	o.text = "Folder:\n" + o.Text + "\n"
	for i, one := range o.Matches[:min(len(o.Matches), maxHints)] {
		if i == 0 {
			o.text += "Matches:\n"
		}
		if one.Score >= o.Matches[0].Score*closeSecond && (one.Line != "" || i == 0 || o.Matches[i-1].Score != one.Score) {
			o.hinted, o.text = append(o.hinted, one.Path), o.text+strings.TrimSuffix(one.Path+": "+brief(one.Line, hintBytes), ": ")+"\n"
		}
	}
	if last := slices.Compact(recent); len(last) > 0 && j.earlier+j.open.Path != "" {
		o.text += "In hand: " + strings.Join(last[:min(len(last), maxHints)], ", ") + "\n"
	}
	o.choices = slices.Concat(o.Files, o.Paths(), recent)
	if len(files) <= maxChoices {
		o.choices = files
	}
	return o, nil
}

// isClear reports whether one file fits so much better than the others that the model could only choose worse.
func (o overview) isClear() bool {
	const lead = 1.6
	return len(o.Matches) > 0 && o.Terms.Held(o.Matches[0].Path+"\n"+o.Matches[0].Line) > 1 && (len(o.Matches) == 1 || o.Matches[0].Score > lead*o.Matches[1].Score)
}

// maxChoices is the most paths that a grammar spells out.
const maxChoices = 300
