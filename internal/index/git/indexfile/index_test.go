package indexfile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"alcove/internal/index/git/gittest"
)

// samples visits indexes of every form, as git writes them.
func samples(t testing.TB, visit func(r *gittest.Repo, data []byte)) {
	r := gittest.New(t)
	for i := range 150 {
		r.Write(fmt.Sprintf("d%d/%s%d", i%3, strings.Repeat("n", i+1), i), "x")
	}
	for _, steps := range []string{
		"add d0 d1; commit -qm first", "add -N d2", "update-index --index-version 4", "update-index --split-index",
		"config splitIndex.maxPercentChange 100; rm -q d0/n0; update-index --chmod=+x d1/nn1; add d2", "rm -qrf d1",
	} {
		for step := range strings.SplitSeq(steps, ";") {
			r.Git(strings.Fields(step)...)
		}
		data, err := os.ReadFile(filepath.Join(r.Dir, ".git/index"))
		if err != nil {
			t.Fatal(err)
		}
		visit(r, data)
	}
}

func TestEntriesAndTreesEqualGits(t *testing.T) {
	trees := 0
	samples(t, func(r *gittest.Repo, data []byte) {
		parsed, err := Parse(data, 20, func(name string) ([]byte, error) { return os.ReadFile(filepath.Join(r.Dir, ".git", name)) })
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		for _, entry := range parsed.Entries {
			fmt.Fprintf(&got, "%o %x %d\t%s\n", entry.Mode, entry.ID, entry.Stage, entry.Path)
		}
		if want := r.Git("ls-files", "--stage"); strings.TrimSpace(got.String()) != strings.TrimSpace(want) {
			t.Fatalf("got\n%s\nwant\n%s", &got, want)
		}
		for prefix, id := range parsed.Trees {
			trees++
			if want := strings.TrimSpace(r.Git("rev-parse", "HEAD:"+prefix)); fmt.Sprintf("%x", id) != want {
				t.Errorf("tree %q is %x, want %s", prefix, id, want)
			}
		}
	})
	if trees < 3 {
		t.Errorf("only %d cached trees were read", trees)
	}
}

func TestChecksumsAndExtensions(t *testing.T) {
	empty, zeros := "DIRC\x00\x00\x00\x02\x00\x00\x00\x00", strings.Repeat("\x00", 20)
	for data, want := range map[string]error{
		empty + zeros:                                  nil,
		empty + "ABCD\x00\x00\x00\x01x" + zeros:        nil,
		empty + "abcd\x00\x00\x00\x01x" + zeros:        ErrUnsupported,
		"DIRC\x00\x00\x00\x05\x00\x00\x00\x00" + zeros: ErrUnsupported,
		"DIRC\x00\x00\x00\x02\xff\xff\xff\xff" + zeros: ErrDamaged,
		empty + "ABCD\x00\x00\x00\x09x" + zeros:        ErrDamaged,
		empty + strings.Repeat("x", 20):                ErrDamaged,
		"":                                             ErrDamaged,
	} {
		if _, err := Parse([]byte(data), 20, nil); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", data, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	var shared []byte
	samples(f, func(_ *gittest.Repo, data []byte) {
		if !bytes.Contains(data, []byte("link")) {
			shared = data
		}
		f.Add(data[:len(data)-20])
	})
	f.Fuzz(func(t *testing.T, body []byte) {
		// A checksum of zeros lets changed bytes through to the parser.
		parsed, err := Parse(slices.Concat(body, make([]byte, 20)), 20, func(string) ([]byte, error) { return shared, nil })
		if err != nil {
			if !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrUnsupported) {
				t.Fatal(err)
			}
			return
		}
		for _, entry := range parsed.Entries {
			if len(entry.ID) != 20 || !slices.Contains(At(parsed.Entries, entry.Path), entry) {
				t.Fatalf("%+v cannot be found", entry)
			}
		}
	})
}
