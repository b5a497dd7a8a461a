package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// The new words have what XML must escape, and letters outside ASCII.
const newWords, remark, newLine = "Zoë & Söhne <neu>", "Is R&D <meant> here?", "A line that was added."

var wordPair = regexp.MustCompile(`(\pL{2,}) (\pL{3,})`)

// wordTrials picks pairs of words from what LibreOffice sees, so that Alcove's reader has no say in them.
func wordTrials(original string, places int, random *rand.Rand) (trials []*trial, err error) {
	before, err := readStory(original)
	if err != nil {
		return nil, err
	}
	var pairs [][]string
	for _, pair := range wordPair.FindAllStringSubmatch(before.accepted, -1) {
		if strings.Count(before.accepted+before.comments, pair[0]) == 1 {
			pairs = append(pairs, pair)
		}
	}
	add := func(tool string, args map[string]any, want func(after story) error) {
		trials = append(trials, &trial{original: original, tool: tool, args: args, judge: func(result string) error {
			after, err := readStory(result)
			if err != nil {
				return err
			}
			return want(after)
		}})
	}
	for _, pair := range some(pairs, places, random) {
		old, updated := pair[0], pair[1]+" "+newWords
		replaced := strings.Replace(before.accepted, old, updated, 1)
		add("edit", map[string]any{"old_string": old, "new_string": updated, "tracked": false}, func(after story) error {
			return errors.Join(differs("the text", after.accepted, replaced), differs("the comments", after.comments, before.comments))
		})
		tracked := map[string]any{"old_string": old, "new_string": updated, "tracked": true}
		if !strings.Contains(before.margins, old) {
			tracked["comment"] = remark
		}
		add("edit", tracked, func(after story) error {
			if tracked["comment"] != nil && !strings.Contains(after.comments, remark+"\n") {
				return fmt.Errorf("the comments are %q", after.comments)
			}
			return errors.Join(differs("with changes accepted, the text", after.accepted, replaced),
				differs("with changes rejected, the text", after.rejected, before.rejected),
				differs("the other comments", strings.Replace(after.comments, remark+"\n", "", 1), before.comments))
		})
	}
	add("append", map[string]any{"text": newLine}, func(after story) error {
		if !strings.Contains(after.accepted, newLine) {
			return errors.New("the line is not there")
		}
		// An empty paragraph at the end may take the line.
		return differs("the other text", strings.TrimSpace(strings.Replace(after.accepted, newLine+"\n", "", 1)), strings.TrimSpace(before.accepted))
	})
	return trials, nil
}

// differs shows the first place at which two texts part.
func differs(what, got, want string) error {
	if got == want {
		return nil
	}
	at := 0
	for at < len(got) && at < len(want) && got[at] == want[at] {
		at++
	}
	at = max(at-30, 0)
	return fmt.Errorf("%s has %.90q in place of %.90q", what, got[at:], want[at:])
}
