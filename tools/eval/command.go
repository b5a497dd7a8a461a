package main

import (
	"bytes"
	"context"
	"debug/buildinfo"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const stopGrace = 10 * time.Second

var errInterrupted = errors.New("interrupted; run the same command again to go on")

// entry holds the fields of docs/protocol.md that the eval reads.
type entry struct {
	Conversation, Kind, Text, Context, Thinking string
	Name, About, Reason, Cause, CallID          string
	OK                                          bool
	Usage                                       struct{ Prompt, Cached, Output int }
	Calls                                       []struct {
		ID, Name, Problem string
		Args              json.RawMessage
	}
}

// exchange is the entries of one turn.
type exchange []entry

func (x exchange) lastIndex(kind string) int {
	for i, one := range slices.Backward(x) {
		if one.Kind == kind {
			return i
		}
	}
	return -1
}

func (x exchange) last(kind string) entry {
	if at := x.lastIndex(kind); at >= 0 {
		return x[at]
	}
	return entry{}
}

// claimMarked tells whether the user was warned about the final reply.
func (x exchange) claimMarked() bool {
	return slices.ContainsFunc(x[x.lastIndex("assistant")+1:], func(e entry) bool { return e.Kind == "notice" && e.About == "claim" })
}

// ask runs one turn of the real command on scratch/project, and interrupts it when ctx ends. An error
// means that the turn says nothing about the model or the harness.
func (r *run) ask(ctx context.Context, scratch, request, conversation string) (exchange, error) {
	args := []string{
		"run", "-p", request, "--dir", filepath.Join(scratch, "project"), "--base-url", r.baseURL, "--model", r.Model,
		"--permission-mode", "edits", "--output-format", "stream-json",
	}
	for _, option := range [][]string{{"--provider", r.Provider}, {"--guidance", r.Guidance}, {"--resume", conversation}} {
		if option[1] != "" {
			args = append(args, option...)
		}
	}
	command := exec.CommandContext(ctx, r.program(), args...)
	command.Env = append(os.Environ(), "ALCOVE_HOME="+filepath.Join(scratch, "home"))
	command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(os.Interrupt) }, stopGrace
	var problems tail
	command.Stderr = &problems
	output, exit := command.Output()
	entries := readEntries(output)
	switch end := entries.last("end"); {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
	case ctx.Err() != nil, end.Reason == "cancelled":
		return nil, errInterrupted
	case len(entries) == 0:
		return nil, fmt.Errorf("alcove run did not start a turn: %w", errors.Join(exit, errors.New(problems.text)))
	case unavailable(end):
		return nil, fmt.Errorf("the model server is not usable, so the task was not recorded: %s", end.Text)
	case end.Kind == "":
		entries = append(entries, entry{Kind: "end", Reason: "error", Text: fmt.Sprintf("alcove stopped mid-turn (%v): %s", exit, problems.text)})
	}
	return entries, nil
}

// commit names what the run's copy of alcove was built from. make stamps its version, and a plain go build its revision.
func (r *run) commit(ctx context.Context) (string, error) {
	printed, err := exec.CommandContext(ctx, r.program(), "--version").Output()
	if err != nil {
		return "", fmt.Errorf("cannot run %s: %w", r.program(), err)
	}
	version := strings.TrimPrefix(strings.TrimSpace(string(printed)), "alcove ")
	if info, err := buildinfo.ReadFile(r.program()); err == nil {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				version = fmt.Sprintf("%.7s", setting.Value)
			} else if setting.Key == "vcs.modified" && setting.Value == "true" {
				version += "-dirty"
			}
		}
	}
	return version, nil
}

func unavailable(end entry) bool {
	loading := end.Cause == "server" && strings.Contains(end.Text, "status 503")
	return loading || slices.Contains([]string{"down", "dropped", "busy", "key", "address", "model"}, end.Cause)
}

func readEntries(output []byte) (entries exchange) {
	for line := range bytes.Lines(output) {
		var event struct {
			Method string
			Params entry
		}
		// Other events have other shapes, and a killed command may leave half a line.
		if json.Unmarshal(line, &event) == nil && event.Method == "entry" {
			entries = append(entries, event.Params)
		}
	}
	return entries
}
