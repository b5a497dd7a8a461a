package splice

import (
	"bytes"
	"testing"
)

func TestChangesKeepTheRest(t *testing.T) {
	root, _ := Root([]byte("<?xml?><!-- <no> -->\n<x:a  k='1>2' n = \"v\"> <x:b/><!-- <x:c> --><x:d>1 &lt; <![CDATA[<2>]]></x:d>\n</x:a>\n"))
	changed := root.Set("n", "").Set("k", "it's").With(root.New("c", "q", "<").WithText("&"), "d").Without("b")
	if want := "<x:a k=\"it's\"> <!-- <x:c> --><x:c q=\"&lt;\">&amp;</x:c><x:d>1 &lt; <![CDATA[<2>]]></x:d>\n</x:a>"; string(changed) != want {
		t.Errorf("got  %s\nwant %s", changed, want)
	}
	if text := root.Child("d").Text(); text != "1 < <2>" || root.Attr("k") != "1>2" {
		t.Errorf("the text is %q, and the attribute %q", text, root.Attr("k"))
	}
}

func FuzzElement(f *testing.F) {
	f.Add([]byte(`<?x?><a count='1' b="2"><b>x<![CDATA[<]]></b><!-- c --><c/></a>`))
	f.Fuzz(func(t *testing.T, document []byte) {
		root, _ := Root(document)
		same := root.MapAll(func(e Element) Element {
			e.Set("b", "'").Set("c", "").Counted().With(e.New("b")).WithText(e.Text()).AppendSet(nil, "b", nil)
			return e
		})
		if !bytes.Equal(WithRoot(document, same), document) {
			t.Errorf("no change gave %q", WithRoot(document, same))
		}
	})
}
