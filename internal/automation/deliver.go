package automation

import (
	"cmp"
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
)

// longestShipment is how long the first of many slow workbooks waits for the others to be converted.
const longestShipment = 2 * second

// delivery is what one file becomes in the destination.
type delivery struct {
	outcome
	version stamp
	writes  []*write
	notes   []string
	// converted is set for a workbook that has been read, so that its writes are all the outputs that it should have.
	converted bool
}

// shipment is the deliveries that are written together, since a browser spends most of one write waiting.
type shipment struct {
	deliveries []*delivery
	names      map[string]bool // the folded paths of their outputs
	bytes      int
	begun      int64
}

// deliver converts or copies files to the destination.
func (p *pass) deliver(ctx context.Context, files []arrival) error {
	var load shipment
	for _, file := range files {
		if load.names == nil {
			load = shipment{names: map[string]bool{}, begun: p.service.Clock.Now()}
		}
		if err := p.pacer.Breathe(ctx); err != nil {
			return err
		}
		one := &delivery{outcome: outcome{known: file.known, err: file.err}, version: file.version}
		if file.err == nil && !file.own {
			one.err = p.prepare(ctx, one, file, &load)
		}
		load.deliveries = append(load.deliveries, one)
		if p.halts(ctx, one.err) || load.bytes >= maxGroupBytes || apart(p.service.Clock.Now(), load.begun) >= longestShipment {
			if err := p.ship(ctx, load.deliveries); err != nil {
				return err
			}
			load = shipment{}
		}
	}
	return p.ship(ctx, load.deliveries)
}

// prepare works out a file's outputs and their names.
func (p *pass) prepare(ctx context.Context, one *delivery, file arrival, load *shipment) (err error) {
	relative, _ := below(p.item.Source, one.known.Path)
	dir, extension := path.Join(p.item.Destination, path.Dir(relative)), path.Ext(relative)
	stem, parts := strings.TrimSuffix(path.Base(relative), extension), []sheetapi.CSV{{Data: file.data}}
	if filetype.IsWorkbook(relative) {
		if parts, err = p.Convert(ctx, one.known.Path, file.data); err != nil {
			return err
		}
		one.converted, one.notes = true, hiddenNote(parts)
		parts, extension = slices.DeleteFunc(parts, func(part sheetapi.CSV) bool { return part.Empty }), ".csv"
	} else if p.item.Source == p.item.Destination {
		return nil
	}
	for _, part := range parts {
		name := stem
		if len(parts) > 1 {
			name += "-" + part.Sheet
		}
		name = p.freeName(ctx, one.known, load.names, path.Join(dir, safeStem(name)), extension)
		load.names[workspace.Fold(name)], load.bytes = true, load.bytes+len(part.Data)
		one.notes = append(one.notes, part.Notes...)
		one.writes = append(one.writes, &write{owner: &one.known, output: output{Path: name, Via: file.via}, data: part.Data})
	}
	return nil
}

// ship writes deliveries as one turn, and concludes those that need not be tried again.
func (p *pass) ship(ctx context.Context, deliveries []*delivery) (halt error) {
	if len(deliveries) == 0 {
		return nil
	}
	if err := cmp.Or(ctx.Err(), p.Allowed(ctx, false)); err != nil {
		return err
	}
	// This also clears away the empty file that a crash in the middle of a write leaves in a browser.
	release, err := p.Journal.Hold(ctx)
	if err != nil {
		return err
	}
	defer release()
	turn, writes := newTurn(), []*write(nil)
	for _, one := range deliveries {
		writes = append(writes, one.writes...)
	}
	if err := p.writeAll(ctx, turn, writes); err != nil {
		return err
	}
	var outcomes []outcome
	for _, one := range deliveries {
		if one.converted {
			p.markOutdated(ctx, turn, one)
		}
		if one.report(); p.halts(ctx, one.err) {
			halt = cmp.Or(halt, one.err)
			continue
		}
		one.known = one.known.dealtWith(one.version, p.item)
		one.known.Retry = one.err != nil
		outcomes = append(outcomes, one.outcome)
	}
	return cmp.Or(p.conclude(ctx, outcomes...), halt)
}

// report puts what came of the writes into the outcome.
func (d *delivery) report() {
	var written []string
	for _, one := range d.writes {
		if d.err = errors.Join(d.err, one.err); one.err == nil {
			written = append(written, one.Path)
		}
	}
	switch {
	case d.err != nil && len(written) > 0:
		d.err = errors.Join(d.err, errors.New(sentences("Written: "+strings.Join(written, ", "), d.notes...)))
	case len(written) > 0:
		d.run.Text = sentences(d.known.Path+" → "+strings.Join(written, ", "), d.notes...)
	case d.converted:
		d.run.Text = sentences(d.known.Path+" holds no values, so nothing was written", d.notes...)
	}
}

func sentences(first string, more ...string) string {
	return strings.Join(append([]string{first}, more...), ". ")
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
func (p *pass) freeName(ctx context.Context, known memo, used map[string]bool, stem, extension string) string {
	kind := strings.ToLower(strings.TrimPrefix(path.Ext(known.Path), "."))
	for try, name := 1, stem+extension; ; try++ {
		if !used[workspace.Fold(name)] {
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
