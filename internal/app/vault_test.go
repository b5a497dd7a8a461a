package app_test

import (
	"bytes"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"alcove/internal/agent/guide/guidetest"
	"alcove/internal/agent/transcript"
	"alcove/internal/app/events"
	"alcove/internal/automation"
	"alcove/internal/llm/llmtest"
)

// Any part of the planted value has planted in it. Its mixed case is in no random id.
const (
	planted      = "Zq"
	plantedValue = "Zq1Zq2Zq3Zq4Zq5Zq6Zq7Zq8Zq9Zq"
	marker       = "[secret:Deploy]"
	serverKey    = "sk-canary-0123456789"
)

var vaultPassword = object{"password": "correct horse"}

func (c *client) plant() {
	c.t.Helper()
	c.do("vault.create", vaultPassword, nil)
	c.do("vault.add", object{"name": "Deploy", "value": plantedValue}, nil)
}

// wantNowhere looks in every request, and in all that is stored under the prefixes.
func (w *world) wantNowhere(part string, prefixes ...string) {
	w.t.Helper()
	for _, request := range w.model.Requests() {
		wantText(w.t, request.Body, "!"+part)
	}
	for _, prefix := range prefixes {
		values, err := w.store.Values(w.t.Context(), prefix)
		w.must(err)
		for _, value := range values {
			if at := bytes.Index(value, []byte(part)); at >= 0 {
				w.t.Errorf("%s is stored: %.200s", part, value[max(at-100, 0):])
			}
		}
	}
}

func gitCall(args object) llmtest.Step { return llmtest.Call("git", args) }

func TestAPlantedSecretIsNeitherStoredNorSent(t *testing.T) {
	long := "find " + strings.Repeat(plantedValue+" ", 1500) + "end\n"
	w := newWorld(t, files{
		"AGENTS.md": long, "a.txt": "token=" + plantedValue + "\nkey=" + serverKey + "\n", "long.txt": long, "t.csv": "name,n\n" + plantedValue + ",1\n",
	},
		read("a.txt"), read("long.txt"), llmtest.Call("search", object{"query": "find"}), llmtest.Call("search", object{"query": "end"}),
		edit("a.txt", "tokens=", "x"), gitCall(object{"action": "show"}), gitCall(object{"action": "show", "rev": "HEAD:long.txt"}),
		llmtest.Call("chart", object{"path": "t.csv", "sql": "select * from data", "kind": "bar"}), finished)
	w.commitAll()
	w.clock = automation.SystemClock()
	c := w.open("edits")
	c.do("configure", object{"apiKey": serverKey, "context": 1 << 20}, nil)
	c.plant()
	c.do("vault.lock", nil, nil)
	c.do("notes.save", object{"text": plantedValue}, nil)
	c.do("automations.save", object{"kind": "schedule", "when": "in 1 hour", "reminder": plantedValue}, nil)
	c.attach("Is "+plantedValue+" here?", "a.txt", "t.csv")()
	w.told(2, "token="+marker, "key=[secret:API key]")
	w.told(9, "chart", marker)
	c.do("conversation.rename", object{"id": c.entries()[0].Conversation, "title": plantedValue}, nil)
	c.gives("tool", object{"name": "read", "args": at("a.txt")}, marker, "!"+planted)
	c.gives("conversation.entries", nil, "!"+planted)
	w.wantNowhere(planted, "conversations/", "notes/", "automations/", "ledger/")
	for _, part := range []string{plantedValue, serverKey, "correct horse"} {
		w.wantNowhere(part, "")
	}
}

func TestWhatBecomesASecretIsNoLongerSent(t *testing.T) {
	w := newWorld(t, files{"a.txt": plantedValue}, read("a.txt"), finished, finished)
	c := w.open("ask")
	c.say("Read it")(transcript.Done)
	c.plant()
	c.do("vault.add", object{"name": "Login", "value": "user"}, nil)
	c.say("Again")(transcript.Done)
	wantText(t, w.model.Requests()[2].Body, marker, "!"+planted, `"role":"user"`)
}

func TestAMarkerIsNeverWrittenOverItsValue(t *testing.T) {
	w := newWorld(t, files{"a.ini": "port=1\ntoken=" + plantedValue + "\n", "doc.md": "See " + marker + ".\n", "t.csv": "a\n1\n"},
		read("a.ini"), write("a.ini", "port=2\ntoken=***\n"), write("a.ini", "port=3\ntoken="+marker+"\n"),
		edit("a.ini", "port=3\ntoken="+marker, "port=2\ntoken="+marker), write("b.ini", marker), edit("doc.md", "See", "Mind"),
		llmtest.Call("query", object{"path": "t.csv", "sql": "select '" + marker + "'", "save": "u.csv"}), finished)
	c := w.open("edits")
	c.plant()
	c.say("Set the port")(transcript.Done)
	w.told(3, "nothing was changed", marker+" would be lost")
	for _, request := range []int{6, 8} {
		w.told(request, "nothing was changed", "kept only in the file")
	}
	w.holds("a.ini", "port=2\ntoken="+plantedValue+"\n")
	w.holds("b.ini", absent)
	w.holds("u.csv", absent)
	w.holds("doc.md", "Mind "+marker+".\n")
	w.wantNowhere(planted, "conversations/")
}

