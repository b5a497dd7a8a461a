// Command bench times the real page in Chromium beside its peers, checks every answer, and prints a Markdown table.
// Run it at the top of a built checkout. A wrong answer fails it; a missed target is reported.
//
//	go run ./tools/bench                                       everything, on Go's src tree
//	go run ./tools/bench -tree go -runs 1                      a small tree, to try it out
//	go run ./tools/bench -cases documents -papers 20 -runs 1   a few PDFs, likewise
//	go run ./tools/bench -scale 10 -runs 1 -cases search,status
//	go run ./tools/bench -cases search -runs 1 -profile DIR    also write CPU profiles
//	go run ./tools/bench -cases model -model FILE.gguf         tokens a second in the tab, and natively
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

type options struct {
	cases              []string
	runs, scale        int
	papers             int
	tree               string
	profile            string
	model, llamaServer string
}

// A suite is the cases that share a fixture.
type suite struct {
	cases []string
	// prepare makes the fixture and describes it. Its measure runs one case once.
	prepare func(options) (about string, measure func(name string) ([]row, error), err error)
}

var suites = []suite{startSuite, treeSuite, documentsSuite, sheetSuite, stackSuite, editSuite, manySuite, pythonSuite, modelSuite}

func main() {
	log.SetFlags(0)
	var known []string
	for _, s := range suites {
		known = append(known, s.cases...)
	}
	var o options
	cases := flag.String("cases", "", "the `names` of the cases to run, with commas; otherwise all, and the model's if one is named")
	flag.IntVar(&o.runs, "runs", 3, "how often to run each case; the table gives medians")
	flag.IntVar(&o.scale, "scale", 1, "how many copies of the tree to work on")
	flag.IntVar(&o.papers, "papers", papersCount, "how many PDFs make one copy of the documents")
	flag.StringVar(&o.tree, "tree", ".", "a `directory` of Go's src to use instead of all of it")
	flag.StringVar(&o.profile, "profile", "", "write CPU profiles of the page and its workers to this `directory`; it slows them")
	flag.StringVar(&o.model, "model", "", "a GGUF `file` for the case model")
	flag.StringVar(&o.llamaServer, "llama-server", "llama-server", "llama.cpp's server, the `program` that the case model is timed beside")
	flag.Parse()
	o.cases = strings.Split(*cases, ",")
	if *cases == "" {
		o.cases = slices.DeleteFunc(slices.Clone(known), func(name string) bool { return name == modelCase && o.model == "" })
	}
	unknown := slices.ContainsFunc(o.cases, func(name string) bool { return !slices.Contains(known, name) })
	if unknown || o.runs < 1 || o.scale < 1 || flag.NArg() > 0 {
		log.Printf("bench: -runs and -scale start at 1, and the cases are %s", strings.Join(known, ", "))
		flag.Usage()
		os.Exit(2)
	}
	for _, s := range suites {
		if err := s.run(o); err != nil {
			log.Fatalln("FAIL:", err)
		}
	}
}

// run prints what it has measured even when a later case fails.
func (s suite) run(o options) error {
	chosen := slices.DeleteFunc(slices.Clone(s.cases), func(name string) bool { return !slices.Contains(o.cases, name) })
	if len(chosen) == 0 {
		return nil
	}
	about, measure, err := s.prepare(o)
	if err != nil {
		return err
	}
	var rows []row
	defer func() { fmt.Printf("\n%s\n%s\n\n%s", about, machine(), table(rows)) }()
	for run := range o.runs {
		for _, name := range chosen {
			log.Printf("%s, run %d of %d", name, run+1, o.runs)
			measured, err := measure(name)
			rows = append(rows, measured...)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}
