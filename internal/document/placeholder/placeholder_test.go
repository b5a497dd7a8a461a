package placeholder

import (
	"strings"
	"testing"
)

func TestOnlyDoubleBracesNeedNoColumn(t *testing.T) {
	columns := ColumnsOf([]string{"First name", "Fee"})
	for template, want := range map[string]string{
		"{{ first_name }} {{Other}}":              "FIRST_NAME OTHER",
		"«Fee» <<fee>> {Fee} ${Fee} [FirstName]":  "FEE FEE FEE FEE FIRSTNAME",
		"«Oui» <<a>> {b} ${c} [1] {{ }} {{a\nb}}": "«Oui» <<a>> {b} ${c} [1] {{ }} {{a\nb}}",
		"${{Fee}} [see {{Fee}}] {{{Fee}}}":        "$FEE [see FEE] {FEE}",
	} {
		if got := Fill(template, columns.Find(template), strings.ToUpper); got != want {
			t.Errorf("%q gives %q, want %q", template, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("Dear {{a}}, «a» ${a} [a] <<a>>")
	f.Fuzz(func(t *testing.T, text string) {
		done := 0
		for _, one := range ColumnsOf([]string{"a"}).Find(text) {
			if one.Start < done || one.Name == "" || !strings.Contains(text[one.Start:one.End], one.Name) {
				t.Fatalf("%q has %+v after %d", text, one, done)
			}
			done = one.End
		}
	})
}
