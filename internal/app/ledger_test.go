package app_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"alcove/internal/agent/transcript"
	"alcove/internal/automation"
	"alcove/internal/llm"
	"alcove/internal/llm/llmtest"
	"alcove/internal/llm/nethttp"
	"alcove/internal/privacy/egress"
)

// prompts gives the ledger's prompts, oldest first.
func (c *client) prompts() []egress.Request {
	c.t.Helper()
	var page struct{ Requests []egress.Request }
	c.do("ledger.list", nil, &page)
	slices.Reverse(page.Requests)
	return slices.DeleteFunc(page.Requests, func(one egress.Request) bool { return one.Purpose != egress.Prompt })
}

// wantTrueLedger holds each prompt's files against its body, in which each file shows by a text that only it has.
func (c *client) wantTrueLedger(telltales files) {
	c.t.Helper()
	prompts, requests := c.prompts(), c.model.Requests()
	if len(prompts) != len(requests) {
		c.t.Fatalf("the ledger has %d prompts of %d", len(prompts), len(requests))
	}
	for i, request := range requests {
		var want []string
		for name, telltale := range telltales {
			if strings.Contains(request.Body, telltale) {
				want = append(want, name)
			}
		}
		slices.Sort(want)
		if got := prompts[i]; !slices.Equal(got.Files, want) || got.Sent != len(request.Body) || got.Received == 0 || got.Outcome != egress.Done {
			c.t.Errorf("request %d carried %q in %d bytes, and the ledger says %+v", i+1, want, len(request.Body), got)
		}
	}
}

func TestTheLedgerNamesTheFilesThatEachPromptCarried(t *testing.T) {
	contents, telltales := files{"p.png": attachedPNG, "t.csv": "a\ncell-text\n", ".env": "K=1\n"}, files{"p.png": attachedBase64, "t.csv": "cell-text"}
	for name := range strings.FieldsSeq("AGENTS.md attached dir/listed read found missed edited gone old unread") {
		contents[name], telltales[name] = "first\nin "+name+" only\n", "in "+name+" only"
	}
	w := newWorld(t, contents,
		read("read"), llmtest.Call("search", object{"query": "in found"}), edit("missed", "first\nin missed, only", "x"), edit("edited", "first", "1st"),
		llmtest.Call("query", object{"path": "t.csv", "sql": "select * from data"}), llmtest.Call("file", object{"action": "delete", "path": "gone"}),
		gitCall(object{"action": "status"}), gitCall(object{"action": "diff"}), gitCall(object{"action": "show", "rev": "HEAD:old"}), finished)
	w.commitAll()
	w.put(".env", "K=2\n")
	c := w.open("edits")
	c.attach("Look", "attached", "dir", "p.png", "absent")()
	c.wantTrueLedger(telltales)
	wantText(t, fmt.Sprint(c.prompts()[9].Files), "[AGENTS.md attached edited found gone missed old p.png read t.csv]")
}

func TestTheLedgerDropsWhatCompactionRemoved(t *testing.T) {
	w, telltales := newWorld(t, nil), files{}
	for n := range 8 {
		name := fmt.Sprint("f", n)
		w.put(name, wordy(n))
		w.model.Add(read(name))
		telltales[name] = fmt.Sprintf("file %d line", n)
	}
	w.model.Add(finished)
	c := w.open("ask")
	c.do("configure", object{"context": 8192}, nil)
	c.say("Read all")(transcript.Done)
	wantText(t, c.kinds(), "compaction")
	c.wantTrueLedger(telltales)
}

// The guide's requests recall earlier replies, so the ledger may also name a file whose very words a request lacks.
func TestTheLedgerFollowsTheGuide(t *testing.T) {
	c := guided(t, "edits", files{
		"AGENTS.md": "Be brief.\n", "app.ini": "port = 80 ; zebra\n", "sales.csv": "region,amount\nnorthland,5\n", "unread.txt": "Nothing.\n",
	}, finished)
	c.small.Answers("answer", "80.").Quotes("port = 80 ; zebra").Answers("edit", "To: port = 81 ; zebra").Answers("query", "SQL: SELECT region, sum(amount) FROM sales GROUP BY 1")
	c.work("Which port is it?", "answer a question")
	c.work("Set the port to 81", "change an entry")
	c.holds("app.ini", "port = 81 ; zebra\n")
	wantText(t, c.work("What is the total amount by region in sales.csv?", "calculate"), "northland")
	c.do("configure", object{"guidance": "off"}, nil)
	c.say("Thanks")(transcript.Done)
	prompts := c.prompts()
	for i, request := range c.model.Requests() {
		for name, telltale := range (files{"AGENTS.md": "Be brief", "app.ini": "zebra", "sales.csv": "northland"}) {
			if strings.Contains(request.Body, telltale) && !slices.Contains(prompts[i].Files, name) {
				t.Errorf("the ledger has %q, without %s, for %q", prompts[i].Files, name, request.Last().Content)
			}
		}
		wantText(t, fmt.Sprint(prompts[i].Files), "!unread.txt")
	}
}

