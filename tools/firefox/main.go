// Command firefox takes the virtual workspace through a day's work in real Firefox, which has no folder picker.
// Run it at the top of a built checkout:
//
//	go run ./tools/firefox [-screenshots DIR]
package main

import (
	"errors"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"

	"alcove/internal/llm/llmtest"
	"alcove/tools/canary"
	"alcove/tools/site"
)

func main() {
	screenshots := flag.String("screenshots", "", "save a picture of each step in this `directory`")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(*screenshots); err != nil {
		fmt.Fprintln(os.Stderr, "FAIL:", err)
		os.Exit(1)
	}
	fmt.Println("PASS: the workspace works in Firefox and outlasts a restart, and no script gets out")
}

func run(screenshots string) (err error) {
	program, err := findFirefox()
	if err != nil {
		return err
	}
	if _, err := os.Stat("static/core.wasm.gz"); err != nil {
		return fmt.Errorf("run `make build` first, at the top of the checkout: %w", err)
	}
	if screenshots != "" {
		if err := os.MkdirAll(screenshots, 0o755); err != nil {
			return err
		}
	}
	scratch, err := os.MkdirTemp("", "alcove-firefox-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	outside := canary.Listen()
	defer outside.Close()
	host := httptest.NewServer(outside.Wrap(site.Offline("static")))
	defer host.Close()
	model, stop := llmtest.Listen(script...)
	defer stop()

	f, err := newFlow(scratch, host.URL, model.URL, outside)
	if err != nil {
		return err
	}
	for _, steps := range f.visits() {
		if err := visit(program, f.profile, screenshots, steps); err != nil {
			return err
		}
	}
	return nil
}

// visit starts Firefox, takes the steps and quits.
func visit(program, profile, screenshots string, steps []step) (err error) {
	b, err := launch(program, profile)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.quit()) }()
	u := &user{browser: b, screenshots: screenshots}
	for _, step := range steps {
		step.take(u)
		if err := u.finish(step.name); err != nil {
			return err
		}
	}
	return nil
}
