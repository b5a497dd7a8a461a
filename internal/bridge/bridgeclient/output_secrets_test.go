package bridgeclient_test

import (
	"strings"
	"testing"

	"alcove/internal/bridge/bridgeclient"
	"alcove/internal/privacy/mask"
)

func TestOutputHidesWhatLooksLikeASecretWhereverItIsCut(t *testing.T) {
	key := "-----BEGIN " + "PRIVATE KEY-----\n" + strings.Repeat(strings.Repeat("Qx7a", 16)+"\n", 20) + "-----END " + "PRIVATE KEY-----\n"
	for _, times := range []int{1, 50, 300} {
		output := bridgeclient.NewOutput(new(mask.Set), func(string) {})
		for range times {
			output.Add(key + "pass")
			output.Add("word: \x1b[31mQx7-red\x1b[0m\n")
		}
		output.Add("done\n")
		coloured, plain := output.End(900)
		if strings.Contains(coloured+plain, "Qx7") || !strings.HasSuffix(plain, "done\n") || len(plain) > 900 {
			t.Errorf("%d times: %q", times, plain)
		}
	}
}
