package app_test

import (
	"testing"

	"alcove/internal/agent/transcript"
)

// writing has the model give a statement at each try.
func writing(statements ...string) replies {
	r := replies{}
	for _, sql := range statements {
		r["rows"] = append(r["rows"], "SQL: "+sql+";")
	}
	return r
}

func TestGuidedChangesToRows(t *testing.T) {
	const unchanged = "No file was changed."
	teams := files{"a.csv": "name,team\nAnn,red\nBob,red\nCy,blue\n"}
	bills := func(first string) files {
		return files{"a.csv": "bill,client,state\nA1,Lee," + first + "\nA2,Roy,paid\nA3,Lee,open\nA4,Fox,open\n"}
	}
	settled := files{"a.csv": "bill,client,state\nA1,Lee,paid\nA2,Roy,paid\nA3,Lee,paid\nA4,Fox,open\n"}
	runGuidedChanges(t, map[string]guidedChange{
		"a new row keeps the separator, and quotes what needs it": {
			files{"people.csv": "name;town\r\nAnn;Graz\r\n"}, `Add Di from Linz, "Upper" Austria to people.csv`, "add an entry",
			writing(`INSERT INTO people (town, name) VALUES ('Linz, "Upper" Austria', 'Di')`),
			files{"people.csv": "name;town\r\nAnn;Graz\r\nDi;\"Linz, \"\"Upper\"\" Austria\"\r\n"}, "I changed:",
		},
		"two new rows": {
			teams, "Add Di and Ed to the blue team", "add an entry", writing("INSERT INTO a VALUES ('Di', 'blue'), ('Ed', 'BLUE')"),
			files{"a.csv": teams["a.csv"] + "Di,blue\nEd,blue\n"}, "I changed:",
		},
		"a cell changes, and the other fields keep their spelling": {
			files{"a.csv": "Dues\nname;state;due\n\"Lee; Ann\";open;12,50\nBob;PAID; 3\nCy;PAID;4\n"}, "Ann has paid, and owes 5 more", "change an entry",
			writing("UPDATE a SET State = 'paid', due = due + 5 WHERE name = 'Ann'"),
			files{"a.csv": "Dues\nname;state;due\n\"Lee; Ann\";PAID;17,50\nBob;PAID; 3\nCy;PAID;4\n"}, "I changed:",
		},
		"a decimal comma stays": {
			files{"a.csv": "item;unit price\ntea;1,20\njam;3,00\n"}, "tea is 1,35 now", "change an entry",
			writing("UPDATE a SET unit_price = 1.35 WHERE item = 'tea'"), files{"a.csv": "item;unit price\ntea;1,35\njam;3,00\n"}, "I changed:",
		},
		"an addition goes into the row that is there": {
			files{"a.csv": "item,paid\nFlowers,200\nCake,90\n"}, "Add 250 to the flowers", "add an entry",
			writing("UPDATE a SET paid = paid + 250 WHERE item = 'Flowers'"), files{"a.csv": "item,paid\nFlowers,450\nCake,90\n"}, "I changed:",
		},
		"a second row of that name is a guess": {
			files{"a.csv": "item,paid\nFlowers,200\nCake,90\n"}, "Add 250 to the flowers", "add an entry", writing("INSERT INTO a VALUES ('Flowers', 250)"), nil, guessed,
		},
		"but not in a log": {
			files{"a.csv": "day,item,paid\n2020-01-05,Flowers,200\n"}, "Add 250 for flowers on 2020-02-03", "add an entry",
			writing("INSERT INTO a VALUES ('2020-02-03', 'Flowers', 250)"), files{"a.csv": "day,item,paid\n2020-01-05,Flowers,200\n2020-02-03,Flowers,250\n"}, "I changed:",
		},
		"nor an equal one": {
			files{"fares.csv": "trip,cost\nbus,3\n"}, "Add another bus for 3 to fares.csv", "add an entry", writing("INSERT INTO fares VALUES ('bus', 3)"),
			files{"fares.csv": "trip,cost\nbus,3\nbus,3\n"}, "I changed:",
		},
		"a new row does not take a name's place": {
			teams, "Add Di to the blue team", "add an entry", writing("UPDATE a SET name = 'Di' WHERE team = 'blue'", "INSERT INTO a VALUES ('Di', 'blue')"),
			files{"a.csv": teams["a.csv"] + "Di,blue\n"}, "I changed:",
		},
		"a row that runs over lines": {
			files{"a.csv": "name,street,dogs\nAnn,\"High St\nLeeds\",4\n"}, "Ann has 5 dogs", "change an entry", writing("UPDATE a SET dogs = 5 WHERE name = 'Ann'"), nil, "too long for me",
		},
		"a formula that nobody typed":     {teams, "Ann's team is like Cy's", "change an entry", writing("UPDATE a SET team = '=Cy' WHERE name = 'Ann'"), nil, unchanged},
		"a function":                      {teams, "Put Ann's team in upper case", "change an entry", writing("UPDATE a SET team = UPPER(team) WHERE name = 'Ann'"), nil, unchanged},
		"a row that is not there":         {teams, "Zoe is in the blue team", "change an entry", writing("UPDATE a SET team = 'blue' WHERE name = 'Zoe'"), nil, unchanged},
		"a column that is not there":      {teams, "Ann is 40", "change an entry", writing("UPDATE a SET age = 40 WHERE name = 'Ann'"), nil, unchanged},
		"a row with no word of it":        {teams, "Zoe is in the blue team", "change an entry", writing("UPDATE a SET team = 'blue' WHERE name = 'Bob'"), nil, guessed},
		"every row":                       {teams, "Remove Ann", "remove an entry", writing("DELETE FROM a"), nil, guessed},
		"a removal that nobody asked":     {teams, "Ann is away", "change an entry", writing("DELETE FROM a WHERE name = 'Ann'"), nil, guessed},
		"a value that only shares a word": {bills("paid"), "Remove what is not paid", "remove an entry", writing("DELETE FROM a WHERE state = 'not paid'"), nil, unchanged},
		"another column's name":           {teams, "Ann's team is her name", "change an entry", writing("UPDATE a SET team = name WHERE name = 'Ann'"), nil, unchanged},
		"a cell that is emptied on the way": {
			files{"a.csv": "name,dogs,town\nAnn,1,Graz\n"}, "Ann has 5 dogs", "change an entry", writing("UPDATE a SET dogs = 5, town = NULL WHERE name = 'Ann'"), nil, guessed,
		},
		"an amount keeps its sign": {
			files{"a.csv": "item;sum\nrefund;-50,00\nfee;50,00\n"}, "Remove the refund", "remove an entry",
			writing("DELETE FROM a WHERE sum = -50"), files{"a.csv": "item;sum\nfee;50,00\n"}, "I changed:",
		},
		"a number with two readings": {
			files{"a.csv": "item;spent\nroof;0\n"}, "1.200 more for the roof", "change an entry", writing("UPDATE a SET spent = spent + 1.200 WHERE item = 'roof'"), nil, "1.200 = 1200?",
		},
		"an addition does not overwrite a log": {
			files{"a.csv": "day,item,paid\n2020-01-05,fuel,30\n"}, "Add 40 for fuel", "add an entry", writing("UPDATE a SET paid = 40 WHERE item = 'fuel'"), nil, unchanged,
		},
		"the row that is meant has had the change": {
			files{"a.csv": "client,job,state\nLee,roof,paid\nLee,gutter,open\nRoy,door,open\n"}, "Lee has paid for the roof", "change an entry",
			writing("UPDATE a SET state = 'paid' WHERE client = 'Lee'"), nil, guessed,
		},
		"a number that is only a part of a worked-out one": {
			files{"a.csv": "item,stock,least\nfuse,1,3\n"}, "we have 7 fuses now", "change an entry", writing("UPDATE a SET stock = stock + 1 WHERE item = 'fuse'"), nil, unchanged,
		},
		"a date of the model's own": {
			files{"a.csv": "day,who,room\n2020-01-05,Ann,44\n"}, "Ann is in room 55", "change an entry",
			writing("UPDATE a SET room = 55 WHERE who = 'Ann' AND day = '2021-03-04'"), files{"a.csv": "day,who,room\n2020-01-05,Ann,55\n"}, "I changed:",
		},
		"a row goes where one cell may be meant": {
			files{"a.csv": "name,phone\nAnn,1\nBob,2\n"}, "Remove Ann's phone from a.csv", "remove an entry", writing("DELETE FROM a WHERE name = 'Ann'"), nil, guessed,
		},
		"words that nobody gave": {
			files{"people.csv": "name,town,job\nAnn,Graz,cook\n"}, "Add Bob to people.csv", "add an entry", writing("INSERT INTO people VALUES ('Bob', 'Leeds', 'plumber')"), nil, unchanged,
		},
		"a price is no phone number": {
			files{"a.csv": "name,phone\nWindow cleaner,07700900233\n"}, "the window cleaner is 35 now", "change an entry",
			writing("UPDATE a SET phone = 35 WHERE name = 'Window cleaner'"), nil, unchanged,
		},
		"of two rows, the one that is still to change": {
			bills("paid"), "Lee has settled up", "change an entry", writing("UPDATE a SET state = 'paid' WHERE client = 'Lee'"), settled, "I changed:",
		},
		"two rows are still to change": {
			bills("open"), "Lee has settled up", "change an entry", writing("UPDATE a SET state = 'paid' WHERE bill = 'A3'"), nil, "Which one do you mean?",
		},
		"and both are meant": {
			bills("open"), "Lee has settled both", "change an entry", writing("UPDATE a SET state = 'paid' WHERE bill IN ('A1', 'A3')").and("number", "Entries: all"), settled, "I changed:",
		},
	})
}

