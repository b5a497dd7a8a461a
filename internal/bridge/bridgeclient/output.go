package bridgeclient

import (
	"strings"
	"sync"
	"time"

	"alcove/internal/privacy/mask"
)

const (
	// Kept is the most bytes of a command's output that are remembered.
	Kept = 48 << 10
	// Output is shown this often, and this much at a time.
	showEvery = 50 * time.Millisecond
	showRoom  = 32 << 10
)

// Output takes what a command prints. The vault's values never leave it, and other secrets only on their way to the screen.
type Output struct {
	masks *mask.Set
	show  func(text string)

	mu                       sync.Mutex
	unsettled                styled
	coloured, plain, unshown ends
	line                     []byte // the plain line that has not ended
	returned                 bool   // more text would overwrite that line
	due                      bool
	received                 int
}

// NewOutput calls show with the output as it comes, a few times a second.
func NewOutput(masks *mask.Set, show func(text string)) *Output {
	return &Output{masks: masks, show: show, coloured: ends{keep: Kept}, plain: ends{keep: Kept}, unshown: ends{keep: showRoom}}
}

// Add takes the next piece.
func (o *Output) Add(raw string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.received += len(raw)
	o.unsettled.add(raw)
	o.keep(o.unsettled.take(o.masks, false))
	if !o.due {
		o.due = true
		time.AfterFunc(showEvery, o.flush)
	}
}

func (o *Output) keep(coloured, plain string) {
	o.coloured.add(coloured)
	o.unshown.add(coloured)
	// Without a carriage return nothing is overwritten, and whole lines need no closer look.
	if end := strings.LastIndexByte(plain, '\n') + 1; end > 0 && !o.returned && strings.IndexByte(plain, '\r') < 0 {
		o.plain.add(string(o.line))
		o.plain.add(plain[:end])
		o.line, plain = o.line[:0], plain[end:]
	}
	for i := range len(plain) {
		b := plain[i]
		if o.returned && b != '\r' && b != '\n' {
			o.line = o.line[:0]
		}
		if o.returned = b == '\r'; !o.returned {
			o.line = append(o.line, b)
		}
		if b == '\n' {
			o.plain.add(string(o.line))
			o.line = o.line[:0]
		}
	}
}

func (o *Output) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.due = false; o.unshown.total > 0 {
		o.show(o.unshown.within(showRoom))
		o.unshown = ends{keep: showRoom}
	}
}

// Received counts the bytes that were added.
func (o *Output) Received() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.received
}

// End shows the rest, and gives the start and the end of it all: as it was printed, and in room bytes without
// colours or the lines that were overwritten.
func (o *Output) End(room int) (coloured, plain string) {
	defer o.flush()
	o.mu.Lock()
	defer o.mu.Unlock()
	o.keep(o.unsettled.take(o.masks, true))
	o.plain.add(string(o.line))
	// A secret is known by the lines around it, so what was kept is screened as a whole, and only then cut.
	coloured = o.coloured.within(Kept)
	if bare := Uncoloured(coloured); o.masks.Screen("", bare) != bare {
		coloured = o.masks.Screen("", bare)
	}
	return coloured, o.plain.screened(o.masks).within(room)
}
