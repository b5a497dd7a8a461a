package pdf

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"strings"
)

// A sheet is a page for build: its drawing operators, and more entries for its dictionary and for its stream's.
type sheet struct{ drawing, entries, stream string }

// build makes a file whose extra objects are numbered from 4. F is Helvetica, S is Symbol, J is Japanese in Shift JIS, V
// the same written downward, and U has no characters for its glyphs. L has them for A to D: ffi, א, ב and an emoji.
func build(catalog, trailer string, extra []string, pages ...sheet) []byte {
	cid := func(encoding, ordering string) string {
		return "<</Subtype/Type0/BaseFont/X/Encoding/" + encoding + "/DescendantFonts[<</Subtype/CIDFontType0/BaseFont/X/CIDSystemInfo" +
			"<</Registry(Adobe)/Ordering(" + ordering + ")/Supplement 2>>/FontDescriptor<</FontName/X/Flags 6>>>>]>>"
	}
	const latin = "<</Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding"
	objects := append([]string{"<</Type/Catalog/Pages 2 0 R" + catalog + ">>", "", ""}, extra...)
	objects = append(objects, stream("", "begincmap 5 beginbfchar <6D> <F06D> <41> <FB03> <42> <05D0> <43> <05D1> <44> <D83DDE00> endbfchar endcmap"))
	objects[2] = fmt.Sprintf("<</XObject<</X 4 0 R>>/Font<</F%s>>/L%[1]s/ToUnicode %d 0 R>>/S<</Subtype/TrueType/BaseFont/ABCDEF+SymbolMT/ToUnicode %[2]d 0 R>>/J%s/V%s/U%s>>>>",
		latin, len(objects), cid("90ms-RKSJ-H", "Japan1"), cid("90ms-RKSJ-V", "Japan1"), cid("Identity-H", "Identity"))
	var kids strings.Builder
	for _, page := range pages {
		fmt.Fprintf(&kids, "%d 0 R ", len(objects)+1)
		objects = append(objects, fmt.Sprintf("<</Type/Page/Parent 2 0 R/Resources 3 0 R/Contents %d 0 R%s>>", len(objects)+2, page.entries),
			stream(page.stream, page.drawing))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/MediaBox[0 0 600 800]/Kids[%s]/Count %d>>", &kids, len(pages))
	file, table := []byte("%PDF-1.4\n"), fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table = fmt.Appendf(table, "%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file, "%strailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n", table, len(objects)+1, trailer, len(file))
}

func stream(entries, data string) string {
	return fmt.Sprintf("<</Length %d%s>>\nstream\n%s\nendstream", len(data), entries, data)
}

// form is an object that draws, for /X Do or for an annotation.
func form(drawing string) []string {
	return []string{stream("/Subtype/Form/BBox[0 0 200 50]/Resources 3 0 R", drawing)}
}

func drawn(drawings ...string) []byte {
	var pages []sheet
	for _, drawing := range drawings {
		pages = append(pages, sheet{drawing: drawing})
	}
	return build("", "", nil, pages...)
}

func at(x, y float64, text string) string {
	return fmt.Sprintf("BT /F 10 Tf %g %g Td (%s) Tj ET\n", x, y, text)
}

// grid draws rows, whose cells are parted by "|", from the top down.
func grid(top, columnWidth float64, rows ...string) (drawing string) {
	for y, row := range rows {
		for x, text := range strings.Split(row, "|") {
			if text != "" {
				drawing += at(50+columnWidth*float64(x), top-14*float64(y), text)
			}
		}
	}
	return drawing
}

const photo = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID FF> EI Q\n"

func deflate(data []byte, times int) string {
	var packed bytes.Buffer
	writer, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	for range times {
		_, _ = writer.Write(data)
	}
	_ = writer.Close()
	return packed.String()
}
