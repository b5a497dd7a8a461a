package guide

import (
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
)

const (
	// maxRecalled is how many earlier turns a request is read with, and recalledBytes how much of each message.
	maxRecalled   = 2
	recalledBytes = 240
)

// request is the user's latest message, with what came before it.
type request struct {
	text     string
	attached []transcript.Attachment
	// earlier tells the last turns, which drew on pastFiles.
	earlier   string
	pastFiles []string
	// before is the whole of the last turn.
	before []transcript.Entry
	// finished is set when a turn goes on whose changes have been made already.
	finished bool
}

func requestIn(entries []transcript.Entry) (r request) {
	var turns [][]transcript.Entry
	for len(transcript.SinceRequest(entries)) > 0 {
		turn := transcript.SinceRequest(entries)
		turns, entries = append(turns, turn), entries[:len(entries)-len(turn)]
	}
	for len(turns) > 0 {
		message, changed := turns[0][0], slices.ContainsFunc(turns[0], hasChanged)
		if !Continues(message.Text) || len(turns) == 1 {
			r.text = strings.TrimSpace(plainRequest(message) + "\n" + r.text)
		}
		r.attached, r.finished, turns = append(r.attached, message.Attachments...), r.finished || changed, turns[1:]
		// A message that overtook another adds to it, unless that one has had its effect.
		overtook := message.Steering && len(turns) > 0 && !slices.ContainsFunc(turns[0], hasChanged)
		if !Continues(message.Text) && !overtook {
			break
		}
	}
	for i, turn := range turns[:min(len(turns), maxRecalled)] {
		if r.earlier = recall(turn) + r.earlier; i == 0 {
			r.before = turn
		}
		for _, entry := range turn {
			r.pastFiles = append(r.pastFiles, filesOf(entry)...)
		}
	}
	return r
}

func hasChanged(entry transcript.Entry) bool { return entry.OK && len(entry.Diffs) > 0 }

// plainRequest has the path of an attachment in the place of its mention.
func plainRequest(message transcript.Entry) string {
	request := message.Request()
	for _, one := range message.Attachments {
		request = strings.NewReplacer("@"+one.Path, one.Path, `@"`+one.Path+`"`, one.Path).Replace(request)
	}
	return request
}

func recall(turn []transcript.Entry) string {
	reply := ""
	for _, entry := range turn {
		if entry.Kind == transcript.Assistant {
			reply = entry.Text
		}
	}
	reply, _, _ = strings.Cut(reply, "\n\n> ") // a quoted source may be in another language
	return "Earlier: " + brief(plainRequest(turn[0]), recalledBytes) + "\nReply: " + brief(reply, recalledBytes) + "\n"
}

func filesOf(entry transcript.Entry) (files []string) {
	for _, diff := range entry.Diffs {
		files = append(files, diff.Path)
	}
	for _, one := range entry.Attachments {
		files = append(files, one.Path)
	}
	return slices.Concat(files, entry.Sources)
}

// brief puts a text on one line, of at most so many bytes.
func brief(words string, bytes int) string {
	if words = strings.Join(strings.Fields(words), " "); len(words) <= bytes {
		return words
	}
	return strings.ToValidUTF8(words[:bytes], "") + "…"
}

func firstLine(words string) string {
	line, _, _ := strings.Cut(words, "\n")
	return line
}
