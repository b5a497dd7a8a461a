package recalc

import (
	"context"
	"slices"

	"github.com/xuri/excelize/v2"

	"alcove/internal/platform/pace"
	"alcove/internal/sheet/formula"
)

// maxWork is about how many cells all formulas together may read. Those that come later are Unknown. It counts work
// and not time, so that every machine gives the same file.
const maxWork = 60_000_000

// work is what the engines of one job share.
type work struct {
	ctx     context.Context
	pacer   pace.Pacer
	left    int
	rested  int // what was left at the last rest
	trees   map[string]*formula.Node
	parsed  int            // the length of their texts
	scratch *excelize.File // made for the first function that needs it
}

func newWork(ctx context.Context) *work {
	return &work{ctx: ctx, left: maxWork, rested: maxWork, trees: map[string]*formula.Node{}}
}

func (w *work) spend(units int) {
	const between = 1 << 14
	if w.left -= units; w.rested-w.left > between {
		if w.rested = w.left; w.pacer.Breathe(w.ctx) != nil {
			w.left, w.rested = -1, -1
		}
	}
}

// hold charges for the memory of a result.
func (w *work) hold(v Value) Value {
	const bytesPerUnit = 4
	w.spend(len(v.Text) / bytesPerUnit)
	return v
}

func (w *work) spent() bool { return w.left < 0 }

// tree is nil for a formula that cannot be read.
func (w *work) tree(text string) *formula.Node {
	root, known := w.trees[text]
	if known {
		return root
	}
	const maxParsed = 2 << 20 // a tree takes some 60 times the memory of its text
	if w.parsed += len(text); w.parsed > maxParsed {
		w.parsed = len(text)
		clear(w.trees)
	}
	w.spend(len(text))
	tokens, err := formula.Tokens(text)
	if err == nil {
		root, err = formula.Parse(tokens)
	}
	if err != nil {
		root = nil
	}
	w.trees[text] = root
	return root
}

type progress uint8

const (
	waiting progress = iota
	started
	finished
)

// A node is a formula, and what has been worked out about it.
type node struct {
	*Formula
	Reach
	reads         []Area
	readsAnything bool
	// dirty marks one whose value may have changed, and forced one that is so even if all it reads is the same.
	dirty, forced, typed         bool
	state                        progress
	values                       []Value // of the cells that it fills; nil is Unknown
	circular, usesClock, isRough bool
}

func (n *node) isKnown() bool {
	return n.values != nil && !slices.ContainsFunc(n.values, func(v Value) bool { return v.Kind == Unknown })
}

func (n *node) valueAt(at Address) Value {
	if _, columns := n.Fills.Size(); n.values != nil {
		return n.values[(at.Row-n.Fills.FirstRow)*columns+at.Column-n.Fills.FirstColumn]
	}
	return unknown
}

// A slot is a cell that has been loaded. It has a node for as long as it awaits that formula's value.
type slot struct {
	Value
	awaits  *node
	changed bool
}

const blockRows = 32

// An engine computes in one version of a workbook.
type engine struct {
	*work
	*Book
	names
	all   []*node
	nodes map[Address]*node
	set   map[Address]bool
	// before and was lead to the workbook as it was, if this is the changed one.
	before *engine
	was    func(Address) Address
	// stale and computed are the argument and the result of Fill.
	stale    bool
	computed map[Address]Value

	blocks  [][][]*[blockRows]slot // by sheet, column and block of rows
	stack   []*node
	missing []*node // those that the formula in hand has to wait for
	unsure  int     // counts the reads of cells that have no value yet, so that no cache keeps what follows from one
	caches
}

func newEngine(shared *work, book *Book) *engine {
	e := &engine{work: shared, Book: book, names: indexNames(book), nodes: make(map[Address]*node, len(book.Formulas))}
	nodes := make([]node, len(book.Formulas))
	for i := range nodes {
		n := &nodes[i]
		n.Formula, e.all = &book.Formulas[i], append(e.all, n)
		for at := range n.Fills.Each {
			e.nodes[at] = n
		}
	}
	e.forget()
	return e
}

// forget drops all values.
func (e *engine) forget() {
	e.blocks, e.caches = make([][][]*[blockRows]slot, len(e.Sheets)), newCaches()
	for _, n := range e.all {
		n.state, n.values, n.circular = waiting, nil, false
	}
}

// isOpen reports whether a formula's value has to be computed.
func (e *engine) isOpen(n *node) bool { return n.dirty || e.stale || e.Stored(n.At).Kind == Unknown }

func (e *engine) slot(at Address) *slot {
	columns, block := &e.blocks[at.Sheet], at.Row/blockRows
	if more := at.Column + 1 - len(*columns); more > 0 {
		*columns = append(*columns, make([][]*[blockRows]slot, more)...)
	}
	blocks := &(*columns)[at.Column]
	if more := block + 1 - len(*blocks); more > 0 {
		e.spend(more)
		*blocks = append(*blocks, make([]*[blockRows]slot, more)...)
	}
	if (*blocks)[block] == nil {
		(*blocks)[block] = e.load(Address{at.Sheet, block * blockRows, at.Column})
	}
	return &(*blocks)[block][at.Row%blockRows]
}

func (e *engine) load(at Address) *[blockRows]slot {
	const cost = 8 // which also bounds the memory
	e.spend(cost * blockRows)
	var block [blockRows]slot
	for i := range block {
		block[i] = slot{Value: e.Stored(at), changed: e.set[at]}
		if n := e.nodes[at]; n != nil && e.isOpen(n) {
			block[i].awaits = n
		}
		at.Row++
	}
	return &block
}

// read gives Unknown for a formula that is still to be computed, and notes it as missing.
func (e *engine) read(at Address) Value {
	if e.spend(1); e.spent() {
		return unknown
	}
	s := e.slot(at)
	switch n := s.awaits; {
	case n == nil:
		return s.Value
	case n.state == finished:
		if s.awaits, s.changed = nil, n.dirty; e.isOpen(n) {
			s.Value = n.valueAt(at)
		}
		return s.Value
	case n.state == waiting:
		e.missing = append(e.missing, n)
	default:
		for _, above := range slices.Backward(e.stack) {
			e.spend(1)
			if above.circular = above.circular || above.state == started; above == n {
				break
			}
		}
	}
	e.unsure++
	return unknown
}

// solve computes a formula after those that it waits for. It keeps its own stack, since a running balance is a chain
// as long as its sheet, and the browser's stack is short.
func (e *engine) solve(wanted *node) {
	for e.stack = append(e.stack[:0], wanted); len(e.stack) > 0; {
		n := e.stack[len(e.stack)-1]
		if n.state == finished {
			e.stack = e.stack[:len(e.stack)-1]
			continue
		}
		n.state, e.missing = started, e.missing[:0]
		if n.values = e.evaluate(n); n.circular {
			n.values = nil
		}
		if len(e.missing) == 0 && n.dirty {
			e.judge(n)
		} else if len(e.missing) == 0 && e.computed != nil {
			e.weigh(n)
		}
		if len(e.missing) == 0 {
			n.state = finished
		}
		slices.Reverse(e.missing)
		e.stack = append(e.stack, e.missing...)
	}
}

// used cuts an area off at the end of its sheet's cells. It may be left with no cell.
func (e *engine) used(area Area) Area {
	const narrow = 64 // finding a sheet's width takes a look at every row
	if area.LastRow = min(area.LastRow, e.Height(area.Sheet)-1); area.LastColumn-area.FirstColumn > narrow {
		area.LastColumn = min(area.LastColumn, e.Width(area.Sheet)-1)
	}
	return area
}
