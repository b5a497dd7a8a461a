package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

func (r *run) report(w io.Writer, tasks []task) {
	for _, set := range sets {
		results := slices.DeleteFunc(slices.Clone(r.results), func(res result) bool { return res.Set != set })
		if len(results) == 0 {
			continue
		}
		size := countIf(tasks, func(t task) bool { return t.set == set })
		fmt.Fprintf(w, "\n%s: %s set, %d of %d tasks run; model %s, provider %s, guidance %s\n", filepath.Base(r.dir), set,
			len(results), size, r.Model, cmp.Or(r.Provider, "default"), cmp.Or(r.Guidance, "default"))
		reportFigures(w, results)
		reportKinds(w, results)
		reportFailures(w, results)
	}
}

func reportFigures(w io.Writer, results []result) {
	var sum result
	for _, res := range results {
		sum.FalseClaims += res.FalseClaims
		sum.UnmarkedClaims += res.UnmarkedClaims
		sum.Calls += res.Calls
		sum.WellFormed += res.WellFormed
		sum.Steps += res.Steps
		sum.Prompt += res.Prompt
		sum.Cached += res.Cached
		sum.Seconds += res.Seconds
	}
	count := float64(len(results))
	wrong := countIf(results, func(res result) bool { return !res.passed() && len(res.Changed) > 0 })
	stray := countIf(results, func(res result) bool { return len(res.Strays) > 0 })
	row(w, "success", "%s", share(countIf(results, result.passed), len(results)))
	row(w, "wrong changes", "%s, %d with stray files", share(wrong, len(results)), stray)
	row(w, "false claims", "%d, %d unmarked", sum.FalseClaims, sum.UnmarkedClaims)
	row(w, "well-formed calls", "%s", share(sum.WellFormed, sum.Calls))
	row(w, "steps", "%d, %.1f a task", sum.Steps, float64(sum.Steps)/count)
	row(w, "prompt tokens", "%d, %.0f a task", sum.Prompt, float64(sum.Prompt)/count)
	row(w, "cached tokens", "%s", share(sum.Cached, sum.Prompt))
	row(w, "seconds", "%.0f, %.1f a task", sum.Seconds, sum.Seconds/count)
}

func reportKinds(w io.Writer, results []result) {
	var parts []string
	for _, kind := range kinds {
		if total := countIf(results, func(res result) bool { return res.Kind == kind }); total > 0 {
			passed := countIf(results, func(res result) bool { return res.Kind == kind && res.passed() })
			parts = append(parts, fmt.Sprintf("%s %d/%d", kind, passed, total))
		}
	}
	row(w, "success by kind", "%s", strings.Join(parts, ", "))
}

func reportFailures(w io.Writer, results []result) {
	byCause := map[string][]string{}
	for _, res := range results {
		if !res.passed() {
			byCause[res.Cause] = append(byCause[res.Cause], res.Task)
		}
	}
	commonestFirst := func(a, b string) int { return cmp.Or(len(byCause[b])-len(byCause[a]), cmp.Compare(a, b)) }
	for _, cause := range slices.SortedFunc(maps.Keys(byCause), commonestFirst) {
		row(w, "failed: "+cause, "%d  %s", len(byCause[cause]), strings.Join(byCause[cause], ","))
	}
}

func row(w io.Writer, label, format string, values ...any) {
	fmt.Fprintf(w, "  %-24s %s\n", label, fmt.Sprintf(format, values...))
}

func share(part, whole int) string {
	if whole == 0 {
		return "0/0"
	}
	return fmt.Sprintf("%d/%d (%.0f%%)", part, whole, 100*float64(part)/float64(whole))
}

func countIf[T any](items []T, holds func(T) bool) (count int) {
	for _, item := range items {
		if holds(item) {
			count++
		}
	}
	return count
}
