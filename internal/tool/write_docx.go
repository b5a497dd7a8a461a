package tool

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"alcove/internal/document/documentapi"
	"alcove/internal/workspace"
	"alcove/internal/workspace/filetype"
)

const (
	// photoSide is more pixels than a printer puts across a page.
	photoSide = 2400
	// maxPictureBytes keeps a new document well below the size that can be read again.
	maxPictureBytes = MaxDocumentSize * 3 / 4
)

func isDocx(name string) bool { return strings.EqualFold(path.Ext(name), ".docx") }

// planWriteDocx plans to turn Markdown into a Word document.
func (e *Env) planWriteDocx(ctx context.Context, target, markdown string) (Plan, error) {
	old, err := e.ownFile(ctx, target)
	if errors.Is(err, errNotOwn) {
		return Plan{}, fmt.Errorf("%s exists, and writing it anew would lose its formatting, so it was not changed. "+
			"Change it with edit or append, or write under another name", target)
	}
	if err != nil {
		return Plan{}, err
	}
	var before []byte
	if len(old.raw) > 0 {
		if err := e.refuseOpenInOffice(ctx, target); err != nil {
			return Plan{}, err
		}
		text, _ := e.quickText(ctx, target, filetype.Word, old.raw) // only one without words fails
		before = text.Lines
	}
	written, embedded, err := e.newDocx(ctx, target, markdown)
	if err != nil {
		return Plan{}, fmt.Errorf("%s was not written: %w", target, err)
	}
	text, err := e.quickText(ctx, target, filetype.Word, written.Data)
	if err != nil && !written.OnlyPictures {
		return Plan{}, err
	}
	// Escapes can spell a marker that the Markdown lacks, and a picture's description is not among the lines.
	if e.addsMarker(nil, []byte(markdown)) || e.addsMarker(nil, text.Rejoined()) {
		return Plan{}, errMarker
	}
	report := fmt.Sprintf("%s %s, a Word document. Change it with edit, which takes its words without Markdown's marks.",
		old.verb("Created", "Replaced"), target)
	plan := e.planOwn(old, written.Data, before, text.Lines, Result{Text: strings.Join(append([]string{report}, written.Notes...), "\n")})
	if len(embedded) > 0 {
		written.Notes = append(written.Notes, "Pictures in it: "+Some(embedded, namesRoom)+".")
	}
	plan.Note = strings.Join(written.Notes, " ")
	return plan, nil
}

// newDocx also gives the paths of the pictures that went into the document.
func (e *Env) newDocx(ctx context.Context, target, markdown string) (written documentapi.Written, embedded []string, err error) {
	addresses, err := documentapi.MarkdownPictures.Call(ctx, e.Modules, markdown)
	if err != nil {
		return written, nil, err
	}
	source := documentapi.Markdown{Text: markdown}
	if source.Pictures, embedded, err = e.picturesFor(ctx, target, addresses); err != nil {
		return written, nil, err
	}
	written, err = documentapi.NewDocx.Call(ctx, e.Modules, source)
	return written, embedded, err
}

// picturesFor gives the pictures by their addresses, and their paths in the project.
func (e *Env) picturesFor(ctx context.Context, document string, addresses []string) (pictures []documentapi.File, names []string, err error) {
	size := 0
	for _, address := range addresses {
		name, data, err := e.pictureFor(ctx, document, address)
		if err != nil {
			return nil, nil, err
		}
		if size += len(data); size > maxPictureBytes {
			return nil, nil, fmt.Errorf("its pictures take more than %d MB. Split it into several documents", maxPictureBytes>>20)
		}
		pictures, names = append(pictures, documentapi.File{Path: address, Data: data}), append(names, name)
	}
	return pictures, names, nil
}

// pictureFor gives a picture in a form that Word shows. A photo is turned upright and loses its metadata, such as where it was taken.
func (e *Env) pictureFor(ctx context.Context, document, address string) (name string, data []byte, err error) {
	name, info, err := e.findPicture(ctx, document, address)
	if err != nil {
		return "", nil, err
	}
	if workspace.IsSecret(name) {
		return "", nil, fmt.Errorf("%s is a secret file, and cannot go into a document", name)
	}
	if data, err = e.load(ctx, name, info); err != nil {
		return "", nil, err
	}
	switch filetype.Image(data) {
	case "":
		return "", nil, fmt.Errorf("%s is not a PNG, JPEG, GIF or WebP picture. Save it as a .png, which chart can do for a chart", name)
	case "image/jpeg", "image/webp":
		if data, err = documentapi.Shrink.Call(ctx, e.Modules, documentapi.ShrinkRequest{File: data, Side: photoSide}); err != nil {
			return "", nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return name, data, nil
}

// findPicture looks beside the document, and then from the project's root.
func (e *Env) findPicture(ctx context.Context, document, address string) (name string, info workspace.Info, err error) {
	if address == "" || strings.HasPrefix(address, "//") || strings.Contains(address, "://") || strings.HasPrefix(address, "data:") {
		return "", info, fmt.Errorf("the picture %.80q is not a file of the project, and nothing is fetched. Give a file's path, or make it a link", address)
	}
	spellings := []string{address}
	if decoded, err := url.PathUnescape(address); err == nil && decoded != address {
		spellings = append(spellings, decoded)
	}
	for _, dir := range []string{path.Dir(document), "."} {
		for _, spelled := range spellings {
			if name, err = e.Resolve(ctx, path.Join(dir, spelled)); err != nil {
				continue
			}
			if info, err = e.Files.Stat(ctx, name); err == nil {
				return name, info, nil
			}
		}
	}
	return e.locate(ctx, spellings[len(spellings)-1])
}
