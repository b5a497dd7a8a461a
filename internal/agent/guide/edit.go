package guide

import (
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/tool"
	"alcove/internal/workspace/filetype"
)

const (
	// editBytes is what a line is chosen from.
	editBytes     = 900
	maxLineEdits  = 6
	maxAddedLines = 20
)

// errElsewhere says that the step is not about the file that was tried.
var errElsewhere = errors.New("the place is not in this file")

func isWord(name string) bool { return filetype.Named(name) == filetype.Word }

// isEditable leaves out what only its name could tell of.
func isEditable(name string) bool {
	_, foreign := filetype.ForeignOf(name, nil)
	return isWord(name) || filetype.IsTable(name) || !filetype.MayBeReadable(name) && !foreign && !isPhoto.MatchString(name)
}

var isPhoto = lazyregexp.New(`(?i)\.(?:jpe?g|png|gif|webp|heic|tiff?|bmp)$`)

// inPlace does a step in the file that the model chooses, or else in the one that fits next best.
func (j *job) inPlace(ctx context.Context, s step, change func(name string, terms look.Terms) error) error {
	if named := j.named(ctx, s); len(named) > 0 && !slices.ContainsFunc(named, isEditable) && len(look.Named(j.words(s), named)) == 0 {
		return &halt{"I cannot change that kind of file.", code(named[0])}
	}
	found, err := j.locate(ctx, s, 1, j.mayChange, nil)
	if err != nil {
		return err
	}
	if len(found.chosen) > 0 {
		for _, name := range append(found.chosen, found.others[:min(len(found.others), 1)]...) {
			if err = change(name, found.terms); !errors.Is(err, errElsewhere) {
				return err
			}
		}
	}
	return &halt{why: "I could not find the place for this. Which file and which entry do you mean?", detail: j.stepNamed(ctx, s)}
}

func (j *job) stepNamed(ctx context.Context, s step) string {
	if len(j.steps) < 2 {
		return ""
	}
	return "(" + asText(j.say(ctx, s.task)) + ")"
}

// edit changes, adds or deletes single lines, which the model picks from the real ones.
func (j *job) edit(ctx context.Context, s step) error {
	return j.inPlace(ctx, s, func(name string, terms look.Terms) error {
		if filetype.IsWorkbook(name) {
			return j.editCells(ctx, s, name, terms)
		}
		return j.editLines(ctx, s, name, terms)
	})
}

func (j *job) editLines(ctx context.Context, s step, name string, terms look.Terms) error {
	excerpt, err := j.excerpt(ctx, name, look.Focus{Terms: terms, Room: editBytes, End: true})
	if err != nil {
		return err
	}
	lines, added := excerpt.Texts(), upTo(maxAddedLines, field("Add"))
	shapes := []shape{{field("Change", lines...), field("To")}, {field("After", lines...), added}, {field("Delete", lines...)}}
	if len(lines) == 0 {
		shapes = []shape{{added}}
	}
	if isWord(name) {
		shapes[0] = append(shapes[0], optional(field("Tracked", "yes")))
		shapes = append(shapes, shape{field("On", lines...), field("Comment")})
	}
	q := question{
		lesson: "edit", label: "Working on " + name, files: []string{name}, message: j.standing + shown(name, excerpt) + j.today() + j.wish(s),
		form: llm.Form{{Shapes: append(shapes, shape{field("Cannot")}), Most: maxLineEdits}},
	}
	return j.fill(ctx, q, func(answers llm.Answers) error {
		if answers[0].Name == "Cannot" {
			return errElsewhere
		}
		calls, err := lineCalls(name, excerpt, parts(answers, "Change", "After", "Delete", "On", "Cannot"))
		if err != nil {
			return err
		}
		return j.stage(ctx, func(diffs []tool.Diff) error { return j.judge(ctx, s, diffs) }, calls...)
	})
}

// lineCalls makes the calls for some changes, from the bottom up so that the lines keep their numbers.
func lineCalls(name string, excerpt look.Excerpt, changes []llm.Answers) (calls []llm.Call, err error) {
	if len(excerpt.Pieces) == 0 {
		return []llm.Call{call("append", "path", name, "text", strings.Join(changes[0].All("Add"), "\n"))}, nil
	}
	changes = xslices.Filter(changes, func(one llm.Answers) bool { return one[0].Name != "Cannot" })
	slices.SortStableFunc(changes, func(a, b llm.Answers) int {
		first, second := pieceOf(excerpt, a[0].Value), pieceOf(excerpt, b[0].Value)
		return slices.Compare([]int{second.Line, second.Start}, []int{first.Line, first.Start})
	})
	lines := excerpt.Lines
	for _, change := range slices.CompactFunc(changes, func(a, b llm.Answers) bool { return a[0] == b[0] }) {
		piece := pieceOf(excerpt, change[0].Value)
		if piece.Line >= len(lines) || !strings.HasPrefix(lines[piece.Line][min(piece.Start, len(lines[piece.Line])):], piece.Text) {
			return nil, fault("That changes one line twice.")
		}
		if change[0].Name == "On" {
			calls = append(calls, call("edit", "path", name, "old_string", piece.Text, "new_string", piece.Text, "comment", change.Get("Comment")))
			continue
		}
		updated := withChange(lines, piece, change)
		if slices.Equal(updated, lines) {
			continue
		}
		if err := checkColumns(name, lines, piece.Line, append(change.All("To"), change.All("Add")...)); err != nil {
			return nil, err
		}
		calls, lines = append(calls, editCall(name, lines, updated, given("tracked", strings.Replace(change.Get("Tracked"), "yes", "true", 1))...)), updated
	}
	if len(calls) == 0 {
		return nil, fault("That changes nothing.")
	}
	return calls, nil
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
			if !slices.ContainsFunc(lines, func(old string) bool { return len(old) > 3 && strings.TrimSpace(old) == added }) {
				replacement = append(replacement, indentOf(line)+added)
			}
		}
	}
	return slices.Concat(lines[:piece.Line], replacement, lines[piece.Line+1:])
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
