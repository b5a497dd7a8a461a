package main

import (
	"strings"
	"testing"
)

func TestWrongSearchAnswersFail(t *testing.T) {
	const ripgrep = "./a.go\x003:one\n./a.go\x009:two\n./b/c.go\x001:three\n"
	for answer, right := range map[string]bool{
		"3 matching lines in 2 files:\na.go\n3\tone\n9\ttwo\nb/c.go\n1\tthree":    true,
		"3 matching lines in 2 files, page 1 of 2:\na.go\n3\tone\nFor more, call": true,
		"2 matching lines in 2 files:\na.go\n3\tone\nb/c.go\n1\tthree":            false,
		"3 matching lines in 1 file:\na.go\n3\tone":                               false,
		"3 matching lines in 2 files:\na.go\n4\tone":                              false,
		"3 matching lines in 2 files:":                                            false,
		"No matches in 2 files.":                                                  false,
	} {
		if err := checkSearch(answer, ripgrep); (err == nil) != right {
			t.Errorf("%q: got %v", answer, err)
		}
	}
}

func TestWrongPagesFail(t *testing.T) {
	const pdfgrep = "./a.pdf:3:a word\n./a.pdf:3:other\n./b.pdf:1:word\n"
	for answer, right := range map[string]bool{
		"2 matching lines in 2 files:\na.pdf\n90\t[page 3] a word": true,
		"2 matching lines in 2 files:\na.pdf\n90\t[page 1] a word": false,
		"1 matching line in 1 file:\na.pdf\n90\t[page 3] a word":   false,
		"2 matching lines in 2 files:\na.pdf\n90\ta word":          false,
		"No matches in 2 files.":                                   false,
	} {
		if err := checkPages(answer, "word", pdfgrep); (err == nil) != right {
			t.Errorf("%q: got %v", answer, err)
		}
	}
}

func TestWrongStatusAnswersFail(t *testing.T) {
	const git = " M a.go\n?? b.go\n"
	for answer, right := range map[string]bool{
		"On branch main\n?? b.go\n M a.go": true,
		"M  a.go\n?? b.go":                 false,
		" M a.go":                          false,
		" M a.go\n D c.go\n?? b.go":        false,
	} {
		if sameStatus(answer, git) != right {
			t.Errorf("%q: want %v", answer, right)
		}
	}
}

func TestTableJudgesMedians(t *testing.T) {
	got := table([]row{
		timeBeside("Find", 10, "rg", 100, 0.5), timeBeside("Find", 1200, "js", 1000, 1.1),
		timeBeside("Find", 900, "rg", 80, 0.5), timeBeside("Find", 30, "rg", 90, 0.5),
		{work: "Stop", ours: 201, unit: milliseconds, maxValue: 200},
	})
	want := "| Find | 30 ms | rg | 90 ms | 0.33x | 0.5x | met | 3 |\n" +
		"| Find | 1.20 s | js | 1.00 s | 1.20x | 1.1x | **missed** | 1 |\n" +
		"| Stop | 201 ms |  |  |  | 200 ms | **missed** | 1 |\n"
	if !strings.HasSuffix(got, want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
