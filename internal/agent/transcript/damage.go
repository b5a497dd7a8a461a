package transcript

import (
	"context"
	"path"
	"slices"
	"strconv"

	"alcove/internal/llm"
	"alcove/internal/platform/store"
)

const (
	lostNotice  = "One entry of this conversation was damaged in Alcove's storage, and has been set aside."
	lostMessage = "[Part of this conversation was lost here.]"
	lostResult  = "The result of this call was lost. It may or may not have taken effect, so check before you repeat it."
	lostTitle   = "Recovered conversation"
)

// lostEntry takes the place of a damaged entry, so that those after it keep their numbers.
func (c Conversations) lostEntry(key string) (any, error) {
	seq, err := strconv.Atoi(path.Base(key))
	if err != nil {
		return nil, nil //nolint:nilerr // a stray record holds no place in the log
	}
	return Entry{Conversation: path.Base(path.Dir(key)), Seq: seq, Time: c.Now().UnixMilli(), Kind: Notice, About: AboutDamage, Text: lostNotice}, nil
}

// rebuildSummary makes a conversation's line in the list again from its entries, which could not be reached without it.
func (c Conversations) rebuildSummary(ctx context.Context) store.StandIn {
	return func(key string) (any, error) {
		summary := Summary{ID: path.Base(key), Title: lostTitle}
		entries, err := c.entries(ctx, summary.ID)
		for _, entry := range slices.Backward(entries) {
			if entry.Kind == User {
				summary.Title, summary.UpdatedAt = title(entry.subject()), max(summary.UpdatedAt, entry.Time)
			}
		}
		return summary, err
	}
}

// withoutGaps makes a conversation with lost entries fit for a server, which refuses a call without its result and a
// result without its call.
func withoutGaps(entries []Entry) []Entry {
	if !slices.ContainsFunc(entries, func(entry Entry) bool { return entry.About == AboutDamage }) {
		return entries
	}
	var whole []Entry
	var open []llm.Call
	asked := 0 // the entry that made those calls
	for _, entry := range entries {
		switch {
		case entry.About == AboutDamage && len(open) == 0:
			entry.Kind, entry.Text = Nudge, lostMessage
		case entry.Kind == Result:
			at := slices.IndexFunc(open, func(call llm.Call) bool { return call.ID == entry.CallID })
			if at < 0 {
				continue
			}
			open = slices.Delete(open, at, at+1)
		case entry.Kind != Notice && entry.Kind != Compaction:
			for _, call := range open {
				whole = append(whole, Entry{Seq: asked, Kind: Result, CallID: call.ID, Name: call.Name, Text: lostResult})
			}
			open, asked = slices.Clone(entry.Calls), entry.Seq
		}
		whole = append(whole, entry)
	}
	return whole
}
