package transcript

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/document/phrase"
	"alcove/internal/platform/store"
	"alcove/internal/platform/xslices"
)

const (
	maxSearchBytes = 500
	// An excerpt has this many bytes before its match, and after it.
	excerptLead, excerptTail = 30, 120
)

// Said is an entry without what only the model reads.
type Said struct {
	Seq   int    `json:"seq"`
	Turn  string `json:"turn"`
	Kind  Kind   `json:"kind"`
	Text  string `json:"text"`
	About string `json:"about"`
	Run   struct {
		Command string `json:"command"`
	} `json:"run"`
	Attachments []Attachment `json:"attachments"`
}

// Words is what the entry shows of a person's or the model's own words.
func (s Said) Words() string {
	switch s.Kind {
	case Command:
		return s.Run.Command
	case User, Assistant:
		names := xslices.Map(s.Attachments, func(one Attachment) string { return one.Path })
		return strings.TrimSpace(s.Text + "\n" + strings.Join(names, "\n"))
	default:
		return ""
	}
}

// spokenMarks tell the records worth decoding from the results of calls, which are most of a conversation's bytes.
var spokenMarks = []string{`"kind":"user"`, `"kind":"assistant"`, `"kind":"command"`, `"about":"retry"`}

// Spoken gives a conversation's messages, replies, commands and retries, far sooner than opening it would.
func (c Conversations) Spoken(ctx context.Context, id string) (spoken []Said, err error) {
	values, err := c.Store.Values(ctx, c.entryPrefix(id))
	for _, raw := range values {
		if !slices.ContainsFunc(spokenMarks, func(mark string) bool { return bytes.Contains(raw, []byte(mark)) }) {
			continue
		}
		var said Said
		switch err := entryFormat.Decode(store.Record{Key: c.entryPrefix(id), Value: raw}, &said); {
		case err == nil:
			spoken = append(spoken, said)
		case !errors.Is(err, store.ErrInvalid): // opening the conversation reports a damaged entry
			return nil, err
		}
	}
	return spoken, err
}

// Match is a conversation that a search has found.
type Match struct {
	Summary
	// Seq is the entry that holds the most of the words, or 0 if only the title has any.
	Seq int `json:"seq,omitempty"`
	// Before, Found and After are an excerpt of it.
	Before string `json:"before,omitempty"`
	Found  string `json:"found,omitempty"`
	After  string `json:"after,omitempty"`
}

// Search gives the conversations that hold all the words, newest first. Of several versions it gives the newest that does.
func (c Conversations) Search(ctx context.Context, query string) ([]Match, error) {
	if len(query) > maxSearchBytes {
		return nil, fmt.Errorf("a search takes at most %d bytes; give a few of the words", maxSearchBytes)
	}
	var words []*phrase.Phrase
	for word := range strings.FieldsSeq(query) {
		// A lone dash can never be found, and would spoil the rest.
		if _, _, findable := phrase.Find([]byte(word), word, phrase.Options{}); findable {
			words = append(words, phrase.New(word, phrase.Options{IgnoreCase: true}))
		}
	}
	all, err := c.List(ctx)
	matches, found := []Match{}, map[string]bool{}
	for i := 0; i < len(all) && len(words) > 0 && err == nil; i++ {
		if found[all[i].origin()] {
			continue
		}
		var spoken []Said
		spoken, err = c.Spoken(ctx, all[i].ID)
		if match, ok := bestMatch(all[i], spoken, words); ok {
			matches, found[all[i].origin()] = append(matches, match), true
		}
	}
	return matches, err
}

func bestMatch(summary Summary, spoken []Said, words []*phrase.Phrase) (match Match, ok bool) {
	match.Summary = summary
	present, most := make([]bool, len(words)), 0
	for i, word := range words {
		_, _, present[i] = word.Find([]byte(summary.Title))
	}
	for _, said := range spoken {
		text := []byte(said.Words())
		count, start, end := 0, len(text), 0
		for i, word := range words {
			if from, to, found := word.Find(text); found {
				if present[i], count = true, count+1; from < start {
					start, end = from, to
				}
			}
		}
		if count > most {
			most, match.Seq, match.Found = count, said.Seq, string(text[start:end])
			match.Before, match.After = excerpt(text, start, end)
		}
	}
	return match, !slices.Contains(present, false)
}

func excerpt(text []byte, start, end int) (before, after string) {
	before = strings.ToValidUTF8(string(text[max(start-excerptLead, 0):start]), "")
	after = strings.ToValidUTF8(string(text[end:min(end+excerptTail, len(text))]), "")
	if start > excerptLead {
		_, words, spaced := strings.Cut(before, " ")
		if spaced {
			before = words
		}
		before = "…" + before
	}
	if end+excerptTail < len(text) {
		after += "…"
	}
	return before, after
}
