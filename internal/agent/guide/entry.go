package guide

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
)

const (
	theEntry, itsValue, newLine = "Entry", "Present value", "A new line goes in"
	maxEntries, maxPicked       = 8, 3
)

// An entry is a line, a sentence or a row of a page.
type entry struct {
	page
	look.Piece
}

// said is the entry with what it stands under.
func (e entry) said() string { return e.title() + "\n" + e.Heading + "\n" + e.Text }

// setsValue is a line of code that can be changed by itself.
var setsValue = lazyregexp.New(`^(?:#|//)|[^=!<>][=:] *(?:-?\d|["'\[]|(?i:true|false)\b)`)

// isLogic is true of code that can only be changed along with its whole function.
func (e entry) isLogic() bool { return codeFile.MatchString(e.path) && !setsValue.MatchString(e.Text) }

func entriesOf(pages []page) (entries []entry) {
	for _, p := range pages {
		for _, piece := range p.Pieces {
			if p.grid == nil || piece.Line > p.header {
				entries = append(entries, entry{page: p, Piece: piece})
			}
		}
	}
	return entries
}

// errWholeFile says that the model has named a file where it was asked for an entry to remove.
var errWholeFile = errors.New("a whole file is meant")

// pickEntries has the model name the entries that a step is about, or else the page that gets a new one or is a table. Asked to quote a
// line, it must know the first word before it has found the place, and often goes on with a wrong line.
func (j *job) pickEntries(ctx context.Context, s step, pages []page, terms look.Terms) (picked []entry, grows *page, err error) {
	titles, all := xslices.Map(pages, page.title), entriesOf(pages)
	if len(all) == 0 {
		return nil, &pages[0], nil
	}
	closing, naming := "Which entry has to change, and what is its present value?", shape{field(theEntry), optional(field(itsValue))}
	form := llm.Form{{Shapes: []shape{naming}, Most: maxPicked}}
	if s.removes() {
		closing = "Which entries have to go?"
	} else if s.kind == "add" {
		closing, form = closing+` If there is none yet, say which file "`+newLine+`".`, oneOf(naming, shape{field(newLine, titles...)})
	}
	answers, err := j.answersTo(ctx, question{
		lesson: "entry", label: "Finding the entry", files: xslices.Map(pages, func(p page) string { return p.path }),
		message: j.around(s, strings.Join(xslices.Map(pages, page.String), ""), closing), form: form,
	})
	if err != nil {
		return nil, nil, err
	}
	named := slices.IndexFunc(pages, func(p page) bool {
		return slices.ContainsFunc(answers, func(one llm.Answer) bool {
			value := strings.TrimPrefix(strings.TrimPrefix(one.Value, newLine+": "), "File ")
			return value == p.title() || value == p.path || p.grid != nil && slices.Contains(p.columns(), one.Value)
		})
	})
	switch {
	case named >= 0 && s.removes() && pages[named].grid == nil:
		return nil, nil, errWholeFile
	case named >= 0 && (s.kind == "add" || pages[named].grid != nil):
		return nil, &pages[named], nil
	}
	if picked = namedBy(answers, all, terms); s.kind != "add" && answers.Get(theEntry) != none {
		picked = j.withWordsOf(s, picked, all, terms)
	}
	picked = withoutRunOns(picked, terms)
	switch {
	case len(picked) > 0 && picked[0].grid != nil && (s.kind != "add" || !j.hasStaged(picked[0].path)):
		return nil, &picked[0].page, nil
	case s.kind == "add" && (len(picked) == 0 || picked[0].grid != nil || !j.isThere(picked[0], terms)), len(picked) == 0 && pages[0].grid != nil:
		return nil, &pages[0], nil
	case len(picked) == 0:
		return nil, nil, errElsewhere
	}
	if !picked[0].isLogic() {
		all = slices.DeleteFunc(all, entry.isLogic) // the uses of a value are no rivals to it
	}
	picked, err = j.settleRivals(ctx, s, picked, all, terms)
	return picked, nil, err
}

// isThere reports whether what a step is to add has an entry already, as a cost may have in a budget. The model cannot tell:
// it quotes a line either way. A log, whose lines have dates, gets a further one.
func (j *job) isThere(e entry, terms look.Terms) bool {
	words := digitRun.ReplaceAllString(e.Text, "")
	return !e.IsHeading() && terms.Firm().Fit(words) > 0 &&
		(digitRun.MatchString(e.Text) && digitRun.MatchString(j.text) && !datePattern.MatchString(e.Text) || terms.Own().Held(words) > 1)
}

// nearest gives the entry that a model means by its copy of it. A grammar of the real lines would turn a small slip at
// the start into quite another line.
func nearest(entries []entry, copied string, terms look.Terms) (best entry, found bool) {
	const enough = 0.6
	best = slices.MaxFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(look.Likeness(copied, a.Text), look.Likeness(copied, b.Text)), cmp.Compare(terms.Fit(a.said()), terms.Fit(b.said())))
	})
	return best, look.Likeness(copied, best.Text) >= enough
}

// withoutRunOns keeps the entry that fits best, and those with a reason of their own: a word of the request that the
// others lack, or all the words that it has. A small model goes on down the file.
func withoutRunOns(entries []entry, terms look.Terms) (kept []entry) {
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(terms.Fit(b.Text), terms.Fit(a.Text)) })
	terms, lines := terms.Own(), ""
	for _, one := range entries {
		held := terms.Held(one.Text)
		if len(kept) == 0 || one.path == kept[0].path && !slices.ContainsFunc(kept, one.is) &&
			(terms.Held(lines+one.Text) > terms.Held(lines) || held > 0 && held == terms.Held(one.Text+"\n"+kept[0].Text)) {
			kept, lines = append(kept, one), lines+one.Text+"\n"
		}
	}
	return kept
}

func (e entry) is(other entry) bool {
	return e.title() == other.title() && e.Line == other.Line && (e.Start == other.Start || e.grid != nil)
}
