package formula

import "testing"

func TestCopy(t *testing.T) {
	for text, want := range map[string]string{
		`A1+$A1+A$1+$A$1`: `B3+$A3+B$1+$A$1`, `SUM(A:A,1:1)&"A1"`: `SUM(B:B,3:3)&"A1"`, `LOG10(A1)+'A1'!A1+Jan:Dec!A1`: `LOG10(B3)+'A1'!B3+Jan:Dec!B3`,
		`T[[#This Row],[A1]]+Q1_2024+1E5`: `T[[#This Row],[A1]]+Q1_2024+1E5`, `[1]S!A1:B2`: `[1]S!B3:C4`,
	} {
		if got, err := Copy(text, 2, 1); got != want {
			t.Errorf("%s gives %s (%v), want %s", text, got, err, want)
		}
	}
}

type anyName struct{}

func (anyName) Sheet(name string) (string, error)    { return name, nil }
func (anyName) HasName(string) bool                  { return true }
func (anyName) Table(ref TableRef) (TableRef, error) { return ref, nil }
func (anyName) HasMacros() bool                      { return false }

func TestStoreSpellsAsAFileDoes(t *testing.T) {
	for typed, want := range map[string]string{
		`sum(a1:b2)`: `SUM(A1:B2)`, `ifna(a1,true)`: `_xlfn.IFNA(A1,TRUE)`, `T[@Price]`: `T[[#This Row],[Price]]`,
		`LET(x,1,x+1)`: `_xlfn.LET(_xlpm.x,1,_xlpm.x+1)`, `'Plan'!A1+'My plan'!A1`: `Plan!A1+'My plan'!A1`,
	} {
		if got, err := Store(typed, anyName{}); got.Text != want {
			t.Errorf("%s gives %s (%v), want %s", typed, got.Text, err, want)
		}
	}
}

func FuzzFormula(f *testing.F) {
	for _, seed := range []string{`SUM('a b'!$A$1:B2,{1,-2;"x",#N/A})%`, `T[[#All],[a]:[b]] A:A`, `LAMBDA(x,x)(1)`, `IF(,"""",[1]S!n)`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if tokens, err := Tokens(text); err == nil && Join(tokens) != text {
			t.Errorf("its tokens spell %q", Join(tokens))
		}
		if stored, err := Store(text, anyName{}); err == nil {
			if _, err := Tokens(stored.Text); err != nil {
				t.Errorf("it is stored as %q, which cannot be read: %v", stored.Text, err)
			}
		}
	})
}
