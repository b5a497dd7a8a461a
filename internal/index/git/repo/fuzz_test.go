//go:build !js

package repo

import (
	"bytes"
	"compress/zlib"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"alcove/internal/platform/pace"
	"alcove/internal/workspace"
)

var deflater = zlib.NewWriter(nil)

// packed is a pack entry of fewer than 16 bytes.
func packed(kind Kind, base []byte, data string) []byte {
	out := bytes.NewBuffer(append([]byte{byte(kind)<<4 | byte(len(data))}, base...))
	deflater.Reset(out)
	_, _ = deflater.Write([]byte(data))
	deflater.Close()
	return out.Bytes()
}

func packOf(t *testing.T, idx, pack []byte) *pack {
	t.Helper()
	files := workspace.NewMemory()
	set := newPackSet(files, "d", sha1Size, &pace.Pacer{})
	ctx := t.Context()
	if err := errors.Join(files.Mkdir(ctx, "d", 0), files.Write(ctx, "d/p.idx", idx, 0), files.Write(ctx, "d/p.pack", pack, 0), set.list(ctx)); err != nil {
		t.Fatal(err)
	}
	return set.packs[0]
}

func FuzzIdx(f *testing.F) {
	id := strings.Repeat("\x00", sha1Size)
	start := idxMagic + strings.Repeat("\x00\x00\x00\x01", 256) + id + "crc."
	f.Add([]byte(start+"\x00\x00\x00\x0c"), []byte(id))
	f.Add([]byte(start+"\x80\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00"), []byte(id))
	f.Fuzz(func(t *testing.T, idx, name []byte) {
		index, wanted := packOf(t, idx, nil).index, ID(string(name) + id)[:sha1Size]
		offset, found, err := index.find(t.Context(), wanted)
		_, errPrefix := index.withPrefix(t.Context(), wanted.String()[:5])
		if err = errors.Join(err, errPrefix); err != nil {
			wantError(t, err, ErrDamaged, "p.idx")
		} else if found && offset < packHeaderSize {
			t.Errorf("offset %d", offset)
		}
	})
}

func FuzzPack(f *testing.F) {
	base := packed(KindBlob, nil, "hello")
	f.Add(base, uint16(0))
	f.Add(append(base, packed(offsetDelta, []byte{byte(len(base))}, "\x05\x03\x91\x01\x02\x01!")...), uint16(len(base)))
	f.Fuzz(func(t *testing.T, entries []byte, at uint16) {
		object, err := packOf(t, nil, append(make([]byte, packHeaderSize), entries...)).readAt(t.Context(), packHeaderSize+int64(at))
		if err != nil && !errors.Is(err, ErrTooLarge) {
			wantError(t, err, ErrDamaged, "d/p.")
		} else if err == nil && (object.Kind < KindCommit || object.Kind > KindTag) {
			t.Errorf("kind %d", object.Kind)
		}
	})
}

func FuzzDelta(f *testing.F) {
	f.Add([]byte("hello"), []byte("\x05\x03\x91\x01\x02\x01!"))
	f.Fuzz(func(t *testing.T, base, delta []byte) {
		result, _ := applyDelta(base, delta)
		for _, b := range result[:min(len(result), 1000)] {
			if bytes.IndexByte(base, b) < 0 && bytes.IndexByte(delta, b) < 0 {
				t.Fatalf("the byte %d came from nowhere", b)
			}
		}
	})
}

func FuzzLoose(f *testing.F) {
	f.Add("blob 2\x00hi")
	f.Fuzz(func(t *testing.T, plain string) {
		if object, err := parseLoose(strings.NewReader(plain)); err == nil &&
			(!strings.HasPrefix(plain, object.Kind.String()) || !strings.HasSuffix(plain, "\x00"+string(object.Data))) {
			t.Errorf("got %v", object)
		}
	})
}

func FuzzCommit(f *testing.F) {
	id := strings.Repeat("ab", sha1Size)
	f.Add([]byte("tree " + id + "\nparent " + id + "\nauthor A <a@b> 1 +0530\ngpgsig x\n parent y\n\nsubject\ngoes on\n\nbody"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if c, err := parseCommit(data, sha1Size); err == nil &&
			(len(c.Tree) != sha1Size || strings.Contains(c.Subject(), "\n") || !utf8.ValidString(c.Message+c.Author.Name)) {
			t.Errorf("got %+v", c)
		}
	})
}

func FuzzTree(f *testing.F) {
	f.Add("100664 a\x00" + strings.Repeat("i", sha1Size) + "40000 d\x00" + strings.Repeat("j", sha1Size))
	f.Fuzz(func(t *testing.T, data string) {
		entries, _ := parseTree(data, sha1Size)
		for _, entry := range entries {
			if len(entry.ID) != sha1Size || entry.Name == ".." || strings.ContainsAny(entry.Name, "/\x00") {
				t.Errorf("got %+v", entry)
			}
		}
	})
}

func FuzzConfig(f *testing.F) {
	f.Add("[a \"b\\\"\"] k = \"v \" w\\\n x # y\nflag\n")
	f.Fuzz(func(t *testing.T, source string) {
		settings, err := parseConfig(source)
		if err != nil {
			wantError(t, err, errConfigSyntax, "on line")
		}
		for _, s := range settings {
			if _, set := (Config{settings}).Get(s.key); !set {
				t.Errorf("%q cannot be found", s.key)
			}
		}
	})
}
