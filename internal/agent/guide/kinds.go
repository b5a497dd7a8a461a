package guide

import (
	"context"
	"slices"
	"strings"
)

// kind is a kind of work.
type kind struct {
	name    string
	do      func(*job, context.Context, step) error
	changes bool
	// labels are what the model chooses from, as kind.txt teaches. It misses a bare name far more often than a phrase.
	labels string
}

func kinds() []kind {
	return []kind{
		{"ask", (*job).answer, false, "answer a question, write a text here"},
		{"calculate", (*job).answer, false, "calculate"},
		{"list", (*job).answer, false, "list all that fit"},
		{"files", (*job).survey, false, "count files, find files by size or date, find duplicate files"},
		{"chart", (*job).chart, false, "draw a chart"},
		{"edit", (*job).edit, true, "change an entry"},
		{"track", (*job).edit, true, "use Track Changes"},
		{"comment", (*job).edit, true, "comment in the margin"},
		{"add", (*job).edit, true, "add an entry"},
		{"remove", (*job).remove, true, "remove an entry"},
		{"fix", (*job).rewrite, true, "fix code"},
		{"rewrite", (*job).rewrite, true, "reword a text"},
		{"replace", (*job).replace, true, "replace everywhere"},
		{"transfer", (*job).transfer, true, "move text to another file"},
		{"create", (*job).create, true, "create a file"},
		{"merge", (*job).useTool, false, "fill in a template for each row"},
		{"join", (*job).join, true, "join files"},
		{"move", (*job).organise, true, "move files, rename files, copy files"},
		{"delete", (*job).organise, true, "delete files"},
		{"undo", (*job).undo, false, "undo"},
		{"run", (*job).run, false, "run a command"},
		{"schedule", (*job).useTool, false, "set a reminder"},
		{"watch", (*job).useTool, false, "watch a folder"},
		{"remember", (*job).useTool, false, "remember for later"},
		{"git", (*job).useTool, false, "read git history"},
		{"chat", (*job).chat, false, "small talk"},
		{"outside", (*job).decline, false, "act in the outside world"},
	}
}

// kindOf takes a name or a label, and anything else for the name of a tool.
func kindOf(name string) kind {
	all := append(kinds(), kind{name, (*job).useTool, false, ""})
	return all[slices.IndexFunc(all, func(one kind) bool { return one.name == name || slices.Contains(strings.Split(one.labels, ", "), name) })]
}
