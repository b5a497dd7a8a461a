//go:build !js

package repo

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"alcove/internal/index/git/gittest"
	"alcove/internal/index/statcache"
	"alcove/internal/workspace"
)

func open(t *testing.T, files workspace.FS) *Repo {
	t.Helper()
	r, err := Open(t.Context(), files, ".")
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func wantError(t *testing.T, err, kind error, words string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(fmt.Sprint(err), words) {
		t.Errorf("got %v, want %q with %q", err, kind, words)
	}
}

func wantAllObjects(t *testing.T, g *gittest.Repo, r *Repo) {
	t.Helper()
	rest := g.Git("cat-file", "--batch-all-objects", "--batch")
	if rest == "" {
		t.Fatal("git lists no objects")
	}
	for rest != "" {
		header, body, _ := strings.Cut(rest, "\n")
		var digits, kind string
		var size int
		if _, err := fmt.Sscan(header, &digits, &kind, &size); err != nil {
			t.Fatal(err)
		}
		id, _ := parseID(digits, r.hashSize)
		if object, err := r.Object(t.Context(), id); err != nil || object.Kind.String() != kind || string(object.Data) != body[:size] {
			t.Fatalf("%s differs from git's: %v", header, err)
		}
		rest = body[size+1:]
	}
}

func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return string(data)
}

func TestObjectsEqualGitsHoweverTheyAreStored(t *testing.T) {
	t.Parallel()
	for seed, format := range []string{"sha1", "sha256"} {
		g := gittest.New(t, "--object-format="+format)
		g.RandomHistory(uint64(seed), 30, false)
		g.Git("tag", "-am", "note", "v1")
		g.Write("big", noise(1500<<10))
		g.Write("empty", "")
		g.Commit("big")
		g.Write("big", noise(1500<<10)+"more")
		g.Commit("bigger")
		kept := open(t, g.FS())
		for _, script := range []string{
			"true",
			"git gc -q",
			"echo 1 > n; git add n; git commit -qm 1; git repack -qd",
			"git gc -q --aggressive",
			"git -c repack.useDeltaBaseOffset=false repack -qadf",
			"cd .git/objects/pack; rm *.idx; git index-pack --index-version=2,100 *.pack", // 64-bit offsets
		} {
			g.Shell(script)
			wantAllObjects(t, g, open(t, g.FS()))
			if !strings.Contains(script, "index-pack") {
				wantAllObjects(t, g, kept)
			}
		}
	}
}

func TestAPackThatVanishesAfterItsIndexWasRead(t *testing.T) {
	g := gittest.New(t)
	g.Write("big", noise(400<<10))
	g.Commit("one")
	g.Git("gc", "-q")
	r := open(t, statcache.New(g.FS())) // which is never told of the repack
	if _, err := r.ResolveCommit(t.Context(), "HEAD"); err != nil {
		t.Fatal(err)
	}
	g.Commit("two")
	g.Git("gc", "-q")
	id, _ := parseID(g.Line("rev-parse", "HEAD:big"), sha1Size)
	if data, err := r.Blob(t.Context(), id); err != nil || string(data) != noise(400<<10) {
		t.Fatalf("got %d bytes, %v", len(data), err)
	}
}

type metered struct {
	workspace.FS
	calls, bytes int
}

func (m *metered) Read(ctx context.Context, path string) ([]byte, error) {
	return m.count(m.FS.Read(ctx, path))
}

func (m *metered) ReadRange(ctx context.Context, path string, offset int64, length int) ([]byte, error) {
	return m.count(workspace.ReadRange(ctx, m.FS, path, offset, length))
}

func (m *metered) count(data []byte, err error) ([]byte, error) {
	m.calls, m.bytes = m.calls+1, m.bytes+len(data)
	return data, err
}

