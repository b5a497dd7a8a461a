package app_test

import (
	"maps"
	"testing"

	"alcove/internal/agent/guide/guidetest"
	"alcove/internal/agent/transcript"
	"alcove/internal/document/documenttest"
	"alcove/internal/platform/xslices"
)

// guidedChange is a request, the model's replies to each question, and what must come of them.
type guidedChange struct {
	before        files
	request, kind string
	replies       map[string][]string
	// after has the files that differ from before.
	after files
	says  string
}

type replies map[string][]string

// changing has the model pick a line, and write it anew at each try.
func changing(line string, to ...string) replies {
	return replies{"entry": {guidetest.Quote(line)}, "edit": xslices.Map(to, func(one string) string { return "To: " + one })}
}

func (r replies) and(question string, texts ...string) replies {
	more := maps.Clone(r)
	more[question] = texts
	return more
}

var raiseRent = changing("Rent: 500", "Rent: 550")

// guessed is in the reply where a change has waited for a yes, which runGuidedChanges does not give.
const guessed = "I could only guess"

func runGuidedChanges(t *testing.T, cases map[string]guidedChange) {
	t.Helper()
	for name, one := range cases {
		t.Run(name, func(t *testing.T) {
			c := guided(t, "edits", one.before)
			for question, texts := range one.replies {
				c.small.Answers(question, texts...)
			}
			c.small.Kinds(one.kind)
			wait := c.say(one.request)
			if one.says == guessed {
				wantText(t, c.answer("decline", "").Why, "guess")
			}
			wantText(t, wait(transcript.Done).Text, one.says)
			want := maps.Clone(one.before)
			maps.Copy(want, one.after)
			c.holdsAll(want)
		})
	}
}

