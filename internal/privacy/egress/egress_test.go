package egress_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"alcove/internal/llm"
	"alcove/internal/platform/store"
	"alcove/internal/privacy/egress"
	"alcove/internal/privacy/mask"
)

type transport func(context.Context, llm.HTTPRequest) (*llm.HTTPResponse, error)

func (f transport) Do(ctx context.Context, request llm.HTTPRequest) (*llm.HTTPResponse, error) {
	return f(ctx, request)
}

func newExit(state store.Store, carry transport) *egress.Exit {
	return &egress.Exit{
		Ledger:    &egress.Ledger{Store: state, Now: time.Now, Changed: func() {}},
		Transport: carry, LocalOnly: func() bool { return false }, Project: func() string { return "One" },
	}
}

func all(t *testing.T, ledger *egress.Ledger) (requests []egress.Request) {
	t.Helper()
	for before := ""; ; before = requests[len(requests)-1].ID {
		page, more, err := ledger.List(t.Context(), before)
		if err != nil {
			t.Fatal(err)
		}
		if requests = append(requests, page...); !more {
			return requests
		}
	}
}

func allow() error { return nil }

func TestIsLoopback(t *testing.T) {
	for want, hosts := range map[bool]string{
		true: "localhost LOCALHOST:8080 a.b.localhost:1 127.0.0.1 127.255.3.4:80 [::1] [::1]:11434 example.com@localhost",
		false: `localhost.example.com 127.0.0.1.example.com localhost@example.com localhost:80@example.com notlocalhost 127.0.0.256 127.0.0.09 ` +
			`127.0.0.com 0127.0.0.1 128.0.0.1 0.0.0.0 [::2] [::1:1] example.com/.localhost example.com#.localhost example.com\.localhost`,
	} {
		for host := range strings.FieldsSeq(hosts) {
			if egress.IsLoopback("http://"+host+"/v1") != want {
				t.Errorf("%s: want %v", host, want)
			}
		}
	}
}

func TestARequestIsOnRecordBeforeItLeaves(t *testing.T) {
	state := store.NewMemory()
	var exit *egress.Exit
	exit = newExit(state, func(context.Context, llm.HTTPRequest) (*llm.HTTPResponse, error) {
		if got := all(t, exit.Ledger); len(got) != 1 || got[0].Outcome != egress.Open {
			t.Errorf("the ledger holds %+v", got)
		}
		return &llm.HTTPResponse{Status: 200, Body: io.NopCloser(strings.NewReader("hello"))}, nil
	})
	var files []string
	for n := range 500 {
		files = append(files, fmt.Sprint(n/2))
	}
	response, err := exit.To("https://model.test/v1", allow).Do(egress.Carrying(t.Context(), files), llm.HTTPRequest{
		URL: "https://model.test/canary?canary", Header: map[string]string{"Key": "canary"}, Body: []byte(`{"messages":"canary"}`),
	})
	if err != nil {
		t.Fatal(err)
	}
	_, _ = io.ReadAll(response.Body)
	_ = response.Body.Close()
	got := all(t, exit.Ledger)[0]
	if line := fmt.Sprintln(got.Host, got.Purpose, got.Sent, got.Received, got.Outcome, got.Project, len(got.Files), got.MoreFiles); line != "model.test prompt 21 5 done One 200 50\n" {
		t.Error(line)
	}
	if stored, _ := state.Values(t.Context(), ""); strings.Contains(string(stored[0]), "canary") || !strings.HasPrefix(string(stored[0]), `{"v":1,`) {
		t.Errorf("stored %s", stored)
	}
}

