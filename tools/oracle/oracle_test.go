package main

import (
	"strings"
	"testing"
)

func TestLibreOfficeFindsEveryChangeToTheGeneratedFilesRight(t *testing.T) {
	var report strings.Builder
	counts, err := run(options{alcove: "../../bin/alcove", seed: 1, places: 12}, &report)
	if err != nil {
		t.Fatalf("after make build: %v", err)
	}
	if counts.wrong+counts.refused > 0 || counts.right < 25 {
		t.Error(report.String())
	}
}
