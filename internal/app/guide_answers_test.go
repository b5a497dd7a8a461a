package app_test

import "testing"

const peopleTable = "name,team,height,weight\nAnn,red,170,60\nBob,blue,180,80\nCy,red,190,95\n"

func TestAGuidedAnswerIsFoundByOtherWordsAndCited(t *testing.T) {
	c := guided(t, "ask", files{"a.md": "Call Ann.\n", "scan.txt": "Policy\nThe vehicle is insured until May.\n"})
	c.small.Answers("words", "Language: English\nWords: vehicle, insured").Answers("answer", "It is insured until May.")
	wantText(t, c.work("How long is the car covered?", "answer a question"), "It is insured until May.", "> The vehicle is insured until May.", "— `scan.txt`")
	wantText(t, c.small.Last("locate"), "scan.txt: The vehicle")

	c.small.Answers("answer", "NOT FOUND")
	wantText(t, c.work("Who is the vehicle's dentist?", "answer a question"), "could not find", "!NOT FOUND")
}

func TestGuidedSumsComeFromTheRows(t *testing.T) {
	c := guided(t, "ask", files{"people.csv": peopleTable, "other.csv": "weight\n1\n"})
	c.small.Answers("query", "SQL: SELECT sum(mass) FROM people", "SQL: SELECT sum(weight) FROM people WHERE team = 'red' AND name = 'Cy'").Answers("condition", "Asked for: no")
	wantText(t, c.work("What does the red team in people.csv weigh?", "calculate"), "**155**", "— `people.csv`")
	wantText(t, c.small.Asked("query")[0].Last().Content, "CREATE TABLE", "'red'")
	wantText(t, c.small.Last("query"), "mass")
}

func TestGuidedCountsComeFromTheFolder(t *testing.T) {
	c := guided(t, "ask", files{"a.log": "1", "b.log": "222", "old/c.log": "1", "notes.md": "nn"})
	for answers, want := range map[string]string{
		"count\nFiles: **/*.log": "**3**", "count\nFiles: *.log": "**2**", "largest\nFiles: **": "`b.log`", "duplicates\nFiles: **": "`a.log` = `old/c.log`",
	} {
		c.small.Answers("files", "Tell: "+answers+"\nOnly: all")
		wantText(t, c.work("What about the logs?", "count files"), want)
	}
}