func TestGuidedEditsOfAWorkbook(t *testing.T) {
	c := guided(t, "edits", book("Staff: Name,Age; Ann,40", "Plan: Item,Cost; Rent,500; Water,30; Power,80"))
	c.small.Answers("rows", writing("UPDATE book_Plan SET Cost = 550 WHERE Item = 'Rent'", "DELETE FROM book_Plan WHERE Item = 'Water'", "INSERT INTO book_Plan VALUES ('Gas', 45)")["rows"]...)
	c.work("Change the rent to 550 in book.xlsx", "change an entry")
	c.work("Drop the water from book.xlsx", "remove an entry")
	c.work("Add gas at a cost of 45 to book.xlsx", "add an entry")
	c.gives("tool", object{"name": "read", "args": object{"path": "book.xlsx", "sheet": "Plan"}}, "Rent,550", "Gas,45", "Power,80", "!Water")
}

func TestARowThatIsNamedTwiceIsDeletedOnce(t *testing.T) {
	c := guided(t, "edits", book("Plan: Item,Cost; Water,30; Power,80; Fixed cost,1"))
	c.small.Answers("rows", "SQL: DELETE FROM book_Plan WHERE Item = 'Water' OR Cost = 30")
	c.work("Drop the water from book.xlsx", "remove an entry")
	c.gives("tool", object{"name": "read", "args": at("book.xlsx")}, "Power,80", "!Water,30")
}

