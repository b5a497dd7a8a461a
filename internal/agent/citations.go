package agent

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"alcove/internal/agent/transcript"
	"alcove/internal/document/cite"
	"alcove/internal/llm"
	"alcove/internal/workspace"
)

// citePatience is how long a reply's check waits for files in all. What it has not got by then is marked as unchecked.
const citePatience = 2 * time.Second

// citations checks the quotes of a reply that makes no call, and finds the places that it refers to.
func (t *Turn) citations(ctx context.Context, reply llm.Reply) []cite.Citation {
	if len(reply.Calls) > 0 {
		return nil
	}
	patience, stop := context.WithTimeout(ctx, citePatience)
	defer stop()
	return cite.Check(reply.Text, cite.Library{
		Shown: shownIn(t.Log.Entries()),
		Paths: func() []string {
			half, stop := context.WithTimeout(patience, citePatience/2)
			defer stop()
			search, roots := t.Env.Search, append([]string{"."}, workspace.MountsOf(t.Env.Files)...)
			return unlessLate(half, func() (paths []string) {
				for _, root := range roots {
					listing, _ := search.Walk(ctx, root) // the conversation's own files are still known
					paths = append(paths, listing.Files...)
				}
				return paths
			})
		},
		Late: func() bool { return patience.Err() != nil },
		Open: func(path string) *cite.Source {
			env := *t.Env
			return unlessLate(patience, func() *cite.Source {
				if source, err := env.Quotable(context.WithoutCancel(ctx), path); err == nil {
					return source
				}
				return nil
			})
		},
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
