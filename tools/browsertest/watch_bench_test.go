package browsertest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"alcove/tools/tab"
)

const watchedFiles = 500

// watchMeasure times a watch from its start to its last line of history, in milliseconds. It is paused while the files settle.
const watchMeasure = `async (destination, last) => {
	const rest = (time) => new Promise((done) => setTimeout(done, time));
	const { items: [{ id }] } = await alcove.call("automations.save", { kind: "watch", source: "inbox", destination });
	await rest(1200);
	await alcove.call("automations.pause", { id, paused: true });
	await rest(2000);
	const start = performance.now();
	await alcove.call("automations.pause", { id, paused: false });
	while (!(await alcove.call("automations.list")).items[0].history[0]?.text.includes(last)) await rest(100);
	const time = performance.now() - start;
	await alcove.call("automations.delete", { id });
	return time;
}`

// bareCopy times plain JavaScript that copies so many files at a time, on the same observed folder.
const bareCopy = `async (destination, atOnce) => {
	const start = performance.now();
	const [from, to] = [await dropped.getDirectoryHandle("inbox"), await dropped.getDirectoryHandle(destination, { create: true })];
	const files = (await Array.fromAsync(from.values())).values();
	await Promise.all(Array.from({ length: atOnce }, async () => {
		for (const file of files) {
			const copy = await (await to.getFileHandle(file.name, { create: true })).createWritable();
			await copy.write(await (await file.getFile()).arrayBuffer());
			await copy.close();
		}
	}));
	return performance.now() - start;
}`

// BenchmarkWatch measures what a watch costs for each file of 4 KB that it copies, beside a bare copy.
func BenchmarkWatch(b *testing.B) {
	check := func(err error) {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
	}
	dir, name := b.TempDir(), ""
	check(os.Mkdir(filepath.Join(dir, "inbox"), 0o755))
	for n := range watchedFiles {
		name = fmt.Sprintf("file-%04d.txt", n)
		check(os.WriteFile(filepath.Join(dir, "inbox", name), []byte(strings.Repeat(name+" \n\n", 256)), 0o644))
	}
	check(errors.Join(buildVendor(), buildCore()))
	page, err := tab.Open(tab.Options{Static: filepath.Join(repoRoot, "static"), Timeout: 4 * time.Minute})
	check(err)
	b.Cleanup(func() { check(page.Close()) })
	check(page.Wait("window.alcove"))
	check(page.Handle("dropped", dir))
	check(page.Eval("alcove.openFolder(dropped)", nil))

	totals, round := map[string]float64{}, 0
	measure := func(unit, function string, argument any) {
		var millis float64
		destination := fmt.Sprint(unit, round)
		check(page.Eval("("+function+")("+tab.Quote(destination)+", "+tab.Quote(argument)+")", &millis))
		copies, err := os.ReadDir(filepath.Join(dir, destination))
		if check(err); len(copies) != watchedFiles {
			b.Fatalf("%s holds %d files", destination, len(copies))
		}
		totals[unit+"-ms/file"] += millis / watchedFiles
	}
	for b.Loop() {
		measure("watch", watchMeasure, name)
		measure("bare", bareCopy, 1)
		measure("bare32", bareCopy, 32)
		round++
	}
	for unit, total := range totals {
		b.ReportMetric(total/float64(b.N), unit)
	}
}
