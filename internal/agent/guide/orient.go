package guide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"alcove/internal/agent/transcript"
	"alcove/internal/workspace/text"
)

const (
	maxListed    = 80
	emptyProject = "The project has no files yet. Answer directly; if the request needs files, suggest dropping them in."
)

// Orient gives what goes ahead of a conversation's first message, and the files that it quotes. A guided model gets
// nothing, since each of its steps brings what it needs.
func (g *Guide) Orient(ctx context.Context, message transcript.Entry, earlier []transcript.Entry) (briefing string, sources []string, err error) {
	if g.on || slices.ContainsFunc(earlier, func(entry transcript.Entry) bool { return entry.Kind == transcript.User && entry.Context != "" }) {
		return "", nil, nil
	}
	listing, err := g.env.Search.Walk(ctx, ".")
	if err == nil {
		briefing, err = g.Standing(ctx)
	}
	if err != nil {
		return "", nil, err
	}
	if briefing = strings.TrimSpace(briefing + g.listFiles(ctx, listing.Files)); len(message.Attachments) == 0 {
		briefing += "\n\n" + transcript.RequestLead
	}
	return briefing, g.instructions, nil
}

// instructionFiles are where projects keep instructions for agents. The first that exists is used.
var instructionFiles = []string{"AGENTS.md", "CLAUDE.md"}

// Standing is what holds for a whole conversation: the project's instructions and the notes.
func (g *Guide) Standing(ctx context.Context) (string, error) {
	standing := ""
	g.instructions = nil
	for _, name := range instructionFiles {
		if view, err := g.env.View(ctx, name); err == nil {
			g.instructions = []string{name}
			content, cut := text.Clip(g.env.Masks.Text(strings.Join(view.Lines(1, g.env.Budget), "\n")), g.env.Budget/2)
			if standing = "Instructions from " + name + ":\n" + content + "\n\n"; cut {
				standing += "Read " + name + " for the rest.\n\n"
			}
			break
		}
	}
	notes, err := g.env.Notes.List(ctx)
	if len(notes) > 0 {
		standing += "Notes from earlier conversations:\n"
		for _, note := range notes {
			standing += "- " + note.Text + "\n"
		}
		standing += "\n"
	}
	return standing, err
}

// Instructions names the file, if any, that Standing last quoted.
func (g *Guide) Instructions() []string { return g.instructions }

// listFiles names those nearest the root.
func (g *Guide) listFiles(ctx context.Context, files []string) string {
	closing := g.env.UnlistedMounts(ctx, ".") + "\n\n"
	if len(files) == 0 {
		return emptyProject + closing
	}
	room := g.env.Budget / 2
	var lines []string
	for _, name := range shallowest(files, min(len(files), maxListed)) {
		if info, err := g.env.Files.Stat(ctx, name); err == nil {
			name += " " + size(info.Size)
		}
		if room -= len(name) + 1; room < 0 {
			break
		}
		lines = append(lines, name)
	}
	slices.Sort(lines)
	if more := len(files) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more; list them with tree", more))
	}
	return "Files in the project:\n" + strings.Join(lines, "\n") + closing
}

// shallowest gives so many of the files, by depth and then in their order.
func shallowest(files []string, count int) (chosen []string) {
	for depth := 0; len(chosen) < count; depth++ {
		for _, name := range files {
			if len(chosen) < count && strings.Count(name, "/") == depth {
				chosen = append(chosen, name)
			}
		}
	}
	return chosen
}

func size(bytes int64) string {
	switch {
	case bytes >= 1e6:
		return fmt.Sprint(bytes/1e6, "MB")
	case bytes >= 1e3:
		return fmt.Sprint(bytes/1e3, "KB")
	}
	return fmt.Sprint(bytes, "B")
}