func TestAPromptOfTheResponsesAPIIsMaskedAndRecorded(t *testing.T) {
	const body = `{"input":[{"encrypted_content":"AcanaryA"},{"image_url":"data:AcanaryA"},{"call_id":"canary","output":"%s"}]}`
	exit := newExit(store.NewMemory(), func(_ context.Context, request llm.HTTPRequest) (*llm.HTTPResponse, error) {
		if string(request.Body) != fmt.Sprintf(body, "[secret:X]") {
			t.Errorf("%s left", request.Body)
		}
		return nil, llm.ErrUnreachable
	})
	exit.Masks = &mask.Set{}
	exit.Masking = func(context.Context) error {
		exit.Masks.Add("X", "canary")
		return nil
	}
	request := llm.HTTPRequest{URL: "https://model.test/v1/responses", Body: fmt.Appendf(nil, body, "canary")}
	_, _ = exit.To("https://model.test/v1", allow).Do(egress.Carrying(t.Context(), []string{"a.txt"}), request)
	if got := all(t, exit.Ledger)[0]; got.Purpose != egress.Prompt || len(got.Files) != 1 {
		t.Errorf("the ledger holds %+v", got)
	}
}

type fullStore struct{ store.Store }

func (fullStore) Put(context.Context, string, []byte) error { return store.ErrFull }

func TestWhatIsRefusedNeverLeaves(t *testing.T) {
	exit := newExit(store.NewMemory(), func(_ context.Context, request llm.HTTPRequest) (*llm.HTTPResponse, error) {
		t.Errorf("%s left", request.URL)
		return nil, llm.ErrUnreachable
	})
	route := exit.To("https://model.test/v1", allow)
	refuses := func(url, cause string) {
		t.Helper()
		_, err := route.Do(t.Context(), llm.HTTPRequest{URL: url})
		if failure, ok := errors.AsType[*llm.Error](err); !ok || failure.Cause != cause || failure.Retryable() {
			t.Errorf("%s gave %v", url, err)
		}
	}
	for _, url := range []string{"http://model.test/", "https://model.test:8/", "https://model.test.other.test/", "https://model.test@other.test/", "tab:/v1", ""} {
		refuses(url, llm.CauseAddress)
	}
	exit.LocalOnly = func() bool { return true }
	refuses("https://model.test/v1/models", llm.CauseLocalOnly)
	if got := all(t, exit.Ledger); len(got) != 7 || got[0].Outcome != egress.Refused {
		t.Errorf("the ledger holds %+v", got)
	}
	exit.LocalOnly, exit.Ledger.Store = func() bool { return false }, fullStore{exit.Ledger.Store}
	refuses("https://model.test/v1/models", llm.CauseServer)
}

func TestTheModelInTheTabMakesNoRequest(t *testing.T) {
	exit := newExit(store.NewMemory(), func(context.Context, llm.HTTPRequest) (*llm.HTTPResponse, error) { return &llm.HTTPResponse{}, nil })
	exit.LocalOnly = func() bool { return true }
	if _, err := exit.To("tab:/v1", allow).Do(t.Context(), llm.HTTPRequest{URL: "tab:/v1/models"}); err != nil || len(all(t, exit.Ledger)) > 0 {
		t.Errorf("gave %v and %+v", err, all(t, exit.Ledger))
	}
}

func TestTwoTabsShareTheNewestRequests(t *testing.T) {
	state := store.NewMemory()
	tabs := []*egress.Exit{newExit(state, nil), newExit(state, nil)}
	begin := func(tab *egress.Exit, host string, count int) {
		for range count {
			if _, err := tab.Begin(t.Context(), "http://"+host, egress.Request{}); err != nil {
				t.Error(err)
			}
		}
	}
	var both sync.WaitGroup
	for _, tab := range tabs {
		both.Go(func() { begin(tab, "old.test", 150) })
	}
	if both.Wait(); len(all(t, tabs[0].Ledger)) != 300 {
		t.Errorf("%d of 300 requests are left", len(all(t, tabs[0].Ledger)))
	}
	tabs[1].Ledger.Now = func() time.Time { return time.Unix(0, 0) }
	begin(tabs[1], "new.test", 1999)
	if got := all(t, tabs[0].Ledger); len(got) != 2000 || got[1998].Host != "new.test" || got[1999].Host != "old.test" {
		t.Errorf("%d requests are left, the oldest to %s", len(got), got[len(got)-1].Host)
	}
}
