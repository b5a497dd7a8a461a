package tool

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"alcove/internal/index/search"
	"alcove/internal/module"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/text"
)

const (
	// documentsWait is how long a search waits for documents to be read. They are read on afterwards.
	documentsWait = 2 * time.Minute
	// maxWhy cuts a reader's own words.
	maxWhy     = 200
	citeAdvice = "\nTo cite a document, quote its exact words, with the file's name and the page."
)

func (e *Env) find(ctx context.Context, query search.Query) (search.Found, error) {
	if e.OnReading != nil {
		ctx = module.WithProgress(ctx, e.OnReading)
	}
	return e.Search.Find(ctx, query)
}

// RankDocuments gives the documents' passages that best fit a question, masked, for Alcove to show a model unasked.
func (e *Env) RankDocuments(ctx context.Context, question string, wait time.Duration) (search.Found, error) {
	const roomForAll = 16 << 10
	return e.find(ctx, search.Query{
		Text: question, Ranked: true, OnlyDocuments: true, Wait: wait, PageSize: roomForAll,
		Guarded: true, Allowed: e.allowedSecrets(), Masks: e.Masks,
	})
}

// placeLabel is like "page 3" or "page 3, OCR". It may be empty.
func (e *Env) placeLabel(place search.Place) string {
	label := listedPath(e.Masks.Screen("", place.Label))
	if place.Recognised {
		return strings.TrimPrefix(label+", OCR", ", ")
	}
	return label
}

// passagePage words the answer to a ranked search.
func (e *Env) passagePage(query search.Query, found search.Found) (string, []SeenRange) {
	var out strings.Builder
	var seen []SeenRange
	fmt.Fprintf(&out, "The passages that fit best, from %s:", counted(found.Searched, "file"))
	for _, one := range found.Passages {
		heading := []string{listedPath(one.Path), e.placeLabel(one.Place), fmt.Sprintf("lines %d-%d", one.First, one.Last)}
		if one.First == one.Last {
			heading[2] = fmt.Sprint("line ", one.First)
		}
		fmt.Fprintf(&out, "\n\n%s:\n%s", strings.Join(slices.DeleteFunc(heading, func(part string) bool { return part == "" }), ", "), one.Text)
		seen = append(seen, SeenRange{Path: one.Path, First: one.First, Last: one.Last})
	}
	if out.WriteString("\n"); query.Page < found.Pages {
		out.WriteString("\nFor more, call " + searchCall(query, query.Page+1))
	}
	if slices.ContainsFunc(found.Passages, func(one search.Passage) bool { return one.Place.InDocument }) {
		out.WriteString(citeAdvice)
	}
	return strings.TrimSuffix(out.String(), "\n"), seen
}

// DocumentGaps has a line for each cause for which documents were not searched in full, with as many names as fit in room.
func (e *Env) DocumentGaps(found search.Found, room int) string {
	type gap struct {
		what, why string
		paths     []string
	}
	gaps := []gap{
		{"Not read yet", "Search again to include them", found.Skipped[search.Pending]},
		{"Scans whose words are not recognised", "Call read on one to see why", found.Scanned},
	}
	if found.Recognising {
		gaps[1].why = "OCR is at work on them, so search again later"
	}
	causes := map[string]int{}
	for i, one := range slices.Concat(found.Failed, found.Partial) {
		what := "Could not be read"
		if i >= len(found.Failed) {
			what = "Searched only in part"
		}
		if causes[one.Why] == 0 {
			why, _ := text.Clip(strings.Join(strings.Fields(e.Masks.Screen("", one.Why)), " "), maxWhy)
			causes[one.Why], gaps = len(gaps), append(gaps, gap{what, strings.TrimSuffix(why, "."), nil})
		}
		gaps[causes[one.Why]].paths = append(gaps[causes[one.Why]].paths, one.Path)
	}
	gaps = slices.DeleteFunc(gaps, func(one gap) bool { return len(one.paths) == 0 })
	var out strings.Builder
	for i, one := range gaps {
		const frame = 80 // for the counts, and for the last line
		names := max((room-out.Len())/(len(gaps)-i)-len(one.what)-len(one.why)-frame, len(one.paths[0])+len(", "))
		line := fmt.Sprintf("\n%s: %s (%s).", one.what, Some(xslices.Map(one.paths[:min(len(one.paths), room)], listedPath), names), one.why)
		if out.Len()+len(line) > room-frame || len(one.paths) > room {
			line = fmt.Sprintf("\n%s: %s (%s).", one.what, counted(len(one.paths), "file"), one.why)
		}
		if out.Len()+len(line) > room-frame {
			left := 0
			for _, rest := range gaps[i:] {
				left += len(rest.paths)
			}
			return out.String() + fmt.Sprintf("\nNot searched in full: %s. To see which, narrow path or glob.", counted(left, "document"))
		}
		out.WriteString(line)
	}
	return out.String()
}
