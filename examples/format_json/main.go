// Format_json indents JSON files in place, and keeps their key order, numbers, escapes and line endings.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	indent := flag.Int("indent", 2, "spaces for each level, or 0 for one line")
	flag.Parse()
	if err := formatAll(flag.Arg(0), *indent); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1) // Alcove then keeps none of the changes
	}
}

// formatAll takes one file of any name, or the .json files below a directory.
func formatAll(root string, indent int) error {
	if indent < 0 || indent > 8 {
		return errors.New("indent must be from 0 to 8")
	}
	count := 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path != root && !strings.EqualFold(filepath.Ext(path), ".json") {
			return err
		}
		data, err := os.ReadFile(path)
		if err == nil {
			data, err = format(data, indent)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		count++
		return os.WriteFile(path, data, 0o644)
	})
	if err == nil {
		fmt.Printf("JSON files formatted: %d\n", count)
	}
	return err
}

func format(data []byte, indent int) ([]byte, error) {
	body := bytes.TrimPrefix(data, []byte("\ufeff"))
	if syntax, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(body, new(json.RawMessage))); bad {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(body[:max(syntax.Offset-1, 0)], []byte("\n")), syntax)
	}
	var out bytes.Buffer
	out.Write(data[:len(data)-len(body)])
	var err error
	if indent == 0 {
		err = json.Compact(&out, body)
	} else {
		err = json.Indent(&out, bytes.TrimSpace(body), "", strings.Repeat(" ", indent))
	}
	out.WriteByte('\n')
	if bytes.Contains(body, []byte("\r\n")) {
		return bytes.ReplaceAll(out.Bytes(), []byte("\n"), []byte("\r\n")), err
	}
	return out.Bytes(), err
}
