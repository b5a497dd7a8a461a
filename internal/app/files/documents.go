package files

import (
	"context"
	"errors"
	"fmt"

	"alcove/internal/app/projects"
	"alcove/internal/document/cite"
	"alcove/internal/document/documentapi"
	"alcove/internal/tool"
)

// LocateParams names a place in a file.
type LocateParams struct {
	PathParams
	cite.Place
}

// Located is what to highlight. Found says whether that is the passage, or only the line or page that came with it.
type Located struct {
	Marks []cite.Mark `json:"marks"`
	Found bool        `json:"found"`
}

func locatePlace(ctx context.Context, p *projects.Project, request LocateParams) (Located, error) {
	path, _, err := locate(ctx, p, request.Path)
	if err != nil {
		return Located{}, err
	}
	text, err := p.Env().ViewedText(ctx, path)
	marks, found := (&cite.Source{Text: text}).Locate(request.Place)
	return Located{marks, found}, err
}

// DrawParams names a page of a PDF, from 1, and how finely to draw it.
type DrawParams struct {
	PathParams
	Page int `json:"page"`
	DPI  int `json:"dpi,omitempty"`
}

// DrawnPage is a PNG picture, with its size in pixels and the number of pages in the file.
type DrawnPage struct {
	Data   Bytes `json:"data"`
	Width  int   `json:"width"`
	Height int   `json:"height"`
	Pages  int   `json:"pages"`
}

func (s *Service) drawPage(ctx context.Context, p *projects.Project, request DrawParams) (DrawnPage, error) {
	if request.Page < 1 || request.DPI < 0 {
		return DrawnPage{}, errors.New("page counts from 1, and dpi cannot be negative")
	}
	raw, err := readDocument(ctx, p, request.Path)
	if err != nil {
		return DrawnPage{}, err
	}
	drawn, err := documentapi.PDFPicture.Call(ctx, p.Env().Modules, documentapi.PictureRequest{File: raw, Page: request.Page, DPI: request.DPI})
	if err != nil {
		return DrawnPage{}, about(request.Path, err)
	}
	return DrawnPage{s.SendBytes(drawn.PNG), drawn.Width, drawn.Height, drawn.Pages}, nil
}

// BoxesParams names a passage on a page of a PDF. Nth is how many of its occurrences there to pass over.
type BoxesParams struct {
	PathParams
	Page    int    `json:"page"`
	Passage string `json:"passage"`
	Nth     int    `json:"nth,omitempty"`
}

func passageBoxes(ctx context.Context, p *projects.Project, request BoxesParams) ([]documentapi.Box, error) {
	raw, err := readDocument(ctx, p, request.Path)
	if err != nil {
		return nil, err
	}
	boxes, err := documentapi.PDFBoxes.Call(ctx, p.Env().Modules, documentapi.BoxesRequest{
		File: raw, Page: request.Page, Passage: request.Passage, Nth: request.Nth,
	})
	return append([]documentapi.Box{}, boxes...), about(request.Path, err)
}

func readDocument(ctx context.Context, p *projects.Project, typed string) ([]byte, error) {
	path, info, err := locate(ctx, p, typed)
	if err != nil {
		return nil, err
	}
	if info.Size > tool.MaxDocumentSize {
		return nil, fmt.Errorf("%s is larger than %d MB, the limit for documents", path, tool.MaxDocumentSize>>20)
	}
	raw, err := p.Files.Read(ctx, path)
	return raw, about(path, err)
}
