package search

import (
	"context"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"alcove/internal/index/statcache"
	"alcove/internal/platform/pace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/text"
)

const (
	checkBatch = 4096
	// Larger files are few and hold much of a tree's bytes, so they are cached only once a search has needed them.
	maxCachedUnasked = 256 << 10
	// progressStep is how many files lie between two reports.
	progressStep = 128
)

// pass is one scan through the index. Its lists hold places in paths.
type pass struct {
	*index
	job      scan
	progress func(done, total int) // may be nil
	skipped  Skipped
	pacer    *pace.Pacer
	// unchecked have an entry from an earlier epoch; unknown have none that serves; uncached may match.
	unchecked, unknown, uncached []int
	done, total                  int
}

func (x *index) scan(ctx context.Context, job scan) (Skipped, error) {
	if err := x.turn.Take(ctx); err != nil {
		return nil, err
	}
	defer x.turn.Release()
	defer x.storeSoon()
	x.scans++
	skipped, err := x.pass(ctx, job, x.Progress)
	if err != nil {
		return nil, err
	}
	x.prune()
	return merge(Skipped{}, skipped), ctx.Err()
}

// pass needs the turn.
func (x *index) pass(ctx context.Context, job scan, progress func(done, total int)) (Skipped, error) {
	if err := x.load(ctx); err != nil {
		return nil, err
	}
	x.catchUp()
	p := pass{index: x, job: job, progress: progress, skipped: Skipped{}, pacer: new(pace.Pacer)}
	defer func() { p.advance(p.total - p.done) }()
	return p.skipped, p.run(ctx)
}

func (p *pass) run(ctx context.Context) error {
	for i, name := range p.job.paths {
		if err := p.pacer.Step(ctx); err != nil {
			return err
		}
		switch one := p.entryAt(p.job.paths, i); {
		case one != nil && one.checked == p.epoch:
			p.answer(i, one)
		case filetype.Named(name) != "":
			p.skipped.add(Document, name)
		case one != nil && !one.racy:
			p.unchecked = append(p.unchecked, i)
		default:
			p.unknown = append(p.unknown, i)
		}
	}
	if p.total = len(p.unchecked) + len(p.unknown); p.total > 0 && p.progress != nil {
		p.progress(0, p.total)
	}
	for batch := range slices.Chunk(p.unchecked, checkBatch) {
		if err := p.check(ctx, batch); err != nil {
			return err
		}
	}
	return p.read(ctx)
}

func (p *pass) advance(files int) {
	before := p.done
	p.done += files
	if files > 0 && p.progress != nil && (p.done == p.total || p.done/progressStep > before/progressStep) {
		p.progress(p.done, p.total)
	}
}

func (p *pass) pathsOf(places []int) []string {
	paths := make([]string, len(places))
	for at, i := range places {
		paths[at] = p.job.paths[i]
	}
	return paths
}

// answer deals with a file whose entry is right.
func (p *pass) answer(i int, one *entry) {
	switch {
	case p.job.visit == nil:
	case one.size > p.job.maxSize:
		p.skipped.add(TooLarge, one.path)
	case one.reason == TooLarge: // for an earlier scan
		p.uncached = append(p.uncached, i)
	case one.reason != "":
		p.skipped.add(one.reason, one.path)
	case !p.job.wants(&one.record):
	case one.content != nil:
		p.use(one)
		p.job.visit(i, one.content)
	default:
		if held := p.overflow.get(one); held != nil {
			p.job.visit(i, held)
		} else {
			p.uncached = append(p.uncached, i)
		}
	}
}

func (p *pass) check(ctx context.Context, batch []int) error {
	paths := p.pathsOf(batch)
	stamps, err := p.snap.StatAll(ctx, paths)
	if err != nil {
		return err
	}
	for at, i := range batch {
		if err := p.pacer.Step(ctx); err != nil {
			return err
		}
		if one := p.entries[paths[at]]; one.describes(stamps[at]) {
			one.checked = p.epoch
			p.answer(i, one)
			p.advance(1)
		} else {
			p.unknown = append(p.unknown, i)
		}
	}
	return nil
}

func (p *pass) read(ctx context.Context) error {
	places := slices.Concat(p.unknown, p.uncached)
	if len(places) == 0 {
		return nil
	}
	began := time.Now() // no file is read before this, however long it then waits for its visit
	return p.snap.ReadEach(ctx, p.pathsOf(places), p.job.maxSize, func(at int, file statcache.File) error {
		if err := p.take(ctx, places[at], file, began); err != nil {
			return err
		}
		if at < len(p.unknown) {
			p.advance(1)
		}
		return p.pacer.Breathe(ctx)
	})
}

// take indexes a file that has just been read, and visits it.
func (p *pass) take(ctx context.Context, i int, file statcache.File, began time.Time) error {
	name := p.job.paths[i]
	if isFatal(file.Err) {
		return fmt.Errorf("%s: %w", name, file.Err)
	}
	var doc *text.Document
	err := file.Err
	if err == nil && file.Info.Size > p.job.maxSize {
		err = errTooLarge
	} else if err == nil {
		doc, err = decode(name, file.Data)
	}
	read := record{path: name, size: file.Info.Size, modified: file.Info.ModTime.UnixNano()}
	if err != nil {
		read.reason = reasonFor(err)
		p.skipped.add(read.reason, name)
	} else {
		read.textSize = len(doc.Bytes())
	}
	one := p.entries[name]
	if read.reason == Unreadable || read.reason == Link || p.isSecret(name) {
		if one != nil {
			p.drop(one)
		}
		if err == nil && p.job.visit != nil {
			p.job.visit(i, newContent(doc.Bytes(), nil))
		}
		return nil
	}
	if one == nil || !one.describes(file.Stamp) || one.reason != read.reason || one.textSize != read.textSize {
		if doc != nil {
			read.notUTF8 = !utf8.Valid(doc.Bytes())
			if read.signature, err = sign(&p.signer, doc.Bytes(), formOf(name), func() error { return p.pacer.Breathe(ctx) }); err != nil {
				return err
			}
		}
		one = &entry{record: read, racy: isRacy(file.Info.ModTime, began)}
		p.add(one)
		p.touch(one)
	}
	one.checked = p.epoch
	if doc != nil {
		held := one.holding(doc.Bytes())
		wanted := p.job.wants(&one.record)
		if wanted || len(file.Data) <= maxCachedUnasked {
			p.keep(one, held, weigh(doc, file.Data))
		} else if p.overflow.inUse() {
			p.overflow.put(one, held.data)
		}
		if wanted && p.job.visit != nil {
			p.job.visit(i, held)
		}
	}
	return nil
}

// weigh gives the memory that a document holds. One in UTF-16 keeps its text beside its bytes.
func weigh(doc *text.Document, raw []byte) int64 {
	weight, data := contentOverhead+cap(raw), doc.Bytes()
	if len(data) > 0 && &data[len(data)-1] != &raw[len(raw)-1] {
		weight += cap(data)
	}
	return int64(weight)
}