func TestOneCommitCostsAFewBlocks(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	g.RandomHistory(1, 200, false)
	var blobs strings.Builder
	data := noise(10_000 * 100)
	for i := range 10_000 {
		fmt.Fprintf(&blobs, "blob\ndata 100\n%s\n", data[100*i:][:100])
	}
	g.Feed(blobs.String(), "fast-import", "--quiet")
	g.Git("repack", "-qadk", "--window=0")
	files := &metered{FS: g.FS()}
	r := open(t, files)
	for _, rev := range []string{"HEAD", "HEAD~40"} {
		if _, err := r.ResolveCommit(t.Context(), rev); err != nil {
			t.Fatal(err)
		}
		t.Logf("up to %s: %d reads, %d bytes", rev, files.calls, files.bytes)
		if rev == "HEAD" && files.bytes > 200<<10 || files.calls > 35 {
			t.Error("that is too much")
		}
	}
}

func TestAnObjectOverTheLimitIsRefusedUnread(t *testing.T) {
	t.Parallel()
	g := gittest.New(t)
	id, _ := parseID(strings.TrimSpace(g.Feed(strings.Repeat("x", MaxObjectSize+1), "hash-object", "-w", "--stdin")), sha1Size)
	_, err := open(t, g.FS()).Blob(t.Context(), id)
	wantError(t, err, ErrTooLarge, "67108865 bytes")
}

func TestDeltaChains(t *testing.T) {
	pack := append(make([]byte, packHeaderSize), packed(KindBlob, nil, "a")...)
	previous := packHeaderSize
	var offsets []int64
	for range maxChain {
		start := len(pack)
		pack = append(pack, packed(offsetDelta, []byte{byte(start - previous)}, "\x01\x01\x90\x01")...)
		previous, offsets = start, append(offsets, int64(start))
	}
	if object, err := packOf(t, nil, pack).readAt(t.Context(), offsets[maxChain-2]); err != nil || string(object.Data) != "a" {
		t.Errorf("the longest chain gave %q, %v", object.Data, err)
	}
	_, err := packOf(t, nil, pack).readAt(t.Context(), offsets[maxChain-1])
	wantError(t, err, ErrDamaged, "p.pack: a chain")

	id := make([]byte, sha1Size)
	idx := []byte(idxMagic + strings.Repeat("\x00\x00\x00\x01", 256) + string(id) + "crc.")
	idx = binary.BigEndian.AppendUint32(idx, packHeaderSize)
	ownBase := append(make([]byte, packHeaderSize), packed(refDelta, id, "")...)
	_, err = packOf(t, idx, ownBase).read(t.Context(), ID(id))
	wantError(t, err, ErrDamaged, "p.pack: a chain")
}

func TestTreesEqualGits(t *testing.T) {
	g := gittest.New(t)
	g.RandomHistory(3, 30, false)
	g.Shell("git reset -q --hard; rm -rf d a.txt; echo x > d; mkdir a.txt; ln -s d a.txt/l; echo x > run; chmod +x run")
	g.Commit("files and directories change places")
	r := open(t, g.FS())
	tree, _ := r.Resolve(t.Context(), "HEAD^{tree}")
	var got strings.Builder
	err := r.WalkTree(t.Context(), tree, func(path string, entry Entry) bool {
		fmt.Fprintf(&got, "%06o %s %s\x00", entry.Mode, entry.ID, path)
		return true
	})
	want := strings.NewReplacer(" blob", "", " tree", "", "\t", " ").Replace(g.Git("ls-tree", "-rtz", "HEAD"))
	if err != nil || got.String() != want {
		t.Errorf("got %q, %v, want %q", &got, err, want)
	}
	for i := 0; i < 30; i += 4 {
		before, _ := r.Resolve(t.Context(), fmt.Sprintf("c%d:", i))
		for _, within := range []string{".", "d", "d/e/c.txt"} {
			differences, err := r.CompareTrees(t.Context(), before, tree, within)
			got.Reset()
			for _, d := range differences {
				got.WriteString(d.Path + "\x00")
			}
			if want := g.Git("diff", "--no-renames", "-z", "--name-only", before.String(), "HEAD", "--", within); err != nil || got.String() != want {
				t.Errorf("c%d in %s: got %q, %v, want %q", i, within, &got, err, want)
			}
		}
	}
}
