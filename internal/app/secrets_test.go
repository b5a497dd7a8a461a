package app_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"alcove/internal/agent/transcript"
	"alcove/internal/app/calls"
	"alcove/internal/llm/llmtest"
	"alcove/internal/sheet/sheettest"
)

// Every secret here has the canary in it. Keys are put together so that no scanner takes this file for a leak.
const canary = "Qx7"

var tagged = regexp.MustCompile(`\[secret:#\w+\]`)

func privateKey() string {
	var lines []string
	for i := range 8 {
		lines = append(lines, strings.Repeat(canary+string(rune('a'+i)), 16))
	}
	return "-----BEGIN " + "PRIVATE KEY-----\n" + strings.Join(lines, "\n") + "\n-----END " + "PRIVATE KEY-----\n"
}

func (c *client) tool(name string, args object) (result calls.ToolResult) {
	c.t.Helper()
	c.do("tool", object{"name": name, "args": args}, &result)
	return result
}

func query(path, sql string) llmtest.Step {
	return llmtest.Call("query", object{"path": path, "sql": sql})
}

func TestNoToolShowsASecretThatItsContentGivesAway(t *testing.T) {
	token := "gh" + "p_" + strings.Repeat(canary+"k", 9)
	search := func(text string) llmtest.Step { return llmtest.Call("search", object{"query": text}) }
	w := newWorld(t, files{
		"AGENTS.md": "Deploy with password: " + canary + "-agents\n", "notes.txt": "backup\n" + privateKey(),
		"app.min.js": strings.Repeat(`f("`+token+`");`, 2000), "config.yaml": "port: 80\npassword: " + canary + "-yaml\n",
		"users.csv": "user,password\nann," + canary + "-ann\nbob," + canary + "-ann\n",
		"keys.xlsx": string(sheettest.XLSX(sheettest.Sheet{Name: "Keys", Rows: [][]any{{"site", "Password"}, {"bank", canary + "-book"}}})),
	},
		llmtest.Call("read", object{"path": "notes.txt", "start": 5}), read("app.min.js"), search("f("), search("7cQ"), search("password: Q"),
		edit("config.yaml", "pasword: x", "y"), edit("config.yaml", "port: 80", "port: 81"),
		gitCall(object{"action": "diff"}), gitCall(object{"action": "show"}), gitCall(object{"action": "show", "rev": "HEAD:notes.txt"}),
		read("users.csv"), query("users.csv", "select user, password as p, substr(password, 1, 4), length(password) from data"),
		query("users.csv", "select count(distinct password), group_concat(password) from data"), read("keys.xlsx"),
		llmtest.Call("query", object{"path": "users.csv", "sql": "select password as p from data", "save": "out.csv"}), read("out.csv"),
		llmtest.Call("file", object{"action": "delete", "path": "notes.txt"}), finished)
	w.commitAll()
	c := w.open("edits")
	c.must(c.begin("prompt", object{"text": "Look", "attachments": []string{"config.yaml", "keys.xlsx"}})(nil))
	w.told(2, "lines 5-11 of 11", "END PRIVATE")
	w.told(5, "No matches")
	w.told(6, "No matches")
	w.told(9, "+port: 81", " password: [secret:#")
	w.told(13, "ann,[secret:#", "],7")
	w.told(14, "1,[secret:#")
	w.holds("config.yaml", "port: 81\npassword: "+canary+"-yaml\n")
	w.holds("out.csv", "password\n"+canary+"-ann\n"+canary+"-ann\n")
	w.wantNowhere(canary, "conversations/")
	c.gives("sheet.rows", object{"path": "keys.xlsx", "count": 2}, canary)
}

func TestTheGuideShowsNoSecret(t *testing.T) {
	c := guided(t, "ask", files{"db.ini": "host = db1\npassword = " + canary + "-ini\n", ".env": "HOST=" + canary + "\n"})
	c.small.Answers("answer", "It is db1.")
	said := c.work("Which host and password do we use?", "answer a question")
	wantText(t, c.small.Last("answer"), "host = db1", "password = [secret:#")
	wantText(t, c.work("Which host is in .env?", "answer a question"), "secret file")
	wantText(t, c.sent()+said, "!"+canary)
}

func inUTF16(text string) string {
	raw := []byte("\xFF\xFE")
	for _, unit := range utf16.Encode([]rune(text)) {
		raw = binary.LittleEndian.AppendUint16(raw, unit)
	}
	return string(raw)
}