func TestGuidedEditsOfLines(t *testing.T) {
	runGuidedChanges(t, map[string]guidedChange{
		"of two equal lines, the one under its heading": {
			project, "Set the mail port to 25 in app.ini", "change an entry", changing("port = 80", "port = 25 # changed"),
			files{"conf/app.ini": "[web]\r\nport = 80\r\n\r\n[mail]\r\nport = 25\r\n"}, "I changed: `conf/app.ini`",
		},
		"an entry goes, and not its file": {
			household, "Remove the jam", "remove an entry",
			replies{"organise": {"Keep originals: no\nDo: delete\nFiles: shopping.md\nOnly: all\nTo: none"}, "entry": {guidetest.Quote("- jam")}},
			files{"shopping.md": "- tea\r\n"}, "I changed:",
		},
		"a number that has lost a zero":   {household, "Change the rent to 550", "change an entry", changing("Rent: 500", "Rent: 55"), nil, "No file was changed."},
		"a number that has gained a zero": {household, "Change the rent to 550", "change an entry", changing("Rent: 500", "Rent: 5500"), nil, "No file was changed."},
		"a web page": {
			files{"index.html": "<ul>\n<li>Rent: 500</li>\n</ul>\n"}, "Change the rent to 550", "change an entry", changing("Rent: 500", "<li>Rent: 550</li>"),
			files{"index.html": "<ul>\n<li>Rent: 550</li>\n</ul>\n"}, "I changed:",
		},
		"a line that has nothing of the request": {household, "Change the rent to 550", "change an entry", changing("Water: 30", "Water: 550"), nil, guessed},
		"the request is tacked on":               {household, "the rent is due early", "change an entry", changing("Rent: 500", "Rent: 500, early"), nil, guessed},
		"a draft and a file that is put away stay": {
			files{"let/lease.txt": "Lease\nRent: 500\n", "let/lease draft.txt": "Lease\nRent: 500\n", "let/past/lease.txt": "Lease\nRent: 500\n"},
			"Change the rent to 550", "change an entry", raiseRent, files{"let/lease.txt": "Lease\nRent: 550\n"}, "I changed:",
		},
		"a number other than the user's": {
			household, "Change the rent to 560", "change an entry", raiseRent, nil, "No file was changed.",
		},
		"a value that nobody gave": {household, "the rent went up", "change an entry", raiseRent, nil, "What should the new value be?"},
		"a value that is worked out": {
			household, "the rent went up by 10%", "change an entry", raiseRent, files{"bills.txt": "Rent: 550\nWater: 30\n"}, "I changed:",
		},
		"a value that is spelled out": {
			household, "the rent went up by fifty", "change an entry", raiseRent.and("given", "Value: plus 50"),
			files{"bills.txt": "Rent: 550\nWater: 30\n"}, "I changed:",
		},
		"a number of the request is left out": {
			household, "Add 6 eggs to shopping.md", "add an entry", replies{"add": {"Add: eggs\nBelow: - jam"}}, nil, "No file was changed.",
		},
		"the model runs on": {
			household, "Change the rent to 550", "change an entry", changing("Water: 30\nRent: 500", "Rent: 550"),
			files{"bills.txt": "Rent: 550\nWater: 30\n"}, "I changed:",
		},
		"also in a removal": {
			household, "Remove the rent from bills.txt", "remove an entry", changing("Water: 30\nRent: 500"), files{"bills.txt": "Water: 30\n"}, "I changed:",
		},
		"an entry is named by its section and its value": {
			project, "the mail port should be 25", "change an entry", replies{"entry": {"Entry: [mail]\nPresent value: port = 25"}, "edit": {"To: port = 25"}},
			files{"conf/app.ini": "[web]\r\nport = 80\r\n\r\n[mail]\r\nport = 25\r\n"}, "I changed:",
		},
		"a box for each thing": {
			files{"jobs.md": "- [ ] wash\n- [ ] mow\n- [ ] paint\n", "notes.md": "paint is in the shed\n"}, "jobs done: mow, paint", "change an entry",
			changing("mow", "- [x] paint", "- [x] mow").and("words", "Things: mow, paint\nEnglish: mow, paint"),
			files{"jobs.md": "- [ ] wash\n- [x] mow\n- [x] paint\n"}, "I changed:",
		},
		"an item that has only a part of the name": {
			files{"shopping.md": "- almond milk\n- tea\n"}, "Remove oat milk from shopping.md", "remove an entry", changing("oat drink"), nil, guessed,
		},
		"a number that is near settles nothing": {
			files{"rents.txt": "Rents\nAnn Lee 900\nBob Lee 500\n"}, "Change Lee's rent to 950", "change an entry", changing("Ann Lee 900", "Ann Lee 950"), nil, "Which one do you mean?",
		},
		"an addition is tacked on to a sentence": {
			files{"rules.txt": "Shoes are paid up to 35 a year.\n"}, "Add that courses are 425 a year", "add an entry",
			changing("Shoes are paid up to 35 a year.", "Shoes are paid up to 35 a year. Courses are 425 a year."), nil, guessed,
		},
		"the comma at the end of a line stays": {
			files{"a.json": "{\n\"mail\": 1,\n\"web\": 5\n}\n"}, "Set mail to 2", "change an entry", changing(`"mail": 1`, `"mail": 2`),
			files{"a.json": "{\n\"mail\": 2,\n\"web\": 5\n}\n"}, "I changed:",
		},
		"an item goes on the list, and not into a text that has its word": {
			files{"shopping.md": "- tea\n", "soup.md": "Oil and leeks\n"}, "put oil on the shopping list", "add an entry",
			changing("oil").and("add", "Add: - oil\nBelow: - tea"), files{"shopping.md": "- tea\n- oil\n"}, "I changed:",
		},
		"a file that is named as an entry goes whole": {
			files{"q1.txt": "Offer for Lee\n", "notes.md": "tea\n"}, "drop the offer for Lee", "remove an entry",
			replies{"entry": {"Entry: q1.txt"}, "organise": {"Keep originals: no\nDo: delete\nFiles: q1.txt\nOnly: all\nTo: none"}}, files{"q1.txt": absent}, "I deleted:",
		},
		"a label keeps its place": {
			files{"a.txt": "Place: Grand Hotel, Main Street, Springfield\n"}, "Change the place to Zoom", "change an entry",
			changing("Place: Grand Hotel, Main Street, Springfield", "Place: Zoom"), files{"a.txt": "Place: Zoom\n"}, "I changed:",
		},
		"an end is not doubled": {
			files{"a.conf": "timeout = 30;\n"}, "Set the timeout to 60", "change an entry",
			changing("timeout = 30", "timeout = 60;"), files{"a.conf": "timeout = 60;\n"}, "I changed:",
		},
		"a part of the line is copied": {
			files{"a.txt": "The rent is 500 a month, paid in advance.\n"}, "Change the rent to 550", "change an entry",
			changing("rent is 500", "rent is 550", "The rent is 550 a month, paid in advance."), files{"a.txt": "The rent is 550 a month, paid in advance.\n"}, "I changed:",
		},
		"an entry that is not there": {household, "Remove Gustav from bills.txt", "remove an entry", changing("Water: 30"), nil, guessed},
		"last year's file stays": {
			files{"bills 2024.txt": "Rent: 500\n", "bills 2025.txt": "Rent: 500\n"}, "Change the rent to 550", "change an entry", raiseRent,
			files{"bills 2025.txt": "Rent: 550\n"}, "I changed:",
		},
		"two files have the line": {
			files{"a.txt": "Rent: 500\n", "b.txt": "Rent: 500\n"}, "Change the rent to 550", "change an entry", raiseRent, nil, "Which one do you mean?",
		},
		"and the model takes both to be meant": {
			files{"a.txt": "Rent: 500\n", "b.txt": "Rent: 500\n"}, "Change both rents to 550", "change an entry", raiseRent.and("number", "Entries: all"), nil, guessed,
		},
		"an entry moves under another heading": {
			files{"a.md": "# Jobs\n\n## Open\n- wash\n- mow\n\n## Finished\n- paint\n"}, "Move mow to Finished", "move text to another file",
			replies{"transfer": {"From: a.md\nTo: Finished"}, "take": {"Take: - mow"}}, files{"a.md": "# Jobs\n\n## Open\n- wash\n\n## Finished\n- paint\n- mow\n"}, "I changed:",
		},
		"two entries fit": {
			files{"phones.txt": "Phones\nAnn Lee 111\nAnn Roy 222\nBob 333\n"}, "Ann has 444 now", "change an entry",
			changing("Ann Lee 111", "Ann Lee 444"), nil, "Which one do you mean?",
		},
		"a word in every file": {
			project, "Rename fooBar to total", "replace everywhere", replies{"replace": {"Old: fooBar\nNew: total\nIn: all"}},
			files{"src/a.js": "export const total = 1;\n", "src/b.js": "use(total, fooBarBaz);\n"}, "`src/b.js`",
		},
		"a nested entry leaves its parent": {
			files{"a.yml": "fruit:\n  - fig\n  - plum\n", "b.yml": "more:\n  - lime\n"}, "Move fig to b.yml", "move text to another file",
			replies{"transfer": {"From: a.yml\nTo: b.yml"}, "take": {"Take: - fig"}}, files{"a.yml": "fruit:\n  - plum\n", "b.yml": "more:\n  - lime\n  - fig\n"}, "I changed:",
		},
		"an entry moves to another file": {
			files{"todo.md": "- call Ann\n- pay rent\n", "done.md": "- buy tea\n"}, "Move pay rent to done", "move text to another file",
			replies{"transfer": {"From: todo.md\nTo: done.md"}, "take": {"Take: - pay rent"}},
			files{"todo.md": "- call Ann\n", "done.md": "- buy tea\n- pay rent\n"}, "`done.md`",
		},
	})
}

