// Package documentapi declares the calls to the modules that read documents and write zips.
package documentapi

import "alcove/internal/module"

var (
	// Read gives the text of a document in any format but PDF and the workbooks'.
	Read = module.Func[File, Text]{Module: "document", Name: "text"}
	// PDFText gives the text of a PDF file.
	PDFText = module.Func[[]byte, Text]{Module: "pdf", Name: "text"}
	// WorkbookText gives a workbook's rows as lines.
	WorkbookText = module.Func[File, Text]{Module: "sheet", Name: "text"}
	// Zip packs files into an archive.
	Zip = module.Func[[]File, []byte]{Module: "document", Name: "zip"}
)

// File is a document, an attachment or an entry of an archive. A path that ends in "/" is a directory.
type File struct {
	Path string
	Data []byte
	// Modified is in seconds since 1970. JSON would refuse some of the times that files have.
	Modified int64
}
