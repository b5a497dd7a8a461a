package browsertest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"alcove/tools/tab"
)

// treeMeasure opens the one directory, then jumps 300 rows on each of 150 frames. Times are in milliseconds.
const treeMeasure = `(async () => {
	const tree = document.querySelector("[role=tree]");
	const gaps = [];
	let last = performance.now();
	const frame = async () => {
		await new Promise(requestAnimationFrame);
		gaps.push(performance.now() - last);
		last = performance.now();
	};
	const start = last;
	tree.querySelector("[title=big]").click();
	while (!tree.querySelector("[aria-level='2']")) await frame();
	const figures = { "open-ms": last - start, "open-stall-ms": Math.max(...gaps.splice(0)) };
	for (let step = 0; step < 150; step++) {
		tree.scrollTop += 300 * 26;
		await frame();
	}
	gaps.sort((a, b) => a - b);
	return { ...figures, "frame-median-ms": gaps[75], "frame-p95-ms": gaps[142], rows: tree.firstChild.childElementCount };
})()`

// BenchmarkTree measures a real directory of 50,000 files.
func BenchmarkTree(b *testing.B) {
	check := func(err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	dir := b.TempDir()
	check(os.Mkdir(filepath.Join(dir, "big"), 0o755))
	for n := range 50_000 {
		check(os.WriteFile(filepath.Join(dir, "big", fmt.Sprintf("file-%d.txt", n)), nil, 0o644))
	}
	check(errors.Join(buildVendor(), buildCore()))
	page, err := tab.Open(tab.Options{Static: filepath.Join(repoRoot, "static"), Timeout: 4 * time.Minute})
	check(err)
	b.Cleanup(func() { check(page.Close()) })
	check(page.Wait("window.alcove"))
	check(page.Handle("dropped", dir))
	check(page.Eval("alcove.openFolder(dropped)", nil))

	totals := map[string]float64{}
	for b.Loop() {
		check(page.Reload())
		_, _, err := page.Locate(treeRow("big"))
		check(err)
		var figures map[string]float64
		check(page.Eval(treeMeasure, &figures))
		for unit, figure := range figures {
			totals[unit] += figure
		}
	}
	for unit, total := range totals {
		b.ReportMetric(total/float64(b.N), unit)
	}
}
