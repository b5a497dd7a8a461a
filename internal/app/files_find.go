package app

import (
	"context"
	"fmt"
	"strings"

	"alcove/internal/index/search"
	"alcove/internal/workspace"
)

// hitsPageBytes makes a page of several hundred hits.
const hitsPageBytes = 48 << 10

func listPaths(ctx context.Context, p *project, _ fileRequest) (any, error) {
	listing, err := p.survey.WalkEach(ctx, append([]string{"."}, workspace.MountsOf(p.files)...))
	return object{"paths": append([]string{}, listing.Files...), "note": leftOut(listing.Ignored, listing.Skipped)}, err
}

type hit struct {
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Start  int    `json:"start"`
	End    int    `json:"end"`
	Column int    `json:"column"`
}

type fileHits struct {
	Path string `json:"path"`
	Hits []hit  `json:"hits"`
}

func searchFiles(ctx context.Context, p *project, request fileRequest) (any, error) {
	query := search.Query{
		Text: request.Query, Regex: request.Regex, Glob: request.Glob, Beside: workspace.MountsOf(p.files),
		ForEditor: true, Page: max(request.Page, 1), PageSize: hitsPageBytes,
	}
	found, err := p.survey.Find(ctx, query)
	if err != nil {
		return nil, err
	}
	files := []fileHits{}
	for i, match := range found.Matches {
		if i == 0 || match.Path != found.Matches[i-1].Path {
			files = append(files, fileHits{Path: match.Path})
		}
		last, span := &files[len(files)-1], found.Spans[i]
		last.Hits = append(last.Hits, hit{match.Line, match.Text, span.Start, span.End, span.Column})
	}
	return object{
		"files": files, "total": found.Total, "fileCount": found.Files, "more": query.Page < found.Pages,
		"note": leftOut(found.Ignored, found.Skipped),
	}, nil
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
