package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const functionsListed = 30

// profiled has a browser sample all its JavaScript and wasm from start to end. It leaves NAME.json, for the
// Performance panel of DevTools, and NAME.txt, each thread's busiest functions.
func profiled(dir, name string, browse func(flags map[string]any) error) error {
	base, err := filepath.Abs(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	err = browse(map[string]any{
		"trace-startup":          "-*,disabled-by-default-v8.cpu_profiler,disabled-by-default-devtools.timeline",
		"trace-startup-file":     base + ".json",
		"trace-startup-format":   "json",
		"trace-startup-duration": "0",
	})
	if err != nil {
		return err
	}
	trace, err := os.ReadFile(base + ".json")
	if err != nil {
		return err
	}
	summary, err := summarize(trace)
	if err != nil {
		return err
	}
	return os.WriteFile(base+".txt", []byte(summary), 0o644)
}

type traceEvent struct {
	Name string
	Pid  int
	ID   any
	Args struct{ Data json.RawMessage }
}

type profileChunk struct {
	TimeDeltas []float64
	CPUProfile struct {
		Samples []int
		Nodes   []struct {
			ID        int
			CallFrame struct{ FunctionName, URL string }
		}
	}
}

type thread struct {
	names    map[int]string
	selfTime map[string]float64 // in milliseconds
}

func summarize(trace []byte) (string, error) {
	var parsed struct{ TraceEvents []traceEvent }
	if err := json.Unmarshal(trace, &parsed); err != nil {
		return "", err
	}
	threads := map[string]thread{}
	for _, event := range parsed.TraceEvents {
		if event.Name != "ProfileChunk" {
			continue
		}
		var chunk profileChunk
		if err := json.Unmarshal(event.Args.Data, &chunk); err != nil {
			return "", err
		}
		key := fmt.Sprintf("process %d, profile %v", event.Pid, event.ID)
		if threads[key].names == nil {
			threads[key] = thread{map[int]string{}, map[string]float64{}}
		}
		threads[key].add(chunk)
	}
	var out strings.Builder
	for _, key := range slices.Sorted(maps.Keys(threads)) {
		self := threads[key].selfTime
		busiest := slices.SortedFunc(maps.Keys(self), func(a, b string) int { return cmp.Compare(self[b], self[a]) })
		fmt.Fprintf(&out, "\n%s\n", key)
		for _, function := range busiest[:min(functionsListed, len(busiest))] {
			fmt.Fprintf(&out, "%8.0f ms  %s\n", self[function], function)
		}
	}
	return out.String(), nil
}

func (t thread) add(chunk profileChunk) {
	for _, node := range chunk.CPUProfile.Nodes {
		url := node.CallFrame.URL
		t.names[node.ID] = node.CallFrame.FunctionName + " " + url[strings.LastIndex(url, "/")+1:]
	}
	for i, id := range chunk.CPUProfile.Samples[:min(len(chunk.CPUProfile.Samples), len(chunk.TimeDeltas))] {
		t.selfTime[t.names[id]] += chunk.TimeDeltas[i] / 1000
	}
}
