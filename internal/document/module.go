// Package document hands each document to the reader of its format, and writes zips.
package document

import (
	"context"

	"alcove/internal/document/chart"
	"alcove/internal/document/documentapi"
	"alcove/internal/document/docx"
	"alcove/internal/document/docxedit"
	"alcove/internal/document/mail"
	"alcove/internal/document/newdocx"
	"alcove/internal/document/odt"
	"alcove/internal/document/pptx"
	"alcove/internal/document/rtf"
	"alcove/internal/document/webpage"
	"alcove/internal/module"
	"alcove/internal/workspace/filetype"
)

// Module serves the calls of documentapi, except for PDF files.
func Module() module.Server {
	return module.Server{
		documentapi.Zip.Handle(Zip),
		documentapi.ChartDrawing.Handle(chart.Lay),
		documentapi.ChartSVG.Handle(chart.SVG),
		documentapi.MarkdownPictures.Handle(newdocx.Pictures),
		documentapi.NewDocx.Handle(newdocx.Write),
		documentapi.EditWord.Handle(docxedit.Edit),
		documentapi.Placeholders.Handle(docxedit.Placeholders),
		documentapi.FillTemplate.Handle(docxedit.Fill),
		documentapi.Read.Handle(func(ctx context.Context, file documentapi.File) (documentapi.Text, error) {
			switch filetype.Readable(file.Path, file.Data) {
			case filetype.Mail:
				return mail.Text(ctx, file.Data)
			case filetype.Outlook:
				return mail.OutlookText(ctx, file.Data)
			case filetype.WebPage:
				return webpage.Text(ctx, file.Data)
			case filetype.RichText:
				return rtf.Text(ctx, file.Data)
			case filetype.Slides:
				return pptx.Text(ctx, file.Data)
			case filetype.OpenText, filetype.OpenSlides:
				return odt.Text(ctx, file.Data)
			}
			return docx.Text(ctx, file.Data)
		}),
	}
}
