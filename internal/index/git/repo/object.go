package repo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// MaxObjectSize is the size in bytes of the largest object that is read.
const MaxObjectSize = 64 << 20

// Kind is an object's type, numbered as in a pack.
type Kind int

// The kinds of object.
const (
	KindCommit Kind = iota + 1
	KindTree
	KindBlob
	KindTag
)

var kindNames = [...]string{"", "commit", "tree", "blob", "tag"}

func (k Kind) String() string { return kindNames[k] }

// Object is a whole object. Data is shared with a cache and must not be changed.
type Object struct {
	Kind Kind
	Data []byte
}

// Object reads an object and checks it against its id, so that no history or tree can hold itself.
func (r *Repo) Object(ctx context.Context, id ID) (Object, error) {
	if len(id) != r.hashSize {
		return Object{}, fmt.Errorf("%w: %q is not an id", ErrMissing, id.String())
	}
	if err := r.pacer.Breathe(ctx); err != nil {
		return Object{}, err
	}
	object, file, err := r.find(ctx, id)
	if absent(err) {
		// A repack may have moved the object since the packs were listed.
		if err = r.packs.rescan(ctx); err == nil {
			object, file, err = r.find(ctx, id)
		}
	}
	switch {
	case absent(err):
		return r.missing(ctx, id)
	case err != nil:
		return Object{}, err
	case r.Hash(object.Kind, object.Data) != id:
		return Object{}, damaged(file, "object "+id.String()+" does not match its id")
	}
	return object, nil
}

// Blob reads a file's content, which must not be changed.
func (r *Repo) Blob(ctx context.Context, id ID) ([]byte, error) { return r.data(ctx, id, KindBlob) }

func (r *Repo) data(ctx context.Context, id ID, want Kind) ([]byte, error) {
	object, err := r.Object(ctx, id)
	if err == nil && object.Kind != want {
		return nil, damaged("object "+id.String(), fmt.Sprintf("it is a %s where a %s belongs", object.Kind, want))
	}
	return object.Data, err
}

// find tries the packs first, as their indexes are mostly in memory, while each loose name costs a call.
func (r *Repo) find(ctx context.Context, id ID) (Object, string, error) {
	object, file, packErr := r.packs.read(ctx, id)
	if packErr == nil || !absent(packErr) && !errors.Is(packErr, ErrDamaged) {
		return object, file, packErr
	}
	file = r.loosePath(id)
	object, err := r.readLoose(ctx, file)
	if absent(err) {
		err = packErr
	}
	return object, file, err
}

func (r *Repo) loosePath(id ID) string {
	digits := id.String()
	return r.Path("objects/" + digits[:2] + "/" + digits[2:])
}

func (r *Repo) readLoose(ctx context.Context, file string) (Object, error) {
	in := &stream{ctx: ctx, files: r.files, file: file, pacer: &r.pacer}
	var object Object
	err := in.inflate(func(plain io.Reader) (err error) {
		object, err = parseLoose(plain)
		return err
	})
	return object, err
}

var errHeader = errors.New("an object has a bad header")

func parseLoose(plain io.Reader) (Object, error) {
	var header [32]byte
	for i := range header {
		if _, err := io.ReadFull(plain, header[i:i+1]); err != nil {
			return Object{}, err
		}
		if header[i] != 0 {
			continue
		}
		name, digits, _ := strings.Cut(string(header[:i]), " ")
		kind := Kind(slices.Index(kindNames[:], name))
		size, err := strconv.ParseUint(digits, 10, 63)
		if err != nil || kind < KindCommit {
			break
		}
		data, err := readSized(plain, size)
		return Object{kind, data}, err
	}
	return Object{}, errHeader
}

// missing says why an object is not there.
func (r *Repo) missing(ctx context.Context, id ID) (Object, error) {
	if id == r.Hash(KindTree, nil) {
		return Object{Kind: KindTree}, nil // git knows the empty tree without storing it
	}
	alternates, err := r.readOptional(ctx, "objects/info/alternates")
	if err != nil {
		return Object{}, err
	}
	if strings.TrimSpace(alternates) != "" {
		return Object{}, unsupported("it borrows objects from outside the folder through %s; `git repack -a` copies them in",
			r.Path("objects/info/alternates"))
	}
	config, err := r.Config(ctx)
	if err != nil {
		return Object{}, err
	}
	for _, s := range config.settings {
		if s.key == "extensions.partialclone" || strings.HasSuffix(s.key, ".promisor") && config.Bool(s.key, false) {
			return Object{}, fmt.Errorf("%w: this partial clone has not fetched %s; git itself fetches it when asked for it", ErrMissing, id)
		}
	}
	return Object{}, fmt.Errorf("%w: there is no %s, and no pack has it; check the id, or run `git fsck`", ErrMissing, r.loosePath(id))
}