func TestGuidedChangesToCode(t *testing.T) {
	const (
		slug  = "def slug(text):\n    return re.sub(' ', '-', text)\n"
		title = "def title(text):\n    return text.title()\n"
		use   = "\nprint(slug(title('a b')))\n"
	)
	python := files{"util.py": "import re\n\n" + title + "\n" + slug, "main.py": "from util import slug, title\n" + use}
	runGuidedChanges(t, map[string]guidedChange{
		"broken syntax is refused": {
			files{"a.json": "{\n\"mail\": 1\n}\n"}, "Set mail to 2 in a.json", "change an entry", changing("\"mail\": 1", "\"mail\": 2,"), nil, "No file was changed.",
		},
		"and may be mended": {
			files{"a.json": "{\n\"mail\": 1\n}\n"}, "Set mail to 2 in a.json", "change an entry",
			changing(`"mail": 1`, `"mail": 2,`, `"mail": 2`), files{"a.json": "{\n\"mail\": 2\n}\n"}, "I changed:",
		},
		"a name would be left undefined": {
			python, "Tidy util.py", "fix code", replies{"rewrite": {block("import re\n\n" + slug)}}, nil, "`title`: `main.py`",
		},
		"also behind its module": {
			files{"util.py": title + "\n" + slug, "main.py": "import util\nprint(util.title('a'))\n"}, "Tidy util.py", "fix code",
			replies{"rewrite": {block("import re\n\n" + slug)}}, nil, "`title`: `main.py`",
		},
		"a rewrite that is cut short": {
			python, "Tidy util.py", "fix code", replies{"rewrite": {"I have updated it.\n```\nimport re\n"}}, nil, "No file was changed.",
		},
		"Python gets its imports": {
			python, "Move slug to names.py", "move text to another file", replies{"transfer": {"From: util.py\nTo: names.py"}, "take": {"Take: def slug(text):"}},
			files{"util.py": "import re\n\n" + title, "names.py": "import re\n\n" + slug, "main.py": "from util import title\nfrom names import slug\n" + use}, "`names.py`",
		},
		"and so does JavaScript": {
			files{"a.js": "function half(n) {\n  return n / 2;\n}\n\nexport const one = half(2);\n"}, "Move half to maths.js", "move text to another file",
			replies{"transfer": {"From: a.js\nTo: maths.js"}, "take": {"Take: function half(n) {"}},
			files{"a.js": "import { half } from \"./maths.js\";\nexport const one = half(2);\n", "maths.js": "export function half(n) {\n  return n / 2;\n}\n"}, "`maths.js`",
		},
	})
}

