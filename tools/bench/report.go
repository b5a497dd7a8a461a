package main

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
)

const (
	milliseconds  = "ms"
	megabytes     = "MB"
	tokensASecond = "tokens/s"
)

// A row is one sample. Those of the same work and peer make one line of the table.
type row struct {
	work, beside string
	ours, theirs float64
	unit         string
	maxRatio     float64 // the target for ours/theirs, if any
	minRatio     float64 // the same, for a unit of which more is better
	maxValue     float64 // the target for ours, if any
}

func timeBeside(work string, ours float64, peer string, theirs, maxRatio float64) row {
	return row{work: work, beside: peer, ours: ours, theirs: theirs, unit: milliseconds, maxRatio: maxRatio}
}

func table(rows []row) string {
	var out strings.Builder
	out.WriteString("| Work | Alcove | Beside | Which took | Ratio | At most | Result | Samples |\n")
	out.WriteString("|---|--:|---|--:|--:|--:|---|--:|\n")
	for i, first := range rows {
		alike := func(other row) bool { return other.work == first.work && other.beside == first.beside }
		if slices.IndexFunc(rows, alike) < i {
			continue
		}
		var ours, theirs []float64
		for _, other := range rows[i:] {
			if alike(other) {
				ours, theirs = append(ours, other.ours), append(theirs, other.theirs)
			}
		}
		first.ours, first.theirs = median(ours), median(theirs)
		fmt.Fprintf(&out, "| %s | %d |\n", strings.Join(first.cells(), " | "), len(ours))
	}
	return out.String()
}

func (r row) cells() []string {
	var theirs, ratio, target, result string
	if r.beside != "" {
		theirs = r.amount(r.theirs)
	}
	if r.beside != "" && r.unit != megabytes {
		ratio = fmt.Sprintf("%.2fx", r.ours/r.theirs)
	}
	verdict := map[bool]string{true: "met", false: "**missed**"}
	switch {
	case r.maxRatio > 0:
		target = fmt.Sprintf("%gx", r.maxRatio)
		result = verdict[r.ours <= r.theirs*r.maxRatio]
	case r.minRatio > 0:
		target = fmt.Sprintf("at least %gx", r.minRatio)
		result = verdict[r.ours >= r.theirs*r.minRatio]
	case r.maxValue > 0:
		target, result = r.amount(r.maxValue), verdict[r.ours <= r.maxValue]
	}
	return []string{r.work, r.amount(r.ours), r.beside, theirs, ratio, target, result}
}

func (r row) amount(value float64) string {
	switch {
	case r.unit == milliseconds && value >= 1000:
		return fmt.Sprintf("%.2f s", value/1000)
	case value < 10 || r.unit == tokensASecond:
		return fmt.Sprintf("%.1f %s", value, r.unit)
	}
	return fmt.Sprintf("%.0f %s", value, r.unit)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

func machine() string {
	return fmt.Sprintf("%s/%s, %d cores. Figures are medians.", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
}
