package guide

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"alcove/internal/llm"
)

var (
	newFileCue  = words(`(?:an?|new|another) (?:[\pL-]+ ){0,2}(?:file|script|module|document|readme)\b|new note\b`)
	namePattern = regexp.MustCompile(`(?i)\bfile (?:called|named) [\x60"']?([\pL\pN_/-]+)(?:[\x60"',:]|\.? |\.?$)`)
)

func (g *Guide) wantsNewFile() bool {
	return createOrder.MatchString(g.request) && newFileCue.MatchString(g.request)
}

// fileToCreate is the one new file that the request names and asks for, or "".
func (g *Guide) fileToCreate() string {
	names := g.unborn
	if bare := namePattern.FindStringSubmatch(g.request); bare != nil && len(names) == 0 {
		names = bare[1:]
	}
	intoExisting := len(g.named) > 0 && !createOrder.MatchString(g.request)
	asked := createOrder.MatchString(g.request) || addOrder.MatchString(g.request) && strings.Contains(g.request, " in "+strings.Join(names, ""))
	if len(names) != 1 || intoExisting || !asked || len(g.fileActions()) > 0 {
		return ""
	}
	if !strings.Contains(names[0], "/") {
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

// create has the model write a new file, seeing only the files that the request names.
func (g *Guide) create(ctx context.Context, name string, ask Ask) (*llm.Reply, error) {
	var sources string
	for _, one := range g.shown {
		if slices.Contains(g.named, one.Path) {
			if !one.whole() {
				return nil, nil
			}
			sources += one.block()
		}
	}
	request := g.narrow(createSystem, strings.TrimSpace(g.brief(sources, fmt.Sprintf(contentOrder, name))), &llm.Constraint{Block: true})
	reply, err := ask(ctx, request, "Writing "+name)
	_, lines, closed := splitBlock(reply.Text)
	if err != nil || !closed {
		return nil, err
	}
	content := strings.Join(lines, "\n")
	if content != "" {
		content += "\n"
	}
	return &llm.Reply{Calls: []llm.Call{call("write", "path", name, "content", content)}}, nil
}

// splitBlock parts a reply into the words before its first code block and that block's lines.
func splitBlock(reply string) (lead string, lines []string, closed bool) {
	lead, rest, _ := strings.Cut(reply, "```")
	lines = strings.Split(rest, "\n")[1:]
	end := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "```" })
	return strings.TrimSpace(lead), lines[:max(end, 0)], end >= 0
}
