package guide

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/filetype"
)

const (
	eachTool = "each"
	// minDocuments is the fewest that excerpts cannot stand for. Notes and manuals lie around in any project, so it takes more of them.
	minDocuments = maxIncluded + 1
	minNotes     = 2 * minDocuments
	maxGlobs     = 40

	reachSystem = "The user has a folder of documents. Reply every if their request needs a look at each of many files. " +
		"Reply one if it is about one file or one fact, or about anything else."
	eachSystem = "Turn the user's request into a call of each, which asks every matching file one question. " +
		"Word ask for a single file. Name columns only if several things are wanted of each file."
)

var reachExamples = [][2]string{
	{"Which of these invoices are overdue?", "every"},
	{"When does the lease with Norden end?", "one"},
	{"Make me an overview of the CVs with name and degree", "every"},
	{"What did we pay for the roof?", "one"},
	{"Wie viele Berichte erwähnen einen Wasserschaden?", "every"},
	{"How many files are in here?", "one"},
	{"Summarise the minutes of the March meeting", "one"},
	{"what is the deductible in each policy", "every"},
}

var eachExamples = [][2]string{
	{
		"Files: invoices/**\nWhich of these invoices are overdue?",
		`{"glob": "invoices/**", "ask": "Is this invoice overdue?", "columns": ""}`,
	},
	{
		"Files: *.docx, applicants/**\nMake me an overview of the CVs with name and degree",
		`{"glob": "applicants/**", "ask": "What are the applicant's name and degree?", "columns": "name, degree"}`,
	},
}

// askEach puts a request that concerns many documents to every one of them. The model says whether it does, and words the
// question. It gives nil for any other request.
func (g *Guide) askEach(ctx context.Context, ask Ask) (*llm.Reply, error) {
	globs, saves := documentGlobs(g.files), xslices.Filter(g.newFiles, filetype.IsTable)
	if !g.tools.Has(eachTool) || len(globs) == 0 || g.midway || len(g.named) > 0 || len(g.request) > 2*maxShortcutBytes {
		return nil, nil
	}
	request := g.narrow(reachSystem, g.request, &llm.Constraint{Words: []string{"every", "one"}})
	for _, example := range slices.Backward(reachExamples) {
		request.Messages = slices.Insert(request.Messages, 0, llm.Message{Role: llm.User, Text: example[0]}, llm.Message{Role: llm.Assistant, Text: example[1]})
	}
	reply, err := ask(ctx, request, "Working out what is asked")
	if err != nil || strings.TrimSpace(reply.Text) != "every" {
		return nil, err
	}
	free := func(name string) llm.ArgShape { return llm.ArgShape{Param: llm.Param{Name: name, Required: true}} }
	shape := llm.CallShape{Name: eachTool, Args: []llm.ArgShape{free("glob"), free("ask"), free("columns")}}
	shape.Args[0].Enum = globs
	request = g.narrow(eachSystem, "Files: "+strings.Join(globs, ", ")+"\n"+g.earlier+g.request, &llm.Constraint{Calls: []llm.CallShape{shape}})
	for _, example := range slices.Backward(eachExamples) {
		request.Messages = slices.Insert(request.Messages, 0, llm.Message{Role: llm.User, Text: example[0]},
			llm.Message{Role: llm.Assistant, Calls: []llm.Call{{Name: eachTool, Args: json.RawMessage(example[1])}}})
	}
	request.Knows = g.tools.Has
	var args struct{ Glob, Ask, Columns string }
	if reply, err = ask(ctx, request, "Wording the question"); err != nil || len(reply.Calls) != 1 || json.Unmarshal(reply.Calls[0].Args, &args) != nil {
		return nil, err
	}
	pairs := []string{"glob", args.Glob, "ask", args.Ask}
	if strings.Contains(args.Columns, ",") {
		pairs = append(pairs, "columns", args.Columns)
	}
	if len(saves) > 0 {
		pairs = append(pairs, "save", saves[0])
	}
	return &llm.Reply{Calls: []llm.Call{call(eachTool, pairs...)}}, nil
}

// documentGlobs names the project's collections of documents, the largest first: by folder, and by kind where a folder has several.
func documentGlobs(files []string) []string {
	documents, notes, kinds := map[string]int{}, map[string]int{}, map[string]map[string]bool{}
	for _, file := range files {
		extension, counts := strings.ToLower(path.Ext(file)), documents
		if extension == ".txt" || extension == ".md" {
			counts = notes
		} else if !filetype.MayBeReadable(file) || filetype.IsWorkbook(file) || strings.HasPrefix(extension, ".htm") {
			continue
		}
		counts["*"+extension]++
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			counts[dir+"/**"]++
			counts[dir+"/**/*"+extension]++
			if kinds[dir] == nil {
				kinds[dir] = map[string]bool{}
			}
			kinds[dir][extension] = true
		}
		if path.Dir(file) == "." {
			counts["./*"]++
		}
	}
	size := func(glob string) int { return documents[glob] + notes[glob] }
	globs := slices.DeleteFunc(slices.Concat(slices.Collect(maps.Keys(documents)), slices.Collect(maps.Keys(notes))), func(glob string) bool {
		dir, _, byKind := strings.Cut(glob, "/**/")
		return documents[glob] < minDocuments && notes[glob] < minNotes || byKind && len(kinds[dir]) == 1
	})
	slices.Sort(globs)
	globs = slices.Compact(globs)
	slices.SortStableFunc(globs, func(a, b string) int { return size(b) - size(a) })
	return globs[:min(len(globs), maxGlobs)]
}
