package documentapi

import "alcove/internal/module"

var (
	// MarkdownPictures lists the addresses of a Markdown text's pictures, each once.
	MarkdownPictures = module.Func[string, []string]{Module: "document", Name: "markdown-pictures"}
	// NewDocx turns Markdown into a Word document.
	NewDocx = module.Func[Markdown, Written]{Module: "document", Name: "new-docx"}
)

// Markdown is the source of a new document.
type Markdown struct {
	Text string
	// Pictures are upright PNG, JPEG or GIF files. Each Path is an address that MarkdownPictures gave.
	Pictures []File
}

// Written is a new file, with notes on whatever it holds in another form than was asked for.
type Written struct {
	Data  []byte
	Notes []string
	// OnlyPictures marks a document without words, which Read takes for a scan.
	OnlyPictures bool
}
