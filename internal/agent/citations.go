package agent

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"alcove/internal/agent/transcript"
	"alcove/internal/document/cite"
	"alcove/internal/llm"
	"alcove/internal/tool"
	"alcove/internal/workspace"
)

// What the check has not got to in time is marked as unchecked. Files that were read are at hand, so it seldom waits.
const (
	// searchPatience is for listing the project, and again for going through files that the reply does not name.
	searchPatience = time.Second
	totalPatience  = 5 * time.Second
)

// citations checks the quotes of a reply that makes no call, and finds the places that it refers to.
func (t *Turn) citations(ctx context.Context, reply llm.Reply) []cite.Citation {
	if len(reply.Calls) > 0 {
		return nil
	}
	patience, stop := context.WithTimeout(ctx, totalPatience)
	defer stop()
	announce := sync.OnceFunc(func() { t.Watcher.Activity(Activity{Label: "Checking quotes"}) })
	searchBegan := sync.OnceValue(time.Now)
	return cite.Check(reply.Text, cite.Library{
		Shown: shownIn(t.Log.Entries()),
		Paths: func() []string { return t.pathsInTime(ctx) },
		Late:  func() bool { return time.Since(searchBegan()) > searchPatience },
		Open: func(path string) *cite.Source {
			announce()
			env := *t.Env
			return unlessLate(patience, func() *cite.Source {
				source, _ := env.Quotable(context.WithoutCancel(ctx), path) // its quotes are marked as unchecked
				return source
			})
		},
	})
}

// pathsInTime may give none. The conversation's own files are known without it.
func (t *Turn) pathsInTime(ctx context.Context) []string {
	patience, stop := context.WithTimeout(ctx, searchPatience)
	defer stop()
	search, roots := t.Env.Search, append([]string{"."}, workspace.MountsOf(t.Env.Files)...)
	return unlessLate(patience, func() (paths []string) {
		for _, root := range roots {
			listing, _ := search.Walk(ctx, root)
			paths = append(paths, listing.Files...)
		}
		return paths
	})
}

// unlessLate lets late work run on. Cancelling it would end a module's worker, and with it the calls of others.
func unlessLate[T any](patience context.Context, work func() T) (result T) {
	if patience.Err() != nil {
		return result
	}
	done := make(chan T, 1)
	go func() { done <- work() }()
	select {
	case result = <-done:
	case <-patience.Done():
	}
	return result
}

// shownIn lists what a reply may be repeating. Earlier replies are left out, or a false quote would pass the second time.
func shownIn(entries []transcript.Entry) (shown []cite.Shown) {
	for _, entry := range entries {
		paths := slices.Concat(entry.Included, entry.Sources)
		for _, seen := range entry.Seen {
			paths = append(paths, seen.Path)
		}
		for _, one := range entry.Attachments {
			if one.Sent != transcript.SentNone {
				paths = append(paths, one.Path)
			}
		}
		// What the model has written into a file is no source for it.
		paths = slices.DeleteFunc(paths, func(path string) bool {
			return slices.ContainsFunc(entry.Diffs, func(diff tool.Diff) bool { return diff.Path == path })
		})
		switch entry.Kind {
		case transcript.User:
			shown = append(shown, cite.Shown{Text: entry.Text}, cite.Shown{Text: entry.Context + entry.Attached, Paths: paths, Turn: entry.Turn})
		case transcript.Result, transcript.Command, transcript.Nudge:
			shown = append(shown, cite.Shown{Text: entry.Text, Paths: paths, Turn: entry.Turn})
		case transcript.Assistant:
			for _, call := range entry.Calls {
				shown = append(shown, cite.Shown{Text: wordsOf(call)})
			}
		case transcript.Notice, transcript.End, transcript.Undo, transcript.Compaction:
		}
	}
	return shown
}

func wordsOf(call llm.Call) string {
	var args map[string]any
	_ = json.Unmarshal(call.Args, &args) // a malformed call has none
	var words []string
	for _, value := range args {
		if text, ok := value.(string); ok {
			words = append(words, text)
		}
	}
	return strings.Join(words, "\n.\n")
}
