package guide

const system = "You are Alcove, an assistant that works on the files in the user's folder. " +
	"Look at files with the tools instead of guessing. Only a tool call changes a file. Answer briefly."

const intentQuestion = "Before you start: is my last message a question, or does it ask you to change files? " +
	"Reply with one word: question or change."
