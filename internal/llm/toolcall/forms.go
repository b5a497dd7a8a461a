package toolcall

import (
	"encoding/json"
	"strings"
)

// calls reads a call in any form, or a list of them. Without plain, name(...) must be in brackets.
func (c *cursor) calls(plain bool) (calls []Call, ok bool) {
	add := func(plain bool) bool {
		args, ok := c.call(plain)
		if ok {
			calls = append(calls, Call{Name: c.name, Args: args})
		}
		return ok
	}
	if c.token("[") {
		ok = c.list("]", func() bool { return add(true) })
	} else {
		ok = add(plain)
	}
	return calls, ok && len(calls) > 0
}

func (c *cursor) call(plain bool) (json.RawMessage, bool) {
	c.name, c.begun = "", false
	switch {
	case c.token("{"):
		return c.jsonCall(true)
	case c.token("<function="):
		return c.xmlCall()
	case c.token(attributeCallOpen):
		return c.attributeCall()
	case c.token("call:"):
		if !c.named(c.span(nameChars)) || !c.take("{") {
			return nil, false
		}
		return c.members("}", ":", 0)
	case !plain || !c.named(c.word()):
		return nil, false
	case c.take("("):
		return c.members(")", "=", 0)
	}
	if c.take("[CALL_ID]") {
		c.word()
	}
	if !c.take("[ARGS]") && !c.sees("{") {
		return nil, false
	}
	return c.jsonArguments()
}

func (c *cursor) jsonArguments() (json.RawMessage, bool) {
	c.begun = c.name != ""
	raw, ok := c.jsonValue()
	if !ok {
		return nil, false
	}
	return Arguments(raw)
}

// jsonCall reads {"name": ..., "arguments": ...} after its brace. It goes key by key, so that ordinary JSON
// is told apart early and streams on.
func (c *cursor) jsonCall(mayNest bool) (args json.RawMessage, ok bool) {
	ok = c.list("}", func() (ok bool) {
		key, isString := c.jsonText()
		if !isString || !c.token(":") {
			return false
		}
		switch key {
		case "arguments", "parameters", "args":
			args, ok = c.jsonArguments()
		case "name", "tool", "function":
			if mayNest && key == "function" && c.token("{") {
				args, ok = c.jsonCall(false)
				return ok
			}
			name, isString := c.jsonText()
			ok = isString && c.named(name)
		case "type", "id":
			_, ok = c.jsonText()
		}
		return ok
	})
	if args == nil && c.knows == nil {
		args = json.RawMessage("{}")
	}
	return args, ok && args != nil && c.name != ""
}

func (c *cursor) jsonText() (text string, ok bool) {
	if c.skipSpace(); !c.sees(`"`) {
		return "", false
	}
	raw, ok := c.jsonValue()
	ok = ok && json.Unmarshal(raw, &text) == nil
	return text, ok
}

// xmlCall reads what follows <function=. It only looks like XML: values are raw text.
func (c *cursor) xmlCall() (json.RawMessage, bool) {
	if !c.named(c.span(nameChars)) || !c.take(">") {
		return nil, false
	}
	if c.skipSpace(); c.sees("{") {
		args, ok := c.jsonArguments()
		c.token("</function>")
		return args, ok
	}
	var args object
	for c.token("<parameter=") {
		c.begun = true
		key := c.word()
		if !c.take(">") {
			return nil, false
		}
		value, ok := c.xmlValue()
		if !ok {
			return nil, false
		}
		args.add(key, jsonString(trimOneNewline(value)))
	}
	return args.json(), c.token("</function>", "</tool_call>")
}

// xmlValue ends at a closing tag only if the call goes on from there, since a file may hold such tags too.
func (c *cursor) xmlValue() (string, bool) {
	start := c.at
	for {
		if _, found := c.through("</"); !found {
			return "", false
		}
		end := c.at - len("</")
		if c.take("parameter>") {
			if c.skipSpace(); c.sees("<parameter=", "</function>", "</tool_call>") {
				return c.text[start:end], true
			}
		} else if c.take("function>") {
			if c.skipSpace(); c.sees("</tool_call>", "<tool_call>", "<function=") || c.atEnd() && !c.cutOff {
				c.at = end
				return c.text[start:end], true
			}
		}
	}
}

func trimOneNewline(value string) string {
	return strings.TrimSuffix(strings.TrimPrefix(value, "\n"), "\n")
}

// MiniCPM5 writes <function name="read"><param name="path">a.go</param></function>.
const (
	attributeCallOpen  = `<function name="`
	attributeParamOpen = `<param name="`
)

func (c *cursor) attributeCall() (json.RawMessage, bool) {
	if !c.named(c.span(nameChars)) || !c.take(`">`) {
		return nil, false
	}
	c.begun = true
	var args object
	for c.token(attributeParamOpen) {
		key := c.word()
		if !c.take(`">`) {
			return nil, false
		}
		value, ok := c.attributeValue()
		if !ok {
			return nil, false
		}
		args.add(key, jsonString(value))
	}
	return args.json(), c.token("</function>")
}

// attributeValue is raw text, in CDATA or bare. Like xmlValue, it ends only where the call goes on.
func (c *cursor) attributeValue() (string, bool) {
	wrapped, end := c.token("<![CDATA["), "</param>"
	if wrapped {
		end = "]]>"
	}
	for start := c.at; ; {
		if _, found := c.through(end); !found {
			return "", false
		}
		value := c.text[start : c.at-len(end)]
		if (!wrapped || c.token("</param>")) && c.followedBy(attributeParamOpen, "</function>") {
			return value, true
		}
	}
}
