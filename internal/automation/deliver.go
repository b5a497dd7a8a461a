package automation

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/sheet/sheetapi"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/journal"
)

// deliver converts or copies a file to the destination, and says what it wrote.
func (p *pass) deliver(ctx context.Context, known *memo, raw []byte, via []string) (report string, err error) {
	relative, _ := below(p.item.Source, known.Path)
	dir, extension := path.Join(p.item.Destination, path.Dir(relative)), path.Ext(relative)
	stem, parts := strings.TrimSuffix(path.Base(relative), extension), []sheetapi.CSV{{Data: raw}}
	var notes []string
	if filetype.IsWorkbook(relative) {
		if parts, err = p.Convert(ctx, known.Path, raw); err != nil {
			return "", err
		}
		notes = hiddenNote(parts)
		parts, extension = slices.DeleteFunc(parts, func(part sheetapi.CSV) bool { return part.Empty }), ".csv"
	} else if p.item.Source == p.item.Destination {
		return "", nil
	}
	if len(parts) == 0 {
		return strings.Join(append([]string{known.Path + " holds no values, so nothing was written"}, notes...), ". "), nil
	}
	// This also clears away the empty file that a crash in the middle of a write leaves in a browser.
	release, err := p.Journal.Hold(ctx)
	if err != nil {
		return "", err
	}
	defer release()
	var written []string
	var failures []error
	turn, used := newTurn(), []string(nil)
	for _, part := range parts {
		name := stem
		if len(parts) > 1 {
			name += "-" + part.Sheet
		}
		name = p.freeName(ctx, *known, used, path.Join(dir, safeStem(name)), extension)
		used, notes = append(used, workspace.Fold(name)), append(notes, part.Notes...)
		if err := p.write(ctx, known, turn, output{Path: name, Via: via}, part.Data); err != nil {
			failures = append(failures, err)
		} else {
			written = append(written, name)
		}
	}
	if len(failures) == 0 {
		outdated, err := p.markOutdated(ctx, known, turn, used)
		if notes = append(outdated, notes...); err != nil {
			failures = append(failures, err)
		}
	}
	report = known.Path + " → " + strings.Join(written, ", ")
	if len(failures) > 0 && len(written) > 0 {
		failures = append(failures, errors.New("Written: "+strings.Join(written, ", ")))
	}
	return strings.Join(append([]string{report}, notes...), ". "), errors.Join(failures...)
}

// hiddenNote names the sheets that are not exported, since whoever hid them did not mean them to be passed on.
func hiddenNote(sheets []sheetapi.CSV) []string {
	var names []string
	for _, sheet := range sheets {
		if sheet.Hidden {
			names = append(names, strconv.Quote(sheet.Sheet))
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []string{"Hidden sheets were left out: " + strings.Join(names, ", ")}
}

// freeName gives a.csv, else a-xlsx.csv, else a-xlsx-2.csv: the first that is this source's already, or is no other's.
func (p *pass) freeName(ctx context.Context, known memo, used []string, stem, extension string) string {
	kind := strings.ToLower(strings.TrimPrefix(path.Ext(known.Path), "."))
	for try, name := 1, stem+extension; ; try++ {
		if !slices.Contains(used, workspace.Fold(name)) {
			if own := known.output(name).Path; own != "" {
				return own
			}
			if !p.ledger.taken(p.item.ID, known.Path, name) && !p.awaitsCopy(ctx, known.Path, name) {
				return name
			}
		}
		if name = fmt.Sprintf("%s-%s-%d%s", stem, kind, try, extension); try == 1 {
			name = stem + "-" + kind + extension
		}
	}
}

// awaitsCopy reports whether a file beside the source has the name that an output would take, and so a better claim to it.
func (p *pass) awaitsCopy(ctx context.Context, source, output string) bool {
	sibling := path.Join(path.Dir(source), path.Base(output))
	return sibling != source && (sibling == output || p.pattern.matches(sibling)) && workspace.Exists(ctx, p.Files, sibling)
}

// write puts data at made.Path, unless something other than this watch's own bytes is there.
func (p *pass) write(ctx context.Context, known *memo, turn string, made output, data []byte) error {
	if workspace.RunsLater(made.Path) {
		return fmt.Errorf("%s was not written, since other programs would run it", made.Path)
	}
	before, _, err := journal.Inspect(ctx, p.Files, made.Path)
	after := journal.VersionOf(data, 0)
	made.Hash = after.Hash
	own := known.output(made.Path)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", made.Path, err)
	case before.Hash == after.Hash:
		// Bytes that came from another watch may have come full circle, to the user's original.
		if own.Path != "" || len(made.Via) == 1 {
			*known = known.with(made)
		}
		return nil
	case before.Hash != "" && !own.is(before.Hash):
		return fmt.Errorf("%s was left alone, since someone else wrote or edited it. Move it away and save the source again", made.Path)
	}
	// The claim comes first, so that after a crash the bytes are known as this watch's, written or not.
	doubtful := made
	doubtful.Former = before.Hash
	*known = known.with(doubtful)
	if err := p.ledger.keep(ctx, p.service.Store, p.item.ID, *known); err != nil {
		return err
	}
	_, err = p.Journal.Apply(ctx, turn, []journal.Change{{Path: made.Path, Before: before, After: after, Data: data}})
	if err == nil {
		*known = known.with(made)
	}
	return err
}
