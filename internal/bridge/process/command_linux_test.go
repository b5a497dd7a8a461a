package process

import (
	"bufio"
	"context"
	"crypto/rand"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/sandbox"
)

// TestMain lets the test binary play a bridge that is about to be killed.
func TestMain(m *testing.M) {
	if line := os.Getenv("DOOMED_LINE"); line != "" {
		spec := Spec{Line: line}
		if dir := os.Getenv("DOOMED_BOX"); dir != "" {
			spec.Box, _ = sandbox.New(sandbox.Options{Dir: dir})
		}
		_, _ = Run(context.Background(), spec, func(text string) { os.Stdout.WriteString(text) })
		return
	}
	os.Exit(m.Run())
}

func eachWay(t *testing.T, test func(*testing.T, Spec)) {
	t.Setenv("HOME", t.TempDir())
	t.Run("bare", func(t *testing.T) { test(t, Spec{Dir: t.TempDir()}) })
	t.Run("confined", func(t *testing.T) {
		dir := t.TempDir()
		box, err := sandbox.New(sandbox.Options{Dir: dir})
		if err != nil {
			t.Fatal(err)
		}
		defer box.Close()
		test(t, Spec{Dir: dir, Box: box})
	})
}

func run(t *testing.T, spec Spec, line string) (bridgeapi.Exit, string) {
	t.Helper()
	var output strings.Builder
	spec.Line = line
	exit, err := Run(t.Context(), spec, func(text string) { output.WriteString(text) })
	if err != nil {
		t.Fatal(err)
	}
	return exit, output.String()
}

// marked counts the processes that have a mark in their arguments.
func marked(mark string) (count int) {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if args, _ := os.ReadFile(file); strings.Contains(string(args), mark) {
			count++
		}
	}
	return count
}

// lingerers starts a background child, one in a session of its own and a double fork, and then prints.
func lingerers(mark string) string {
	sleeper := `bash -c 'touch $0; exec -a ` + mark + ` sleep 300'`
	return sleeper + " a & setsid " + sleeper + " b & (setsid env -i " + sleeper + " c &); " +
		"until [ -e a -a -e b -a -e c ]; do sleep 0.01; done; rm a b c; echo ready; "
}

func TestStreamsStatusAndEnvironment(t *testing.T) {
	t.Setenv("ALCOVE_API_KEY", "ours")
	t.Setenv("BASH_FUNC_cat%%", "() { echo replaced; }")
	eachWay(t, func(t *testing.T, spec Spec) {
		spec.Env = map[string]string{"MY_TOKEN": "a b\n'c"}
		exit, output := run(t, spec, `echo 1; echo 2 >&2; cat; echo "$ALCOVE_API_KEY|$FORCE_COLOR|$MY_TOKEN|$PWD"; printf '\303'; exit 3`)
		if want := "1\n2\n|1|a b\n'c|" + spec.Dir + "\n\uFFFD"; exit.Status != 3 || exit.Killed != "" || output != want {
			t.Errorf("got %+v, %q; want %q", exit, output, want)
		}
		for line, status := range map[string]int{"kill -9 $$": 137, "-x": 127, "[ -e /dev/fd/3 -o -e /dev/fd/4 ]": 1} {
			if exit, output := run(t, spec, line); exit.Status != status {
				t.Errorf("%s: %+v, %q", line, exit, output)
			}
		}
	})
}

func TestNoEndingLeavesAProcess(t *testing.T) {
	eachWay(t, func(t *testing.T, spec Spec) {
		for killed, rest := range map[string]string{"": "true", bridgeapi.Cancelled: "wait", bridgeapi.TooMuch: "yes", bridgeapi.TimedOut: "wait"} {
			mark, size := rand.Text(), 0
			spec.Line, spec.Timeout = lingerers(mark)+rest, 0
			if killed == bridgeapi.TimedOut {
				spec.Timeout = 400 * time.Millisecond
			}
			ctx, stop := context.WithCancel(t.Context())
			exit, err := Run(ctx, spec, func(text string) {
				if size += len(text); killed == bridgeapi.Cancelled {
					stop()
				}
			})
			stop()
			if left := marked(mark); err != nil || exit.Killed != killed || left > 0 || (size == MaxOutput) != (killed == bridgeapi.TooMuch) {
				t.Errorf("ending %q: %+v, %v, %d bytes, %d processes left", killed, exit, err, size, left)
			}
		}
	})
}

