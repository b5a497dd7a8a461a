// Command falsealarms lists what would be masked in the text files of some directories, with totals and the speed.
package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"alcove/internal/privacy/mask/detect"
)

func main() {
	for _, dir := range os.Args[1:] {
		if err := measure(dir); err != nil {
			log.Fatal(err)
		}
	}
}

func measure(dir string) error {
	var files, size, flagged, values int
	var spent time.Duration
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path) //nolint:gosec // The user names the directory.
		if err != nil || bytes.IndexByte(data, 0) >= 0 {
			return err
		}
		text, start := string(data), time.Now()
		spans := detect.Find(path, text)
		spent += time.Since(start)
		files, size, flagged, values = files+1, size+len(text), flagged+min(len(spans), 1), values+len(spans)
		for _, span := range spans {
			lead := text[max(span.Start-40, 0):span.Start]
			fmt.Printf("%s\t%q\t%.50q\n", path, lead[strings.LastIndexByte(lead, '\n')+1:], text[span.Start:span.End])
		}
		return nil
	})
	log.Printf("%s: %d values in %d of %d files, %d MB at %.0f MB/s", dir, values, flagged, files, size>>20, float64(size>>20)/spent.Seconds())
	return err
}
