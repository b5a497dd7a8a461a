package main

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"alcove/internal/document/documenttest"
)

const (
	papersCount = 300
	pagesEach   = 10
	linesEach   = 60
	lineLength  = 100
	vocabulary  = 30_000
)

var documentsSuite = suite{cases: []string{"documents"}, prepare: preparePapers}

// papers is a folder of PDFs whose words are as unevenly common as a language's.
type papers struct {
	tree
	words []string // the commonest first
}

func preparePapers(o options) (string, func(string) ([]row, error), error) {
	version, _, err := native("", "pdfgrep", "--version")
	if err != nil {
		return "", nil, fmt.Errorf("the benchmark needs pdfgrep; install it, as with `apt-get install pdfgrep`: %w", err)
	}
	about := fmt.Sprintf("%d PDFs of %d full pages. %s", o.papers*o.scale, pagesEach, strings.Split(version, "\n")[0])
	return about, func(string) ([]row, error) {
		dir, err := os.MkdirTemp("", "bench-documents")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		p := &papers{tree{options: o, dir: dir}, makeWords()}
		if err := p.write(o.papers * o.scale); err != nil {
			return nil, err
		}
		return p.searches()
	}, nil
}

func makeWords() []string {
	words := strings.Fields("the of and to in a is that for it as with be by on not or this shall any party notice agreement days")
	random, known := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	syllables := strings.Fields("ba con de dis en for gra in ly man ment no or per pro qui re sta ter tion un ver wal zo ple mo ric sub cal thi")
	for len(words) < vocabulary {
		parts := make([]string, 2+random.IntN(3))
		for i := range parts {
			parts[i] = syllables[random.IntN(len(syllables))]
		}
		if word := strings.Join(parts, ""); !known[word] {
			known[word], words = true, append(words, word)
		}
	}
	return words
}

func (p *papers) write(count int) error {
	random := rand.New(rand.NewPCG(3, 4))
	ranks := rand.NewZipf(random, 1.1, 3, vocabulary-1)
	for i := range count {
		pages := make([]string, pagesEach)
		for n := range pages {
			lines := make([]string, linesEach)
			for at := range lines {
				for len(lines[at]) < lineLength-10 {
					lines[at] += p.words[ranks.Uint64()] + []string{" ", " ", " ", " ", " ", " ", " ", " ", ", ", ". "}[random.IntN(10)]
				}
				lines[at] += fmt.Sprint(random.IntN(10_000))
			}
			pages[n] = strings.Join(lines, "\n")
		}
		path := filepath.Join(p.dir, fmt.Sprintf("client%03d", i/20), fmt.Sprintf("contract%04d.pdf", i))
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, documenttest.PDF(pages...), 0o644), os.Chtimes(path, longAgo, longAgo))
		if err != nil {
			return err
		}
	}
	return nil
}

// No word is asked for twice in one profile. Of the later ones, half are rare and half are on most pages.
func (p *papers) searches() (rows []row, err error) {
	long := slices.DeleteFunc(slices.Clone(p.words), func(word string) bool { return len(word) < 9 })
	rare, common := long[len(long)/4:], long[:3]
	first, back, later := rare[0], rare[1], slices.Concat(rare[2:5], common)
	_, theirs, err := p.pdfgrep(first)
	if err != nil {
		return nil, err
	}
	log.Printf("pdfgrep took %.1f s", theirs/1000)
	// pdfgrep takes as long for any word, so it is timed once, and one more run finds the lines for all of them.
	lines, _, err := p.pdfgrep(append([]string{first, back}, later...)...)
	if err != nil {
		return nil, err
	}
	measure := func(v *visit, how, work, word string, target float64) error {
		answer, err := v.drive(how, "search", query{Text: word})
		// A large folder takes longer than one search waits.
		for again := answer; err == nil && strings.Contains(again.Text, "\nNot read yet: "); {
			again, err = v.drive("run", "search", query{Text: word})
			answer.Ms, answer.Text = answer.Ms+again.Ms, again.Text
		}
		if err == nil {
			rows, err = append(rows, timeBeside(work, answer.Ms, "native pdfgrep", theirs, target)), checkPages(answer.Text, word, lines)
		}
		return err
	}
	err = p.inApp("documents", p.dir, func(v *visit) error {
		memory, err := p.watchMemory(v, "searching documents", 500, func() error {
			err := measure(v, "openAndRun", "First search of documents", first, 2)
			time.Sleep(storeWait)
			err = errors.Join(err, v.settle())
			for _, word := range later {
				if err == nil {
					err = measure(v, "run", "Later search of documents", word, 0.02)
				}
			}
			if err != nil {
				return err
			}
			ranked, err := v.drive("run", "search", map[string]any{"query": "which party gives notice of " + rare[2], "ranked": true})
			if err == nil && !strings.Contains(ranked.Text, rare[2]) {
				err = fmt.Errorf("no passage has %s:\n%s", rare[2], ranked.Text)
			}
			rows = append(rows, row{work: "Ranked search of documents", ours: ranked.Ms, unit: milliseconds})
			return err
		})
		if rows = append(rows, memory...); err != nil {
			return err
		}
		if err := errors.Join(v.comeBack(), p.blank()); err != nil {
			return err
		}
		return measure(v, "openAndRun", "First search of documents on a return visit", back, 0)
	})
	return rows, err
}

// pdfgrep prints each matching line as "./PATH:PAGE:LINE".
func (p *papers) pdfgrep(words ...string) (output string, ms float64, err error) {
	output, ms, err = native(p.dir, "pdfgrep", "--recursive", "--ignore-case", "--page-number", strings.Join(words, "|"), ".")
	const noMatch = 1
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == noMatch {
		err = nil
	}
	return output, ms, err
}

var (
	pdfgrepLine = regexp.MustCompile(`(?m)^\./(.*?):(\d+):(.*)`)
	pageHit     = regexp.MustCompile(`(?m)^\d+\t\[page (\d+)\] `)
)

// checkPages is checkSearch with pages in the place of lines.
func checkPages(answer, word, pdfgrep string) error {
	total, files, places := 0, map[string]bool{}, map[string]bool{}
	for _, found := range pdfgrepLine.FindAllStringSubmatch(pdfgrep, -1) {
		if strings.Contains(found[3], word) {
			total, files[found[1]], places[found[1]+":"+found[2]] = total+1, true, true
		}
	}
	if total == 0 && strings.HasPrefix(answer, "No matches") {
		return nil
	}
	if strings.Contains(answer, "\nCould not be read: ") {
		return fmt.Errorf("some documents were not read:\n%s", answer)
	}
	if totals := totalsLine.FindStringSubmatch(answer); totals == nil || totals[1] != fmt.Sprint(total) || totals[2] != fmt.Sprint(len(files)) || !pageHit.MatchString(answer) {
		return fmt.Errorf("pdfgrep finds %s on %d lines in %d files; the answer was:\n%s", word, total, len(files), answer)
	}
	file := ""
	for line := range strings.SplitSeq(answer, "\n") {
		if page := pageHit.FindStringSubmatch(line); page == nil {
			file = line
		} else if !places[file+":"+page[1]] {
			return fmt.Errorf("pdfgrep does not find %s on page %s of %s", word, page[1], file)
		}
	}
	return nil
}

// blank wipes every file and keeps its size and time. A search that extracted one again would find it damaged.
func (p *papers) blank() error {
	return eachFile(p.dir, func(path string) error {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		return errors.Join(os.WriteFile(path, make([]byte, info.Size()), 0o644), os.Chtimes(path, longAgo, longAgo))
	})
}
