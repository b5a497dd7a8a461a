package app_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"alcove/internal/llm/llmtest"
)

const peopleTable = "name,team,height,weight\nAnn,red,170,60\nBob,blue,180,80\nCy,red,190,95\n"

func TestAGuidedAnswerIsFoundByOtherWordsAndCited(t *testing.T) {
	c := guided(t, "ask", files{"a.md": "Call Ann.\n", "scan.txt": "Policy\nThe vehicle is insured until May.\n"})
	c.small.Finds("vehicle, insured").Answers("answer", "It is insured until May.")
	wantText(t, c.work("How long is the car covered?", "answer a question"), "It is insured until May.", "> The vehicle is insured until May.", "— `scan.txt`")

	c.small.Answers("answer", "NOT FOUND")
	wantText(t, c.work("Who is the vehicle's dentist?", "answer a question"), "could not find", "!NOT FOUND")
}

func TestGuidedSumsComeFromTheRows(t *testing.T) {
	c := guided(t, "ask", files{"people.csv": peopleTable, "other.csv": "weight\n1\n"})
	c.small.Answers("query", "SQL: SELECT sum(mass) FROM people WHERE team = 'red'", "SQL: SELECT sum(weight) FROM people WHERE team = 'red' AND name = 'Cy'").Answers("condition", "Asked for: no")
	wantText(t, c.work("What does the red team in people.csv weigh?", "calculate"), "**155**", "— `people.csv`")
	wantText(t, c.small.Asked("query")[0].Last().Content, "weight NUMERIC", "'red'")
	wantText(t, c.small.Last("query"), "mass")
}

func TestGuidedCountsComeFromTheFolder(t *testing.T) {
	c := guided(t, "ask", files{"a.log": "1", "b.log": "222", "old/c.log": "1", "notes.md": "nn"})
	for answers, want := range map[string]string{
		"count\nFiles: **/*.log": "**3**", "count\nFiles: *.log": "**2**", "largest\nFiles: **": "`b.log`", "duplicates\nFiles: **": "`a.log` = `old/c.log`",
		"duplicates\nFiles: old/*": "`a.log` = `old/c.log`",
	} {
		c.small.Answers("files", "Tell: "+answers+"\nOnly: all")
		wantText(t, c.work("What about the logs?", "count files"), want)
	}
}

func TestAGuidedQueryIsMendedWhereTheModelSlips(t *testing.T) {
	rents := "month,tenant,kind,amount due\n1,Lee,flat,100\n1,Roy,shop,200\n2,Lee,shop,150\n2,Roy,flat,210\n3,Roy,flat,5\n"
	for _, one := range []struct {
		request string
		queries []string
		want    string
	}{
		{"What is due from Lee?", []string{"SELECT SUM(amount_due) FROM data WHERE tenant = 'Lee' AND kind = 'flat' OR kind = 'shop'"}, "**250**"},
		{"What is due from Lee?", []string{`SELECT SUM("amount due") FROM data`, `SELECT SUM("amount due") FROM data WHERE tenant = 'Lee'`}, "**250**"},
		{"What is due from Lee?", []string{`SELECT "amount due" FROM data WHERE tenant = 'Lee'`}, "**250**"},
		{"What is due from Lee?", []string{`SELECT SUM("amount due") FROM data WHERE tenant = 'Mr Lee'`}, "**250**"},
		{"What is due from Lee?", []string{`SELECT SUM("amount due") FROM data WHERE month > 2019`, `SELECT SUM("amount due") FROM data WHERE tenant = 'Lee'`}, "**250**"},
		{"Which tenant has most due?", []string{`SELECT tenant FROM data GROUP BY 1 ORDER BY SUM("amount due") DESC LIMIT 1`}, "| Roy | 415 |"},
	} {
		c := guided(t, "ask", files{"rents due.csv": rents})
		c.small.Answers("query", "SQL: "+one.queries[0], "SQL: "+one.queries[len(one.queries)-1])
		wantText(t, c.work(one.request, "calculate"), one.want)
	}
}

func TestAFirstNameLeadsToATableWithOnlyTheLast(t *testing.T) {
	c := guided(t, "ask", files{"rents.csv": "tenant,rent\nLee,100\nRoy,200\nLee,150\n", "phones.txt": "Ann Lee 111\nBob Roy 222\n"})
	c.small.Answers("table", "Table: rents.csv").Answers("query", "SQL: SELECT SUM(rent) FROM rents WHERE tenant = 'Lee'")
	wantText(t, c.work("How much rent has Ann paid?", "calculate"), "**250**")
	wantText(t, c.small.Last("query"), "Ann is Ann Lee")
}

