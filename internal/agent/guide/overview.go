package guide

import (
	"context"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/platform/xslices"
)

const (
	// listingBytes is about 300 tokens, or twelve seconds of reading on two cores.
	listingBytes = 1100
	// maxHints is how many files are shown with a line, and hintBytes how much of each.
	maxHints  = 4
	hintBytes = 110
	// closeSecond is the share of the best score from which another file is worth showing.
	closeSecond = 0.45
	// leading is the share from which a file fits as well as the best.
	leading = 0.8
	// inHandShare is what it adds to a file's score that it is open, that the last turns were about it, or that a change speaks of it.
	inHandShare = 0.7
	// maxChoices is the most paths that a grammar spells out.
	maxChoices = 300
)

// overview is the project as a step sees it.
type overview struct {
	look.Ranking
	look.Listing
	// hinted are the files of which text shows a line, and choices all that it shows.
	hinted, choices []string
	text            string
	// named is set if the request itself names the files.
	named bool
}

// candidates are the files that are read together: the best, and any that fit nearly as well.
func (o overview) candidates() []string {
	return first(xslices.Filter(o.Paths(), func(name string) bool {
		return o.named || name == o.Matches[0].Path || slices.Contains(o.Near(closeSecond), name) && !o.IsSuperseded(name)
	}), maxCompared)
}

// roomFor doubles what is read where no line has much of the request, since the model must then find it by its meaning.
func (o overview) roomFor(bytes int) int {
	if len(o.Matches) > 0 && o.Terms.Own().Held(o.Matches[0].Line) > 2 {
		return bytes
	}
	return 2 * bytes
}

// overview lists the project, with the lines that fit a step among the files that pass.
func (j *job) overview(ctx context.Context, s step, passes func(string) bool) (o overview, err error) {
	files := xslices.Filter(j.files, passes)
	if o.Ranking, err = look.Rank(ctx, j.ahead, files, j.terms(s)); err != nil {
		return o, err
	}
	inHand := xslices.Filter(slices.Concat([]string{j.open.Path}, j.pastFiles), func(name string) bool { return slices.Contains(files, name) })
	inHand = first(slices.Compact(inHand), maxHints)
	o.Keep(inHand, inHandShare)
	if kindOf(s.kind).changes {
		o.Favour(xslices.Filter(o.Paths(), func(name string) bool { return isSpokenOf(name, j.words(s)+" "+s.synonyms) }), inHandShare)
	}
	o.Listing = look.List(files, slices.Concat(j.named(ctx, s), o.Paths()), min(listingBytes, j.env.Budget/2))
	o.text = "Folder:\n" + o.Text + "\n"
	for i, one := range o.Matches[:len(first(o.Near(closeSecond), maxHints))] {
		if i == 0 {
			o.text += "Matches:\n"
		} else if one.Line == "" || one.Score < o.Matches[0].Score && o.Terms.Held(one.Path+"\n"+one.Line) < 2 {
			continue
		}
		o.hinted = append(o.hinted, one.Path)
		o.text += strings.TrimSuffix(one.Path+": "+brief(one.Line, hintBytes), ": ") + "\n"
	}
	if len(inHand) > 0 {
		o.text += "In hand: " + strings.Join(inHand, ", ") + "\n"
	}
	if o.choices = slices.Concat(o.Files, o.Paths()); len(files) <= maxChoices {
		o.choices = files
	}
	return o, nil
}

// isSpokenOf reports whether a text has every word of a file's name.
func isSpokenOf(name, text string) bool {
	words := look.TermsOf(digitRun.ReplaceAllString(strings.TrimSuffix(path.Base(name), path.Ext(name)), " "))
	return len(words) > 0 && words.Held(text) == len(words)
}

// isClear reports whether one file fits so well, and so much better than the others, that more words could only mislead.
// Two words in a line may be one person's name.
func (o overview) isClear() bool {
	return len(o.Near(closeSecond)) == 1 && o.Terms.Own().Held(digitRun.ReplaceAllString(o.Matches[0].Line, "")) > 2
}

// matching gives the files that a path or a pattern stands for.
func (j *job) matching(pattern string) []string {
	return xslices.Filter(j.files, func(file string) bool {
		matches, _ := path.Match(path.Clean(pattern), file)
		return file == pattern || matches && isCollection(pattern)
	})
}

func first(names []string, most int) []string { return slices.Clip(names[:min(len(names), most)]) }
