package each

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"alcove/internal/document/cite"
	"alcove/internal/document/documentapi"
	"alcove/internal/llm"
)

var fee = regexp.MustCompile(`(?:Fee|Amended fee|Charge) is (\d+)\.`)

// lastFee answers with the last fee in an excerpt.
func lastFee(request llm.Request) llm.Reply {
	args := map[string]any{"stated": false}
	if all := fee.FindAllStringSubmatch(request.Messages[len(request.Messages)-1].Text, -1); all != nil {
		args = map[string]any{"stated": true, "quote": all[len(all)-1][0], "answer": all[len(all)-1][1]}
	}
	raw, _ := json.Marshal(args)
	return llm.Reply{Calls: []llm.Call{{Name: reportName, Args: raw}}}
}

func runOver(pages []string, model Model) *Run {
	var text documentapi.Text
	for i, page := range pages {
		text.Places = append(text.Places, documentapi.Place{Line: text.LineCount() + 1, Page: i + 1, Label: fmt.Sprint("page ", i+1)})
		text.Lines = fmt.Appendf(text.Lines, "[Page %d of %d]\n%s\n", i+1, len(pages), page)
	}
	return &Run{
		Ask: "What is the fee?", Model: model, Show: func(Progress) {},
		Open: func(context.Context, string) (File, error) { return File{Text: text}, nil },
	}
}

func TestALongFileIsReadUntilItAnswers(t *testing.T) {
	filler := strings.Repeat("Nothing of note stands here at all.\n", 60)
	fees := strings.Repeat("A fee may be paid by post, and any fee is final.\n", 60)
	for name, one := range map[string]struct {
		pages     []string
		want      Cell
		readsEach bool
	}{
		"in the question's words": {[]string{filler, filler, "Fee is 7.", filler}, Cell{Answer: "7", Page: 3, Excerpted: true}, false},
		"in other words":          {[]string{filler, filler, filler, "Charge is 8."}, Cell{Answer: "8", Page: 4}, true},
		"amended later":           {[]string{"Fee is 1.\n" + fees, fees + "Amended fee is 2."}, Cell{Answer: "2", Page: 2}, true},
		"in one endless line":     {[]string{strings.ReplaceAll(filler+filler+"Charge is 9.", "\n", " ")}, Cell{Answer: "9", Page: 1}, true},
		"nowhere":                 {[]string{filler, filler}, Cell{}, true},
	} {
		shown := 0
		table, err := runOver(one.pages, Model{Window: 8192, Small: true, Ask: func(_ context.Context, request llm.Request, _ ...string) (llm.Reply, error) {
			size := len(request.Messages[len(request.Messages)-1].Text)
			if shown += size; size > smallExcerpt+200 {
				t.Errorf("%s: an excerpt has %d bytes", name, size)
			}
			return lastFee(request), nil
		}}).Table(t.Context(), []string{"a.pdf"})
		got := table.Rows[0].Cells[0]
		if err != nil || (Cell{Answer: got.Answer, Page: got.Page, Excerpted: got.Excerpted}) != one.want || shown >= len(strings.Join(one.pages, "")) != one.readsEach {
			t.Errorf("%s: got %+v after %d bytes, %v", name, got, shown, err)
		}
	}
}

func TestSlotsWorkAtOnceAndTheTimeLeftIsTold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		run := runOver([]string{"Fee is 1."}, Model{Window: 8192, Slots: 3, Ask: func(_ context.Context, request llm.Request, _ ...string) (llm.Reply, error) {
			time.Sleep(time.Minute)
			return lastFee(request), nil
		}})
		var left []time.Duration
		run.Show = func(progress Progress) { left = append(left, progress.Left) }
		began := time.Now()
		table, err := run.Table(t.Context(), strings.Fields("a b c d e f g h i"))
		if took := time.Since(began); err != nil || len(table.Rows) != 9 || took != 3*time.Minute || left[3] != 2*time.Minute {
			t.Errorf("got %d rows in %s, with %v left, %v", len(table.Rows), took, left, err)
		}
	})
}

func TestARefusalAsTooLongHalvesTheExcerpt(t *testing.T) {
	var once sync.Once
	table, err := runOver([]string{strings.Repeat("Filler words.\n", 500), "Charge is 3."}, Model{Window: 8192, Ask: func(_ context.Context, request llm.Request, _ ...string) (llm.Reply, error) {
		if len(request.Messages[0].Text) > 4000 {
			return llm.Reply{}, &llm.Error{Cause: llm.CauseOverflow}
		}
		reply := lastFee(request)
		once.Do(func() { reply = llm.Reply{Text: "I would rather chat."} })
		return reply, nil
	}}).Table(t.Context(), []string{"a"})
	if err != nil || table.Rows[0].Cells[0].Answer != "3" {
		t.Errorf("got %+v, %v", table, err)
	}
}

func TestSentences(t *testing.T) {
	got := sentences([]byte("[Page 1 of 2]\n4. Term\nThis lease of No. 5 High St. runs for a year and is then\nextended by the same period again. Either party may\n" +
		"end it by a letter that is sent by registered post or by hand.\n\nThe deposit is due in full on signing. It earns no interest.\n| Rent | 900. Due monthly and payable in advance. Yes |\n| Fee | 5 |\n契約は一年です。更新されます。\n"))
	want := []string{
		"4. Term", "This lease of No. 5 High St. runs for a year and is then extended by the same period again.",
		"Either party may end it by a letter that is sent by registered post or by hand.", "The deposit is due in full on signing. It earns no interest.",
		"| Rent | 900. Due monthly and payable in advance. Yes |", "| Fee | 5 |", "契約は一年です。", "更新されます。",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for _, sentence := range got {
		if _, found := cite.Find([]byte(strings.Join(want, "\n")), sentence); !found {
			t.Errorf("%q would not pass as a quote", sentence)
		}
	}
}

func FuzzSentencesKeepEveryWord(f *testing.F) {
	f.Add("One two. Three\nfour!\n\n| a | b |\n五。六")
	bare := func(text string) string { return strings.Join(strings.Fields(text), "") }
	f.Fuzz(func(t *testing.T, text string) {
		if got := strings.Join(sentences([]byte(text)), " "); !strings.Contains(text, " of ") && bare(got) != bare(text) {
			t.Errorf("%q became %q", text, got)
		}
	})
}
