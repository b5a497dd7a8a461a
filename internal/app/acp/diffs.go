package acp

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	sdk "github.com/coder/acp-go-sdk"

	"alcove/internal/agent/transcript"
	"alcove/internal/tool"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/journal"
	"alcove/internal/workspace/text"
)

// One update has this many bytes for whole files, and this many for hunks. With JSON's escapes that is still less
// than the longest message.
const (
	filesRoom = 1 << 20
	hunksRoom = 512 << 10
)

// sides gives the bytes of a file before and after a change, if they can be had.
type sides func(tool.Diff) (before, after []byte, known bool)

// showDiffs gives the editor its own kind of diff only with the exact text of the whole file, since it may write either
// side to the disk. Any other change is shown as hunks, or named.
func (c *chat) showDiffs(diffs []tool.Diff, more int, sidesOf sides) (content []sdk.ToolCallContent) {
	var named []string
	forFiles, forHunks := filesRoom, hunksRoom
	for _, diff := range diffs {
		line := describe(diff)
		before, after, known := sidesOf(diff)
		switch {
		case diff.Unified == "":
		case known && diff.Status != "deleted" && diff.From == "" && len(before)+len(after) <= forFiles && c.isPlain(diff.Path, before, after):
			whole := sdk.ToolDiffContent(c.absolute(diff.Path), string(after), string(before))
			if forFiles -= len(before) + len(after); diff.Status == "added" {
				whole.Diff.OldText = nil
			}
			if content = append(content, whole); diff.Note == "" {
				continue
			}
		case len(diff.Unified) <= forHunks || workspace.RunsLater(diff.Path):
			forHunks -= len(diff.Unified)
			content = append(content, markdown(plain(line)+"\n\n"+fencedAs("diff", diff.Unified)))
			continue
		default:
			line += fmt.Sprintf(" There is no room here for its lines: %d added, %d removed.", diff.Added, diff.Removed)
		}
		named = append(named, line)
	}
	if more > 0 {
		named = append(named, fmt.Sprintf("and %d more files", more))
	}
	if len(named) > 0 {
		content = append(content, markdown(text.Fenced(strings.Join(named, "\n"))))
	}
	return content
}

// isPlain is true of UTF-8 text without secrets. An editor logs and stores what it is sent.
func (c *chat) isPlain(path string, versions ...[]byte) bool {
	if format := filetype.Named(path); format == filetype.Word || format == filetype.Workbook || workspace.IsSecret(path) {
		return false // what is compared of a document is its words, and not its bytes
	}
	return !slices.ContainsFunc(versions, func(raw []byte) bool {
		return !utf8.Valid(raw) || bytes.IndexByte(raw, 0) >= 0 || c.project.Conversations.Masks.Redact(path, raw, false) != nil
	})
}

func describe(diff tool.Diff) string {
	name, note := diff.Path, diff.Note
	if diff.From != "" {
		name = diff.From + " -> " + diff.Path
		note = strings.NewReplacer("Moved from "+diff.From+".", "", "Copied from "+diff.From+".", "").Replace(note)
	}
	return tool.Visible(oneLine(fmt.Sprintf("%s (%s) %s", name, diff.Verb(), note)))
}

func fencedAs(language, code string) string {
	return strings.Replace(text.Fenced(strings.TrimSuffix(code, "\n")), "\n", language+"\n", 1)
}

// plannedSides gives those of a question's diff, unless they are only a reading of the file.
func (c *chat) plannedSides(ctx context.Context) sides {
	return func(diff tool.Diff) (before, after []byte, known bool) {
		if before, after, known = diff.Sides(); known && diff.Status == "changed" && len(before) <= filesRoom {
			saved, err := c.project.Files.Read(ctx, diff.Path)
			known = err == nil && bytes.Equal(saved, before)
		}
		return before, after, known
	}
}

// appliedSides reads a result's files from the journal, since an entry keeps only hunks. The journal has a turn's
// net change, so calls that were written together show as one diff on the first, and as hunks on the others.
func (c *chat) appliedSides(ctx context.Context, result transcript.Entry) sides {
	changes := map[string]journal.FileChange{}
	if slices.ContainsFunc(result.Diffs, func(diff tool.Diff) bool { return diff.Unified != "" }) {
		all, _ := c.project.Journal.Changes(ctx, result.Turn) // the hunks will do
		for _, change := range all {
			changes[change.Path] = change
		}
	}
	room := int64(filesRoom)
	return func(diff tool.Diff) (before, after []byte, known bool) {
		change, kept := changes[diff.Path]
		size := change.Before.Size + change.After.Size
		if !kept || diff.Unified == "" || size > room || change.Before.Unread() || change.After.Unread() || !change.After.IsFile() || change.MovedFrom != "" {
			return nil, nil, false
		}
		before, after, err := c.project.Journal.Contents(ctx, result.Turn, change)
		if earlier, shown := c.versions[diff.Path]; shown {
			before = earlier
		} else if change.Status() != diff.Status {
			return nil, nil, false
		}
		if room -= size; err != nil {
			return nil, nil, false
		}
		c.versions[diff.Path] = after
		return before, after, !bytes.Equal(before, after)
	}
}

func (c *chat) changedPlaces(diffs []tool.Diff) (places []sdk.ToolCallLocation) {
	for _, diff := range diffs {
		if diff.Status != "deleted" {
			places = append(places, c.place(diff.Path, firstChangedLine(diff.Unified))...)
		}
	}
	return places
}

// firstChangedLine is 0 without a hunk.
func firstChangedLine(unified string) (line int) {
	header, hunk, _ := strings.Cut(unified, "\n")
	_, after, _ := strings.Cut(header, " +")
	if _, err := fmt.Sscanf(after, "%d", &line); err != nil {
		return 0
	}
	for next := range strings.Lines(hunk) {
		if next[0] != ' ' {
			break
		}
		line++
	}
	return line
}
