package files

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"alcove/internal/app/projects"
	"alcove/internal/index/search"
	"alcove/internal/workspace"
	"alcove/internal/workspace/glob"
)

const (
	// hitsPageBytes makes a page of several hundred hits.
	hitsPageBytes = 48 << 10
	// documentsWait is short, since the page asks again while documents are being read.
	documentsWait = time.Second
)

// PathList is every file that is not ignored. Note says what was left out.
type PathList struct {
	Paths []string `json:"paths"`
	Note  string   `json:"note"`
}

func listPaths(ctx context.Context, p *projects.Project, _ InProject) (PathList, error) {
	listing, err := p.Index.WalkEach(ctx, append([]string{"."}, workspace.MountsOf(p.Files)...))
	return PathList{append([]string{}, listing.Files...), leftOut(listing.Ignored, listing.Skipped)}, err
}

// Hit is a matching line. The fields after Column are for a document.
type Hit struct {
	Line       int    `json:"line"`
	Text       string `json:"text"`
	Start      int    `json:"start"`
	End        int    `json:"end"`
	Column     int    `json:"column"`
	InDocument bool   `json:"inDocument,omitempty"`
	Place      string `json:"place,omitempty"`
	Page       int    `json:"page,omitempty"`
	Sheet      string `json:"sheet,omitempty"`
	Cell       string `json:"cell,omitempty"`
}

type FileHits struct {
	Path string `json:"path"`
	Hits []Hit  `json:"hits"`
}

// SearchParams asks for one page of hits, counted from 1.
type SearchParams struct {
	InProject
	Query string `json:"query"`
	Regex bool   `json:"regex,omitempty"`
	Glob  string `json:"glob,omitempty"`
	Page  int    `json:"page,omitempty"`
}

// SearchResult is one page of hits. The counts are of all pages.
type SearchResult struct {
	Files     []FileHits `json:"files"`
	Total     int        `json:"total"`
	FileCount int        `json:"fileCount"`
	More      bool       `json:"more"`
	Note      string     `json:"note"`
	// Unread are the documents that could not be searched in full. Partial says that more of them soon will be.
	Unread  []Unread `json:"unread,omitempty"`
	Partial bool     `json:"partial,omitempty"`
}

// Unread is a document, and why its words are missing.
type Unread struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

func searchFiles(ctx context.Context, p *projects.Project, request SearchParams) (SearchResult, error) {
	query := search.Query{
		Text: request.Query, Regex: request.Regex, Beside: workspace.MountsOf(p.Files),
		ForEditor: true, Page: max(request.Page, 1), PageSize: hitsPageBytes, Wait: documentsWait,
	}
	narrow(ctx, p, &query, request.Glob)
	found, err := p.Index.Find(ctx, query)
	if err != nil {
		return SearchResult{}, err
	}
	files := []FileHits{}
	for i, match := range found.Matches {
		if i == 0 || match.Path != found.Matches[i-1].Path {
			files = append(files, FileHits{Path: match.Path})
		}
		last, span, at := &files[len(files)-1], found.Spans[i], match.Place
		last.Hits = append(last.Hits, Hit{match.Line, match.Text, span.Start, span.End, span.Column, at.InDocument, at.Label, at.Page, at.Sheet, at.Cell})
	}
	partial := len(found.Skipped[search.Pending]) > 0 || found.Recognising
	return SearchResult{files, found.Total, found.Files, query.Page < found.Pages, leftOut(found.Ignored, found.Skipped), unread(found), partial}, nil
}

// narrow applies the search panel's filter. The path of a directory means that directory, even with a glob's signs in it.
// Any other plain name means the files and directories of that name, wherever they are.
func narrow(ctx context.Context, p *projects.Project, query *search.Query, filter string) {
	if query.Glob = strings.TrimSpace(filter); query.Glob == "" {
		return
	}
	name := strings.Trim(glob.Slashed(query.Glob), "/")
	if dir, info, err := locate(ctx, p, name); err == nil && info.Kind == workspace.Dir && !workspace.IsGit(dir) {
		query.Path, query.Beside, query.Glob = dir, nil, ""
	} else if !glob.HasSigns(name) && !strings.Contains(name, "/") {
		query.Glob = "**/" + name + "{,/}"
	}
}

func unread(found search.Found) (all []Unread) {
	for _, one := range slices.Concat(found.Failed, found.Partial) {
		all = append(all, Unread{one.Path, one.Why})
	}
	why := "the words of its scans could not be recognised"
	if found.Recognising {
		why = "the words of its scans are not recognised yet"
	}
	for _, path := range found.Scanned {
		all = append(all, Unread{path, why})
	}
	return all
}

func leftOut(ignored int, skipped search.Skipped) string {
	var parts []string
	for _, reason := range search.Reasons {
		why, _, _ := strings.Cut(string(reason), ":") // what follows is advice for the model
		switch paths := skipped[reason]; len(paths) {
		case 0:
		case 1:
			parts = append(parts, fmt.Sprintf("%s (%s)", paths[0], why))
		default:
			parts = append(parts, fmt.Sprintf("%s and %d more (%s)", paths[0], len(paths)-1, why))
		}
	}
	if ignored > 0 {
		parts = append(parts, fmt.Sprintf("%d ignored by git", ignored))
	}
	if len(parts) == 0 {
		return ""
	}
	return "Left out: " + strings.Join(parts, "; ") + "."
}
