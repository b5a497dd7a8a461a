package module

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"

	"alcove/internal/workspace"
)

type file struct {
	Name string
	Data []byte
}

type sample struct {
	file
	Files   []file
	Rows    [][]string
	ByName  map[string][]byte
	Skipped []byte `json:"-"`
}

var (
	echo  = Func[sample, sample]{Module: "test", Name: "echo"}
	count = Func[int, int]{Module: "test", Name: "count"}

	echoing = Server{echo.Handle(func(_ context.Context, request sample) (sample, error) { return request, nil })}
)

// framed is a Caller whose messages take the way that they take to a worker and back.
type framed struct{ Server }

func (f framed) Call(ctx context.Context, _, function string, request Message) (Message, error) {
	request, err := ParseFrame(frameOf(request))
	if err != nil {
		return nil, err
	}
	return ParseFrame(frameOf(f.Answer(ctx, function, request)))
}

func frameOf(message Message) []byte {
	var frame bytes.Buffer
	_ = message.WriteFrame(&frame) // a buffer takes everything
	return frame.Bytes()
}

func TestValuesCrossUnchangedAndAreLeftAlone(t *testing.T) {
	data := rapid.OneOf(rapid.SliceOf(rapid.Byte()), rapid.SampledFrom([][]byte{nil, {}, {0}}))
	text := rapid.OneOf(rapid.String(), rapid.Just(marker), rapid.Map(data, func(raw []byte) string { return string(raw) }))
	files := rapid.Custom(func(t *rapid.T) file { return file{text.Draw(t, "name"), data.Draw(t, "data")} })
	rapid.Check(t, func(t *rapid.T) {
		sent := sample{
			file: files.Draw(t, "file"), Files: rapid.SliceOf(files).Draw(t, "files"),
			Rows: rapid.SliceOf(rapid.SliceOf(text)).Draw(t, "rows"), ByName: map[string][]byte{"a": data.Draw(t, "mapped")},
		}
		before := fmt.Sprintf("%#v", sent)
		for _, to := range []Caller{echoing, framed{echoing}} {
			if got, err := echo.Call(t.Context(), to, sent); err != nil || !reflect.DeepEqual(got, sent) {
				t.Fatalf("got %#v, %v; want %s", got, err, before)
			}
		}
		if after := fmt.Sprintf("%#v", sent); after != before {
			t.Fatalf("the call changed %s to %s", before, after)
		}
	})
}

func TestBodiesAreNeitherEncodedNorCopied(t *testing.T) {
	body := make([]byte, 1<<20, 2<<20)
	sent := sample{Files: []file{{"a", body}}, Skipped: body}
	got, err := echo.Call(t.Context(), echoing, sent)
	if err != nil || &got.Files[0].Data[0] != &body[0] || got.Skipped != nil {
		t.Fatalf("the body was copied, or a field that JSON leaves out crossed: %v", err)
	}
	if cap(got.Files[0].Data) != len(body) {
		t.Error("an append at one end could write into the memory of the other")
	}
	if message, _ := encode(&sent); message.FrameSize() > len(body)+200 {
		t.Errorf("%d bytes take a frame of %d", len(body), message.FrameSize())
	}
}

func TestErrorsKeepTheirWordsAndKind(t *testing.T) {
	sent := fmt.Errorf("a.txt: %w", errors.Join(workspace.ErrNoAccess, fs.ErrClosed))
	inner := Server{count.Handle(func(context.Context, int) (int, error) { return 7, sent })}
	outer := Server{count.Handle(func(ctx context.Context, n int) (int, error) { return count.Call(ctx, framed{inner}, n) })}
	for _, server := range []Server{inner, outer} {
		n, got := count.Call(t.Context(), framed{server}, 1)
		if n != 0 || got.Error() != sent.Error() || !errors.Is(got, workspace.ErrNoAccess) || !errors.Is(got, fs.ErrClosed) || errors.Is(got, workspace.ErrNotFound) {
			t.Errorf("%v crossed as %d, %#v", sent, n, got)
		}
	}
}

