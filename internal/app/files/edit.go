package files

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"alcove/internal/app/events"
	"alcove/internal/app/projects"
	"alcove/internal/platform/rpc"
	"alcove/internal/tool"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/journal"
	"alcove/internal/workspace/text"
	"alcove/internal/workspace/text/charset/guess"
)

// maxOpenBytes is the size above which a file is large, unless it is a document.
const maxOpenBytes = 32 << 20

// OpenedFile is a file as an editor shows it.
type OpenedFile struct {
	FileStat
	Version  string `json:"version,omitempty"`
	Text     string `json:"text"`
	Encoding string `json:"encoding,omitempty"`
	Endings  string `json:"endings,omitempty"`
	Type     string `json:"type,omitempty"`
	Note     string `json:"note,omitempty"`
}

// OpenParams names a file to show. With Preview a document comes as people see it: a mail as its words and not its source,
// and a PDF or a Word file without its text, which can take long and is not needed to draw it.
type OpenParams struct {
	PathParams
	Preview bool `json:"preview,omitempty"`
}

// previewTypes are the media types of the formats that Preview makes a difference to.
var previewTypes = map[filetype.Document]string{
	filetype.PDF:      "application/pdf",
	filetype.Word:     "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
	filetype.Mail:     "message/rfc822",
	filetype.RichText: "application/rtf",
}

func openFile(ctx context.Context, p *projects.Project, request OpenParams) (OpenedFile, error) {
	path, info, err := locate(ctx, p, request.Path)
	if err != nil {
		return OpenedFile{}, err
	}
	file, limit := OpenedFile{FileStat: statOf(path, "large", info)}, int64(maxOpenBytes)
	if info.Kind == workspace.File && filetype.IsWorkbook(path) {
		file.Kind = "workbook" // sheet.open reads it, or says why not
		return file, nil
	}
	if filetype.Named(path) != "" {
		limit = tool.MaxDocumentSize
	}
	if file.Size > limit {
		file.Note = fmt.Sprintf("This file is larger than %d MB, the most that the editor opens.", limit>>20)
		return file, nil
	}
	raw, err := p.Files.Read(ctx, path)
	if err != nil {
		return OpenedFile{}, about(path, err)
	}
	file.Size, file.Version = int64(len(raw)), journal.VersionOf(raw, 0).Hash
	file.decode(ctx, p, raw, request.Preview)
	return file, nil
}

func (f *OpenedFile) decode(ctx context.Context, p *projects.Project, raw []byte, preview bool) {
	format := filetype.Readable(f.Path, raw)
	f.Type = cmp.Or(previewTypes[format], filetype.Image(raw))
	switch {
	case format == filetype.Workbook:
		f.Kind = "workbook"
		return
	case preview && (format == filetype.PDF || format == filetype.Word):
		f.Kind = "document"
		return
	case filetype.Of(f.Path, raw) != "", preview && previewTypes[format] != "":
		extracted, err := p.Env().ViewedText(ctx, f.Path)
		f.Kind, f.Text = "document", string(extracted.Lines)
		if f.Note = fmt.Sprintf("This is the text of %s, as the model reads it. It cannot be changed here.", format.WithArticle()); err != nil {
			f.Note = err.Error()
		}
		return
	case filetype.Image(raw) != "":
		f.Kind = "image"
		return
	}
	doc, err := text.Decode(raw)
	if err != nil {
		f.Kind, f.Note = "binary", "This is a binary file, so it has no text to show."
		if foreign, known := filetype.ForeignOf(f.Path, raw); known {
			f.Note = about(f.Path, foreign).Error()
		}
		return
	}
	f.Kind, f.Text, f.Encoding, f.Endings = "text", doc.ForEditor(), doc.Encoding(), doc.Endings()
	if f.Encoding == text.NotUTF8 {
		f.Note = "This file is not UTF-8. The bytes shown as \uFFFD are kept as they are, and only ASCII can be added."
	}
}

// FileData is a file's bytes.
type FileData struct {
	Data Bytes `json:"data"`
}

func (s *Service) readFile(ctx context.Context, p *projects.Project, request PathParams) (FileData, error) {
	path, _, err := locate(ctx, p, request.Path)
	if err != nil {
		return FileData{}, err
	}
	data, err := p.Files.Read(ctx, path)
	if err != nil {
		return FileData{}, about(path, err)
	}
	return FileData{s.SendBytes(data)}, nil
}

// SaveParams is the new text of a file that must still be at Version. Encoding and Endings are for an absent one.
type SaveParams struct {
	InProject
	Path     string  `json:"path"`
	Text     *string `json:"text"`
	Version  string  `json:"version"`
	Encoding string  `json:"encoding,omitempty"`
	Endings  string  `json:"endings,omitempty"`
}

// SavedFile has the version for the next save.
type SavedFile struct {
	Version string `json:"version"`
}

func saveFile(ctx context.Context, p *projects.Project, request SaveParams) (SavedFile, error) {
	if request.Text == nil {
		return SavedFile{}, errors.New("text is missing; to empty the file, give an empty text")
	}
	path, err := writable(p, request.Path)
	if err != nil {
		return SavedFile{}, about(request.Path, err)
	}
	version, err := save(ctx, p, path, request)
	if errors.Is(err, journal.ErrChanged) {
		message := path + " has changed since it was opened, so it was not saved"
		return SavedFile{}, rpc.Failure("changed", message)
	}
	return SavedFile{version}, err
}

func save(ctx context.Context, p *projects.Project, path string, request SaveParams) (version string, err error) {
	before, old, err := journal.Inspect(ctx, p.Files, path)
	switch {
	case err != nil:
		return "", about(path, err)
	case before.Hash != "" && !before.IsFile():
		return "", about(path, workspace.ErrIsDir)
	case before.Hash != request.Version:
		return "", journal.ErrChanged
	}
	raw, err := edited(path, old, before.IsFile(), request)
	if err != nil {
		return "", fmt.Errorf("%s was not saved: %w", path, err)
	}
	if before.IsFile() && bytes.Equal(raw, old) {
		return before.Hash, nil
	}
	after := journal.VersionOf(raw, before.Mode)
	_, err = p.Journal.ApplyMinor(ctx, events.NewID(), []journal.Change{{Path: path, Before: before, After: after, Data: raw}})
	return after.Hash, err
}

func edited(path string, old []byte, exists bool, request SaveParams) ([]byte, error) {
	if format := filetype.Of(path, old); format != "" {
		return nil, fmt.Errorf("Alcove can read %s but not write one", format.WithArticle())
	}
	if !exists {
		return text.Recreate(*request.Text, request.Encoding, request.Endings)
	}
	doc, err := text.Decode(old)
	if err != nil {
		return nil, err
	}
	if doc.Encoding() == text.NotUTF8 {
		likely, _ := guess.Encoding(old)
		doc = doc.Suspect(likely)
	}
	return doc.FromEditor(*request.Text)
}