func TestAGuidedListAsksOfEveryDocument(t *testing.T) {
	c := guided(t, "ask", files{"lets/a.txt": "Attic\nPets are welcome.\n", "lets/b.txt": "Barn\nNo pets.\n", "lets/c.txt": "Cabin\nDogs may stay.\n"})
	c.small.Answers("fits", "Name: Attic\nIt says: pets are welcome\nFits: yes", "Name: Barn\nIt says: no\nFits: no", "Name: Cabin\nIt says: dogs may stay\nFits: yes")
	wantText(t, c.work("Which lets allow pets?", "list all that fit"), "Attic", "Cabin", "> Dogs may stay.", "!Barn")
}

func TestADayWithoutItsYearIsTheLatestThatHasFiles(t *testing.T) {
	w := newWorld(t, files{"a.log": "1", "b.log": "2", "c.log": "3"})
	for name, day := range map[string]string{"a.log": "2019-02-08", "b.log": "2019-02-09", "c.log": "2018-02-08"} {
		noon, _ := time.ParseInLocation(time.DateTime, day+" 12:00:00", time.Local)
		if err := os.Chtimes(filepath.Join(w.dir, name), noon, noon); err != nil {
			t.Fatal(err)
		}
	}
	c := w.openGuided("ask")
	c.small.Answers("files", "Tell: names\nFiles: *.log\nOnly: by date").Answers("period", "First day: 2021-02-08\nLast day: 2021-02-08")
	wantText(t, c.work("Which logs are from 8 February?", "count files"), "`a.log`", "!b.log", "!c.log")
}

func TestAFileIsFoundByAWordThatTheModelHasOnlyWeighed(t *testing.T) {
	c := guided(t, "ask", files{"a.md": "Call Ann.\n", "b.md": "The gardener comes on Tuesdays.\n"})
	token := func(text, rivals string) string {
		return `{"choices":[{"delta":{"content":"` + text + `"},"logprobs":{"content":[{"token":"` + text + `","top_logprobs":[` + rivals + `]}]}}]}`
	}
	c.small.Does("words", llmtest.Events(token(`Things: lawn\nEnglish:`, ""), token(" grass", `{"token":" gard","logprob":-3}`), `{"choices":[{"finish_reason":"stop"}]}`))
	c.small.Answers("answer", "On Tuesdays.")
	wantText(t, c.work("When is the lawn done?", "answer a question"), "> The gardener comes on Tuesdays.")
	wantText(t, c.small.Asked("words")[0].Body, `"top_logprobs":40`)
}

func TestAMonthWithoutItsYearIsTheLatestThatATableHas(t *testing.T) {
	year := time.Now().Year()
	fares := fmt.Sprintf("day,fare\n%d-03-04,1\n%d-03-05,20\n%[2]d-04-05,300\n", year-3, year-2)
	for request, want := range map[string]string{"What were the fares in March?": "**20**", fmt.Sprintf("What were the fares in March %d?", year): "could not find"} {
		c := guided(t, "ask", files{"fares.csv": fares})
		c.small.Answers("query", fmt.Sprintf("SQL: SELECT SUM(fare) FROM fares WHERE day BETWEEN '%d-03-01' AND '%[1]d-03-31'", year))
		wantText(t, c.work(request, "calculate"), want)
	}
}

func TestATextThatFitsBetterIsReadBeforeATableIsQueried(t *testing.T) {
	c := guided(t, "ask", files{"people.csv": peopleTable, "terms.txt": "A late delivery costs 5 a day.\n", "x.txt": "late\n"})
	c.small.Answers("answer", "5 a day.").Answers("table", "Table: people.csv").Answers("query", "SQL: SELECT SUM(weight) FROM people")
	wantText(t, c.work("What is the delivery penalty?", "calculate"), "5 a day.", "!235")
	c.small.Answers("answer", "NOT FOUND")
	wantText(t, c.work("How heavy is the delivery?", "calculate"), "**235**")
}

func TestWordsAreAskedForAgainWhereTheServerCannotReportThoseWeighed(t *testing.T) {
	c := guided(t, "ask", files{"a.md": "Call Ann.\n", "b.md": "The gardener comes on Tuesdays.\n"})
	broken := llmtest.Events(`{"choices":[{"delta":{"content":"Things"}}]}`, `{"error":{"code":400,"message":"invalid UTF-8 byte at index 0: 0x94"}}`)
	c.small.Does("words", broken, llmtest.Say("Things: lawn\nEnglish: gardener")).Answers("answer", "On Tuesdays.")
	wantText(t, c.work("When is the lawn done?", "answer a question"), "> The gardener comes on Tuesdays.")
	wantText(t, c.small.Asked("words")[1].Body, "!logprobs")
}
