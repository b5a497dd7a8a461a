package guide

import (
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/workspace/filetype"
)

// editCall is the smallest edit that matches once and turns a file's old lines into the updated ones.
func editCall(name string, old, updated []string, more ...string) llm.Call {
	head, tail := 0, 0
	for head < min(len(old), len(updated)) && old[head] == updated[head] {
		head++
	}
	for tail < min(len(old), len(updated))-head && old[len(old)-1-tail] == updated[len(updated)-1-tail] {
		tail++
	}
	whole := strings.Join(old, "\n")
	for reach := 1; ; reach *= 2 {
		from, to := strings.Join(old[head:len(old)-tail], "\n"), strings.Join(updated[head:len(updated)-tail], "\n")
		if head+tail == 0 || strings.TrimSpace(from) != "" && strings.TrimSpace(to) != "" && strings.Index(whole, from) == strings.LastIndex(whole, from) {
			return call("edit", append([]string{"path", name, "old_string", from, "new_string", to}, more...)...)
		}
		head, tail = max(head-reach, 0), max(tail-reach, 0)
	}
}

// lineCalls makes the calls for some changes, from the bottom up so that the lines keep their numbers.
func lineCalls(name string, excerpt look.Excerpt, changes []llm.Answers, kind string) (calls []llm.Call, err error) {
	if len(excerpt.Pieces) == 0 {
		return []llm.Call{call("append", "path", name, "text", strings.Join(changes[0].All("Add"), "\n"))}, nil
	}
	slices.SortStableFunc(changes, func(a, b llm.Answers) int {
		first, second := pieceOf(excerpt, a[0].Value), pieceOf(excerpt, b[0].Value)
		return slices.Compare([]int{second.Line, second.Start}, []int{first.Line, first.Start})
	})
	lines, tracked := excerpt.Lines, []string(nil)
	if kind == "track" && isWord(name) {
		tracked = []string{"tracked", "true"}
	}
	for _, change := range changes {
		piece := pieceOf(excerpt, change[0].Value)
		if piece.Line >= len(lines) || !strings.HasPrefix(lines[piece.Line][min(piece.Start, len(lines[piece.Line])):], piece.Text) {
			return nil, fault("That changes one line twice.")
		}
		if change[0].Name == "On" {
			calls = append(calls, call("edit", "path", name, "old_string", piece.Text, "new_string", piece.Text, "comment", change.Get("Comment")))
			continue
		}
		if change[0].Name == "Change" && losesLine(piece.Text, change.Get("To"), kind == "add") {
			return nil, fault("That puts something else in the place of the line. Add a new line, or change only the value.")
		}
		if filetype.IsTable(name) && change[0].Name == "Delete" {
			piece.Start, piece.Text = 0, lines[piece.Line] // a long row is shown in pieces
		}
		updated := withChange(lines, piece, change)
		if slices.Equal(updated, lines) {
			continue
		}
		rows := change.All("Add")
		if change[0].Name == "Change" {
			rows = updated[piece.Line : piece.Line+1]
		}
		if err := checkColumns(name, lines, piece.Line, rows); err != nil {
			return nil, err
		}
		calls, lines = append(calls, editCall(name, lines, updated, tracked...)), updated
	}
	if len(calls) == 0 {
		return nil, errNoChange
	}
	return calls, nil
}

// losesLine is true of a new line that keeps little of the old one. A step that adds something may lose one word of it.
func losesLine(old, updated string, adds bool) bool {
	words := look.TermsOf(old)
	kept := words.Held(updated)
	return len(words) > 2 && 3*kept < len(words) && !keepsLabel(old, updated) || adds && kept < len(words)-1
}

// keepsLabel is true where only what follows a colon or an equals sign is new.
func keepsLabel(old, updated string) bool {
	at := strings.IndexAny(old, ":=")
	return at > 0 && strings.HasPrefix(updated, old[:at+1]) && !digitRun.MatchString(old[at-1:at])
}

// pieceOf gives, of the pieces with this text, the one that fits best.
func pieceOf(excerpt look.Excerpt, text string) (best look.Piece) {
	for _, piece := range excerpt.Pieces {
		if piece.Text == text && (best.Text == "" || piece.Fit > best.Fit) {
			best = piece
		}
	}
	return best
}

var listMark = lazyregexp.New(`^(?:[-*+] (?:\[[ xX]\] )?|\d+[.)] |#+ )`)

func withChange(lines []string, piece look.Piece, change llm.Answers) []string {
	line := lines[piece.Line]
	before, after, mark := line[:piece.Start], line[piece.Start+len(piece.Text):], listMark.FindString(piece.Text)
	var replacement []string
	switch change[0].Name {
	case "Change":
		to := strings.TrimSpace(change.Get("To"))
		if !listMark.MatchString(to) {
			to = mark + to
		}
		replacement = []string{before + to + after}
	case "Delete":
		if rest := before + strings.TrimLeft(after, " "); strings.TrimSpace(rest) != "" {
			replacement = []string{strings.TrimRight(rest, " ")}
		}
	default:
		replacement = []string{line}
		for _, added := range change.All("Add") {
			if strings.ContainsAny(mark, "-*+") && !listMark.MatchString(strings.TrimSpace(added)) {
				added = strings.NewReplacer("x", " ", "X", " ").Replace(mark) + added
			}
			// Having written the new line, a small model may go on to copy old ones.
			if len(replacement) == 1 || !slices.ContainsFunc(lines, func(old string) bool { return old == added && len(look.TermsOf(old)) > 0 }) {
				replacement = append(replacement, indentOf(line)+added)
			}
		}
	}
	return slices.Concat(lines[:piece.Line], replacement, lines[piece.Line+1:])
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
