package app_test

import (
	"fmt"
	"os"
	"runtime/pprof"
	"strings"
	"testing"
	"time"
)

// TestMain fails if a core has left a goroutine behind once its pipe has ended.
func TestMain(m *testing.M) {
	status := m.Run()
	left := coreGoroutines()
	for deadline := time.Now().Add(10 * time.Second); left != "" && time.Now().Before(deadline); left = coreGoroutines() {
		time.Sleep(10 * time.Millisecond)
	}
	if left != "" && status == 0 {
		fmt.Print("These goroutines outlived their cores:\n", left)
		status = 1
	}
	os.Exit(status)
}

func coreGoroutines() (left string) {
	var all strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&all, 1) // a Builder cannot fail
	for stack := range strings.SplitAfterSeq(all.String(), "\n\n") {
		if strings.Contains(stack, "alcove/internal/") && !strings.Contains(stack, "coreGoroutines") {
			left += stack
		}
	}
	return left
}
