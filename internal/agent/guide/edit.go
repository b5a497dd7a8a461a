package guide

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"alcove/internal/agent/guide/look"
	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
	"alcove/internal/workspace/filetype"
)

const (
	// editBytes is what a line is chosen from.
	editBytes     = 900
	maxLineEdits  = 8
	maxAddedLines = 12
)

func isWord(name string) bool { return filetype.Named(name) == filetype.Word }

// isEditable leaves out what only its name could tell of.
func isEditable(name string) bool {
	_, foreign := filetype.ForeignOf(name, nil)
	return isWord(name) || filetype.IsTable(name) || !filetype.MayBeReadable(name) && !foreign && !isPhoto.MatchString(name)
}

var isPhoto = lazyregexp.New(`(?i)\.(?:jpe?g|png|gif|webp|heic|tiff?|bmp)$`)

// inPlace does a step in the file that the model chooses.
func (j *job) inPlace(ctx context.Context, s step, change func(name string, terms look.Terms) error) error {
	if named := j.named(ctx, s); len(named) > 0 && !slices.ContainsFunc(named, isEditable) {
		return &halt{"I cannot change that kind of file.", code(named[0])}
	}
	q := quest{most: 1, passes: j.mayChange, missing: "I could not find the place for this. Which file and which entry do you mean?"}
	return j.locate(ctx, s, q, func(chosen []string, o overview) error { return change(chosen[0], o.Terms) })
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

// setsValue is a line of code that can be changed by itself. Logic takes its whole function.
var setsValue = lazyregexp.New(`^(?:#|//)|[^=!<>][=:] *(?:-?\d|["'\[]|[tT]rue\b|[fF]alse\b)`)

func (j *job) editLines(ctx context.Context, s step, name string, terms look.Terms) error {
	excerpt, err := j.excerpt(ctx, name, look.Focus{Terms: terms, Room: editBytes, End: true})
	if err != nil {
		return err
	}
	if s.kind == "edit" && codeFile.MatchString(name) && !slices.Contains(s.tried, "rewrite") && !setsValue.MatchString(excerpt.Best().Text) {
		s.files = []string{name}
		return j.as(ctx, "rewrite", s)
	}
	adding := shape{upTo(maxAddedLines, field("Add")), field("Below", excerpt.Texts()...)}
	if len(excerpt.Pieces) == 0 {
		adding = adding[:1]
	}
	q := question{
		lesson: "edit", label: "Working on " + name, files: []string{name}, message: j.standing + shown(name, excerpt) + j.today() + j.wish(s),
		form: editForm(s, name, excerpt, terms, func(lines []string) []shape {
			if isWord(name) {
				return []shape{{field("Change", lines...), field("To"), optional(field("Tracked", "yes"))}, {field("On", lines...), field("Comment")}}
			}
			return []shape{{field("Change", lines...), field("To")}}
		}, adding),
	}
	return j.fill(ctx, q, func(answers llm.Answers) error {
		if answers[0].Name == "Cannot" {
			return errElsewhere
		}
		answers, err := j.settleRivals(ctx, s, excerpt, answers)
		if err != nil {
			return err
		}
		// Every change then starts with the line that it is about.
		if at := slices.IndexFunc(answers, func(one llm.Answer) bool { return one.Name == "Below" }); at > 0 {
			answers = slices.Concat(answers[at:at+1], answers[:at])
		}
		calls, err := lineCalls(name, excerpt, parts(withoutRemarks(answers, j.text), "Change", "Below", "Delete", "On"), s.kind == "add")
		if errors.Is(err, errNoChange) {
			return cmp.Or(j.needValue(ctx, answers[0].Value), err)
		}
		if err != nil {
			return err
		}
		return j.stageChecked(ctx, s, calls...)
	})
}

// editForm lets the model change, add or delete an entry. Left free, a small model goes on down the file, so what
// it alters must hold a word of the step, unless that is the one line of a change.
func editForm(s step, name string, excerpt look.Excerpt, terms look.Terms, changing func(lines []string) []shape, adding shape) llm.Form {
	all := excerpt.Texts()
	if len(all) == 0 {
		return oneOf(adding)
	}
	best := slices.Max(xslices.Map(all, terms.Fit))
	fitting := xslices.Filter(all, func(line string) bool { return terms.Fit(line) > best/3 && !strings.HasPrefix(line, "## ") })
	var first, further []shape
	if len(fitting) > 0 {
		further = changing(fitting)
	}
	switch {
	case slices.Contains(s.tried, "remove"), slices.Contains(s.tried, "delete"):
		// A row goes whole, while a sentence may only lose some words.
		if first = []shape{{field("Delete", all...)}}; !filetype.IsTable(name) {
			first = append(first, changing(all)...)
		}
		if further = nil; len(fitting) > 0 {
			further = []shape{{field("Delete", fitting...)}}
		}
	case s.kind == "add":
		first = append(slices.Clip(further), adding)
	default:
		first = append(changing(all), adding, shape{field("Delete", all...)})
	}
	form := oneOf(append(first, shape{field("Cannot")})...)
	if len(fitting) > 1 {
		form = append(form, llm.Section{Shapes: further, Most: min(len(fitting)-1, maxLineEdits), Optional: true})
	}
	return form
}

var remark = lazyregexp.New(` +(?:\([^()]*\)|(?:#|//) .*)$`)

// withoutRemarks cuts off a comment that the model has put at the end of a new line, in words of its own.
func withoutRemarks(answers llm.Answers, request string) llm.Answers {
	answers = slices.Clone(answers)
	for i, one := range answers {
		words := look.TermsOf(remark.FindString(one.Value))
		if (one.Name == "To" || one.Name == "Add") && i > 0 && !remark.MatchString(answers[i-1].Value) && words.Held(request) < len(words) {
			answers[i].Value = remark.ReplaceAllString(one.Value, "")
		}
	}
	return answers
}

// lineCalls makes the calls for some changes, from the bottom up so that the lines keep their numbers.
func lineCalls(name string, excerpt look.Excerpt, changes []llm.Answers, adds bool) (calls []llm.Call, err error) {
	if len(excerpt.Pieces) == 0 {
		return []llm.Call{call("append", "path", name, "text", strings.Join(changes[0].All("Add"), "\n"))}, nil
	}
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
		if change[0].Name == "Change" && losesLine(piece.Text, change.Get("To"), adds) {
			return nil, fault("That puts something else in the place of the line. Add a new line, or change only the value.")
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
		return nil, errNoChange
	}
	return calls, nil
}

// losesLine is true of a new line that keeps little of the old one. A step that adds something may lose one word of it.
func losesLine(old, updated string, adds bool) bool {
	words := look.TermsOf(old)
	kept := words.Held(updated)
	return len(words) > 2 && 3*kept < len(words) || adds && kept < len(words)-1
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
			if len(replacement) == 1 || !slices.ContainsFunc(lines, func(old string) bool { return len(look.TermsOf(old)) > 0 && old == added }) {
				replacement = append(replacement, indentOf(line)+added)
			}
		}
	}
	return slices.Concat(lines[:piece.Line], replacement, lines[piece.Line+1:])
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
