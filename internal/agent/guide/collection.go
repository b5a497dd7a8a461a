package guide

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/filetype"
)

// minCollection is the fewest documents that are asked one by one.
const minCollection = 3

func isCollection(name string) bool { return strings.Contains(name, "*") }

func isProse(name string) bool {
	ending := strings.ToLower(path.Ext(name))
	return ending == ".txt" || ending == ".md" || filetype.MayBeReadable(name) && !filetype.IsWorkbook(name)
}

// collections gives a pattern for each folder of documents in an overview, and for those that are named alike.
func (j *job) collections(o overview) []string {
	counts := map[string]int{}
	for _, name := range xslices.Filter(j.files, isProse) {
		counts[path.Dir(name)]++
	}
	folders := xslices.Filter(append(slices.Clip(o.Folders), "."), func(dir string) bool { return counts[dir] >= minCollection })
	return slices.Concat(xslices.Map(folders, func(dir string) string { return dir + "/*" }), xslices.Filter(o.Patterns, isProse))
}

// namesakes gives the files of this one's name in the folders beside its own, and itself.
func (j *job) namesakes(name string) []string { return j.matching(namesakePattern(name)) }

func namesakePattern(name string) string {
	return path.Join(path.Dir(path.Dir(name)), "*", path.Base(name))
}

// collectionFor gives the pattern of the documents that are like the best one, if the question is about them all. It may be "".
func (j *job) collectionFor(s step, o overview, best string) string {
	if o.named {
		return ""
	}
	family := path.Join(path.Dir(best), digitRun.ReplaceAllString(strings.TrimSuffix(path.Base(best), path.Ext(best)), "*")+".*")
	for _, pattern := range []string{namesakePattern(best), path.Dir(best) + "/*", family} {
		members := xslices.Filter(j.matching(pattern), isProse)
		near := func(share float64) int {
			return len(xslices.Filter(o.Near(share), func(name string) bool { return slices.Contains(members, name) }))
		}
		// A folder's documents may have nothing in common but that.
		alike := pattern != path.Dir(best)+"/*" || len(members) == len(j.matching(family)) || isSpokenOf(path.Dir(best), j.words(s)+" "+s.synonyms)
		fits := near(leading) >= minCollection || alike && (s.kind == "list" || s.kind == "calculate" && near(nearlyBest) > 1) ||
			pattern == family && s.kind == "ask" && len(members) <= maxAlike && near(0) > 1
		if len(members) >= minCollection && slices.Contains(members, best) && pattern != "./*" && fits {
			return pattern
		}
	}
	return ""
}

// answerAcross draws on every document of a collection. A list or a sum drawn from some of them would be short.
func (j *job) answerAcross(ctx context.Context, s step, glob string, members []string, o overview) error {
	switch {
	case s.kind == "list" && len(members) <= maxNamed:
		return j.listFitting(ctx, s, members, o.Terms)
	case s.kind == "ask" && len(members) <= maxAlike:
		ranked := xslices.Filter(o.Paths(), func(name string) bool { return slices.Contains(members, name) })
		return j.answerFrom(ctx, s, append(ranked, xslices.Filter(members, func(name string) bool { return !slices.Contains(ranked, name) })...), o)
	}
	return j.askEach(ctx, s, glob, "")
}

// listFitting asks of each document whether it belongs in a list, and shows the line that says so.
func (j *job) listFitting(ctx context.Context, s step, members []string, terms look.Terms) error {
	var items, fitting []string
	for i, name := range members {
		excerpt, err := j.pageOf(ctx, name, look.Focus{Terms: terms, Room: openingBytes})
		if err != nil {
			return err
		}
		answers, err := j.fits(ctx, j.wish(s), excerpt, fmt.Sprintf("Reading the files: %d of %d done", i, len(members)))
		if err != nil {
			return err
		}
		if answers.Get("Fits") == "yes" {
			items, fitting = append(items, asText(j.ownName(ctx, answers.Get("Name"), excerpt, members))+" ("+code(name)+")"), append(fitting, name)
			j.citeBest(answers.Get("It says"), terms, []page{excerpt})
		}
	}
	if len(items) == 0 {
		return errElsewhere
	}
	j.known += "Known: " + brief(strings.Join(items, ", "), recalledBytes) + "\n"
	j.tell(j.say(ctx, "These fit:")+list(items), fitting...)
	return nil
}

// ownName takes the model's name for a document unless another has those words too, as it has the user's own name.
// Then it is the first line that tells the two apart.
func (j *job) ownName(ctx context.Context, name string, p page, members []string) string {
	other, _ := j.pageOf(ctx, members[(slices.Index(members, p.path)+1)%len(members)], look.Focus{}) // its own turn will tell of a failure
	at := slices.IndexFunc(p.Lines, func(line string) bool { return !slices.Contains(other.Lines, line) })
	if at < 0 || !strings.Contains(strings.Join(other.Lines, "\n"), name) {
		return name
	}
	return brief(p.Lines[at], hintBytes)
}

func (j *job) fits(ctx context.Context, wish string, p page, label string) (llm.Answers, error) {
	return j.answersTo(ctx, question{
		lesson: "fits", label: label, files: []string{p.path}, message: wish + "\n" + strings.TrimSpace(p.String()),
		form: oneOf(shape{field("Name"), field("It says"), field("Fits", "yes", "no")}),
	})
}
