package toolcall

import "strings"

// marker is a way to say that a call follows. A closer may be missing.
type marker struct {
	open, close string
	inBody      bool // open is part of the call itself
	likeXML     bool // an ordinary document may hold it too, so the name must be a tool's
}

var markers = []marker{
	{open: "<tool_call>", close: "</tool_call>"},
	{open: "<function=", close: "</function>", inBody: true},
	{open: attributeCallOpen, close: "</function>", inBody: true, likeXML: true},
	{open: "<|tool_call>", close: "<tool_call|>"},
	{open: "<|tool_call_start|>", close: "<|tool_call_end|>"},
	{open: "<start_function_call>", close: "<end_function_call>"},
	{open: "<|python_tag|>", close: "<|eom_id|>"},
	{open: "[TOOL_CALLS]", close: "</s>"},
}

var openers, closers = func() (openers, closers []string) {
	for _, m := range markers {
		openers, closers = append(openers, m.open), append(closers, m.close)
	}
	return openers, append(closers, "<|eot_id|>")
}()

// callLanguages are the code fences that models put calls in. True if name(...) is a call there, not code.
var callLanguages = map[string]bool{"": false, "json": false, "xml": false, "tool_code": true, "tool_call": true}

// marked reads calls that begin with a marker. It returns none if the marker is only mentioned.
func (c *cursor) marked(knows func(string) bool) []Call {
	for _, m := range markers {
		if c.sees(m.open) {
			if c.knows = nil; m.likeXML {
				c.knows, c.begun = knows, false
			}
			return c.markedBy(m)
		}
	}
	return nil
}

func (c *cursor) markedBy(m marker) (calls []Call) {
	c.name = ""
	if !m.inBody {
		c.take(m.open)
	}
	c.token("```json", "```")
	c.skipSpace()
	body := c.at
	looksLikeCall := c.sees("{", "[", "call:", m.close) || c.atEnd()
	for {
		more, ok := c.calls(true)
		if !ok && len(calls) == 0 && !looksLikeCall && !c.begun && !c.sees(m.close) && !strings.HasPrefix(c.text[body:], "<function=") {
			return nil
		}
		if !ok {
			return append(calls, c.faulty(m.close))
		}
		calls = append(calls, more...)
		if !c.token(";", ",") && !c.followedBy("{") {
			break
		}
	}
	if c.followedBy("```\n"+m.close, "```"+m.close) {
		c.token("```")
	}
	// A quote or a brace too many can end the JSON early. What was read is then not what was meant.
	if !c.closed() && c.followedBy("}", `"`, "]") && c.closesOnThisLine(m.close) {
		return append(calls[:len(calls)-1], c.faulty(m.close))
	}
	return calls
}

func (c *cursor) closesOnThisLine(closer string) bool {
	at := c.at
	c.skipSpace()
	line, _ := c.through("\n")
	closes := strings.Contains(line, closer) || c.followedBy(closer)
	c.at = at
	return closes
}

// faulty skips the rest of a call that could not be read.
func (c *cursor) faulty(closer string) Call {
	ranOut := strings.TrimLeft(c.rest(), spaceChars) == ""
	_, found := c.through(closer)
	c.closed()
	if !found && (ranOut || c.cutOff) {
		return Call{Name: c.name, Fault: CutOff}
	}
	return Call{Name: c.name, Fault: Malformed}
}

// closed moves past any closers.
func (c *cursor) closed() (found bool) {
	for c.token(closers...) {
		found = true
	}
	return found
}

func (c *cursor) followedBy(words ...string) bool {
	at := c.at
	found := c.token(words...)
	c.at = at
	return found
}

// endsLine reports whether nothing but another call follows on this line.
func (c *cursor) endsLine() bool {
	at := c.at
	c.span(" \t\r")
	ends := c.atEnd() || c.sees("\n", "<tool_response>") || c.sees(openers...)
	c.at = at
	return ends
}

// unmarked reads calls that start a line, up to the end of the reply or a marker that vouches for them.
func (c *cursor) unmarked(knows func(string) bool) (calls []Call) {
	for {
		more, sure, ok := c.unmarkedBlock(knows)
		if !ok {
			if c.begun && strings.TrimLeft(c.rest(), spaceChars) == "" {
				c.skipSpace()
				return append(calls, Call{Name: c.name, Fault: CutOff})
			}
			return nil
		}
		calls = append(calls, more...)
		if sure {
			return calls
		}
		c.token(";", ",")
		if c.skipSpace(); c.atEnd() || c.sees(openers...) || c.sees("<tool_response>") {
			return calls
		}
	}
}

// unmarkedBlock reads one call or list, bare or wrapped. It is sure of it if some marker is there after all.
func (c *cursor) unmarkedBlock(knows func(string) bool) (calls []Call, sure, ok bool) {
	c.knows, c.begun = knows, false
	switch {
	case c.take("```"):
		plain, holdsCalls := callLanguages[strings.ToLower(c.span(nameChars))]
		if !holdsCalls {
			return nil, false, false
		}
		calls, ok = c.wrapped("```", knows, plain)
		return calls, ok && c.closed(), ok
	case c.take("<tools>"):
		calls, ok = c.wrapped("</tools>", knows, false)
		return calls, ok, ok
	case c.sees("functools["):
		c.take("functools")
		c.knows = nil
		calls, ok = c.calls(false)
		return calls, ok, ok
	}
	calls, ok = c.calls(false)
	return calls, ok && c.closed(), ok
}

// wrapped reads calls, and nothing else, up to end.
func (c *cursor) wrapped(end string, knows func(string) bool, plain bool) (calls []Call, ok bool) {
	for !c.token(end) {
		if c.skipSpace(); c.atEnd() {
			break
		}
		var more []Call
		if c.begun = false; c.sees(openers...) {
			more = c.marked(knows)
			ok = more != nil
		} else {
			c.knows = knows
			more, ok = c.calls(plain)
		}
		if !ok {
			return nil, false
		}
		calls = append(calls, more...)
	}
	return calls, len(calls) > 0
}
