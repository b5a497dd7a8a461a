package guide

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"alcove/internal/agent/guide/guidetest"
)

func packageSource(t *testing.T) (source string) {
	t.Helper()
	names, _ := filepath.Glob("*.go") // the pattern is well formed
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(name, "_test.go") {
			source += string(content)
		}
	}
	return source
}

func TestEachFileOfExamplesIsWholeAndUsed(t *testing.T) {
	source := packageSource(t)
	for name := range guidetest.Examples(t) {
		l := lessonFor(name)
		if l.system == "" || strings.Contains(l.system, "\n--- ") || !strings.Contains(source, `"`+name+`"`) {
			t.Errorf("%s lacks its instructions or a use", name)
		}
		for _, turn := range l.turns {
			if turn.Text == "" || strings.Contains("\n"+turn.Text, "\n--- ") {
				t.Errorf("%s has the malformed turn %q", name, turn.Text)
			}
		}
	}
}

func TestTheExamplesChooseKindsThatExist(t *testing.T) {
	for _, turn := range lessonFor("kind").turns {
		if label, chosen := strings.CutPrefix(turn.Text, "Kind: "); chosen && label != leaveAlone && kindOf(label).labels == "" {
			t.Errorf("no kind has the label %q", label)
		}
	}
}

func TestEachPhraseIsUsedAndInEveryLanguage(t *testing.T) {
	source := packageSource(t)
	for order := range fileOrders {
		source += `"The ` + order + `:"`
	}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(phrases), "\n\n") {
		sentence := firstLine(paragraph)
		if !strings.Contains(source, `"`+sentence+`"`) {
			t.Errorf("the code no longer says %q", sentence)
		}
		for _, language := range []string{"German", "French", "Spanish", "Italian"} {
			if strings.Count(paragraph, "\n"+language+": ") != 1 {
				t.Errorf("%q must have one line of %s", sentence, language)
			}
		}
	}
}