func TestGuidedNewFiles(t *testing.T) {
	runGuidedChanges(t, map[string]guidedChange{
		"in the model's words": {
			project, "Create ideas.md in docs with one bullet", "create a file", replies{"create": {"New: docs/ideas.md\nUsing: none"}, "write": {block("- \"a\" \\ b\n")}},
			files{"docs/ideas.md": "- \"a\" \\ b\n"}, "I created: `docs/ideas.md`",
		},
		"under the name that was typed": {
			project, "Create ideas.md with a bullet", "create a file", replies{"create": {"New: docs/my-list.md\nUsing: none"}, "write": {block("- a\n")}},
			files{"ideas.md": "- a\n"}, "I created: `ideas.md`",
		},
		"with a code block of its own": {
			household, "Create usage.md", "create a file", replies{"create": {"New: usage.md\nUsing: none"}, "write": {block("Use:\n```sh\nls\n```\nEnd\n")}},
			files{"usage.md": "Use:\n```sh\nls\n```\nEnd\n"}, "I created:",
		},
		"but with no figure of its own": {
			household, "Create note.md about the rent", "create a file", replies{"create": {"New: note.md\nUsing: bills.txt"}, "write": {block("The rent is 725.\n")}},
			files{"note.md": absent}, "No file was changed.",
		},
		"with a figure from a line that the request speaks of": {
			household, "Create note.md with the rent", "create a file", replies{"create": {"New: note.md\nUsing: bills.txt"}, "write": {block("Our rent comes to 500.\n")}},
			files{"note.md": "Our rent comes to 500.\n"}, "I created:",
		},
		"or from another line": {
			household, "Create note.md with the rent", "create a file", replies{"create": {"New: note.md\nUsing: bills.txt"}, "write": {block("Our rent comes to 30.\n")}},
			files{"note.md": absent}, guessed,
		},
		"from a query": {
			files{"people.csv": peopleTable}, "Save the red team as red.csv", "create a file",
			replies{"create": {"New: red.csv\nUsing: people.csv"}, "query": {"SQL: SELECT name FROM people WHERE team = 'red'"}}, files{"red.csv": "name\nAnn\nCy\n"}, "I created:",
		},
		"texts joined": {
			files{"a.txt": "one\n", "b.txt": "two\n"}, "Join them as all.txt", "join files", replies{"join": {"Files: *.txt\nInto: all.txt"}}, files{"all.txt": "one\n\ntwo\n"}, "I created:",
		},
		"tables joined by their headings": {
			files{"a.csv": "x,y\n1,2\n", "b.csv": "y,x\n4,3\n"}, "Join them as all.csv", "join files", replies{"join": {"Files: *.csv\nInto: all.csv"}},
			files{"all.csv": "x,y\n1,2\n3,4\n"}, "I created:",
		},
		"tables that differ": {
			files{"a.csv": "x,y\n1,2\n", "b.csv": "x,z\n4,3\n"}, "Join them as all.csv", "join files", replies{"join": {"Files: *.csv\nInto: all.csv"}},
			files{"all.csv": absent}, "No file was changed.",
		},
	})
}

