package guide

const system = "You are Alcove, an assistant that works on the files in the user's folder. " +
	"Look at files with the tools instead of guessing. Only a tool call changes a file. Answer briefly."

const intentQuestion = "Before you start: is my last message a question, or does it ask you to change files? " +
	"Reply with one word: question or change."

const (
	emptyProject = "The project has no files yet. Answer directly; if the request needs files, suggest dropping them in."

	noAnswerNudge = "Your reply was empty. Make the call, or give your answer."
	claimNudge    = "No file has changed, because only a tool call changes a file. Make the call now."

	noAnswerNotice = "The model gave no answer. Ask again, or choose another model."
	nothingChanged = "No file was changed in this turn."
)
