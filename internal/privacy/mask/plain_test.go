package mask

import (
	"strings"
	"testing"
)

func TestAFileThatWasPlainIsMaskedOnceItHoldsASecret(t *testing.T) {
	const value = "correct-horse-battery-9"
	var s Set
	filler := strings.Repeat("plain words\n", shortestPlain)
	note := []byte(filler + value + "\n")
	for range 2 {
		if s.Redact("a.txt", note, false) != nil {
			t.Fatal("plain words were masked")
		}
	}
	for range 2 {
		if s.Redact("a.txt", []byte(filler+`password = "`+value+"\"\n"), false) == nil {
			t.Error("the password was not masked")
		}
	}
	s.Remember(value)
	if strings.Contains(string(s.File("a.txt", note, false)), value) {
		t.Error("a value that was learned since was not masked")
	}
}