func TestGuidedWorkOnWholeFiles(t *testing.T) {
	organise := func(action, picks, only, to string) replies {
		return replies{"organise": {"Keep originals: no\nDo: " + action + "\nFiles: " + picks + "\nOnly: " + only + "\nTo: " + to}}
	}
	logs := files{"a.log": "1", "b.log": "2", "old/a copy.log": "1", "notes.md": "n"}
	runGuidedChanges(t, map[string]guidedChange{
		"a new name keeps its folder and ending": {
			project, "rename old.md to new", "rename files", organise("move", "docs/old.md", "all", "new"),
			files{"docs/old.md": absent, "docs/new.md": "Text\n"}, "`docs/old.md` → `docs/new.md`",
		},
		"a pattern stays in its folder": {
			logs, "put the logs into attic", "move files", organise("move", "*.log", "all", "attic"),
			files{"a.log": absent, "b.log": absent, "attic/a.log": "1", "attic/b.log": "2"}, "I moved:",
		},
		"doubles of two kinds": {
			files{"a.log": "1", "aa.log": "1", "b.jpg": "2", "bb.jpg": "2"}, "delete the doubles of log and jpg", "delete files",
			organise("delete", "*.log\nFiles: *.jpg", "duplicates", "none"), files{"aa.log": absent, "bb.jpg": absent}, "I deleted:",
		},
		"a name is no pattern": {
			files{"a[1].txt": "1", "a1.txt": "2", "b.txt": "3", "x/b.txt": "4"}, "delete a[1].txt and b.txt", "delete files",
			organise("delete", "a[1].txt\nFiles: b.txt", "all", "none"), files{"a[1].txt": absent, "b.txt": absent}, "I deleted:",
		},
		"a pattern for files that lie deeper": {
			files{"x/a.log": "1", "y/b.LOG": "2", "notes.md": "n"}, "delete the logs", "delete files", organise("delete", "*.log", "all", "none"),
			files{"x/a.log": absent, "y/b.LOG": absent}, "I deleted:",
		},
		"a folder that is there already": {
			files{"a.log": "1", "house/Attic/b.log": "2"}, "put a.log in attic", "move files", organise("move", "a.log", "all", "attic/"),
			files{"a.log": absent, "house/Attic/a.log": "1"}, "I moved:",
		},
		"a folder that has none": {
			files{"tmp/a.txt": "1", "b.log": "2"}, "delete the logs in tmp", "delete files", organise("delete", "tmp/*.log", "all", "none"), nil, "No file was changed.",
		},
		"a size in words still narrows": {
			logs, "delete the logs over two megabytes", "delete files", organise("delete", "*.log", "by size\nLarger: 2MB", "none"), nil, "no such files",
		},
		"a folder that nobody named": {logs, "tidy the logs away", "move files", organise("move", "*.log", "all", "storage/"), nil, "No file was changed."},
		"the folder that a text speaks of": {
			files{"in/scan.txt": "Meter reading, Barn\n", "Attic/a.md": "a", "Barn/b.md": "b"}, "file scan.txt under its let", "move files",
			replies{"organise": {"Keep originals: no\nDo: move\nFiles: in/scan.txt\nOnly: all\nTo: Attic/"}, "name": {"To: Attic/scan.txt"}},
			files{"in/scan.txt": absent, "Barn/scan.txt": "Meter reading, Barn\n"}, "I moved:",
		},
		"a text that speaks of two": {
			files{"in/scan.txt": "Meter readings, Barn and Attic\n", "Attic/a.md": "a", "Barn/b.md": "b"}, "file scan.txt under its let", "move files",
			replies{"organise": {"Keep originals: no\nDo: move\nFiles: in/scan.txt\nOnly: all\nTo: Attic/"}, "name": {"To: Attic/scan.txt"}}, nil, guessed,
		},
		"not all that a pattern catches": {
			files{"in/a.exe": "1", "in/b.zip": "2"}, "delete the installers", "delete files",
			replies{"organise": {"Keep originals: no\nDo: delete\nFiles: in/*\nOnly: all\nTo: none"}, "meant": {"It is: an installer\nMeant: yes", "It is: an archive\nMeant: no"}},
			files{"in/a.exe": absent}, "I deleted:",
		},
		"a period that the model has left out": {
			logs, "delete the logs of 2019", "delete files",
			replies{"organise": {"Keep originals: no\nDo: delete\nFiles: *.log\nOnly: all\nTo: none"}, "period": {"First day: 2019-01-01\nLast day: 2019-12-31"}}, nil, "no such files",
		},
		"a condition that the names settle": {
			files{"a OLD.txt": "1", "b.txt": "2"}, "delete the old texts", "delete files", organise("delete", "*.txt", "all", "none").and("which", "Kind: texts\nCondition: old"),
			files{"a OLD.txt": absent}, "I deleted:",
		},
		"a condition that the model and the texts agree on": {
			files{"a.txt": "The organ", "b.txt": "The choir"}, "delete the texts on the organ", "delete files",
			organise("delete", "*.txt", "all", "none").and("which", "Kind: texts\nCondition: organ").and("fits", "Name: a\nIt says: so\nFits: yes", "Name: b\nIt says: not\nFits: no"),
			files{"a.txt": absent}, "I deleted:",
		},
		"a condition that nothing bears out": {
			logs, "delete the logs that I have read", "delete files", organise("delete", "*.log", "all", "none").and("which", "Kind: logs\nCondition: I have read them"), nil, guessed,
		},
		"a move never deletes":    {logs, "put the logs away", "move files", organise("delete", "*.log", "all", "none"), nil, "No file was changed."},
		"one of each set is kept": {logs, "delete the doubles", "delete files", organise("delete", "**", "duplicates", "none"), files{"old/a copy.log": absent}, "I deleted:"},
	})
}

func TestGuidedEditOfAWordFile(t *testing.T) {
	c := guided(t, "edits", files{"lease.docx": string(documenttest.Docx("Lease", "The rent is 900.", "Pets are allowed."))})
	c.small.Quotes("The rent is 900.").Answers("edit", "To: The rent is 950.")
	wantText(t, c.work("Change the rent to 950", "change an entry"), "I changed: `lease.docx`")
	c.gives("tool", object{"name": "read", "args": at("lease.docx")}, "The rent is 950.", "Pets are allowed.", "!900")
}

func TestAGuessIsAskedAboutInEveryModeAndNeverRemembered(t *testing.T) {
	c := guided(t, "all", household)
	c.small.Kinds("change an entry").Quotes("Water: 30", "Water: 35").Answers("edit", "To: Water: 35", "To: Water: 40")
	for _, amount := range []string{"35", "40"} {
		wait := c.say("in bills.txt the tap is " + amount)
		if question := c.answer("once", ""); question.Always != "" {
			t.Errorf("the user is offered to always %s", question.Always)
		}
		wait(transcript.Done)
		c.holds("bills.txt", "Rent: 500\nWater: "+amount+"\n")
	}
}
