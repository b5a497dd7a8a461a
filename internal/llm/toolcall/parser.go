package toolcall

import "strings"

var thinkingMarkers = []marker{
	{open: "<think>", close: "</think>"},
	{open: "[THINK]", close: "[/THINK]"},
	{open: "<|channel>thought", close: "<channel|>"},
}

// Held text up to this size is read again for each piece; longer text only once it has grown by a quarter,
// which keeps the work linear.
const eagerBytes = 512

// Parser takes one reply apart as it arrives. The Result is the same however the text is split.
type Parser struct {
	knows func(name string) bool
	emit  func(text, thinking string)

	input     strings.Builder
	done      int // how much of input has been dealt with
	retryAt   int // the length of input at which held text is read again
	textUntil int // an unmarked call failed to parse up to here, so no other starts before it
	place     place

	thinkingEnd string // the marker that will end the thinking in progress
	hasThought  bool
	afterMarkup bool // white space here belongs to the markup before it
	closed      bool
	cutOff      bool

	text, thinking strings.Builder
	calls          []Call
}

// NewParser returns a parser that passes text and thinking to emit as soon as it is sure of them.
// knows tells the names of tools; if it is nil, nothing is taken for a call.
//
// What was emitted adds up to the Result, with one exception: a </think> with no opening, left by a
// template that opens it in the prompt, turns all the text before it into thinking.
func NewParser(knows func(name string) bool, emit func(text, thinking string)) *Parser {
	return &Parser{knows: knows, emit: emit}
}

// Write adds the next piece of the reply.
func (p *Parser) Write(piece string) {
	p.input.WriteString(piece)
	if p.input.Len() >= p.retryAt {
		p.drain()
	}
}

// Close ends the reply. With cutOff, it ended before the model had finished.
func (p *Parser) Close(cutOff bool) Result {
	p.closed, p.cutOff = true, cutOff
	p.drain()
	return Result{Text: p.text.String(), Thinking: p.thinking.String(), Calls: p.calls}
}

func (p *Parser) drain() {
	textStart, thinkingStart := p.text.Len(), p.thinking.Len()
	for p.done < p.input.Len() {
		c := cursor{text: p.input.String(), at: p.done, cutOff: p.cutOff}
		apply := p.next(&c)
		if c.starved && !p.closed {
			break
		}
		apply()
		p.done = c.at
		if p.text.Len() == 0 {
			textStart = 0
		}
	}
	p.retryAt = 0
	if held := p.input.Len() - p.done; held > eagerBytes {
		p.retryAt = p.input.Len() + held/4
	}
	if thinking := p.thinking.String()[thinkingStart:]; thinking != "" {
		p.emit("", thinking)
	}
	if text := p.text.String()[textStart:]; text != "" {
		p.emit(text, "")
	}
}

// next reads the next part of the input and returns what to do about it, should the reading stand.
func (p *Parser) next(c *cursor) (apply func()) {
	if p.thinkingEnd != "" {
		return p.nextThinking(c)
	}
	if strings.IndexByte(spaceChars, c.text[c.at]) >= 0 {
		c.at++
		if p.afterMarkup {
			return func() {}
		}
		return p.show(c)
	}
	if !p.place.quotes() {
		for _, read := range []func(*cursor) func(){p.thinkingMarker, p.markedCalls, p.unmarkedCalls} {
			if apply := read(c); apply != nil {
				return apply
			}
			c.at = p.done
		}
	}
	c.at++
	if p.place.midLine {
		c.at += indexOrEnd(c.rest(), "<[\n")
	}
	return p.show(c)
}

func (p *Parser) show(c *cursor) func() {
	return func() {
		text := c.text[p.done:c.at]
		p.text.WriteString(text)
		p.place.advance(text)
		p.afterMarkup = false
	}
}

func (p *Parser) nextThinking(c *cursor) func() {
	if c.take(p.thinkingEnd) {
		return func() { p.thinkingEnd, p.afterMarkup = "", true }
	}
	c.at++
	c.at += indexOrEnd(c.rest(), "<[")
	return func() { p.thinking.WriteString(c.text[p.done:c.at]) }
}

func (p *Parser) thinkingMarker(c *cursor) func() {
	for _, m := range thinkingMarkers {
		if !p.place.midLine && c.take(m.open) {
			return func() { p.thinkingEnd, p.hasThought = m.close, true }
		}
	}
	inSentence := p.place.midLine && strings.IndexByte(` "'(`, p.place.last) >= 0
	if p.hasThought || inSentence || !c.take("</think>") {
		return nil
	}
	return func() {
		p.thinking.WriteString(c.text[:p.done])
		p.text.Reset()
		p.calls, p.place, p.hasThought, p.afterMarkup = nil, place{}, true, true
	}
}

func (p *Parser) markedCalls(c *cursor) func() {
	if p.knows == nil {
		return nil
	}
	if len(p.calls) > 0 && c.take("<tool_response>") {
		c.at, c.starved = len(c.text), true // the model is making up a result, and all that follows rests on it
		return func() {}
	}
	calls := c.marked(p.knows)
	if calls == nil {
		return nil
	}
	if p.place.midLine && !c.endsLine() {
		return p.show(c)
	}
	return p.accept(calls)
}

func (p *Parser) unmarkedCalls(c *cursor) func() {
	const codeIndent = 4
	if p.knows == nil || p.place.midLine || p.place.indent >= codeIndent || p.done < p.textUntil {
		return nil
	}
	if calls := c.unmarked(p.knows); calls != nil {
		return p.accept(calls)
	}
	failedAt := c.at
	c.at = p.done + 1
	show := p.show(c)
	return func() {
		p.textUntil = failedAt
		show()
	}
}

func (p *Parser) accept(calls []Call) func() {
	return func() {
		p.calls = append(p.calls, calls...)
		p.place, p.afterMarkup = place{}, true
	}
}

func indexOrEnd(text, chars string) int {
	if index := strings.IndexAny(text, chars); index >= 0 {
		return index
	}
	return len(text)
}
