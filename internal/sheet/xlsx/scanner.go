package xlsx

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"alcove/internal/platform/pace"
	"alcove/internal/sheet/cell"
)

const (
	windowSize = 64 << 10
	maxToken   = 16 << 20 // bytes in one tag or one value; Excel's longest cell takes 230 KB
	maxDepth   = 256
)

type token uint8

const (
	ignored token = iota
	startTag
	endTag
	characters
	endOfPart
)

var (
	errCutOff    = errors.New("the XML is cut off")
	errLongToken = fmt.Errorf("%w: one value or tag passes %d MB", cell.ErrTooLarge, maxToken>>20)
)

// A scanner pulls XML tokens through a window, without allocating. What it gives is valid until the next call.
// Names are matched without their namespace, which makes Strict and prefixed files look like any other.
type scanner struct {
	ctx    context.Context
	pacer  *pace.Pacer
	source io.Reader
	window []byte
	pos    int
	ended  bool // the source has no more

	open       []byte // the names of the open elements, joined
	starts     []int  // where each begins in open
	selfClosed bool   // the last start tag is still to be ended
	sawRoot    bool

	name       []byte // of the last start tag
	attributes []attribute
	text       []byte
	decoded    []byte
}

func (s *scanner) next() (token, error) {
	if s.selfClosed {
		s.selfClosed = false
		s.pop()
		return endTag, nil
	}
	for {
		found, size, err := s.parse(s.window[s.pos:])
		s.pos += size
		switch {
		case err != nil || found != ignored:
			return found, err
		case size > 0:
		case !s.ended:
			if err := s.fill(); err != nil {
				return ignored, err
			}
		case len(s.starts) > 0 || !s.sawRoot || s.pos < len(s.window):
			return ignored, errCutOff
		default:
			return endOfPart, nil
		}
	}
}

// fill moves the unread bytes to the front of the window and reads until it is full.
func (s *scanner) fill() error {
	rest := s.window[s.pos:]
	if len(rest) >= maxToken {
		return errLongToken
	}
	if len(rest) == cap(s.window) {
		s.window = make([]byte, max(windowSize, 2*len(rest)))
	}
	s.window, s.pos = s.window[:cap(s.window)], 0
	size := copy(s.window, rest)
	for size < len(s.window) && !s.ended {
		n, err := s.source.Read(s.window[size:])
		size += n
		if s.ended = errors.Is(err, io.EOF); err != nil && !s.ended {
			return fmt.Errorf("cannot unpack it (%w)", err)
		}
	}
	s.window = s.window[:size]
	return s.pacer.Breathe(s.ctx)
}

// parse reads one token. A size of 0 asks for more input.
func (s *scanner) parse(in []byte) (found token, size int, err error) {
	switch {
	case len(in) > 0 && in[0] != '<':
		return s.parseText(in)
	case len(in) < 2:
		return ignored, 0, nil
	case in[1] == '/':
		return s.parseEndTag(in)
	case in[1] == '?':
		return ignored, through(in, len("<?"), "?>"), nil
	case in[1] != '!':
		return s.parseStartTag(in)
	case bytes.HasPrefix(in, []byte("<!--")):
		return ignored, through(in, len("<!--"), "-->"), nil
	}
	const opening, closing = "<![CDATA[", "]]>"
	if len(in) < len(opening) {
		return ignored, 0, nil
	}
	if !bytes.HasPrefix(in, []byte(opening)) || len(s.starts) == 0 {
		return ignored, 0, errors.New("the XML has a declaration that workbooks may not have")
	}
	if size = through(in, len(opening), closing); size == 0 {
		return ignored, 0, nil
	}
	s.text, err = s.decode(in[len(opening):size-len(closing)], false)
	return characters, size, err
}

// through gives the size of in up to and including closing, or 0.
func through(in []byte, from int, closing string) int {
	at := bytes.Index(in[from:], []byte(closing))
	if at < 0 {
		return 0
	}
	return from + at + len(closing)
}

func (s *scanner) parseText(in []byte) (found token, size int, err error) {
	if size = bytes.IndexByte(in, '<'); size < 0 {
		if !s.ended {
			return ignored, 0, nil
		}
		size = len(in)
	}
	if len(s.starts) == 0 {
		if len(bytes.Trim(in[:size], " \t\r\n\uFEFF")) > 0 {
			err = errors.New("the part is not XML in UTF-8")
		}
		return ignored, size, err
	}
	s.text, err = s.decode(in[:size], true)
	return characters, size, err
}

// child moves to the next child of the current element, and reports false at that element's end.
func (s *scanner) child() (bool, error) {
	for {
		if found, err := s.next(); err != nil || found != characters {
			return found == startTag && err == nil, err
		}
	}
}

// children calls visit at the start of each child, which it must read to its end.
func (s *scanner) children(visit func() error) error {
	for {
		if more, err := s.child(); !more {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
}

// each is children for those of one name.
func (s *scanner) each(name string, visit func() error) error {
	return s.children(func() error {
		if string(s.name) != name {
			return s.skip()
		}
		return visit()
	})
}

// skip reads to the end of the current element.
func (s *scanner) skip() error {
	for depth := len(s.starts); len(s.starts) >= depth; {
		if _, err := s.next(); err != nil {
			return err
		}
	}
	return nil
}

// appendText reads to the end of the current element, which may hold only text.
func (s *scanner) appendText(out []byte) ([]byte, error) {
	for {
		found, err := s.next()
		switch {
		case err != nil || found == endTag:
			return out, err
		case found == startTag:
			return out, fmt.Errorf("<%.40s> stands inside a value", s.name)
		case len(out)+len(s.text) > maxToken:
			return out, errLongToken
		}
		out = append(out, s.text...)
	}
}

// document calls read at the start of the root element, and then reads on to the end, where the checksum is tested.
func (s *scanner) document(read func() error) error {
	if _, err := s.child(); err != nil {
		return err
	}
	if err := read(); err != nil {
		return err
	}
	_, err := s.next()
	return err
}