const remoteURL = "https://model.test/v1"

// standIn answers for remoteURL from a scripted server, so that no request leaves the computer.
type standIn struct{ url string }

func (s standIn) Do(ctx context.Context, request llm.HTTPRequest) (*llm.HTTPResponse, error) {
	request.URL = strings.Replace(request.URL, "https://model.test", strings.TrimSuffix(s.url, "/v1"), 1)
	return nethttp.Transport{}.Do(ctx, request)
}

func TestThisMachineOnlyHoldsMidTurnAndInEveryTab(t *testing.T) {
	w := newWorld(t, files{"a": "a"})
	w.transport = standIn{w.model.URL}
	c, other := w.open("ask"), w.start()
	c.gives("state", nil, `"kind":"machine"`)
	c.gives("configure", object{"baseUrl": remoteURL}, `{"host":"model.test","kind":"host"}`)
	w.model.Add(read("a").Before(func() { _ = other.begin("configure", object{"localOnly": true})(nil) }), finished)
	c.say("Read it")(transcript.Failed)
	if end := c.entries()[3]; end.Cause != llm.CauseLocalOnly || len(w.model.Requests()) != 1 {
		t.Errorf("after %d requests the turn ended with %+v", len(w.model.Requests()), end)
	}
	if got := c.prompts(); len(got) != 2 || got[1].Outcome != egress.Refused || got[1].Sent != 0 || got[1].Files != nil {
		t.Errorf("the ledger holds %+v", got)
	}
	c.gives("configure", object{"model": llmtest.Model}, `"localOnly":true`, `"refused":true`)
	c.refused("models.list", object{"baseUrl": remoteURL}, "This machine only")
	c.refused("ledger.begin", object{"url": remoteURL, "purpose": "download"}, "This machine only")
	c.do("configure", object{"baseUrl": w.model.URL}, nil)
	c.say("Again")(transcript.Done)
}

func TestThisMachineOnlyBlocksAnAutomation(t *testing.T) {
	w := newWorld(t, nil)
	var now atomic.Int64
	w.transport, w.clock = standIn{w.model.URL}, automation.SystemClock()
	now.Store(w.clock.Now())
	w.clock.Now = now.Load
	c := w.open("ask")
	c.do("configure", object{"baseUrl": remoteURL, "localOnly": true}, nil)
	c.do("automations.save", object{"kind": "schedule", "when": "in 20 minutes", "prompt": "Tidy up"}, nil)
	now.Add(3600 * 1000)
	var list struct{ Items []struct{ State, Why string } }
	for len(list.Items) == 0 || list.Items[0].State == "active" {
		c.do("automations.check", nil, nil)
		c.do("automations.list", nil, &list)
	}
	wantText(t, fmt.Sprint(list.Items), "blocked", "This machine only")
	c.gives("ledger.list", nil, `"requests":[]`)
}

func TestThePageRecordsItsOwnRequests(t *testing.T) {
	w := newWorld(t, nil, llmtest.Hang("Let me"))
	c := w.open("ask")
	var begun struct{ ID string }
	c.do("ledger.begin", object{"url": "https://files.test/model.gguf?token=1", "purpose": "download"}, &begun)
	c.gives("ledger.list", nil, `"host":"files.test"`, `"outcome":"open"`, `"project":"One"`, "!gguf", "!token")
	c.refused("ledger.begin", object{"url": "model.gguf", "purpose": "download"}, "whole url")
	c.refused("ledger.end", object{"id": "../settings", "outcome": "done"}, "the id")
	c.do("ledger.end", object{"id": begun.ID, "received": 5 << 30, "outcome": "done"}, nil)
	w.start().gives("ledger.list", nil, `"outcome":"done"`, `"received":5368709120`)
	c.do("ledger.clear", nil, nil)
	c.do("ledger.end", object{"id": begun.ID, "outcome": "done"}, nil)
	c.gives("ledger.list", nil, `"requests":[]`)

	c.listen(func(method string) {
		if method == "delta" {
			c.begin("cancel", nil)
		}
	})
	c.say("Hi")(transcript.Cancelled)
	wantText(t, c.prompts()[0].Outcome, egress.Stopped)
}