func TestWhatIsNotServedIsRefusedByName(t *testing.T) {
	for want, to := range map[string]Caller{
		`no call named "count"`:   echoing,
		"without the test module": &Local{},
		"no call named":           new(Local).Start(t.Context(), "test", nil),
	} {
		if _, err := count.Call(t.Context(), to, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCancellingStopsOneCallOnly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release, starts := make(chan struct{}), 0
		host := &Local{Shared: map[string]func() Server{"test": func() Server {
			starts++
			return Server{count.Handle(func(ctx context.Context, n int) (int, error) {
				select {
				case <-ctx.Done():
					return 0, errors.New("interrupted")
				case <-release:
					return n, nil
				}
			})}
		}}}
		ctx, cancel := context.WithCancel(t.Context())
		ended := make(chan error)
		for _, ctx := range []context.Context{ctx, t.Context()} {
			go func() {
				_, err := count.Call(ctx, host, 1)
				ended <- err
			}()
		}
		synctest.Wait()
		cancel()
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("the cancelled call gave %v", err)
		}
		close(release)
		if err := <-ended; err != nil || starts != 1 {
			t.Errorf("the other gave %v, after %d starts", err, starts)
		}
		if _, err := count.Call(ctx, nil, 1); !errors.Is(err, context.Canceled) {
			t.Errorf("a call that was cancelled beforehand gave %v", err)
		}
	})
}

func TestProgressGoesToTheCallOrToWhoeverStartedTheModule(t *testing.T) {
	var heard []string
	listening := func(who string) context.Context {
		return WithProgress(t.Context(), func(done, total int) { heard = append(heard, fmt.Sprint(who, done, "/", total)) })
	}
	host := &Local{Private: map[string]func(context.Context, Folders) Server{"test": func(life context.Context, _ Folders) Server {
		return Server{count.Handle(func(ctx context.Context, n int) (int, error) {
			for done := range n {
				Progress(ctx)(done, n)
			}
			Progress(life)(n, n)
			return n, nil
		})}
	}}}
	instance := host.Start(listening("owner "), "test", nil)
	notified := count.Notify(instance, 5)
	_, err := count.Call(listening("call "), instance, 2)
	if want := []string{"owner 5/5", "call 0/2", "call 1/2", "owner 2/2"}; notified != nil || err != nil || !slices.Equal(heard, want) {
		t.Errorf("heard %q, %v, %v; want %q", heard, notified, err, want)
	}
}

func TestAMessageThatIsCutShortOrTooLongIsRefused(t *testing.T) {
	message, _ := encode(&sample{Files: []file{{"a", []byte("one")}, {"\xff", []byte("two")}}})
	frame := frameOf(message)
	frames := [][]byte{frameOf(append(message, []byte("more")))}
	for size := range frame {
		frames = append(frames, frame[:size])
	}
	for _, frame := range frames {
		if parsed, err := ParseFrame(frame); err == nil && decode(parsed, new(sample)) == nil {
			t.Errorf("%q was accepted", frame)
		}
	}
}

func FuzzFrame(f *testing.F) {
	message, _ := encode(&sample{Files: []file{{"\xff", []byte("data")}}, Rows: [][]string{{marker}}})
	f.Add(frameOf(message))
	f.Add([]byte("\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, frame []byte) {
		message, err := ParseFrame(frame)
		if err != nil {
			return
		}
		if again := frameOf(message); !bytes.Equal(again, frame) || message.FrameSize() != len(frame) {
			t.Fatalf("%q was written again as %q", frame, again)
		}
		if err := decode(echoing.Answer(t.Context(), echo.Name, message), new(outcome[sample])); err != nil {
			t.Fatalf("the reply to %q cannot be read: %v", frame, err)
		}
	})
}