func TestAGuidedModelEditsAroundASecret(t *testing.T) {
	c := guided(t, "edits", files{"a.ini": "port=1\ntoken=" + plantedValue + "\n"}, textCall("secrets", "{}"))
	c.plant()
	c.small.Answers("rewrite", block("port=2\ntoken="+marker+"\n")).Answers("answer", "One.")
	c.work("Set the port to 2 in a.ini", "fix code")
	c.holds("a.ini", "port=2\ntoken="+plantedValue+"\n")
	c.small.Kinds("secrets")
	asked := c.say("What is in my vault?")
	c.answer("once", "")
	asked(transcript.Done)
	wantText(t, c.small.Asked(guidetest.Other)[0].Grammar, "secrets")
	c.wantNowhere(planted, "conversations/")
}

func TestATableHidesASecretOnlyFromTheModel(t *testing.T) {
	const value = "Zq_Zq*Zq" // Markdown would escape it
	c := guided(t, "edits", files{"sales.csv": "region,amount\n" + value + ",5\nwest,1\n"})
	c.small.Answers("query", "SQL: SELECT region, sum(amount) FROM data GROUP BY 1")
	c.do("vault.create", vaultPassword, nil)
	c.do("vault.add", object{"name": "Deploy", "value": value}, nil)
	wantText(t, c.say("What is the total amount by region in sales.csv?")(transcript.Done).Text, "secret:Deploy")
	c.wantNowhere(planted, "conversations/")
	c.gives("sheet.rows", object{"path": "sales.csv", "count": 2}, value)
	c.do("tool", object{"name": "query", "args": object{"path": "sales.csv", "sql": "select region from data limit 1", "save": "copy.csv"}}, nil)
	c.holds("copy.csv", "region\n"+value+"\n")
}

func TestTheModelLearnsOnlyNames(t *testing.T) {
	w := newWorld(t, nil, finished, llmtest.Call("secrets", object{}), finished, finished)
	c := w.open("all")
	c.do("vault.create", vaultPassword, nil)
	c.say("Empty")(transcript.Done)
	c.do("vault.add", object{"name": "Deploy", "value": plantedValue}, nil)
	asked := c.say("Open")
	wantText(t, c.answer("once", "").Why, "use the vault")
	asked(transcript.Done)
	w.told(3, "1 secret: Deploy")
	c.do("vault.lock", nil, nil)
	c.say("Locked")(transcript.Done)
	var offered []bool
	for _, request := range w.model.Requests() {
		offered = append(offered, request.Tools[len(request.Tools)-1].Function.Name == "secrets")
	}
	wantText(t, fmt.Sprint(offered), "[false true true false]")
	w.wantNowhere(planted)
}

func (c *client) wantKey(method string, params any, vault, name string) {
	c.t.Helper()
	var state events.State
	if c.do(method, params, &state); state.Vault.Status != vault || state.KeyName != name || state.HasKey != (name != "") {
		c.t.Fatalf("after %s the vault is %s and the key %q (%v), want %s and %q", method, state.Vault.Status, state.KeyName, state.HasKey, vault, name)
	}
}

func TestAReleasedKeyLastsUntilTheUserLocks(t *testing.T) {
	w := newWorld(t, files{"a": "a"}, finished)
	w.model.RequireKey(serverKey)
	var now atomic.Int64
	w.clock = automation.SystemClock()
	now.Store(w.clock.Now())
	w.clock.Now = now.Load
	c := w.open("ask")
	c.wantKey("state", nil, "none", "")
	c.wantKey("vault.create", vaultPassword, "open", "")
	c.do("vault.add", object{"name": "Server", "value": serverKey, "host": w.model.URL}, nil)
	c.wantKey("vault.useKey", object{"name": "server"}, "open", "Server")
	now.Add(3 * 3600 * 1000)
	c.wantKey("vault.check", nil, "locked", "Server")
	c.refused("vault.reveal", object{"name": "Server"}, "locked")
	c.say("Still there?")(transcript.Done)

	c = w.open("ask")
	c.wantKey("state", nil, "locked", "")
	c.refused("vault.unlock", object{"password": "wrong horse"}, "password")
	c.wantKey("vault.unlock", vaultPassword, "open", "Server")
	w.model.Add(read("a").Before(func() { _ = c.begin("vault.lock", nil)(nil) }), finished)
	wantText(t, c.say("Lock meanwhile")(transcript.Failed).Text, "took back")
	if c.wantKey("state", nil, "locked", ""); len(w.model.Requests()) != 2 {
		t.Errorf("there were %d requests", len(w.model.Requests()))
	}

	c.wantKey("vault.unlock", vaultPassword, "open", "Server")
	c.wantKey("configure", object{"baseUrl": llmtest.Start(t).URL}, "open", "")
	c.refused("vault.useKey", object{"name": "Server"}, "was saved for")
	c.do("configure", object{"baseUrl": w.model.URL}, nil)
	c.wantKey("vault.useKey", object{"name": "Server"}, "open", "Server")
	c.wantKey("vault.erase", nil, "none", "")
	w.wantNowhere(serverKey, "")
}

func TestAPlaceholderKeyIsNotMasked(t *testing.T) {
	c := newWorld(t, files{"a": "ollama serve"}).open("ask")
	c.do("configure", object{"apiKey": "ollama"}, nil)
	c.gives("tool", object{"name": "read", "args": at("a")}, "ollama serve")
}
