package officepatch_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"alcove/internal/document/officepatch"
)

const (
	types = `<?xml version="1.0"?>` + "\r\n" + `<Types xmlns="t"><Default  Extension='xml' ContentType="x"/>` +
		`<Override PartName="/xl/calcChain.xml" ContentType="chain"></Override></Types>`
	rootLinks = `<Relationships><Relationship Id="a" Type="http://purl.oclc.org/ooxml/officeDocument/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>`
	bookLinks = `<r:Relationships xmlns:r="r"><r:Relationship Id="rId3" Type="x/calcChain" Target="CalcChain.xml"/>` +
		`<r:Relationship Id="rId1" Type="x/hyperlink" Target="calcChain.xml" TargetMode="External"/></r:Relationships>`
)

// pack takes names and contents in turn.
func pack(t testing.TB, parts ...string) []byte {
	t.Helper()
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for pair := range slices.Chunk(parts, 2) {
		target, err := writer.Create(pair[0])
		if err == nil {
			_, err = io.WriteString(target, pair[1])
		}
		must(t, err)
	}
	must(t, writer.Close())
	return out.Bytes()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func book(t testing.TB) []byte {
	return pack(t, "[Content_Types].xml", types, "_rels/.rels", rootLinks, "xl/", "", "xl/workbook.xml", "<workbook/>",
		"xl/_rels/workbook.xml.rels", bookLinks, "xl/calcChain.xml", "<calcChain/>", "xl/vba.bin", strings.Repeat("macro", 500))
}

// changed gives the file after a change, and opens it again.
func changed(t *testing.T, change func(*officepatch.Package)) ([]byte, func(name string) string) {
	t.Helper()
	p, err := officepatch.Open(book(t))
	must(t, err)
	change(p)
	raw, err := p.Bytes()
	must(t, err)
	p, err = officepatch.Open(raw)
	must(t, err)
	return raw, func(name string) string {
		content, _ := p.Read(name, 1<<20)
		return string(content)
	}
}

func packedParts(t *testing.T, raw []byte) (parts []string) {
	t.Helper()
	reader, err := zip.NewReader(bytes.NewReader(raw), int64(len(raw)))
	must(t, err)
	for _, file := range reader.File {
		source, err := file.OpenRaw()
		must(t, err)
		packed, err := io.ReadAll(source)
		must(t, err)
		parts = append(parts, file.Name+" "+string(packed))
	}
	return parts
}

func TestOtherPartsKeepTheirPackedBytesAndTheirOrder(t *testing.T) {
	raw, read := changed(t, func(p *officepatch.Package) { p.Set("/XL/Workbook.xml", []byte("<new/>")) })
	before, after := packedParts(t, book(t)), packedParts(t, raw)
	if got := read("xl/workbook.xml"); got != "<new/>" || !strings.HasPrefix(after[3], "xl/workbook.xml ") {
		t.Errorf("the part is %q, packed as %q", got, after[3])
	}
	if !slices.Equal(slices.Delete(before, 3, 4), slices.Delete(after, 3, 4)) {
		t.Errorf("%q became %q", before, after)
	}
}

func TestANewPartIsDeclaredInTheFilesOwnSpelling(t *testing.T) {
	_, read := changed(t, func(p *officepatch.Package) {
		p.Add("xl/worksheets/a&b.xml", "sheet", []byte("<s/>"))
		if id := p.Relate("xl/workbook.xml", "worksheet", "xl/worksheets/a&b.xml"); id != "rId4" {
			t.Errorf("the id is %s", id)
		}
		p.Relate("xl/worksheets/a&b.xml", "x/y", "xl/vba.bin")
		links, err := p.Relationships("xl/worksheets/a&b.xml")
		if want := []officepatch.Relationship{{ID: "rId1", Kind: "y", Type: "x/y", Target: "xl/vba.bin"}}; err != nil || !slices.Equal(links, want) {
			t.Errorf("the relationships are %v, %v", links, err)
		}
	})
	for name, want := range map[string]string{
		"[Content_Types].xml": strings.Replace(types, "</Types>", `<Override PartName="/xl/worksheets/a&amp;b.xml" ContentType="sheet"/></Types>`, 1),
		"xl/_rels/workbook.xml.rels": strings.Replace(bookLinks, "</r:Relationships>", `<r:Relationship Id="rId4" `+
			`Type="http://purl.oclc.org/ooxml/officeDocument/relationships/worksheet" Target="worksheets/a&amp;b.xml"/></r:Relationships>`, 1),
	} {
		if got := read(name); got != want {
			t.Errorf("%s is %s", name, got)
		}
	}
}

func TestARemovedPartLeavesNoMention(t *testing.T) {
	_, read := changed(t, func(p *officepatch.Package) { p.Remove("xl/calcChain.xml") })
	links := read("xl/_rels/workbook.xml.rels")
	if read("xl/calcChain.xml") != "" || strings.Contains(read("[Content_Types].xml"), "Override") || strings.Contains(links, "rId3") ||
		!strings.Contains(links, "External") || read("_rels/.rels") != rootLinks {
		t.Errorf("left: %s %s", read("[Content_Types].xml"), links)
	}
}

func TestWhatCannotBeChangedSafelyIsRefused(t *testing.T) {
	if _, err := officepatch.Open(pack(t, "_xmlsignatures/sig1.xml", "<s/>")); !errors.Is(err, officepatch.ErrSigned) {
		t.Errorf("a signed file: %v", err)
	}
	if _, err := officepatch.Open(pack(t, "a.xml", "1", "A.xml", "2")); err == nil || !strings.Contains(err.Error(), "two parts") {
		t.Errorf("a doubled part: %v", err)
	}
	p, err := officepatch.Open(pack(t, "bomb.xml", strings.Repeat(" ", 17<<20), "[Content_Types].xml", "<Types>"))
	must(t, err)
	if _, err := p.Read("bomb.xml", 1<<30); !errors.Is(err, officepatch.ErrTooLarge) {
		t.Errorf("a bomb: %v", err)
	}
	p.Add("new.xml", "x", nil)
	if _, err := p.Bytes(); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("broken content types: %v", err)
	}
}

func FuzzRelate(f *testing.F) {
	for _, seed := range []string{rootLinks, bookLinks, "<a />", "</a>"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, links string) {
		p, err := officepatch.Open(pack(t, "_rels/.rels", links))
		must(t, err)
		before, err := p.Relationships("")
		if err != nil {
			return
		}
		id := p.Relate("", "x/y", "a.xml")
		after, err := p.Relationships("")
		if err != nil || !slices.Equal(after, append(before, officepatch.Relationship{ID: id, Kind: "y", Type: "x/y", Target: "a.xml"})) {
			t.Errorf("%v became %v, %v", before, after, err)
		}
	})
}
