package history

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"alcove/internal/index/git"
	"alcove/internal/index/git/repo"
	"alcove/internal/workspace/text"
)

const (
	defaultBudget = 16_000
	minRoom       = 300
	clipMarker    = 40 // bytes that text.Clip may add
)

// Pager cuts lines into pages that fit a request's budget, and keeps the page that was asked for.
type Pager struct {
	// Subject, if set, is what the lines being added belong to. A page that starts among them names it.
	Subject string

	request    git.Request
	secrets    map[repo.ID]string // withheld paths, by content
	room       int
	page, used int
	kept       strings.Builder
}

// NewPager returns a pager with no lines.
func NewPager(request git.Request) *Pager {
	request.Page = max(request.Page, 1)
	p := &Pager{request: request, page: 1, secrets: map[repo.ID]string{}}
	// Every page has the same room, whichever is asked for.
	p.room = max(minRoom, cmp.Or(request.Budget, defaultBudget)-len(p.footer(1e9)))
	return p
}

// Add appends one or more lines.
func (p *Pager) Add(lines string) {
	for line := range strings.SplitSeq(strings.TrimSuffix(lines, "\n"), "\n") {
		if p.Full() {
			return
		}
		line, _ = text.Clip(line, p.room*2/3-clipMarker)
		if p.used+len(line) >= p.room {
			p.page, p.used = p.page+1, 0
			if p.Subject != "" {
				subject, _ := text.Clip(p.Subject, p.room/3-2*clipMarker)
				p.write("[" + subject + ", continued]")
			}
		}
		p.write(line)
	}
}

func (p *Pager) write(line string) {
	p.used += len(line) + 1
	if p.page == p.request.Page {
		p.kept.WriteString(line + "\n")
	}
}

// Full reports that the page is complete and another follows, so nothing more need be added.
func (p *Pager) Full() bool { return p.page > p.request.Page }

// Text gives the page, and the call for the next if there is one.
func (p *Pager) Text() (string, error) {
	switch {
	case p.page < p.request.Page:
		return "", fmt.Errorf("there is no page %d; the last is page %d", p.request.Page, p.page)
	case p.Full():
		return p.kept.String() + p.footer(p.request.Page+1), nil
	}
	return strings.TrimSuffix(p.kept.String(), "\n"), nil
}

func (p *Pager) footer(next int) string {
	call := git.Request{Action: p.request.Action, Rev: p.request.Rev, Page: next}
	hint := ", or give a path"
	if !everything(p.request.Path) {
		call.Path, hint = p.request.Path, ""
	} else if strings.Contains(call.Rev, ":") {
		hint = ""
	}
	arguments, _ := json.Marshal(call)
	return fmt.Sprintf("[Cut here. For more, call git with %s%s.]", arguments, hint)
}

func everything(path string) bool { return path == "" || path == "." }
