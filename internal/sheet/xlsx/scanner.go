package xlsx

import (
	"fmt"

	"alcove/internal/document/xmlscan"
)

// A scanner walks the elements of one part.
type scanner struct{ xmlscan.Scanner }

// child moves to the next child of the current element, and reports false at that element's end.
func (s *scanner) child() (bool, error) {
	for {
		if found, err := s.Next(); err != nil || found != xmlscan.Characters {
			return found == xmlscan.StartTag && err == nil, err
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
		if string(s.Name) != name {
			return s.skip()
		}
		return visit()
	})
}

// skip reads to the end of the current element.
func (s *scanner) skip() error {
	for depth := s.Depth(); s.Depth() >= depth; {
		if _, err := s.Next(); err != nil {
			return err
		}
	}
	return nil
}

// appendText reads to the end of the current element, which may hold only text.
func (s *scanner) appendText(out []byte) ([]byte, error) {
	for {
		found, err := s.Next()
		switch {
		case err != nil || found == xmlscan.EndTag:
			return out, err
		case found == xmlscan.StartTag:
			return out, fmt.Errorf("<%.40s> stands inside a value", s.Name)
		case len(out)+len(s.Text) > xmlscan.MaxToken:
			return out, xmlscan.ErrLongToken
		}
		out = append(out, s.Text...)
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
	_, err := s.Next()
	return err
}
