package filetype

import (
	"slices"
	"strings"
)

// Foreign is a known format that Alcove cannot read. As an error, it says how to convert the file, without naming it.
type Foreign struct { //nolint:errname // It is a format first, and search lists it as one.
	// Name has its article: "an EPUB book".
	Name   string
	Advice string
	// IsDocument is set where a person would expect a search to find the file's words. Archives and recordings lack it.
	IsDocument bool
}

func (f Foreign) Error() string { return "it is " + f.Name + ", which Alcove cannot read. " + f.Advice }

// ForeignOf names the format of a file that is neither text nor Readable. It goes by the content where that has a
// signature, and else by the name, so raw may be nil.
func ForeignOf(name string, raw []byte) (Foreign, bool) {
	at := slices.IndexFunc(foreigns, func(one foreign) bool { return one.matches != nil && one.matches(raw) })
	if at < 0 {
		at = slices.IndexFunc(foreigns, func(one foreign) bool { return slices.Contains(strings.Fields(one.extensions), extension(name)) })
	}
	switch {
	case at >= 0:
		return foreigns[at].Foreign, true
	case holds(raw, 0, zipMark) && extension(name) == ".key": // The name alone is more often a private key's.
		return keynote, true
	case holds(raw, 0, zipMark): // Last, since so many formats are zips.
		return archive, true
	}
	return Foreign{}, false
}

type foreign struct {
	Foreign
	extensions string
	matches    func(raw []byte) bool
}

var (
	archive = Foreign{Name: "an archive", Advice: "Unpack it into the folder"}
	keynote = document("an Apple Keynote presentation", "Open it in Keynote and export it as PowerPoint (.pptx) or PDF")
)

func document(name, advice string) Foreign { return Foreign{name, advice, true} }

const asPicture = "Open it in Preview or Photos and export it as JPEG or PNG"

var foreigns = []foreign{
	{document("a Word 97-2003 document", "Open it in Word or LibreOffice and save it as .docx"), ".doc", withStream("WordDocument")},
	{document("a PowerPoint 97-2003 presentation", "Open it in PowerPoint or LibreOffice and save it as .pptx"), ".ppt .pps", withStream("PowerPoint Document")},
	{document("a binary Excel workbook", "Open it in Excel or LibreOffice and save it as .xlsx"), ".xlsb", withPart("xl/workbook.bin")},
	{document("an OpenDocument drawing", "Open it in LibreOffice and export it as PDF"), ".odg .otg", declared(openDocument + "graphics")},
	{document("an Apple Pages document", "Open it in Pages and export it as Word (.docx) or PDF"), ".pages", nil},
	{document("an Apple Numbers spreadsheet", "Open it in Numbers and export it as Excel (.xlsx)"), ".numbers", nil},
	{keynote, "", withPart("Index/Slide")},
	{document("a WordPerfect document", "Open it in LibreOffice and save it as .docx"), ".wpd", marked(0, "\xFFWPC")},
	{document("a Works or WPS Office document", "Open it in LibreOffice and save it as .docx"), ".wps", nil},
	{document("a Publisher document", "Open it in Publisher or LibreOffice and export it as PDF"), "", withStream("Quill")},
	{document("a Visio drawing", "Open it in Visio or LibreOffice and export it as PDF"), ".vsd .vsdx", withPart("visio/document.xml")},
	{document("an EPUB book", "Convert it to .docx or PDF, for example with Calibre"), ".epub", declared("application/epub+zip")},
	{document("a Kindle book", "Convert it to .docx or PDF, for example with Calibre"), ".mobi .azw .azw3", marked(60, "BOOKMOBI")},
	{document("an XPS document", "Open it in XPS Viewer and print it to PDF"), ".xps .oxps", withPart("FixedDoc")},
	{document("a DjVu document", "Open it in DjView and export it as PDF"), ".djvu .djv", marked(0, "AT&TFORM")},
	{document("a OneNote section", "Open it in OneNote and export it as .docx or PDF"), ".one .onepkg", marked(0, "\xE4\x52\x5C\x7B\x8C\xD8\xA7\x4D")},
	{document("an Outlook mailbox", "Open it in Outlook and save the messages as .msg or .eml files"), ".pst .ost .olm", marked(0, "!BDN")},
	{document("an Outlook envelope (winmail.dat)", "Open the mail in Outlook and save it as .msg"), ".tnef", marked(0, "\x78\x9F\x3E\x22")},
	{document("a Safari web archive", "Open it in Safari and export it as PDF"), ".webarchive", nil},
	{document("an Access database", "Open it in Access and export its tables as .xlsx or .csv"), ".mdb .accdb", marked(4, "Standard Jet DB", "Standard ACE DB")},
	{document("a TIFF picture", "Open it in Preview or Photos and export it as PDF or PNG"), ".tif .tiff", marked(0, "II*\x00", "MM\x00*")},
	{document("a HEIC photo", asPicture), ".heic .heif", marked(4, "ftypheic", "ftypheix", "ftypmif1")},
	{Foreign{Name: "an AVIF picture", Advice: asPicture}, ".avif", marked(4, "ftypavif")},
	{Foreign{Name: "a BMP picture", Advice: asPicture}, ".bmp", nil},
	{Foreign{Name: "an SQLite database", Advice: "Export its tables as .csv"}, ".sqlite .sqlite3", marked(0, "SQLite format 3\x00")},
	{Foreign{Name: "a Parquet table", Advice: "Export it as .csv"}, ".parquet", marked(0, "PAR1")},
	{Foreign{Name: "a sound recording", Advice: "Save a transcript of it as a text file"}, ".mp3 .m4a .wav .flac .ogg .opus .aac .wma .aiff", marked(0, "ID3", "fLaC")},
	{Foreign{Name: "a video", Advice: "Save a transcript of it as a text file"}, ".mp4 .m4v .mov .avi .mkv .webm .wmv", nil},
	{archive, ".zip .7z .rar .tar .gz .tgz .bz2 .xz .zst", marked(0, "7z\xBC\xAF\x27\x1C", "Rar!\x1A\x07", "\x1F\x8B\x08", "\xFD7zXZ\x00")},
}

func marked(at int, marks ...string) func([]byte) bool {
	return func(raw []byte) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return holds(raw, at, mark) })
	}
}

func withStream(name string) func([]byte) bool {
	return func(raw []byte) bool { return holds(raw, 0, Compound) && hasStream(raw, name) }
}

func withPart(part string) func([]byte) bool {
	return func(raw []byte) bool { return holds(raw, 0, zipMark) && listsPart(raw, part) }
}

func declared(mediaType string) func([]byte) bool {
	return func(raw []byte) bool { return declares(raw, mediaType) }
}