func TestRowsThatFitAlikeAreAllDeletedOrAskedAbout(t *testing.T) {
	for entries, left := range map[string]string{"all": "!water,1", "one": "Hot water,1"} {
		c := guided(t, "edits", book("Plan: Item,Cost; Water,30; Power,80; Hot water,1"))
		c.small.Answers("rows", "SQL: DELETE FROM book_Plan WHERE Item LIKE '%water%'").Answers("number", "Entries: "+entries)
		wantText(t, c.work("Drop water from book.xlsx", "remove an entry"), map[string]string{"all": "I changed:", "one": "Which one do you mean?"}[entries])
		c.gives("tool", object{"name": "read", "args": at("book.xlsx")}, "Power,80", left)
	}
}

func TestTheLatestYearsSheetIsChanged(t *testing.T) {
	c := guided(t, "edits", book("2024: Item,Cost; Rent,500", "2025: Item,Cost; Rent,500"))
	c.small.Answers("rows", "SQL: UPDATE book_2025 SET Cost = Cost * 0.9 WHERE Item = 'Rent'")
	c.work("the rent is down 10%", "change an entry")
	c.gives("tool", object{"name": "read", "args": object{"path": "book.xlsx", "sheet": "2025"}}, "Rent,450")
	c.gives("tool", object{"name": "read", "args": object{"path": "book.xlsx", "sheet": "2024"}}, "Rent,500")
}

func TestNewsAmongChangesIsOneOfThem(t *testing.T) {
	c := guided(t, "edits", files{"guests.csv": "name,coming\nJonas,pending\n", "bills.txt": "Rent: 500\n"})
	c.small.Plans("English", "Jonas is coming.", "Change the rent to 550.").Kinds("small talk", "change an entry").Quotes("Rent: 500").Answers("edit", "To: Rent: 550")
	c.small.Answers("rows", "SQL: UPDATE guests SET coming = 'yes' WHERE name = 'Jonas'")
	c.say("Jonas is coming, and the rent is 550")(transcript.Done)
	c.holdsAll(files{"guests.csv": "name,coming\nJonas,yes\n", "bills.txt": "Rent: 550\n"})
}
