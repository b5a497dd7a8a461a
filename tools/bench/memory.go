package main

import (
	"fmt"
	"os"
	"strings"
	"time"
)

const sampleEvery = 20 * time.Millisecond

// The figures of /proc/PID/status. The private one is what Chromium's task manager shows; the resident ones also
// count the pages of the browser's program, which all its processes share.
const (
	privateNow   = "RssAnon"
	residentNow  = "VmRSS"
	residentPeak = "VmHWM"
)

// memoryOf is in megabytes, and 0 on a system without /proc.
func memoryOf(process int64, figure string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process))
	_, rest, _ := strings.Cut(string(status), figure+":")
	var kibibytes float64
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024 / 1e6
}

// renderer finds the process that holds the page and its workers, which is the largest of its kind.
func (v *visit) renderer() (id int64, err error) {
	processes, err := v.processes()
	for _, process := range processes {
		if process.Type == "renderer" && memoryOf(process.ID, residentNow) > memoryOf(id, residentNow) {
			id = process.ID
		}
	}
	return id, err
}

// watchMemory runs work, and gives the renderer's peaks as rows if the system tells them. The limit is for a scale of 1.
func (o options) watchMemory(v *visit, doing string, limit float64, work func() error) ([]row, error) {
	id, err := v.renderer()
	if err != nil {
		return nil, err
	}
	private := row{work: "Peak private memory, " + doing, beside: "the idle page", theirs: memoryOf(id, privateNow), unit: megabytes}
	resident := row{work: "Peak resident memory, " + doing, beside: "the idle page", theirs: memoryOf(id, residentNow), unit: megabytes}
	if o.scale == 1 {
		private.maxValue = limit
	}
	done := make(chan error)
	go func() { done <- work() }()
	for {
		select {
		case <-time.After(sampleEvery):
			private.ours = max(private.ours, memoryOf(id, privateNow))
		case err := <-done:
			if resident.ours = memoryOf(id, residentPeak); err != nil || resident.ours == 0 {
				return nil, err
			}
			return []row{private, resident}, nil
		}
	}
}
