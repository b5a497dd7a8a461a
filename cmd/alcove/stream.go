package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
)

// maxLine leaves room for the longest message after JSON's escapes.
const maxLine = 32 << 20

// linePipe carries one JSON-RPC message per line of standard input and output.
type linePipe struct {
	lines chan []byte
	err   error // set before lines is closed
}

// newLinePipe delivers the first messages ahead of those on standard input.
func newLinePipe(first ...[]byte) *linePipe {
	pipe := &linePipe{lines: make(chan []byte, len(first))}
	for _, message := range first {
		pipe.lines <- message
	}
	go func() {
		defer close(pipe.lines)
		scanner := bufio.NewScanner(os.Stdin)
		scanner.Buffer(nil, maxLine)
		for scanner.Scan() {
			if line := bytes.TrimSpace(scanner.Bytes()); len(line) > 0 {
				pipe.lines <- bytes.Clone(line)
			}
		}
		if pipe.err = scanner.Err(); pipe.err == nil {
			pipe.err = io.EOF
		}
	}()
	return pipe
}

func (p *linePipe) Receive(ctx context.Context) ([]byte, error) {
	select {
	case line, open := <-p.lines:
		if !open {
			return nil, p.err
		}
		return line, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *linePipe) Send(message []byte) error {
	_, err := os.Stdout.Write(append(message, '\n'))
	return err
}

func printJSON(value any) {
	_ = json.NewEncoder(os.Stdout).Encode(value) // whoever closed the output no longer wants it
}

func printEvent(method string, params any) {
	printJSON(map[string]any{"jsonrpc": "2.0", "method": method, "params": params})
}
