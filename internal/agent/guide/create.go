package guide

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/platform/lazyregexp"
	"alcove/internal/platform/xslices"
)

var (
	newFileCue  = words(`(?:an?|new|another) (?:[\pL-]+ ){0,2}(?:file|script|module|document|readme)\b|new note\b`)
	besideCue   = words(`next to|beside|alongside|same (?:folder|dir)`)
	namePattern = lazyregexp.New(`(?i)\bfile (?:called|named) [\x60"']?([\pL\pN_/-]+)(?:[\x60"',:]|\.? |\.?$)`)
)

func (g *Guide) wantsNewFile() bool {
	return createOrder.MatchString(g.request) && newFileCue.MatchString(g.request)
}

// fileToCreate is the one new file that the request names and asks for, or "".
func (g *Guide) fileToCreate() string {
	names := g.newFiles
	if bare := namePattern.FindStringSubmatch(g.request); bare != nil && len(names) == 0 {
		names = bare[1:]
	}
	if len(names) != 1 || len(g.fileActions()) > 0 || !createOrder.MatchString(g.request) && g.meansAnotherFile(names[0]) {
		return ""
	}
	if !strings.Contains(names[0], "/") {
		if besideCue.MatchString(g.request) && len(g.shown) > 0 {
			return path.Join(path.Dir(g.shown[0].Path), names[0])
		}
		for _, file := range g.files {
			dir := path.Dir(file)
			if dir != "." && strings.Contains(g.request, dir) &&
				words(`(?:in|under|into|inside) (?:the |my )?`+regexp.QuoteMeta(dir)+`(?:/|\b)`).MatchString(g.request) {
				return path.Join(dir, names[0])
			}
		}
	}
	return names[0]
}

// meansAnotherFile reports whether an unknown file name is a value, as in "add build.log to the ignore list", or a slip.
func (g *Guide) meansAnotherFile(name string) bool {
	bare := strings.TrimSuffix(path.Base(name), path.Ext(name)) + "."
	return len(g.named) > 0 && !besideCue.MatchString(g.request) || cued(g.request, alterOrder, removeCue, renameCue) ||
		addOrder.MatchString(g.request) && !words(`(?:in|to|into|called|named) `+regexp.QuoteMeta(name)).MatchString(g.request) ||
		slices.ContainsFunc(g.files, func(file string) bool { return bare != "." && strings.HasPrefix(path.Base(file), bare) })
}

// create has the model write a new file, seeing only the files that the request names.
func (g *Guide) create(ctx context.Context, name string, ask Ask) (*llm.Reply, error) {
	sources := xslices.Filter(g.shown, func(one excerpt) bool { return slices.Contains(g.named, one.Path) })
	if slices.ContainsFunc(sources, func(one excerpt) bool { return !one.whole() }) {
		return nil, nil
	}
	request := g.narrow(createSystem, strings.TrimSpace(g.brief(blocks(sources), fmt.Sprintf(contentOrder, name))), &llm.Constraint{Block: true})
	reply, err := ask(g.carrying(ctx, sources), request, "Writing "+name)
	lines, closed := codeBlock(reply.Text)
	if err != nil || !closed {
		return nil, err
	}
	content := strings.Join(lines, "\n")
	if content != "" {
		content += "\n"
	}
	return &llm.Reply{Calls: []llm.Call{call("write", "path", name, "content", content)}}, nil
}

// codeBlock gives the lines of a reply's first code block.
func codeBlock(reply string) (lines []string, closed bool) {
	_, rest, _ := strings.Cut(reply, "```")
	lines = strings.Split(rest, "\n")[1:]
	end := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "```" })
	return lines[:max(end, 0)], end >= 0
}
