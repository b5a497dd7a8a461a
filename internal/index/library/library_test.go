package library

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"alcove/internal/document/documentapi"
	"alcove/internal/index/statcache"
	"alcove/internal/module"
	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

const picture = "\x89PNG\r\n\x1a\n"

// lab has readers that take a second to give a file's bytes as its text, and notes what they were given.
type lab struct {
	*testing.T
	files     workspace.FS
	store     store.Store
	snap      *statcache.Snapshot
	library   *Library[string]
	languages string

	mu   sync.Mutex
	read []string
}

func inLab(t *testing.T, files map[string]string, test func(*lab)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		l := &lab{T: t, files: workspace.NewMemory(), store: store.NewMemory(), languages: "eng"}
		for name, content := range files {
			l.check(l.files.Write(t.Context(), name, []byte(content), 0o644))
		}
		time.Sleep(time.Minute)
		l.visit(0)
		test(l)
		time.Sleep(time.Hour)
	})
}

func (l *lab) check(err error) {
	if l.Helper(); err != nil {
		l.Fatal(err)
	}
}

func (l *lab) equal(what string, got, want any) {
	if l.Helper(); !reflect.DeepEqual(got, want) {
		l.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func (l *lab) note(content []byte) string {
	time.Sleep(time.Second)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.read = append(l.read, strings.TrimPrefix(string(content), picture))
	return l.read[len(l.read)-1]
}

// wasRead gives what the readers have been given since the last call, sorted.
func (l *lab) wasRead() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer func() { l.read = nil }()
	return strings.Join(slices.Sorted(slices.Values(l.read)), " ")
}

func (l *lab) visit(budget int) {
	readers := module.Server{
		documentapi.Read.Handle(func(_ context.Context, file documentapi.File) (documentapi.Text, error) {
			switch l.note(file.Data) {
			case "damaged":
				return documentapi.Text{}, errors.New("it is damaged")
			case "fatal":
				panic("in a reader")
			}
			return documentapi.Text{Lines: append(slices.Clone(file.Data), '\n')}, nil
		}),
		documentapi.OCRLanguages.Handle(func(context.Context, module.None) (string, error) { return l.languages, nil }),
		documentapi.OCRWords.Handle(func(_ context.Context, raw []byte) (documentapi.Recognition, error) {
			words := []documentapi.RecognisedWord{{Text: l.note(raw), Right: 50, Confidence: 99}}
			if words[0].Text == "blurred" {
				return documentapi.Recognition{}, errors.New("no")
			}
			return documentapi.Recognition{Lines: []documentapi.RecognisedLine{{Words: words, Baseline: 20, Height: 10}}}, nil
		}),
	}
	l.snap = statcache.New(l.files)
	l.library = New(l.snap, Options{Life: l.Context(), Modules: readers, Store: l.store, Key: "documents", Budget: budget},
		func(text documentapi.Text, _ bool) string {
			lines := strings.Split(strings.TrimSpace(string(text.Lines)), "\n")
			return lines[len(lines)-1]
		})
}

// texts gives the last line of each file that has any.
func (l *lab) texts(paths ...string) (string, Gaps) {
	gaps, err := l.library.Collect(l.Context(), paths, time.Now().Add(time.Hour))
	l.check(err)
	var texts []string
	_, err = l.library.Each(l.Context(), paths, func(_ int, text string) { texts = append(texts, text) })
	l.check(errors.Join(err, l.library.Prune(l.Context())))
	synctest.Wait()
	return strings.Join(texts, " "), gaps
}

func (l *lab) expect(texts, read string, paths ...string) {
	l.Helper()
	got, _ := l.texts(paths...)
	l.equal("texts", got, texts)
	l.equal("read", l.wasRead(), read)
}

func (l *lab) stores(word string) bool {
	values, err := l.store.Values(l.Context(), "")
	l.check(err)
	return bytes.Contains(bytes.Join(values, nil), []byte(word))
}

func TestEachContentIsExtractedOnce(t *testing.T) {
	for _, budget := range []int{0, 1} {
		inLab(t, map[string]string{"a.docx": "apple", "b.docx": "berry"}, func(l *lab) {
			l.visit(budget)
			l.expect("apple berry", "apple berry", "a.docx", "b.docx")
			l.visit(budget)
			l.expect("apple berry", "", "a.docx", "b.docx")

			l.check(l.snap.Rename(l.Context(), "a.docx", "c.docx"))
			info, err := l.files.Stat(l.Context(), "b.docx")
			l.check(errors.Join(err, l.snap.Write(l.Context(), "b.docx", []byte("melon"), 0o644), l.snap.SetTime(l.Context(), "b.docx", info.ModTime)))
			l.expect("melon apple", "melon", "b.docx", "c.docx")

			l.check(l.files.Remove(l.Context(), "c.docx"))
			l.visit(budget)
			l.expect("melon", "", "b.docx")
			if l.stores("apple") || l.stores("berry") || l.stores("c.docx") || !l.stores("melon") {
				l.Error("the store does not hold just what the folder does")
			}
		})
	}
}

func TestADamagedOrOlderRecordIsMadeAgain(t *testing.T) {
	inLab(t, map[string]string{"a.docx": "apple"}, func(l *lab) {
		l.expect("apple", "apple", "a.docx")
		keys, err := l.store.Keys(l.Context(), "documents/texts/")
		l.check(err)
		for _, value := range [][]byte{encode(record{Readers: -1}, []byte("old\n")), []byte(mark + "{}\ncut")} {
			l.check(l.store.Put(l.Context(), keys[0], value))
			l.visit(0)
			l.expect("apple", "apple", "a.docx")
		}
	})
}

func TestSecretFilesAndAttachedFoldersAreNotStored(t *testing.T) {
	inLab(t, nil, func(l *lab) {
		for dir, content := range map[string]string{"notes:": "attached", ".ssh": "hidden"} {
			l.check(errors.Join(l.snap.Mkdir(l.Context(), dir, 0o755), l.snap.Write(l.Context(), dir+"/id_rsa.docx", []byte(content), 0o644)))
		}
		l.expect("attached hidden", "attached hidden", "notes:/id_rsa.docx", ".ssh/id_rsa.docx")
		if l.stores(mark) {
			l.Error("something is stored")
		}
	})
}

func TestABadDocumentIsNamedAndSpoilsNoOther(t *testing.T) {
	inLab(t, map[string]string{"a.docx": "damaged", "b.docx": "fatal", "c.docx": "cherry", "d.msg": "float64 x"}, func(l *lab) {
		for _, read := range []string{"cherry damaged fatal", ""} {
			texts, gaps := l.texts("a.docx", "b.docx", "c.docx", "d.msg", "gone.docx")
			l.equal("texts and plain files", []any{texts, gaps.Plain, l.wasRead()}, []any{"cherry", []string{"d.msg"}, read})
			if len(gaps.Failed) != 3 || gaps.Failed[0] != (Failure{"a.docx", "it is damaged"}) {
				l.Errorf("the failures are %q", gaps.Failed)
			}
			l.visit(0)
		}
	})
}

func TestReadingGoesOnAfterAStopOrADeadline(t *testing.T) {
	files, paths := map[string]string{}, []string{}
	for i := range 20 {
		paths = append(paths, fmt.Sprint(i, ".docx"))
		files[paths[i]] = fmt.Sprint("text", i)
	}
	inLab(t, files, func(l *lab) {
		var reports [][2]int
		watch, unwatch := context.WithCancel(l.Context())
		var watching sync.WaitGroup
		watching.Go(func() {
			l.library.Watch(watch, func(done, total int) { reports = append(reports, [2]int{done, total}) })
		})
		ctx, cancel := context.WithTimeout(l.Context(), 1500*time.Millisecond)
		defer cancel()
		if _, err := l.library.Collect(ctx, paths, time.Now().Add(time.Hour)); err == nil {
			l.Error("it could not be stopped")
		}
		gaps, err := l.library.Collect(l.Context(), paths, time.Now().Add(time.Second))
		if l.check(err); len(gaps.Pending) != 16 {
			l.Errorf("after two readers' two seconds, %q are pending", gaps.Pending)
		}
		time.Sleep(time.Minute)
		unwatch()
		watching.Wait()
		if read := strings.Fields(l.wasRead()); len(read) != 20 || !slices.Contains(reports, [2]int{10, 20}) || reports[len(reports)-1] != [2]int{} {
			l.Errorf("read %q, and reported %v", read, reports)
		}
	})
}

func TestScansComeLastAndAreRecognisedOnce(t *testing.T) {
	inLab(t, map[string]string{"a.png": picture + "receipt", "b.png": picture + "blurred", "c.docx": "cherry"}, func(l *lab) {
		texts, gaps := l.texts("a.png", "b.png", "c.docx")
		l.equal("texts, scans and the first read", []any{strings.Fields(texts), gaps.Scanned, l.read[0]}, []any{[]string{"receipt", "cherry"}, []string{"b.png"}, "cherry"})
		l.wasRead()
		l.visit(0)
		l.expect("receipt", "", "a.png")
		l.languages = "deu"
		l.expect("receipt", "receipt", "a.png")
	})
}

func FuzzDecode(f *testing.F) {
	f.Add(encode(record{Readers: 1}, []byte("a\n")))
	f.Fuzz(func(t *testing.T, stored []byte) {
		if lines, ok := decode(stored, new(record)); ok && !bytes.Contains(stored, lines) {
			t.Fatalf("the lines are %q", lines)
		}
	})
}
