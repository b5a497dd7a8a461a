package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const (
	editedBytes = 60_000_000
	editLimit   = 600 // megabytes
)

var editSuite = suite{cases: []string{"edit"}, prepare: prepareEdit}

func prepareEdit(o options) (string, func(string) ([]row, error), error) {
	var log []byte
	lines := 0
	for ; len(log) < editedBytes; lines++ {
		log = fmt.Appendf(log, "%08d INFO served /orders/%d in %d ms\n", lines, lines*7919%100_003, lines%97)
	}
	about := fmt.Sprintf("One line changed in a log of %d lines and %d MB.", lines, len(log)/1e6)
	return about, func(string) ([]row, error) { return o.measureEdit(log, lines/2) }, nil
}

func (o options) measureEdit(log []byte, line int) (rows []row, err error) {
	dir, err := os.MkdirTemp("", "alcove-bench-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	file, from, to := filepath.Join(dir, "server.log"), fmt.Sprintf("%08d INFO", line), fmt.Sprintf("%08d WARN", line)
	if err := os.WriteFile(file, log, 0o600); err != nil {
		return nil, err
	}
	err = o.inApp("edit", dir, func(v *visit) error {
		memory, err := o.watchMemory(v, "editing", editLimit, func() error {
			result, err := v.drive("openAndRun", "edit", map[string]string{"path": "server.log", "old_string": from, "new_string": to})
			rows = append(rows, row{work: "Edit, from opening the folder", ours: result.Ms, unit: milliseconds})
			// Whatever the change sets off counts too.
			return errors.Join(err, v.settle())
		})
		rows = append(rows, memory...)
		return err
	})
	if now, _ := os.ReadFile(file); err == nil && !bytes.Equal(now, bytes.Replace(log, []byte(from), []byte(to), 1)) {
		err = errors.New("the edited file does not hold the right bytes")
	}
	return rows, err
}
