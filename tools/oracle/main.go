// Command oracle changes copies of Word and Excel files with the real alcove command, and has LibreOffice say whether
// each change is the one that was asked for. It takes generated files, and those of a folder.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type options struct {
	alcove, folder, keep string
	seed                 uint64
	places               int
}

func main() {
	var o options
	flag.StringVar(&o.alcove, "alcove", "bin/alcove", "the `command` to try")
	flag.StringVar(&o.folder, "dir", "", "a `folder` whose files to try too; it is only read")
	flag.StringVar(&o.keep, "keep", "", "a `folder` in which to leave every file before and after, with its pages as PDF")
	flag.Uint64Var(&o.seed, "seed", 1, "which places to change")
	flag.IntVar(&o.places, "places", 3, "how many places to change in each file")
	flag.Parse()
	counts, err := run(o, os.Stdout)
	if err != nil {
		log.Fatal(err)
	}
	if counts.wrong > 0 {
		os.Exit(1)
	}
}

type tally struct{ right, refused, wrong int }

func run(o options, report io.Writer) (counts tally, err error) {
	work, err := os.MkdirTemp("", "alcove-oracle-")
	if err != nil {
		return counts, err
	}
	defer func() { _ = os.RemoveAll(work) }()
	lo, err := newOffice(work)
	if err != nil {
		return counts, err
	}
	originals, err := gather(lo, work, o.folder)
	if err != nil {
		return counts, err
	}
	trials, err := plan(lo, originals, o, report)
	if err != nil {
		return counts, err
	}
	var changed []string
	for i, one := range trials {
		if err := one.run(o.alcove, work, i); err != nil {
			return counts, err
		}
		if one.refusal == "" {
			changed = append(changed, one.result)
		}
	}
	if err := lo.flatten(changed); err != nil {
		return counts, err
	}
	for _, one := range trials {
		counts.add(one, report)
	}
	_, _ = fmt.Fprintf(report, "%d files: %d changes are right, %d were refused, %d are wrong.\n", len(originals), counts.right, counts.refused, counts.wrong)
	if o.keep != "" {
		err = lo.keep(slices.Concat(originals, changed), o.keep)
	}
	return counts, err
}

func (t *tally) add(one *trial, report io.Writer) {
	if one.refusal != "" {
		t.refused++
		_, _ = fmt.Fprintf(report, "refused %s\n        %s\n", one, one.refusal)
	} else if err := errors.Join(one.fault, one.judge(one.result)); err != nil {
		t.wrong++
		_, _ = fmt.Fprintf(report, "WRONG   %s\n        %v\n", one, err)
	} else {
		t.right++
	}
}

// gather copies the files to try into the working directory, each under a name of its own.
func gather(lo office, work, folder string) ([]string, error) {
	originals, err := generate(lo, work)
	if err != nil || folder == "" {
		return originals, err
	}
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), "~$") || flatFormat(path) == "" {
			return err
		}
		originals = append(originals, filepath.Join(work, fmt.Sprintf("%d-%s", len(originals), entry.Name())))
		return copyFile(path, originals[len(originals)-1])
	})
	return originals, err
}

func plan(lo office, originals []string, o options, report io.Writer) (trials []*trial, err error) {
	if err := lo.flatten(originals); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(o.seed, 0))
	for _, original := range originals {
		planFor := wordTrials
		if flatFormat(original) == "fods" {
			planFor = excelTrials
		}
		more, err := planFor(original, o.places, random)
		if err != nil {
			_, _ = fmt.Fprintf(report, "left out %s: %v\n", filepath.Base(original), err)
		}
		trials = append(trials, more...)
	}
	return trials, nil
}

// some gives up to count of the choices.
func some[T any](choices []T, count int, random *rand.Rand) []T {
	random.Shuffle(len(choices), func(i, j int) { choices[i], choices[j] = choices[j], choices[i] })
	return choices[:min(count, len(choices))]
}

func copyFile(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, content, 0o600)
}
