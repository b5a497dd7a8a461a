package trigram_test

import (
	"bytes"
	"fmt"
	"regexp/syntax"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"alcove/internal/index/search/trigram"
)

func TestFoldJoinsAllCases(t *testing.T) {
	fold := func(r rune) []byte { return trigram.Fold(nil, []byte(string(r))) }
	for r := range rune(0x20000) {
		folded := fold(r)
		if !bytes.Equal(folded, fold(unicode.SimpleFold(r))) || !bytes.Equal(folded, fold(unicode.ToLower(r))) {
			t.Errorf("the cases of %U fold apart", r)
		}
		if hides := r > unicode.MaxASCII && len(folded) == 1; hides != trigram.HidesASCII([]byte(string(r))) {
			t.Errorf("%U folds to ASCII: %t", r, hides)
		}
	}
}

func TestEightAtATimeEqualsOneAtATime(t *testing.T) {
	letters := rapid.RuneFrom([]rune("aAzZ@`[{\n*é"))
	rapid.Check(t, func(r *rapid.T) {
		data, needle := []byte(rapid.StringOfN(letters, 40, 120, -1).Draw(r, "data")), []byte(rapid.StringOfN(letters, 1, 3, -1).Draw(r, "needle"))
		capitals := func(of []byte) []byte { return []byte(strings.NewReplacer("a", "A", "z", "Z").Replace(string(of))) }
		newlines, ascii := trigram.Measure(data)
		got := fmt.Sprint(trigram.Index(data, needle, false), trigram.Index(data, capitals(needle), true), newlines, ascii, string(trigram.Fold(nil, data)))
		want := fmt.Sprint(bytes.Index(data, needle), bytes.Index(capitals(data), capitals(needle)),
			bytes.Count(data, []byte("\n")), !bytes.ContainsRune(data, 'é'), strings.ToUpper(string(data)))
		if got != want {
			r.Fatalf("got %s, want %s", got, want)
		}
	})
}

func TestNeedlesOfARegexp(t *testing.T) {
	for source, want := range map[string]string{
		`func \w+Handler\(`: "[[Handler(] [func ]]", "reader|render": "[[reader render]]", "colou?r": "[[color colour]]",
		`(get|put)_\d+|\w+ing`: "[[get_ put_ ing]]", "abc|.*": "[]", "(abc)*": "[]",
	} {
		tree, err := syntax.Parse(source, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		if plan, _ := trigram.Required(tree); fmt.Sprint(plan.Needles()) != want {
			t.Errorf("%s: got %v, want %s", source, plan.Needles(), want)
		}
	}
}

func TestOnlyTheBlockWithAWordIsVisited(t *testing.T) {
	hay := strings.Repeat("some hay\n", 5000)
	text := []byte(hay + "a Needle\n" + hay)
	signature, err := new(trigram.Signer).Sign(text, nil, func() error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	var lines []int
	signature.Blocks(text, trigram.Literal("needle"), func(block trigram.Block) bool {
		before, _, _ := bytes.Cut(block.Text, []byte("Needle"))
		lines = append(lines, block.Line+bytes.Count(before, []byte("\n")))
		return true
	})
	if fmt.Sprint(lines) != "[5001]" || signature.Admits(trigram.Literal("thimble")) {
		t.Errorf("visited %v", lines)
	}
}
