// Command eval measures how well a model does everyday tasks through the real alcove command.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"
)

type options struct {
	settings
	baseURL, alcove, root, name, set, tasks string
	every                                   int
	reportOnly                              bool
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := evaluate(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "eval:", err)
		os.Exit(1)
	}
}

func parseOptions(args []string) (options, error) {
	o := options{settings: settings{Version: formatVersion}}
	flags := flag.NewFlagSet("eval", flag.ExitOnError)
	flags.StringVar(&o.baseURL, "base-url", "", "the model server's `address`")
	flags.StringVar(&o.Model, "model", "", "the model's `name` (default: the server's only one), or a GGUF file for llama-server")
	flags.StringVar(&o.Provider, "provider", "", "passed to alcove run")
	flags.StringVar(&o.Guidance, "guidance", "", "passed to alcove run")
	flags.DurationVar(&o.Limit, "limit", 5*time.Minute, "the `time` that one task may take")
	flags.StringVar(&o.alcove, "alcove", "bin/alcove", "the command's `path`")
	flags.StringVar(&o.root, "results", "tools/.cache/eval", "the `directory` that holds the runs")
	flags.StringVar(&o.name, "run", "", "the run's `name` (default: from the model and the settings)")
	flags.StringVar(&o.set, "set", tuning, "tuning, heldout, short, sheets or all")
	flags.StringVar(&o.tasks, "tasks", "", "only these `tasks`, with commas between")
	flags.IntVar(&o.every, "every", 1, "only every `n`th task")
	flags.BoolVar(&o.reportOnly, "report", false, "only print the report of -run, or of every run")
	_ = flags.Parse(args) // it exits on an error
	switch {
	case flags.NArg() > 0:
		return o, fmt.Errorf("unexpected argument %q; see -help", flags.Arg(0))
	case o.Limit <= 0, o.every <= 0:
		return o, errors.New("-limit and -every must be above zero")
	case o.name != plainName(o.name):
		return o, errors.New("a run's name may hold only letters, digits and . _ - between them")
	case !o.reportOnly && o.baseURL == "" && !strings.HasSuffix(o.Model, ".gguf"):
		return o, errors.New("name a model: make eval BASE_URL=http://127.0.0.1:8080/v1 or make eval MODEL=path.gguf")
	}
	return o, nil
}

var notPlain = regexp.MustCompile(`[^\w.-]+`)

func plainName(name string) string { return strings.Trim(notPlain.ReplaceAllString(name, "-"), ".-") }

func evaluate(ctx context.Context, args []string, out io.Writer) error {
	o, err := parseOptions(args)
	if err != nil {
		return err
	}
	tasks, err := loadTasks()
	if err != nil {
		return err
	}
	if o.reportOnly {
		return reportRuns(o, tasks, out)
	}
	chosen, err := choose(tasks, o.set, o.tasks)
	if err != nil {
		return err
	}
	if chosen = sample(chosen, o.every); chosen == nil {
		return fmt.Errorf("the set %s has no tasks", o.set)
	}
	if _, err := permissionFlag(); err != nil {
		return err
	}
	r, err := o.open(ctx, out)
	if err != nil {
		return err
	}
	done := countIf(chosen, r.has)
	fmt.Fprintf(out, "%s: %d to run, %d already recorded\n", r.dir, len(chosen)-done, done)
	if r.baseURL = o.baseURL; r.baseURL == "" && done < len(chosen) {
		var stop func()
		if r.baseURL, stop, err = startLlama(ctx, r.Server); err != nil {
			return err
		}
		defer stop()
	}
	err = r.work(ctx, chosen, out)
	r.report(out, tasks)
	return err
}

// open fills in the settings that were left out, and opens the run.
func (o options) open(ctx context.Context, out io.Writer) (r *run, err error) {
	switch o.Server = o.baseURL; {
	case o.baseURL == "":
		o.Server, err = filepath.Abs(o.Model)
		o.Model = filepath.Base(o.Model)
	case o.Model == "":
		o.Model, err = onlyModel(ctx, o.baseURL)
	}
	if err != nil {
		return nil, err
	}
	parts := []string{strings.TrimSuffix(filepath.Base(o.Model), ".gguf"), o.Provider, o.Guidance}
	name := plainName(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "-"))
	return openRun(filepath.Join(o.root, cmp.Or(o.name, name, "run")), o.settings, o.alcove, out)
}

func reportRuns(o options, tasks []task, out io.Writer) error {
	found, err := filepath.Glob(filepath.Join(o.root, cmp.Or(o.name, "*"), settingsFile))
	if err != nil || len(found) == 0 {
		return fmt.Errorf("there is no run in %s; start one with make eval", filepath.Join(o.root, o.name))
	}
	for _, path := range found {
		r, err := loadRun(filepath.Dir(path))
		if err != nil {
			return err
		}
		if r.Version != formatVersion {
			fmt.Fprintf(out, "\n%s was judged by other rules, and is left out.\n", r.dir)
			continue
		}
		r.report(out, tasks)
	}
	return nil
}
