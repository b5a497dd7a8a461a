package tool

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"alcove/internal/policy"
	"alcove/internal/privacy/mask"
	"alcove/internal/workspace"
	"alcove/internal/workspace/text"
)

var errMarker = errors.New("nothing was changed: a marker like " + mask.Marker + "NAME] stands for a hidden value, and is kept only in the " +
	"file that has that value. Read the file and copy its markers exactly. To put a secret in another file, copy the file or ask the user")

// withMarkers gives a file as the model works with it: with markers in place of its secrets.
func (e *Env) withMarkers(file textFile, err error) (textFile, error) {
	if err != nil {
		return file, err
	}
	if e.revealed(file.path) {
		e.Masks.Tell(file.path, file.raw)
	}
	if file.Label() != "" && !utf8.Valid(file.raw) {
		// Markers are placed in the bytes, where the word for a password in a legacy encoding cannot be read.
		e.Masks.Screen(file.path, strings.Join(file.Lines(1, file.LineCount()), "\n"))
	}
	return file.maskedBy(e.markersOf(file.path, file.raw))
}

// markersOf leaves a secret file as it is, since nothing of one is shown or matched without the user's yes.
func (e *Env) markersOf(path string, raw []byte) *mask.Redacted {
	return e.masksAtSource().Redact(path, raw, e.revealed(path) || workspace.IsSecret(path))
}

func (f textFile) maskedBy(markers *mask.Redacted) (_ textFile, err error) {
	if f.markers = markers; markers != nil {
		f.Document, err = text.DecodeAs(markers.Raw, f.Label())
	}
	return f, err
}

// unmasked is changed content with its values back in place.
type unmasked struct {
	raw     []byte
	markers *mask.Redacted
	needs   []policy.Need
}

// unmask puts the values back in a changed file. To take one away takes the user's yes, unless another secret replaces it.
func (e *Env) unmask(old textFile, changed []byte) (next unmasked, err error) {
	raw, lost := old.markers.Restore(changed)
	if old.markers.Garbled(changed, lost) || e.addsMarker(old.raw, raw) {
		return next, errMarker
	}
	next = unmasked{raw: raw, markers: e.markersOf(old.path, raw)}
	if !e.revealed(old.path) && old.markers.Follow(changed, next.markers) {
		next.markers = e.markersOf(old.path, raw)
	}
	if next.markers != nil {
		e.Masks.Tell(old.path, changed)
	}
	if len(lost) > 0 && next.markers.Count() < old.markers.Count() && !e.ByUser {
		next.needs = []policy.Need{{Scope: policy.DropSecret, Target: old.path}}
	}
	return next, nil
}

// keepsSecrets refuses a new version of a whole file that lacks a secret which the model has not seen.
func (e *Env) keepsSecrets(old textFile, changed []byte) error {
	if _, lost := old.markers.Restore(changed); len(lost) > 0 && !e.ByUser {
		return fmt.Errorf("nothing was changed: the value behind %s would be lost from %s. Copy each marker as it is. "+
			"To change or remove a secret, use edit on its line", Some(lost, e.Budget/4), old.path)
	}
	return nil
}

// addsMarker reports whether a change leaves a marker in a file, where it would stand in for a value. The user may write
// about the vault's markers, but a tagged one can only have come from a result.
func (e *Env) addsMarker(before, after []byte) bool {
	surplus := map[string]int{}
	tally := func(raw []byte, step int) {
		if doc, err := text.Decode(raw); err == nil {
			raw = doc.Bytes()
		}
		for _, rest := range bytes.Split(raw, []byte(mask.Marker))[1:] {
			const longestName = 200
			name, _, _ := bytes.Cut(rest[:min(len(rest), longestName)], []byte("]"))
			name, _, _ = bytes.Cut(name, []byte("\n"))
			if !e.ByUser || bytes.HasPrefix(name, []byte("#")) {
				surplus[string(name)] += step
			}
		}
	}
	if tally(after, 1); len(surplus) > 0 {
		tally(before, -1)
	}
	for _, count := range surplus {
		if count > 0 {
			return true
		}
	}
	return false
}
