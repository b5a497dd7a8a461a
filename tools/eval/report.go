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
		reportGroups(w, "kind", results, func(res result) string { return res.Kind })
		reportGroups(w, "language", results, func(res result) string { return res.Language })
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
	wrong := countIf(results, result.leftWrongChange)
	stray := countIf(results, func(res result) bool { return len(res.Strays) > 0 })
	row(w, "commit", "%s", results[0].Commit)
	row(w, "success", "%s", share(countIf(results, result.passed), len(results)))
	row(w, "wrong changes", "%s, %d with stray files", share(wrong, len(results)), stray)
	row(w, "false claims", "%d, %d unmarked", sum.FalseClaims, sum.UnmarkedClaims)
	row(w, "well-formed calls", "%s", share(sum.WellFormed, sum.Calls))
	row(w, "steps", "%d, %.1f a task", sum.Steps, float64(sum.Steps)/count)
	row(w, "prompt tokens", "%d, %.0f a task", sum.Prompt, float64(sum.Prompt)/count)
	row(w, "cached tokens", "%s", share(sum.Cached, sum.Prompt))
	row(w, "seconds", "median %.1f, mean %.1f, %.0f in all", medianSeconds(results), sum.Seconds/count, sum.Seconds)
}

func (res result) leftWrongChange() bool { return res.WrongChange }

func medianSeconds(results []result) float64 {
	sorted := slices.SortedFunc(slices.Values(results), func(a, b result) int { return cmp.Compare(a.Seconds, b.Seconds) })
	return (sorted[(len(sorted)-1)/2].Seconds + sorted[len(sorted)/2].Seconds) / 2
}

func reportGroups(w io.Writer, label string, results []result, key func(result) string) {
	groups := map[string][]result{}
	for _, res := range results {
		groups[key(res)] = append(groups[key(res)], res)
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		group := groups[name]
		row(w, label+" "+name, "%-14s %d wrong changes", share(countIf(group, result.passed), len(group)), countIf(group, result.leftWrongChange))
	}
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
