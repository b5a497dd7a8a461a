package guide

import (
	"slices"
	"strings"
	"testing"
)

func asked(request string) *Guide {
	return &Guide{task: task{request: request, terms: termsOf(request)}}
}

func TestIntentByForm(t *testing.T) {
	for want, requests := range map[intent][]string{
		question: {
			"Where is the limit set?", "how do I add a route", "Can you tell me what to change?", "Summarise notes.md",
			"Should I delete the cache?", "What would you fix here? Don't change anything.", "It crashes. Any idea why?",
			"I want to change the port. Where is it set?", "If I want to add a page, where does it go?", "Can the server fail?",
			"Can you check whether the limit should be 5?", "I wonder what the timeout should be", "Can you see any bugs?",
			"Explain how to add a page and update the menu",
		},
		change: {
			"Could you bump the version?", "Set it to 1.5. Is that possible?", "Why don't we call it total?", "The limit should be 5", "Why is it slow? Fix it.", "call it total instead",
			"Book the hotel, add that to my list", "Send a 404 from getUser", "Find the typo and fix it", "Remember that I use tabs",
		},
		other: {"Email this to Sam", "please run the tests", "Commit and push"},
		"":    {"Sam moved to Oslo", "Ändere den Port"},
	} {
		for _, request := range requests {
			if got := asked(request).intentByForm(); got != want {
				t.Errorf("%q is %q, want %q", request, got, want)
			}
		}
	}
}

func TestClaims(t *testing.T) {
	for reply, want := range map[string]bool{
		"I've updated the file.": true, "The port has been successfully changed.": true, "Done!": true,
		"Sure.\nAdded milk to the list": true, "Here is the updated file:": true, "I could not find it, but I added it anyway": true,
		"I changed nothing.": false, "No file has been changed.": false, "I will update it.": false,
		"Once it has been added, restart.": false, "```\n// I added this\n```": false, "The port is 80.": false,
	} {
		if got := len(claims(reply, anyClaim)) > 0; got != want {
			t.Errorf("%q claims a change: %t", reply, got)
		}
	}
}

func TestTermsMatchAtTheStartOfWords(t *testing.T) {
	for content, want := range map[string]bool{"listenPort": true, "HTTP_PORT": true, "import ports": true, "import": false, "EXPORT": false} {
		if got := termsIn(termsOf("the ports"), []byte(content)) != 0; got != want {
			t.Errorf("%q matches: %t", content, got)
		}
	}
}

func TestFilterDraftKeepsOnlyWhatWasAskedFor(t *testing.T) {
	const code = "function a() {|  return 1;|}||function b() {|  return 2;|}||function c() {|  return 3;|}"
	for _, one := range []struct{ request, old, drafted, want string }{
		{"Fix b", code, "function b() {|  return 5; // fixed|}", strings.Replace(code, "2", "5", 1)},
		{"Fix b", code, strings.Replace(code, "2;|}", "5;", 1), ""},
		{"Fix b", code, "main.js:", ""},
		{"Add milk", "- eggs|- tea", "- eggs|- milk", "- eggs|- tea|- milk"},
		{"Add milk", "- eggs|- tea", "- tea||- milk", "- eggs|- tea|- milk"},
		{"Add milk", `[|  "tea"|]`, `[|  "tea",|  "milk"|]`, `[|  "tea",|  "milk"|]`},
		{"Add milk", "- tea", "- tea|- something else", ""},
		{"Remove tea", "- eggs|- tea|- jam", "- eggs|- jam", "- eggs|- jam"},
		{"Remove coffee", "- eggs|- tea|- jam", "- eggs|- jam", ""},
		{"Set the size to 5", "\tsize = 1|\tname = x", "\tsize = 5|    name = x", "\tsize = 5|\tname = x"},
		{"Set the size to 5", "size = 1", "size = 6", ""},
		{"Set the size to 5", "name = x", "name = x|size = 5", ""},
		{"Change the size from 9 to 5", "size = 1", "size = 5", ""},
		{"Set the wait to 2 minutes", "wait = 60", "wait = 120", "wait = 120"},
	} {
		got := asked(one.request).filterDraft(strings.Split(one.old, "|"), strings.Split(one.drafted, "|"))
		if strings.Join(got, "|") != one.want {
			t.Errorf("%s: %q gives %q, want %q", one.request, one.drafted, got, one.want)
		}
	}
}

func FuzzFilterDraft(f *testing.F) {
	f.Add("Add b", "a\n\n c", "```\n\nb\n c\n```")
	f.Fuzz(func(t *testing.T, request, old, reply string) {
		drafted, _ := codeBlock(reply)
		lines := strings.Split(old, "\n")
		phrasesOf(request)
		if kept := asked(request).filterDraft(lines, drafted); kept != nil && (blank(kept) || slices.Equal(kept, lines)) {
			t.Fatalf("%q was let through", kept)
		}
	})
}
