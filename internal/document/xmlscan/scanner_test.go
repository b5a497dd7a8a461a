package xmlscan

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"

	"alcove/internal/platform/pace"
)

// scanned lists a document's tags and text, as seen through a first window of the given size.
func scanned(t *testing.T, document string, window int) (string, error) {
	var out strings.Builder
	s := New(t.Context(), new(pace.Pacer), strings.NewReader(document), window)
	for {
		switch token, err := s.Next(); {
		case err != nil || token == End:
			return out.String(), err
		case token == StartTag:
			out.WriteString("<")
			for _, attribute := range s.Attributes {
				out.WriteString(string(attribute.Value) + ",")
			}
		case token == EndTag:
			out.WriteString(">")
		default:
			out.Write(s.Text)
		}
	}
}

// decoded is the same list by encoding/xml.
func decoded(document string) (string, error) {
	var out bytes.Buffer
	decoder, depth := xml.NewDecoder(strings.NewReader(document)), 0
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return out.String(), nil
		} else if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
			out.WriteString("<")
			for _, attribute := range token.Attr {
				out.WriteString(attribute.Value + ",")
			}
		case xml.EndElement:
			depth--
			out.WriteString(">")
		case xml.CharData:
			if depth > 0 {
				out.Write(token)
			}
		}
	}
}

// FuzzScanner holds the scanner to encoding/xml wherever both accept a document, and to itself through any window.
func FuzzScanner(f *testing.F) {
	f.Add("<?xml version='1.0'?>\r\n<w:a xmlns:w='u' b=\"&lt;é\">x&#x41;\r\n<c/><!-- no --><![CDATA[<&>]]></w:a>", uint8(7))
	f.Add("<a><b></a>", uint8(1))
	f.Fuzz(func(t *testing.T, document string, window uint8) {
		got, err := scanned(t, document, len(document)+1)
		if other, otherErr := scanned(t, document, int(window)); (err == nil) != (otherErr == nil) || err == nil && other != got {
			t.Errorf("got %q, %v, but through a small window %q, %v", got, err, other, otherErr)
		}
		if want, wantErr := decoded(document); err == nil && wantErr == nil && got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
