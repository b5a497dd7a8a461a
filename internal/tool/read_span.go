package tool

import (
	"cmp"
	"errors"
	"strconv"

	"alcove/internal/platform/lazyregexp"
)

const (
	// pageLines is a page for windows below 48k tokens. Each further 16k adds as many, up to mostPageLines.
	pageLines     = 100
	mostPageLines = 2000
	// mostLines is more than any budget holds.
	mostLines = 20_000
)

// rangePattern takes "3", "3-7", "3:7" and [3, 7]. An end of -1 is the file's.
var rangePattern = lazyregexp.New(`^\[?\s*(\d{1,9})\s*(?:[-:,]\s*(-1|\d{1,9})\s*)?\]?$`)

// lineSpan is the lines or rows that a read asks for. A negative start counts from the end.
type lineSpan struct {
	start, around, count int
	// limited is set when the call gave the count.
	limited bool
}

func (e *Env) spanOf(args Args) lineSpan {
	usual := min(max(e.Window>>14-1, 1)*pageLines, mostPageLines)
	limit := min(args.Int("limit"), mostLines)
	return lineSpan{args.Int("start"), args.Int("around"), cmp.Or(limit, usual), limit > 0}
}

// pageScale is how many budgets a page may take: one for each 64k tokens of the window, and at most three.
func pageScale(window int) int { return min(max(window>>16, 1), 3) }

func (s lineSpan) isTop() bool { return s.start >= 0 && s.start <= 1 && s.around == 0 }

func (s lineSpan) first(total int) int {
	if s.start < 0 {
		return max(total+s.start+1, 1)
	}
	return max(s.start, 1)
}

// translateRead leaves start, limit and page to say what the other ways to name a range do.
func translateRead(args Args) error {
	if args.String("pages") != "" {
		first, _, ok := parseRange(args.String("pages"))
		if !ok {
			return errors.New("page must be a whole number")
		}
		args["page"] = first // the result names the call for the next
	}
	if args.String("range") != "" {
		first, last, ok := parseRange(args.String("range"))
		if !ok {
			return errors.New("give the lines as start and limit")
		}
		args["start"], args["end"] = first, last
	}
	switch start, end, tail := max(args.Int("start"), 1), args.Int("end"), args.Int("tail"); {
	case args.Bool("whole"):
		args["start"], args["limit"] = 1, mostLines
	case tail > 0:
		args["start"], args["limit"] = -tail, tail
	case end < 0, args.Int("limit") < 0:
		args["limit"] = mostLines
	case end >= start:
		args["limit"] = end - start + 1
	case end > 0:
		return errors.New("the last line comes before the first; give start and limit")
	}
	return nil
}

func parseRange(spelled string) (first, last int, ok bool) {
	found := rangePattern.FindStringSubmatch(spelled)
	if found == nil {
		return 0, 0, false
	}
	first, _ = strconv.Atoi(found[1]) // the pattern takes only numbers
	last, _ = strconv.Atoi(cmp.Or(found[2], found[1]))
	return first, last, true
}
