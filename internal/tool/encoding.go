package tool

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"alcove/internal/module"
	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/journal"
	"alcove/internal/workspace/text"
	"alcove/internal/workspace/text/charset"
	"alcove/internal/workspace/text/charset/guess"
)

// keepEncoding passes over a file that needs no label, so that one given by mistake spoils no later call.
func (e *Env) keepEncoding(hash string, raw []byte, label string) {
	if label != "" && (!utf8.Valid(raw) || bytes.IndexByte(raw, 0) >= 0) {
		e.Encodings.Keep(hash, label)
	}
}

// withMark gives UTF-16 that lacks a byte order mark one, by which the masks know it too. Such a file is only read.
func withMark(raw []byte, label string) []byte {
	_, name, _ := charset.Lookup(label)
	if mark := map[string]string{"utf-16le": "\xFF\xFE", "utf-16be": "\xFE\xFF"}[name]; mark != "" && !charset.IsMarked(raw) {
		return append([]byte(mark), raw...)
	}
	return raw
}

// decodeFile reads a file in the encoding that is named, or that was named before.
func (e *Env) decodeFile(path string, raw []byte, info workspace.Info, label string, toChange bool) (textFile, error) {
	file := textFile{path: path, raw: raw, version: journal.VersionOf(raw, info.Mode)}
	label = cmp.Or(label, e.Encodings.For(file.version.Hash))
	err := guess.Check(file.raw, label)
	if err == nil {
		e.keepEncoding(file.version.Hash, file.raw, label)
		if file.raw = withMark(file.raw, label); len(file.raw) > len(raw) && toChange {
			return textFile{}, fmt.Errorf("%s was not changed: UTF-16 without a byte order mark can only be read", file.path)
		}
		file.Document, err = text.DecodeAs(file.raw, label)
	}
	if errors.Is(err, text.ErrBinary) {
		if foreign, known := filetype.ForeignOf(path, raw); known {
			return textFile{}, fmt.Errorf("%s: %w", path, foreign)
		}
		if likely := guess.UTF16(file.raw); likely != "" {
			err = fmt.Errorf("it seems to be UTF-16 without a byte order mark. Use %s", suggest("read", "path", file.path, "encoding", likely))
		}
	}
	if err != nil {
		return textFile{}, fmt.Errorf("%s (%d bytes): %w", file.path, len(file.raw), err)
	}
	return file, nil
}

// lossNote tells why lines hold U+FFFD, and how to read them. It is "" if every byte decoded.
func (f textFile) lossNote() string {
	if f.extractedFrom != "" || f.Encoding() != text.NotUTF8 && !bytes.Contains(f.Bytes(), []byte(string(utf8.RuneError))) {
		return ""
	}
	_, loss, _ := guess.Decode(f.raw, f.Label())
	return lossNote(f.path, loss)
}

func lossNote(path string, loss *charset.Loss) string {
	switch {
	case loss == nil:
		return ""
	case !loss.Widespread && loss.Encoding == charset.UTF8:
		return fmt.Sprintf("%s %s\n", path, loss)
	}
	return fmt.Sprintf("%s %s %s.\n", path, loss, loss.Advice(func(label string) string { return suggest("read", "path", path, "encoding", label) }))
}

// encodingAdvice follows the failure of a change that naming the file's encoding may fix. It is "" for any other.
func (f textFile) encodingAdvice(err error) string {
	_, split := errors.AsType[*text.SplitError](err)
	split = split || errors.Is(err, text.ErrUnknownNeighbour)
	_, missed := errors.AsType[*text.MissError](err)
	if !split && !missed && !errors.Is(err, text.ErrNotASCII) || f.Encoding() != text.NotUTF8 || charset.IsMarked(f.raw) {
		return ""
	}
	likely := charset.UTF8
	if _, loss, _ := guess.Decode(f.raw, ""); loss != nil && loss.Widespread {
		likely = loss.Likely
	} else if !errors.As(err, new(*text.SplitError)) {
		return ""
	}
	return fmt.Sprintf("\nName the file's encoding with %s, check that its letters look right, and try again. Others: %s",
		suggest("read", "path", f.path, "encoding", likely), charset.Examples)
}

// encodingError refuses to compute from, or to write, letters that were not read.
type encodingError struct {
	path  string
	loss  *charset.Loss
	spell func(label string) string
}

func (e *encodingError) Error() string {
	spell := e.spell
	if spell == nil {
		spell = func(label string) string { return suggest("read", "path", e.path, "encoding", label) + " first" }
	}
	return fmt.Sprintf("%s %s %s", e.path, e.loss, e.loss.Advice(spell))
}

// callWithEncoding spells the call in hand again, with an encoding. A page is too long to repeat.
func (e *Env) callWithEncoding(args Args, label string) string {
	if args["html"] != nil {
		return fmt.Sprintf(`the same call with "encoding": %q`, label)
	}
	var pairs []any
	for _, param := range e.call.tool.Params {
		if value := args.String(param.Name); value != "" && param.Name != encodingParam.Name {
			pairs = append(pairs, param.Name, value)
		}
	}
	return suggest(e.call.tool.Name, append(pairs, encodingParam.Name, label)...)
}

// askEncoded is askTables for a call that may name the file's encoding.
func askEncoded[Args, Value any](
	ctx context.Context, e *Env, f sheetapi.Func[Args, Value], file *sheetapi.File, label string, args Args,
) (sheetapi.Reply[Value], error) {
	file.Encoding = cmp.Or(label, file.Encoding)
	reply, err := askTables(ctx, e, f, *file, args)
	if err == nil && label != "" {
		raw, _ := file.Read() // OpenTable has read it
		e.keepEncoding(file.Hash, raw, label)
	}
	return reply, err
}

// FollowEncodingAdvice does for a guided model, which cannot name an encoding, what the refusal of a query would tell
// it to. Each result then says which encoding that was.
func (e *Env) FollowEncodingAdvice(ctx context.Context, path string) {
	if e.Withheld(path) {
		return
	}
	// A fault shows again in the call that follows.
	if file, err := e.OpenTable(ctx, path); err == nil && file.Encoding == "" {
		if reply, _ := askTables(ctx, e, sheetapi.Describe, file, module.None{}); reply.Loss != nil && reply.Loss.Widespread {
			e.Encodings.Keep(file.Hash, reply.Loss.Likely)
		}
	}
}

// likelyEncoding proposes one for the first of some files that a search could not read, or gives "".
func (e *Env) likelyEncoding(ctx context.Context, paths []string) (label string) {
	if len(paths) > 0 {
		if raw, err := e.Files.Read(ctx, paths[0]); err == nil {
			label, _ = guess.Encoding(raw)
		}
	}
	return label
}
