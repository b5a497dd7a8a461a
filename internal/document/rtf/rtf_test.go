package rtf

import (
	"strings"
	"testing"
	"unicode/utf8"
)

const head = `{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}{\f2\fcharset128{\*\falt x}Gothic;}}{\info{\title t}}`

var documents = []struct{ name, body, want string }{
	{"letters", `caf\'e9 \{\u8364?\uc0\u-10179\u-8704 {\f2\'93\'fa\'96\{}\~x\par\emdash`, "café {€😀日本\u00a0x\n—\n"},
	{"looks", `Pay {\strike 500}300, 10\super 2\nosupersub , 50 {\f1 m}g{\deleted  gone}{\v  not}\par`, "Pay ~~500~~300, 10^2, 50 µg\n[Hidden text: not]\n"},
	{"unread groups", `{\*\new a}{\field{\*\fldinst PAGE}{\fldrslt 7}}{\*\shppict{\pict 00ff}}{\nonshppict{\pict\bin2 }}}}`, "7[picture]\n"},
	{"notes", `{\header top}\outlinelevel0 Terms\par\pard a{\footnote\pard b}c`, "# Terms\na[^1]c\n[Header] top\n[^1]: b\n"},
	{"check box", `{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres1}}}{\fldrslt}} yes`, "☒ yes\n"},
	{
		"table", `\trowd\cellx100\cellx200\cellx300\pard\intbl a\cell\cell b\par c\cell\row` +
			`\trowd\cellx205\clvmrg\cellx300\pard\intbl Sum\cell\cell\row\pard after`,
		"| a |  | b<br>c |\n| --- | --- | --- |\n| Sum |  | (merged with above) |\n\nafter\n",
	},
	{"wrapped page", `\fromhtml1{\*\htmltag64 <s>}\htmlrtf{\strike x\htmlrtf0 5\'80\htmlrtf}\htmlrtf0{\*\htmltag72 </s>}3`, "~~5€~~3\n"},
}

func TestDocumentsReadAsShown(t *testing.T) {
	for _, one := range documents {
		if text, err := Text(t.Context(), []byte(head+one.body+"}\x00")); err != nil || string(text.Lines) != one.want {
			t.Errorf("%s gave %q, %v; want %q", one.name, text.Lines, err, one.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for body, want := range map[string]string{
		"cut": "cut off", strings.Repeat("{", 600): "nested", strings.Repeat(`\cell`, maxCells): "too large", `\ansicpg9 \'e9}`: "code page 9",
	} {
		if _, err := Text(t.Context(), []byte(head+body)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s gave %v, want %q", body, err, want)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, one := range documents {
		f.Add(head + one.body + "}")
	}
	f.Fuzz(func(t *testing.T, source string) {
		if text, _ := Text(t.Context(), []byte(source)); !utf8.Valid(text.Lines) || strings.ContainsAny(string(text.Lines), "\x00\r") {
			t.Fatalf("the lines are %q", text.Lines)
		}
	})
}
