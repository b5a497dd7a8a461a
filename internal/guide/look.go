package guide

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/tool"
	"alcove/internal/transcript"
)

const (
	maxIncluded = 3
	// closeSecond is the share of the best file's score that another needs to be included.
	closeSecond = 0.5
	// excerptReach is how many lines are shown on each side of a matching one.
	excerptReach = 2
	maxExcerpts  = 4
)

// Briefing is what Alcove puts ahead of the user's request.
type Briefing struct {
	Text     string
	Included []string
	Seen     []tool.Sight
}

// Brief prepares for a message of the user's. The first one orients the model, and a guided model is
// shown the files that fit each.
func (g *Guide) Brief(ctx context.Context, request string, earlier []transcript.Entry) (Briefing, error) {
	g.intent, g.refused, g.declined = "", false, false
	g.env.Seen = transcript.Project(earlier).Seen
	first := !slices.ContainsFunc(earlier, func(entry transcript.Entry) bool { return entry.Kind == transcript.User && entry.Context != "" })
	listing, err := g.env.Search.Walk(ctx, ".")
	if err != nil {
		return Briefing{}, err
	}
	g.files = listing.Files
	var briefing Briefing
	if g.on {
		briefing, err = g.look(ctx, request)
	}
	if first && err == nil {
		var standing string
		standing, err = g.Standing(ctx)
		briefing.Text = standing + g.overview(ctx, g.files) + briefing.Text
	}
	briefing.Text = strings.TrimSpace(briefing.Text)
	return briefing, err
}

func (g *Guide) look(ctx context.Context, request string) (Briefing, error) {
	terms := termsOf(request)
	ranked, err := g.rank(ctx, request, terms, g.files)
	if err != nil {
		return Briefing{}, err
	}
	var briefing Briefing
	room := g.env.Budget / 2
	for _, one := range ranked[:min(len(ranked), maxIncluded)] {
		if one.score < ranked[0].score*closeSecond {
			break
		}
		if view, err := g.env.View(ctx, one.path); err == nil && !view.Known {
			briefing.include(view, terms, (room-len(briefing.Text))*2/3)
		}
	}
	return briefing, ctx.Err()
}

// include adds a short file whole, and a long one as its best-matching passages.
func (b *Briefing) include(view tool.View, terms []term, room int) {
	spans := [][2]int{{1, view.LineCount()}}
	if len(view.Bytes()) > room {
		spans = bestSpans(view, terms, room)
	}
	for _, span := range spans {
		heading := view.Path
		if span != [2]int{1, view.LineCount()} {
			heading += fmt.Sprintf(" (lines %d-%d of %d)", span[0], span[1], view.LineCount())
		}
		b.Text += fmt.Sprintf("File %s:\n```\n%s\n```\n", heading, strings.Join(view.Lines(span[0], span[1]-span[0]+1), "\n"))
		b.Seen = append(b.Seen, view.Sight(span[0], span[1]))
	}
	if len(spans) > 0 {
		b.Included = append(b.Included, view.Path)
	}
}

// bestSpans picks the lines that share most with the request, with their neighbours, in the file's order.
func bestSpans(view tool.View, terms []term, room int) [][2]int {
	lines := view.Lines(1, view.LineCount())
	weights, order := make([]float64, len(lines)), make([]int, len(lines))
	for i, line := range lines {
		weights[i], order[i] = termsIn(terms, []byte(line)).weight(terms), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	var chosen []int
	for _, best := range order[:min(len(order), maxExcerpts)] {
		if weights[best] < weights[order[0]]*closeSecond {
			break
		}
		for i := max(best-excerptReach, 0); i <= min(best+excerptReach, len(lines)-1); i++ {
			if len(lines[i]) < room && !slices.Contains(chosen, i+1) {
				chosen, room = append(chosen, i+1), room-len(lines[i])-1
			}
		}
	}
	slices.Sort(chosen)
	var spans [][2]int
	for _, line := range chosen {
		if last := len(spans) - 1; last >= 0 && spans[last][1] == line-1 {
			spans[last][1] = line
		} else {
			spans = append(spans, [2]int{line, line})
		}
	}
	return spans
}
