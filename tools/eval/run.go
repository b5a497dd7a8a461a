package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	formatVersion = 2
	settingsFile  = "run.json"
)

// settings must stay the same throughout a run.
type settings struct {
	Version  int           `json:"version"`
	Model    string        `json:"model"`
	Server   string        `json:"server"` // the base URL, or the GGUF file
	Provider string        `json:"provider,omitempty"`
	Guidance string        `json:"guidance,omitempty"`
	Limit    time.Duration `json:"limitNanoseconds"`
}

// run is a directory of results that belong together.
type run struct {
	settings
	dir, baseURL string
	results      []result
}

func (r *run) program() string { return filepath.Join(r.dir, "alcove") }

func loadRun(dir string) (*run, error) {
	r := &run{dir: dir}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, file := range entries {
		switch path := filepath.Join(dir, file.Name()); {
		case file.Name() == settingsFile:
			err = readJSON(path, &r.settings)
		case filepath.Ext(path) == ".json":
			r.results = append(r.results, result{})
			err = readJSON(path, &r.results[len(r.results)-1])
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read %s in %s: %w", file.Name(), dir, err)
		}
	}
	return r, nil
}

// openRun starts a run or goes on with it. Once it has a result, it keeps its settings and its copy of alcove.
func openRun(dir string, wanted settings, alcove string, out io.Writer) (*run, error) {
	program, err := os.ReadFile(alcove)
	if err != nil {
		return nil, fmt.Errorf("build the command first (make build): %w", err)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	r, err := loadRun(dir)
	if err != nil {
		return nil, err
	}
	if len(r.results) == 0 {
		r.settings = wanted
		if err := writeWhole(r.program(), program, 0o755); err != nil {
			return nil, err
		}
		return r, writeJSON(filepath.Join(dir, settingsFile), wanted)
	}
	if r.settings != wanted {
		return nil, fmt.Errorf("%s was run with %+v, not %+v; choose another RUN, or delete that directory", dir, r.settings, wanted)
	}
	kept, err := os.ReadFile(r.program())
	if err == nil && !bytes.Equal(kept, program) {
		fmt.Fprintf(out, "%s has changed. This run goes on with its own copy; choose another RUN to measure the new one.\n", alcove)
	}
	return r, err
}

func (r *run) has(t task) bool {
	return slices.ContainsFunc(r.results, func(res result) bool { return res.Task == t.id })
}

// work attempts the tasks that have no result yet, and records each as it ends.
func (r *run) work(ctx context.Context, tasks []task, out io.Writer) error {
	commit, err := r.commit(ctx)
	if err != nil {
		return err
	}
	for i, t := range tasks {
		if r.has(t) {
			continue
		}
		res, transcript, err := r.attempt(ctx, t)
		if err != nil {
			return fmt.Errorf("%s: %w", t.id, err)
		}
		res.Commit = commit
		if err := writeWhole(filepath.Join(r.dir, t.id+".txt"), []byte(transcript), 0o644); err != nil {
			return err
		}
		if err := writeJSON(filepath.Join(r.dir, t.id+".json"), res); err != nil {
			return err
		}
		r.results = append(r.results, res)
		shown := res.verdict
		if t.set == heldOut {
			shown.Why = "(held out)" // the reason would give the task away
		}
		fmt.Fprintf(out, "%2d/%d %-24s %4.0fs %2d steps  %.160s\n", i+1, len(tasks), t.id, res.Seconds, res.Steps, shown)
	}
	return nil
}

func readJSON(path string, value any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

func writeJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return writeWhole(path, append(data, '\n'), 0o644)
}

// writeWhole leaves no half-written file to be taken for a result.
func writeWhole(path string, data []byte, mode os.FileMode) error {
	if err := os.WriteFile(path+".part", data, mode); err != nil {
		return err
	}
	return os.Rename(path+".part", path)
}
