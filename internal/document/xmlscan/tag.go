package xmlscan

import (
	"bytes"
	"errors"
	"fmt"
)

// An Attribute has its name with the prefix, and its value decoded.
type Attribute struct{ Name, Value []byte }

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

func afterSpace(in []byte, i int) int {
	for i < len(in) && isSpace(in[i]) {
		i++
	}
	return i
}

func afterName(in []byte, i int) int {
	for ; i < len(in); i++ {
		if c := in[i]; (c|0x20)-'a' >= 26 && c-'0' > ':'-'0' && c != '_' && c != '-' && c != '.' && c < 0x80 {
			break
		}
	}
	return i
}

// Local takes the prefix off a name.
func Local(name []byte) []byte { return name[bytes.IndexByte(name, ':')+1:] }

func malformed(tag []byte) error { return fmt.Errorf("the tag %.60q is malformed", tag) }

func (s *Scanner) parseStartTag(in []byte) (found Token, size int, err error) {
	i := afterName(in, 1)
	name := in[1:i]
	if len(name) == 0 {
		return ignored, 0, errors.New("a bare < stands in the text")
	}
	s.Attributes = s.Attributes[:0]
	for i > 0 {
		at := afterSpace(in, i)
		switch {
		case at == len(in) || at == len(in)-1 && in[at] == '/':
			return ignored, 0, nil
		case in[at] == '>':
			return StartTag, at + 1, s.push(name)
		case in[at] == '/' && in[at+1] == '>':
			s.selfClosed = true
			return StartTag, at + 2, s.push(name)
		}
		i, err = s.parseAttribute(in, at)
	}
	return ignored, 0, err
}

// parseAttribute gives the offset after the attribute at start, or 0 on an error or to ask for more input.
func (s *Scanner) parseAttribute(in []byte, start int) (int, error) {
	nameEnd := afterName(in, start)
	equals := afterSpace(in, nameEnd)
	quote := afterSpace(in, equals+1)
	if quote >= len(in) {
		return 0, nil
	}
	if nameEnd == start || in[equals] != '=' || in[quote] != '"' && in[quote] != '\'' {
		return 0, malformed(in[:quote+1])
	}
	size := bytes.IndexByte(in[quote+1:], in[quote])
	if size < 0 {
		return 0, nil
	}
	end := quote + size + 2
	value := in[quote+1 : end-1]
	if PlainPrefix(value) < len(value) {
		if bytes.IndexByte(value, '<') >= 0 {
			return 0, malformed(in[:end])
		}
		decoded, err := s.decode(value, true)
		if err != nil {
			return 0, err
		}
		value = bytes.Clone(decoded)
	}
	if len(s.Attributes) == maxAttributes {
		return 0, malformed(in[:end])
	}
	s.Attributes = append(s.Attributes, Attribute{in[start:nameEnd], value})
	return end, nil
}

const maxAttributes = 1000

// Attribute gives a value of the last start tag, or nil.
func (s *Scanner) Attribute(name string) []byte {
	for _, a := range s.Attributes {
		start := len(a.Name) - len(name)
		if (start == 0 || start > 0 && a.Name[start-1] == ':') && string(a.Name[start:]) == name && string(a.Name[:start]) != "xmlns:" {
			return a.Value
		}
	}
	return nil
}

func (s *Scanner) parseEndTag(in []byte) (found Token, size int, err error) {
	nameEnd := afterName(in, 2)
	end := afterSpace(in, nameEnd)
	switch {
	case end == len(in):
		return ignored, 0, nil
	case in[end] != '>' || len(s.starts) == 0:
		return ignored, 0, malformed(in[:end+1])
	}
	if open := s.open[s.starts[len(s.starts)-1]:]; !bytes.Equal(open, in[2:nameEnd]) {
		return ignored, 0, fmt.Errorf("<%.40s> is closed by </%.40s>", open, in[2:nameEnd])
	}
	s.pop()
	return EndTag, end + 1, nil
}

func (s *Scanner) push(name []byte) error {
	if len(s.starts) == 0 && s.sawRoot {
		return errors.New("the XML goes on after its end")
	}
	if len(s.starts) == s.MaxDepth || len(s.open) > windowSize {
		return ErrTooDeep
	}
	s.starts, s.open = append(s.starts, len(s.open)), append(s.open, name...)
	s.Name, s.sawRoot = Local(name), true
	s.Prefix = name[:max(len(name)-len(s.Name)-1, 0)]
	return nil
}

func (s *Scanner) pop() {
	last := len(s.starts) - 1
	s.open, s.starts = s.open[:s.starts[last]], s.starts[:last]
}
