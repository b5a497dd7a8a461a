package tool

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"alcove/internal/workspace/photo/phototest"
)

// datedBench has a user two hours ahead of UTC.
func datedBench(t *testing.T, files, dates map[string]string) *bench {
	t.Helper()
	b := newBench(t, files)
	b.env.Offset = func(int64) int64 { return 2 * time.Hour.Milliseconds() }
	for name, date := range dates {
		instant, _ := time.Parse(time.DateTime, date)
		if err := os.Chtimes(filepath.Join(b.dir, name), instant, instant); err != nil {
			t.Fatal(err)
		}
	}
	return b
}

func TestFindGoesBySizeAndDate(t *testing.T) {
	b := datedBench(t, map[string]string{
		"old.log": strings.Repeat("x", 6144), "logs/eve.LOG": strings.Repeat("x", 5120), "new.log": "x", ".gitignore": "logs",
		"IMG.jpg": phototest.JPEG("2012:07:08 09:10:11"), "node_modules/m.log": "", "[a].txt": "real", "a.txt": "",
	}, map[string]string{"old.log": "2019-05-04 10:00:00", "logs/eve.LOG": "2019-12-31 23:00:00"})
	b.says("find", `{"glob": "*.log"}`, true, "3 files, 11.0 KB in all:\nlogs/eve.LOG\t5.0 KB\t2020-01-01 01:00\nnew.log", "unless named: node_modules")
	b.says("find", `{"glob": "*.log", "larger": "5KB"}`, true, "1 file,", "old.log\t6.0 KB\t2019-05-04 12:00")
	b.says("find", `{"glob": "*.log", "larger": 1, "smaller": "5,5 kb"}`, true, "1 file,", "eve.LOG")
	b.says("find", `{"before": "2020"}`, true, "2 files,", "IMG.jpg\t", "2012-07-08 09:10 (taken)", "old.log")
	b.says("find", `{"after": "2020-01-01", "before": "2020/1/2"}`, true, "1 file, 5.0 KB in all, from 2020-01-01 on, before 2020-01-02:\nlogs/eve.LOG")
	b.says("find", `{"glob": "*.{log,jpg}", "after": "7 days"}`, true, "1 file,", "new.log")
	b.says("find", `{"sort": "largest"}`, true, ":\nold.log\t6.0 KB\t2019-05-04 12:00\nlogs/eve.LOG")
	b.says("find", `{"sort": "oldest"}`, true, ":\nIMG.jpg")
	b.says("glob", `{"pattern": "*.log", "path": "logs"}`, true, "1 file,", "logs/eve.LOG")
	b.says("find", `{"glob": "[a].txt"}`, true, "1 file,", "[a].txt")
	b.says("find", `{"glob": "eve.log"}`, true, "logs/eve.LOG")
	b.says("find", `{"glob": "eve"}`, true, "No file matches.", `"*eve*"`)
	b.says("find", `{"larger": "1GB"}`, true, "No file fits among the 7")
	for args, why := range map[string]string{
		`{"larger": "big"}`: "such as", `{"larger": "1,000KB"}`: "such as", `{"before": "04/05/2019"}`: "such as", `{"after": "2019"}`: `"2020-01-01"`,
		`{"larger": "2MB", "smaller": "1MB"}`: "no size", `{"after": "2020-01-01", "before": "2020-01-01"}`: "next day",
		`{"glob": "../*"}`: "outside", `{"glob": "[x"}`: "malformed", `{"page": 2}`: "last page is 1",
	} {
		b.says("find", args, false, why)
	}
}

func TestGlobsAsModelsWriteThem(t *testing.T) {
	b := newBench(t, map[string]string{"a": "x", "a.jpg": "x", "d/b.jpg": "x", "d/f/c.png": "x", "e.txt": "x"})
	for _, several := range []string{`["*.jpg", "d/f/*"]`, `"*.jpg,*.png"`, `"**/*.jpg; **/*.png"`} {
		b.says("find", `{"glob": `+several+`}`, true, "3 files", "!e.txt")
		b.says("search", `{"query": "x", "glob": `+several+`}`, true, "in 3 files", "!e.txt")
	}
	b.says("find", `{"glob": ["*.jpg", "*.png"], "path": "d"}`, true, "2 files")
	b.says("find", `{"glob": "/project/*.jpg"}`, true, "1 file,")
	b.says("find", `{"glob": "f"}`, true, "Folders that match", "d/f")
	b.says("find", `{"glob": "*"}`, true, "5 files", "!Folders that match")
	b.says("find", `{"path": "d"}`, true, "2 files")
	b.says("find", `{"path": "a.jpg"}`, true, "1 file,")
	b.says("find", `{"path": "."}`, true, "5 files")
	b.says("find", `{"path": "nowhere"}`, false, "nowhere")
	b.says("find", `{"glob": "!*.jpg"}`, false, "cannot leave files out")
	b.says("file", `{"action": "delete", "path": ["a.jpg", "e.txt"]}`, false, "no list")
	b.says("file", `{"action": "move", "path": "/elsewhere/*.jpg", "to": "p/"}`, false, "outside")
	b.says("file", `{"action": "move", "glob": "/project/*.jpg", "to": "/project/p/{ext}/"}`, true, "Moved 1 file")
	b.holdsAll(map[string]string{"a": "x", "p/jpg/a.jpg": "x", "d/b.jpg": "x"})
}

func TestFindPagesThroughAllThatItCounts(t *testing.T) {
	files := map[string]string{}
	for i := range 300 {
		files[fmt.Sprintf("p/%03d.jpg", i)] = phototest.JPEG("2012:07:08 09:10:11")
	}
	pages := followPages(t, newBench(t, files), "find", `{"glob": "p", "smaller": "1MB"}`)
	if all := strings.Join(pages, "\n"); len(pages) < 2 || strings.Count(all, "(taken)") != 300 || strings.Count(all, "300 files") != len(pages) {
		t.Errorf("the pages are %s", all)
	}
}

func TestFindDuplicates(t *testing.T) {
	b := newBench(t, map[string]string{
		"a/x.bin": "same-1", "b/y.dat": "same-1", "c/z.bin": "same-2", "long 1": "longer text", "long 2": "longer text", "long 3": "longer text",
		"empty": "", "blank": "", ".env": "K=guess", "guess": "K=guess",
	})
	b.says("find", `{"duplicates": true}`, true,
		"5 of 9 files are duplicates, in 2 sets", "free 28 B:\nset 1\tlong 1", "set 2\ta/x.bin", "set 2\tb/y.dat", "!z.bin", "!empty", "!guess", "not compared: .env")
	b.says("find", `{"duplicates": true, "glob": "*.bin"}`, true, "No duplicates among 2 files.")
}
