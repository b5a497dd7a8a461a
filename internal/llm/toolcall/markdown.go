package toolcall

// place follows just enough Markdown in the visible text to know when a call would only be quoted.
type place struct {
	indent     int  // white space at the start of this line
	midLine    bool // something else has been written on it
	blockQuote bool
	last       byte

	run          int  // length of the run of backticks or tildes being read
	runOpensLine bool // that run came first on its line
	span         int  // length of the run that opened inline code, or 0
	fence        int  // length of the run that opened a code block, or 0
	fenceChar    byte
	fenceIsNew   bool // the block was opened on this line
}

func (p *place) advance(text string) {
	for i := range len(text) {
		p.add(text[i])
	}
}

func (p *place) add(char byte) {
	if char != p.last {
		p.endRun()
	}
	switch char {
	case '\n':
		*p = place{fence: p.fence, fenceChar: p.fenceChar}
	case ' ', '\t':
		if !p.midLine {
			p.indent++
		}
	default:
		if char == '`' || char == '~' {
			p.runOpensLine = p.runOpensLine && p.run > 0 || !p.midLine
			p.run++
		}
		p.blockQuote = p.blockQuote || !p.midLine && char == '>'
		p.midLine = true
	}
	p.last = char
}

func (p *place) endRun() {
	switch {
	case p.run == 0:
	case p.fence > 0:
		if (p.runOpensLine || p.fenceIsNew) && p.last == p.fenceChar && p.run >= p.fence {
			p.fence = 0
		}
	case p.runOpensLine && p.run >= 3:
		p.fence, p.fenceChar, p.fenceIsNew = p.run, p.last, true
	case p.last == '`' && p.span == 0:
		p.span = p.run
	case p.last == '`' && p.span == p.run:
		p.span = 0
	}
	p.run = 0
}

// quotes reports whether markup at this place is there to be read, not acted on.
func (p *place) quotes() bool {
	after := *p
	after.endRun()
	return after.fence > 0 || after.span > 0 || after.blockQuote
}
