package main

import (
	"errors"
	"fmt"
	"log"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

type query struct {
	Text  string `json:"query"`
	Regex bool   `json:"regex,omitempty"`
}

// No word is asked for twice in one profile. In Go's src the first three of a kind are rare and the others common.
var (
	firstQuery  = query{Text: "ErrShortWrite"}
	returnQuery = query{Text: "ErrNoProgress"}
	laterKinds  = []struct {
		name  string
		regex bool
		texts []string
	}{
		{"literal", false, []string{"ErrBadPattern", "SetMutexProfileFraction", "NewFileTransport", "WaitGroup", "ReadFull", "NewReader"}},
		{"case-blind", false, []string{"levenshtein", "fibonacci", "happy eyeballs", "deadline", "checksum", "goroutines"}},
		{"regexp with a literal", true, []string{
			`func \w+Jitter\w*\(`, `ErrTooL(ong|arge)\b`, `Max\w+Conns\w*`, `func Benchmark\w+\(`, `\w+\.RUnlock\(\)`, `errors\.New\("\w+: `,
		}},
	}
)

func (t *tree) searches() (rows []row, err error) {
	plain, err := t.peer("readAll")
	if err != nil {
		return nil, err
	}
	log.Printf("plain JS took %.1f s", plain.Ms/1000)
	first := func(v *visit, work string, q query, target float64) error {
		ours, _, err := t.search(v, "openAndRun", q)
		if err == nil {
			rows = append(rows, timeBeside(work, ours, "plain JS reading every file", plain.Ms, target))
		}
		return err
	}
	later := func(v *visit) error {
		for _, kind := range laterKinds {
			for _, text := range kind.texts {
				ours, theirs, err := t.search(v, "run", query{text, kind.regex})
				if err != nil {
					return err
				}
				rows = append(rows, timeBeside("Later search, "+kind.name, ours, "native ripgrep", theirs, 0.5))
			}
		}
		return nil
	}
	err = t.inApp("search", t.dir, func(v *visit) error {
		memory, err := t.watchMemory(v, "searching", 400, func() error {
			if err := first(v, "First search", firstQuery, 1.3); err != nil {
				return err
			}
			return later(v)
		})
		if err != nil {
			return err
		}
		rows = append(rows, memory...)
		if err := v.comeBack(); err != nil {
			return err
		}
		return first(v, "First search on a return visit", returnQuery, 0.6)
	})
	return rows, err
}

// search times one query in the page, and then in ripgrep, whose answer the page's must equal.
func (t *tree) search(v *visit, how string, q query) (ours, theirs float64, err error) {
	answer, err := v.drive(how, "search", q)
	if err != nil {
		return 0, 0, err
	}
	if how != "run" {
		log.Printf("a first search took %.1f s", answer.Ms/1000) // a large tree keeps the table waiting for minutes
		// Work that follows a first pass would slow ripgrep and the later searches.
		time.Sleep(storeWait)
		if err := v.settle(); err != nil {
			return 0, 0, err
		}
	}
	// Every file of the tree is tracked, and so none is ignored.
	args := []string{"--hidden", "--no-ignore", "--glob=!.git", "--smart-case", "--line-number", "--null", "-e", q.Text}
	if !q.Regex {
		args = append(args, "--fixed-strings")
	}
	output, theirs, err := native(t.dir, "rg", append(args, ".")...)
	const noMatch = 1
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != noMatch) {
		return 0, 0, err
	}
	if err := checkSearch(answer.Text, output); err != nil {
		return 0, 0, fmt.Errorf("search for %s: %w; the answer was:\n%s", q.Text, err, answer.Text)
	}
	return answer.Ms, theirs, nil
}

var (
	ripgrepLine = regexp.MustCompile(`(?m)^\./(.*?)\x00(\d+):`)
	totalsLine  = regexp.MustCompile(`(?m)^(\d+) matching lines? in (\d+) files?`)
	matchLine   = regexp.MustCompile(`^(\d+)\t`)
)

// checkSearch compares the totals, and the place of each line on the answer's first page.
func checkSearch(answer, ripgrep string) error {
	files, places := map[string]bool{}, map[string]bool{}
	for _, found := range ripgrepLine.FindAllStringSubmatch(ripgrep, -1) {
		files[found[1]], places[found[1]+":"+found[2]] = true, true
	}
	if len(places) == 0 && strings.HasPrefix(answer, "No matches") {
		return nil
	}
	totals := totalsLine.FindStringSubmatch(answer)
	if totals == nil || totals[1] != fmt.Sprint(len(places)) || totals[2] != fmt.Sprint(len(files)) {
		return fmt.Errorf("ripgrep finds %d lines in %d files", len(places), len(files))
	}
	file, shown := "", 0
	for line := range strings.SplitSeq(answer, "\n") {
		number := matchLine.FindStringSubmatch(line)
		switch {
		case number == nil:
			file = line
		case !places[file+":"+number[1]]:
			return fmt.Errorf("ripgrep finds nothing at %s:%s", file, number[1])
		default:
			shown++
		}
	}
	if shown == 0 {
		return errors.New("no line is shown")
	}
	return nil
}
