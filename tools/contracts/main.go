// Command contracts measures how well a model fills a table with each. It makes up contracts, asks the real alcove command
// about them in plain words, and scores the file that it saves.
package main

import (
	"encoding/csv"
	"errors"
	"flag"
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

const request = "Go through the contracts and tell me for every one whether it renews automatically, and the notice period for ending it. " +
	"Save that as overview.csv."

func main() {
	baseURL := flag.String("base-url", "", "the model server's `address`")
	model := flag.String("model", "any", "the model's `name`")
	files := flag.Int("files", 20, "how many contracts to make")
	seed := flag.Uint64("seed", 1, "which contracts to make")
	flag.Parse()
	if err := measure(*baseURL, *model, *files, *seed); err != nil {
		log.Fatal(err)
	}
}

func measure(baseURL, model string, files int, seed uint64) error {
	dir, err := os.MkdirTemp("", "alcove-contracts-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	project := filepath.Join(dir, "project")
	contracts, err := writeContracts(dir, project, files, rand.New(rand.NewPCG(seed, 0)))
	if err != nil {
		return err
	}
	began := time.Now()
	run := exec.Command("bin/alcove", "run", "--dir", project, "--base-url", baseURL, "--model", model, "--permission-mode", "edits", "-p", request)
	run.Env, run.Stdout, run.Stderr = append(os.Environ(), "ALCOVE_HOME="+filepath.Join(dir, "home")), os.Stdout, os.Stderr
	if err := run.Run(); err != nil {
		return err
	}
	fmt.Printf("It took %s.\n", time.Since(began).Round(time.Second))
	return score(filepath.Join(project, "overview.csv"), contracts)
}

// writeContracts makes every second one a PDF, as LibreOffice lays it out.
func writeContracts(dir, project string, files int, random *rand.Rand) (map[string]contract, error) {
	folder, contracts := filepath.Join(project, "contracts"), map[string]contract{}
	convert := exec.Command("soffice", "-env:UserInstallation=file://"+filepath.Join(dir, "office"), "--headless", "--convert-to", "pdf", "--outdir", folder)
	err := os.MkdirAll(folder, 0o700)
	for i := range files {
		one, name := newContract(random), fmt.Sprintf("contract-%02d", i+1)
		source, extension := filepath.Join(folder, name+".docx"), ".docx"
		if i%2 == 0 {
			source, extension = filepath.Join(dir, name+".docx"), ".pdf"
			convert.Args = append(convert.Args, source)
		}
		contracts["contracts/"+name+extension] = one
		err = errors.Join(err, os.WriteFile(source, documenttest.Docx(one.paragraphs...), 0o600))
	}
	return contracts, errors.Join(err, convert.Run())
}

var word = regexp.MustCompile(`[\w-]+`)

// score takes the columns in the order of the request. An answer in other words than it expects counts as wrong.
func score(path string, contracts map[string]contract) error {
	saved, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(saved), "\uFEFF"))).ReadAll()
	if err != nil || len(rows) == 0 || len(rows[0]) < 7 {
		return errors.Join(errors.New("the saved table does not have two columns"), err)
	}
	right, quotes, checked := 0, 0, 0
	for _, row := range rows[1:] {
		one := contracts[row[0]]
		wanted := [][]string{{map[bool]string{true: "yes", false: "no"}[one.renews]}, one.notice}
		for i, answer := range []string{row[1], row[4]} {
			words := word.FindAllString(strings.ToLower(answer), -1)
			if wanted[i] == nil && answer == "not stated" || slices.ContainsFunc(words, func(w string) bool { return slices.Contains(wanted[i], w) }) {
				right++
			} else {
				fmt.Printf("Wrong: %s has %q, not %q, from %q\n", row[0], answer, wanted[i], row[2+3*i])
			}
			if row[2+3*i] != "" {
				if quotes++; !strings.Contains(row[3+3*i], "not found") {
					checked++
				}
			}
		}
	}
	fmt.Printf("%d of %d cells are right. %d of %d quotes are in their files.\n", right, 2*len(contracts), checked, quotes)
	return nil
}