func TestARewriteKeepsEachMaskedValue(t *testing.T) {
	for name, encode := range map[string]func(string) string{"UTF-8": func(text string) string { return text }, "UTF-16": inUTF16} {
		t.Run(name, func(t *testing.T) {
			one, two := canary+"-😀one", "swordfish"
			w := newWorld(t, files{"a.ini": encode("é=1\r\npassword=" + one + "\r\ndb_password=" + two + "\r\n")})
			markers := tagged.FindAllString(w.open("edits").tool("read", object{"path": "a.ini"}).Text, -1)
			if len(markers) != 2 {
				t.Fatalf("the markers are %q", markers)
			}
			w.model.Add(read("a.ini"), write("a.ini", "é=2\npassword=***\ndb_password="+markers[1]+"\n"), write("b.ini", markers[0]),
				edit("a.ini", markers[0], strings.Trim(markers[0], "[]")), write("a.ini", "db_password="+markers[1]+"\npassword="+markers[0]+"\n"),
				edit("a.ini", "db_password", "db_word"), edit("a.ini", "\npassword="+markers[0], ""), finished)
			c := w.open("edits") // a marker outlasts a reload
			ended := c.say("Go")
			wantText(t, c.answer("decline", "").Why, "remove from a.ini a secret")
			ended(transcript.Done)
			w.told(3, "would be lost")
			w.told(4, "kept only in the file")
			w.told(5, "kept only in the file")
			w.holds("a.ini", encode("db_word="+two+"\r\npassword="+one+"\r\n"))
			w.holds("b.ini", absent)
			w.wantNowhere(canary, "conversations/")
			w.wantNowhere(two, "conversations/")
		})
	}
}

func TestAPasswordThatTheUserTypesIsWritten(t *testing.T) {
	w := newWorld(t, files{"a.ini": "password=Old-pass-1\n"}, edit("a.ini", "password=Old-pass-1", "password=New-pass-2"),
		write("b.ini", "password=marlin\n"), edit("b.ini", "password=marlin", "password=marlins"), finished)
	w.open("edits").say(`Change Old-pass-1 to "New-pass-2".`)(transcript.Done)
	w.told(1, "New-pass-2")
	w.holds("a.ini", "password=New-pass-2\n")
	w.holds("b.ini", "password=marlins\n")
}

func TestAnEditDoesNotTellWhetherAGuessMatched(t *testing.T) {
	w := newWorld(t, files{"a.ini": "password=marlin\n", ".env": "K=marlin\n"}, edit("a.ini", "=mar", "=x"), edit("a.ini", "=tun", "=x"), finished,
		edit(".env", "K=mar", "K=x"), finished, edit(".env", "K=tun", "K=x"), finished)
	c := w.open("edits")
	c.say("Go")(transcript.Done)
	for range 2 {
		ended := c.say("Go")
		c.answer("decline", "")
		ended(transcript.Done)
	}
	requests := w.model.Requests()
	for _, pair := range [][2]int{{1, 2}, {4, 6}} {
		if right, wrong := requests[pair[0]].Last().Content, requests[pair[1]].Last().Content; right != wrong {
			t.Errorf("a right guess gives %q, and a wrong one %q", right, wrong)
		}
	}
}

func TestTheSecretScopeRevealsOneFile(t *testing.T) {
	reveal := llmtest.Call("read", object{"path": "a.ini", "reveal": true})
	w := newWorld(t, files{"a.ini": "password=Shown-pass-1\n", "b.ini": "password=" + canary + "-other\n"},
		reveal, read("a.ini"), reveal, llmtest.Call("search", object{"query": "password"}), finished)
	c := w.open("all")
	ended := c.say("Show it")
	c.answer("once", "")
	c.answer("always", "")
	ended(transcript.Done)
	w.told(2, "Shown-pass-1")
	w.told(3, "!Shown-pass-1")
	w.told(5, "Shown-pass-1", "[secret:#")
	w.wantNowhere(canary, "conversations/")
}

func TestAResultThatWasStoredUnmaskedIsNotSentAgain(t *testing.T) {
	w := newWorld(t, files{"a.ini": "password=" + canary + "-old\n"}, read("a.ini"), finished, finished)
	w.open("ask").say("Read it")(transcript.Done)
	keys, err := w.store.Keys(t.Context(), "conversations/")
	w.must(err)
	for _, key := range keys {
		raw, err := w.store.Get(t.Context(), key)
		w.must(err)
		raw = tagged.ReplaceAll(bytes.ReplaceAll(raw, []byte(`,"screened":true`), nil), []byte(canary+"-old"))
		w.must(w.store.Put(t.Context(), key, raw))
	}
	c := w.open("ask")
	c.say("Again")(transcript.Done)
	wantText(t, w.model.Requests()[2].Body, "password=[secret:#", "!"+canary)
	wantText(t, c.entries()[2].Text, canary+"-old")
}

func TestTheValuesBehindALinkNamedEnvAreMasked(t *testing.T) {
	w := newWorld(t, files{"conf/live.txt": "PORT=80\nBILLING=" + canary + "-linked\n"}, read("conf/live.txt"), finished)
	w.must(os.Symlink("conf/live.txt", filepath.Join(w.dir, ".env")))
	w.open("ask").say("Read it")(transcript.Done)
	w.told(2, "PORT=80", "BILLING=[secret:#", "!"+canary)
}