func TestNothingOutlivesAKilledBridge(t *testing.T) {
	eachWay(t, func(t *testing.T, spec Spec) {
		mark := rand.Text()
		bridge := exec.Command("/proc/self/exe")
		bridge.Dir, bridge.Env = spec.Dir, append(os.Environ(), "TMPDIR="+t.TempDir(), "DOOMED_LINE="+lingerers(mark)+"wait")
		if spec.Box != nil {
			bridge.Env = append(bridge.Env, "DOOMED_BOX="+spec.Dir)
		}
		output, _ := bridge.StdoutPipe()
		if err := bridge.Start(); err != nil {
			t.Fatal(err)
		}
		line, _ := bufio.NewReader(output).ReadString('\n')
		_ = bridge.Process.Kill()
		_ = bridge.Wait()
		if line != "ready\n" {
			t.Fatalf("the command printed %q", line)
		}
		for limit := time.Now().Add(20 * time.Second); marked(mark) > 0; time.Sleep(5 * time.Millisecond) {
			if time.Now().After(limit) {
				t.Fatal("processes are left")
			}
		}
		for limit := time.Now().Add(20 * time.Second); ; time.Sleep(5 * time.Millisecond) {
			if left, _ := os.ReadDir(spec.Dir); len(left) == 0 {
				return
			} else if time.Now().After(limit) {
				t.Fatalf("the project is left with %v", left)
			}
		}
	})
}

func TestServerTalksKeepsSecretsAndIsClosed(t *testing.T) {
	eachWay(t, func(t *testing.T, spec Spec) {
		mark, secret := rand.Text(), rand.Text()
		spec.Env = map[string]string{"KEY": secret}
		server, err := Start(t.Context(), []string{"sh", "-c", lingerers(mark) + `read x; seq 5000 >&2; echo "$x $KEY"; wait`}, spec)
		if err != nil {
			t.Fatal(err)
		}
		defer server.Close()
		_, _ = io.WriteString(server.Stdin, "hello\n")
		want := "ready\nhello " + secret + "\n"
		got := make([]byte, len(want))
		if _, err := io.ReadFull(server.Stdout, got); string(got) != want {
			t.Fatalf("got %q, %v, %s", got, err, server.Stderr())
		}
		if marked(mark) < 3 || marked(secret) > 0 {
			t.Errorf("%d processes run, and %d show the secret", marked(mark), marked(secret))
		}
		server.Close()
		if tail := server.Stderr(); marked(mark) > 0 || len(tail) != tailSize || !strings.HasSuffix(tail, "\n5000\n") {
			t.Errorf("%d processes are left, and the tail is %q", marked(mark), tail)
		}

		missing, err := Start(t.Context(), []string{"no-such-server"}, spec)
		if err != nil {
			t.Fatal(err)
		}
		defer missing.Close()
		if missing.Status() == 0 || !strings.Contains(missing.Stderr(), "no-such-server") {
			t.Errorf("a missing program says %q", missing.Stderr())
		}
	})
}

func TestBadSpecsAreRefused(t *testing.T) {
	for want, spec := range map[string]Spec{
		"empty":        {Line: " "},
		"NUL":          {Line: "a\x00"},
		"script":       {Line: strings.Repeat("a", MaxLine+1)},
		"timeout":      {Line: "true", Timeout: time.Hour},
		"still exists": {Line: "true", Dir: filepath.Join(t.TempDir(), "gone")},
		"environment":  {Line: "true", Env: map[string]string{"A": "b\x00--bind"}},
	} {
		if _, err := Run(t.Context(), spec, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a word of %q", err, want)
		}
	}
}
