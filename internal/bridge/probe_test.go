package bridge

import (
	"os"
	"testing"
	"testing/synctest"
	"time"
)

func TestAnUnansweredProbeGoesAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, err := placeProbe(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		if text, err := os.ReadFile(p.path); err != nil || string(text) != p.text {
			t.Fatalf("the probe holds %q, %v", text, err)
		}
		time.Sleep(probeLife) // the bubble's clock jumps
		synctest.Wait()
		if _, err := os.Stat(p.path); !os.IsNotExist(err) {
			t.Errorf("the probe is still there: %v", err)
		}
	})
}
