package guide

const system = "You are Alcove, an assistant that works on the files in the user's folder. " +
	"Look at files with the tools instead of guessing. Only a tool call changes a file. Answer briefly."

// The narrow requests. Each says one thing, because a small model copies whatever else it is shown.
const (
	intentSystem = "Say whether the message asks for information (question) or for a change to the user's files (change)."

	answerSystem = "You answer questions about the user's files."
	answerOrder  = "Answer briefly."

	editSystem = "You edit files."
	editOrder  = "Reply with the whole updated %s. Change nothing else."
	fixOrder   = "Say in one sentence what is wrong, then give the whole fixed %s. Change nothing else."
	thinkOrder = "Say in one sentence what must change, then give the whole updated %s. Change nothing else."

	createSystem = "You write files."
	contentOrder = "Reply with the content of %s: what was asked for, and nothing more."

	querySystem     = "You write SQLite queries."
	queryOrder      = "Reply with one SELECT that answers this."
	saveQueryOrder  = "Reply with one SELECT that gives these rows. Do not save them."
	chartQueryOrder = "Reply with one SELECT for this chart: first the label, then the number."
	scatterOrder    = "Reply with one SELECT of the two numbers to plot."
	fixQueryOrder   = "Reply with the corrected SELECT."
	noRowsFault     = "That found no rows. Check the table, the spelling of values, and the form of dates."
)

var intentExamples = [][2]string{
	{"I need to know when the rent is due", string(question)},
	{"The tax rate is 19 now", string(change)},
	{"Wo wird der Preis berechnet", string(question)},
	{"sum() skips the last item", string(change)},
}

// What Alcove says to the model.
const (
	emptyProject  = "The project has no files yet. Answer directly; if the request needs files, suggest dropping them in."
	noAnswerNudge = "Your reply was empty. Make the call, or give your answer."
	claimNudge    = "No file has changed, because only a tool call changes a file. Make the call now."
	runNudge      = "No run has shown that. Call run now, then say what it printed."
)

// What Alcove says to the user.
const (
	outsideReply = "I can only read and change the files in this folder, so I cannot do that. " +
		"If you meant a change to a file, say which file and what to change."
	needsBridgeReply  = " Commands need the bridge: see Commands in Settings."
	whichCommandReply = "I can change the files in this folder and run commands. If a command does that, tell me to run it, and put it in backticks."
	absentReply       = "I found no mention of %s in this folder, so I changed nothing. If it is new, ask me to add it."
	noDraftReply      = "I could not work out a change to %s that does this, so I changed nothing. Try naming the line or the value."
	refusedReply      = "That was not allowed, so I did not do it."

	noRowsReply   = "`%s` has no rows."
	noMatchReply  = "The query found no rows in `%s`. Check that it asks what you meant."
	moreRowsReply = "\n\nThese are the first %d of %d rows. For all of them, say \"save that as result.csv\"."
	noQueryReply  = "I could not work out a query of `%s` for that. Try naming the columns.%s"
	doubtReply    = `Tell me which it is: "day first" or "month first" for dates, "decimal comma" or "decimal point" for numbers.`
	chartReply    = "The %s chart shows %s by %s, from `%s`."
	noChartReply  = "Charts are drawn in Alcove's page. These are the figures."

	needsPageReply = "Reminders, schedules and watches need Alcove's page, open in a browser tab, so nothing was set. Ask there."
	whenReply      = `When? Say, for example, "in 20 minutes" or "tomorrow at 9".`
	whereReply     = `What should happen to the files? Say, for example, "watch inbox and put CSVs in outbox".`

	noAnswerNotice   = "The model gave no answer. Ask again, or choose another model."
	nothingChanged   = "No file was changed in this turn."
	nothingRun       = "No command has passed on the files as they are now."
	lastRunFailed    = "The last command failed."
	nothingScheduled = "No reminder, schedule or watch was set in this turn."
)
