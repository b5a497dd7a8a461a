package search_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"alcove/internal/index/search"
	"alcove/internal/index/statcache"
	"alcove/internal/privacy/mask"
)

func TestSecretsStayMaskedOnceFilesHaveBeenJudgedAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := agedFolder(t, map[string]string{
			"first.txt":  "start\n",
			"config.yml": "password: tr0ub4dor-x9\n" + strings.Repeat("filler\n", 3000) + "marked tr0ub4dor-x9\n",
			"known.txt":  "marked vault-value\n",
			"lines.txt":  "marked abc\ndef\n",
		})
		p, masks := search.New(statcache.New(folder), search.Options{}), new(mask.Set)
		shown := func(text string) string {
			found, err := p.Find(t.Context(), search.Query{Text: text, Masks: masks})
			check(t, err)
			return fmt.Sprint(found.Matches)
		}
		shown("start")
		time.Sleep(time.Minute)
		masks.Add("ONE", "vault-value")
		if got := shown("marked"); strings.Contains(got, "tr0ub") || !strings.Contains(got, "marked [secret:ONE]") {
			t.Errorf("got %s", got)
		}
		masks.Add("TWO", "abc\ndef")
		if got := shown("marked"); strings.Contains(got, "marked abc") {
			t.Errorf("got %s", got)
		}
		time.Sleep(time.Minute)
	})
}
