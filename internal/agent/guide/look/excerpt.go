package look

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
)

const (
	// longLine is the length from which a line is taken by its sentences, and longestPiece where even those are cut.
	longLine     = 160
	longestPiece = 400
	// A piece lends this share of its fit to the one below it, and to the one above it.
	fitBelow, fitAbove = 0.7, 0.5
	// faint is the share of the best fit below which a piece is not worth its reading time.
	faint = 0.25
)

var sentenceEnd = lazyregexp.New(`[\p{Ll}\pN)"”*]{2}[.!?;] +\p{Lu}|。`)

// Piece is a line that is not blank, or a sentence of a long one, without the space around it.
type Piece struct {
	// Line counts from 0, and Start is the piece's offset in it.
	Line, Start int
	Text        string
	// Heading is the nearest above it, or the piece itself if it is one.
	Heading string
	// Fit is how well it and the pieces around it match the terms, and Own how well it does itself, under its heading.
	Fit, Own float64
}

// IsHeading is true of a piece that only leads to those below it.
func (p Piece) IsHeading() bool {
	return strings.ContainsAny(p.Text[:1], "#[") || strings.HasSuffix(p.Text, ":") || strings.HasSuffix(p.Text, "{")
}

// Lines splits a text.
func Lines(content string) []string {
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(content, "\r\n", "\n"), "\n"), "\n")
}

func piecesOf(lines []string) (pieces []Piece) {
	for n, line := range lines {
		splits := len(line) > longLine && !strings.HasPrefix(line, "|")
		for start := 0; start < len(line); {
			end := min(start+longestPiece, len(line))
			for end < len(line) && end > start+longestPiece-utf8.UTFMax && !utf8.RuneStart(line[end]) {
				end--
			}
			rest := line[start:end]
			if at := sentenceEnd.FindStringIndex(rest); splits && at != nil {
				rest = rest[:max(strings.LastIndex(rest[:at[1]], " "), 0)]
				if rest == "" {
					rest = line[start : start+at[1]]
				}
			}
			if trimmed := strings.TrimSpace(rest); trimmed != "" {
				pieces = append(pieces, Piece{Line: n, Start: start + strings.Index(rest, trimmed), Text: trimmed})
			}
			start += max(len(rest), 1)
		}
	}
	return pieces
}

// Excerpt is what a model is shown of a file: a short one whole, and of a long one the pieces that fit best.
type Excerpt struct {
	Lines  []string
	Pieces []Piece
	Whole  bool
}

// Focus says what an excerpt is for.
type Focus struct {
	Terms Terms
	// Room is in bytes.
	Room int
	// Pinned lines are always shown, such as a header or a selection.
	Pinned []int
	// End asks for the last lines too, where new entries go.
	End bool
	// Rows says that the lines are a table's, of which none tells of its neighbours.
	Rows bool
}

// Choose makes an excerpt.
func Choose(lines []string, focus Focus) Excerpt {
	pieces := piecesOf(lines)
	best := fitAll(pieces, focus.Terms)
	order, size := make([]int, len(pieces)), 0
	priority := make([]float64, len(pieces))
	for i, piece := range pieces {
		if order[i], priority[i], size = i, piece.Fit, size+len(piece.Text)+1; focus.Rows {
			priority[i] = piece.Own * piece.Own / max(best, 1e-9) // many rows share a word of the request
		}
		switch {
		case slices.Contains(focus.Pinned, piece.Line):
			priority[i] = 2*best + 1
		case i == 0, focus.End && i >= len(pieces)-2:
			priority[i] = max(piece.Fit, best*0.9)
		}
	}
	if size <= focus.Room {
		return Excerpt{lines, pieces, true}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(priority[b], priority[a]) })
	var chosen []int
	for _, i := range order {
		if focus.Room -= len(pieces[i].Text) + 1; len(chosen) > 0 && (focus.Room < 0 || priority[i] < best*faint) {
			break
		}
		chosen = append(chosen, i)
	}
	slices.Sort(chosen)
	return Excerpt{Lines: lines, Pieces: xslices.Map(chosen, func(i int) Piece { return pieces[i] })}
}

// fitAll weighs each word by how rare it is in this file as well as in the project, and gives the best fit.
// The words of a piece's heading count for half.
func fitAll(pieces []Piece, terms Terms) (best float64) {
	find := terms.finder()
	sets := xslices.Map(pieces, func(one Piece) uint32 { return find(one.Text) })
	local := terms.weighed(sets)
	for i := range local {
		local[i].weight *= 1 + terms[i].weight/terms[i].share
	}
	var heading uint32
	headings := make([]int, len(pieces))
	for i, set := range sets {
		if i > 0 {
			headings[i], pieces[i].Heading = headings[i-1], pieces[i-1].Heading
		}
		if pieces[i].IsHeading() {
			heading, headings[i], pieces[i].Heading = set, i, pieces[i].Text
		}
		if set != 0 {
			pieces[i].Fit = local.weightOf(set) + local.weightOf(heading&^set)/2
		}
		pieces[i].Own, best = pieces[i].Fit, max(best, pieces[i].Fit)
	}
	for i := 1; i < len(pieces); i++ {
		pieces[i].Fit = max(pieces[i].Fit, pieces[i-1].Fit*fitBelow)
	}
	for i := len(pieces) - 1; i > 0; i-- {
		pieces[i-1].Fit = max(pieces[i-1].Fit, pieces[i].Fit*fitAbove)
		pieces[headings[i]].Fit = max(pieces[headings[i]].Fit, pieces[i].Fit*fitAbove)
	}
	return best
}

// String has a line for each piece, and "..." where some are left out.
func (e Excerpt) String() string {
	var shown []string
	for i, piece := range e.Pieces {
		if i > 0 {
			before := e.Pieces[i-1]
			between := e.Lines[before.Line][before.Start+len(before.Text):]
			if before.Line == piece.Line {
				between = between[:piece.Start-before.Start-len(before.Text)]
			} else {
				between += strings.Join(e.Lines[before.Line+1:piece.Line], "") + e.Lines[piece.Line][:piece.Start]
			}
			if strings.TrimSpace(between) != "" {
				shown = append(shown, "...")
			} else if piece.Line > before.Line+1 {
				shown = append(shown, "")
			}
		}
		indent := e.Lines[piece.Line][:piece.Start]
		if strings.TrimSpace(indent) != "" {
			indent = ""
		}
		shown = append(shown, indent+piece.Text)
	}
	return strings.Join(shown, "\n")
}

// Best gives the piece that fits best, if there is any.
func (e Excerpt) Best() (best Piece) {
	for i, piece := range e.Pieces {
		if i == 0 || piece.Fit > best.Fit {
			best = piece
		}
	}
	return best
}

// Likeness is how surely a model's copy stands for a line, of which it may be only a part. It is above 1 for the line itself.
func Likeness(copied, line string) float64 {
	if strings.TrimSpace(copied) == line {
		return 2
	}
	wordsOf := func(text string) (words []string) {
		eachWord(text, func(word string) { words = append(words, folded(word)) })
		return words
	}
	given, own := wordsOf(copied), wordsOf(line)
	shared := float64(len(xslices.Filter(given, func(word string) bool { return slices.Contains(own, word) })))
	likeness := 0.8*shared/float64(max(len(given), 1)) + 0.2*min(shared/float64(max(len(own), 1)), 1)
	// A copy that starts well may drift into another line.
	start := 0
	for start < min(len(given), len(own)) && given[start] == own[start] {
		start++
	}
	if start > 1 {
		return max(likeness, 0.6+0.4*float64(start)/float64(len(own)))
	}
	return likeness
}
