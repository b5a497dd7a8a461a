// Command smoke asks a real model, through the real page in Chromium, to change a file, and checks the bytes on disk.
//
//	go run ./tools/smoke -gguf PATH                    the model runs in the tab
//	go run ./tools/smoke -base-url URL [-model NAME]   an OpenAI-compatible server runs it
package main

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"alcove/tools/tab"
)

//go:embed drive.js
var driveScript string

type options struct {
	gguf, baseURL, model string
	timeout              time.Duration
}

func main() {
	var o options
	flag.StringVar(&o.gguf, "gguf", "", "a model `file` to run in the tab")
	flag.StringVar(&o.baseURL, "base-url", "", "the `URL` of an OpenAI-compatible server")
	flag.StringVar(&o.model, "model", "", "the server's model; by default, the first that it lists")
	flag.DurationVar(&o.timeout, "timeout", 30*time.Minute, "the limit on loading the model, and on the turn")
	flag.Parse()
	if (o.gguf == "") == (o.baseURL == "") || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "smoke: give either -gguf or -base-url")
		flag.Usage()
		os.Exit(2)
	}
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "FAIL:", err)
		os.Exit(1)
	}
	fmt.Println("PASS: the folder holds exactly the expected bytes")
}

func run(o options) (err error) {
	dir, err := makeFolder()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	page, err := tab.Open(tab.Options{Isolated: true, Flags: map[string]any{"disable-gpu": false}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, page.Close()) }()

	if err := prepare(page, dir, o.gguf); err != nil {
		return err
	}
	choose := fmt.Sprintf("smoke.useServer(%s, %s)", tab.Quote(o.baseURL), tab.Quote(o.model))
	if o.gguf != "" {
		choose = "smoke.useFile(gguf)"
	}
	if err := follow(page, choose, o.timeout); err != nil {
		return err
	}
	turn := follow(page, "smoke.ask(folder, "+tab.Quote(request)+")", o.timeout)
	return errors.Join(turn, checkFolder(dir))
}

func prepare(page *tab.Tab, dir, gguf string) error {
	if err := page.Wait("window.alcove"); err != nil {
		return fmt.Errorf("the page did not start; run `make build` first: %w", err)
	}
	if err := page.Eval(driveScript, nil); err != nil {
		return err
	}
	if err := page.Handle("folder", dir); err != nil || gguf == "" {
		return err
	}
	path, err := filepath.Abs(gguf)
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err != nil {
		return err
	}
	return page.Handle("gguf", path)
}

// follow starts a step in the page and prints its log until it ends.
func follow(page *tab.Tab, step string, timeout time.Duration) error {
	if err := page.Eval("smoke.start(() => "+step+")", nil); err != nil {
		return err
	}
	for end := time.Now().Add(timeout); time.Now().Before(end); time.Sleep(250 * time.Millisecond) {
		var news struct {
			Lines   []string
			Running bool
			Failure string
		}
		if err := page.Eval("smoke.news()", &news); err != nil {
			return err
		}
		for _, line := range append(news.Lines, page.TakeErrors()...) {
			fmt.Println(line)
		}
		if news.Failure != "" {
			return errors.New(news.Failure)
		}
		if !news.Running {
			return nil
		}
	}
	return fmt.Errorf("not done within %s; raise -timeout", timeout)
}
