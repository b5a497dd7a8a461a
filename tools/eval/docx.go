package main

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strings"

	"alcove/internal/document/documenttest"
)

// The eval writes and reads Word files itself, so that a fault in the product cannot hide in the judge.

var (
	blockMark = regexp.MustCompile(`^(?:(#{1,6})|([-*])|(\d+\.)) `)
	tableRule = regexp.MustCompile(`^\|[-:| ]*-[-:| ]*$`)
	headingID = regexp.MustCompile(`(?i)^heading ?([1-6])$`)
)

func writeDocx(markdown string) string {
	var body, rows strings.Builder
	columns := 0
	for line := range strings.SplitSeq(markdown+"\n", "\n") {
		if line = strings.TrimSpace(line); tableRule.MatchString(line) {
			continue
		}
		if row, isRow := strings.CutPrefix(line, "|"); isRow {
			cells := strings.Split(strings.TrimSuffix(row, "|"), "|")
			columns = len(cells)
			rows.WriteString("<w:tr>")
			for _, cell := range cells {
				rows.WriteString("<w:tc><w:p>" + runs(strings.TrimSpace(cell)) + "</w:p></w:tc>")
			}
			rows.WriteString("</w:tr>")
			continue
		}
		if rows.Len() > 0 {
			fmt.Fprintf(&body, `<w:tbl><w:tblPr><w:tblW w:w="0" w:type="auto"/></w:tblPr><w:tblGrid>%s</w:tblGrid>%s</w:tbl>`,
				strings.Repeat(`<w:gridCol w:w="2000"/>`, columns), &rows)
			rows.Reset()
		}
		if line != "" {
			body.WriteString(paragraph(line))
		}
	}
	return packDocx(body.String() + `<w:sectPr><w:pgSz w:w="11906" w:h="16838"/></w:sectPr>`)
}

func paragraph(line string) string {
	mark := blockMark.FindStringSubmatch(line)
	if mark == nil {
		return "<w:p>" + runs(line) + "</w:p>"
	}
	const listed = `<w:numPr><w:ilvl w:val="0"/><w:numId w:val="%d"/></w:numPr>`
	properties := fmt.Sprintf(`<w:pStyle w:val="Heading%d"/>`, len(mark[1]))
	if mark[2] != "" {
		properties = fmt.Sprintf(listed, 1)
	} else if mark[3] != "" {
		properties = fmt.Sprintf(listed, 2)
	}
	return "<w:p><w:pPr>" + properties + "</w:pPr>" + runs(line[len(mark[0]):]) + "</w:p>"
}

func runs(text string) string {
	var markup strings.Builder
	for i, piece := range strings.Split(text, "**") {
		run := documenttest.Run(piece)
		if i%2 == 1 {
			run = strings.Replace(run, "<w:r>", "<w:r><w:rPr><w:b/></w:rPr>", 1)
		}
		if piece != "" {
			markup.WriteString(run)
		}
	}
	return markup.String()
}

func packDocx(body string) string {
	var styles, lists, numbers strings.Builder
	styles.WriteString(`<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/></w:style>`)
	for level := 1; level <= 6; level++ {
		fmt.Fprintf(&styles, `<w:style w:type="paragraph" w:styleId="Heading%d"><w:name w:val="heading %[1]d"/><w:basedOn w:val="Normal"/>`+
			`<w:pPr><w:outlineLvl w:val="%d"/></w:pPr><w:rPr><w:b/></w:rPr></w:style>`, level, level-1)
	}
	for i, list := range [][2]string{{"bullet", "•"}, {"decimal", "%1."}} {
		fmt.Fprintf(&lists, `<w:abstractNum w:abstractNumId="%d"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="%s"/>`+
			`<w:lvlText w:val="%s"/></w:lvl></w:abstractNum>`, i+1, list[0], list[1])
		fmt.Fprintf(&numbers, `<w:num w:numId="%d"><w:abstractNumId w:val="%[1]d"/></w:num>`, i+1)
	}
	parts, targets := documenttest.Parts(body), map[string]string{}
	for name, markup := range map[string]string{"styles": styles.String(), "numbering": lists.String() + numbers.String()} {
		parts["word/"+name+".xml"], targets[name] = documenttest.Part(name, markup), name+".xml"
	}
	parts["word/_rels/document.xml.rels"] = documenttest.Relationships(targets)
	const override = `<Override PartName="/word/%s.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.%[1]s+xml"/>`
	parts["[Content_Types].xml"] = strings.Replace(parts["[Content_Types].xml"], "</Types>",
		fmt.Sprintf(override, "document")+fmt.Sprintf(override, "styles")+fmt.Sprintf(override, "numbering")+"</Types>", 1)
	return string(documenttest.Zip(parts))
}

func unzip(content string) (map[string]string, error) {
	archive, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	parts := map[string]string{}
	for _, file := range archive.File {
		if !isFolder(file.Name) {
			data, problem := fs.ReadFile(archive, file.Name)
			parts[file.Name], err = string(data), errors.Join(err, problem)
		}
	}
	return parts, err
}

// element is any piece of Word's markup.
type element struct {
	XMLName  xml.Name
	Value    string    `xml:"val,attr"`
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

// all finds the outermost elements of a name, apart from those that a tracked change deletes.
func (e element) all(name string) (found []element) {
	for _, child := range e.Children {
		if child.XMLName.Local == name {
			found = append(found, child)
		} else if child.XMLName.Local != "del" {
			found = append(found, child.all(name)...)
		}
	}
	return found
}

// readDocx gives a document's body as Markdown, with tracked changes accepted.
func readDocx(content string) (string, error) {
	parts, err := unzip(content)
	if err != nil {
		return "", err
	}
	var document element
	if err := xml.Unmarshal([]byte(parts["word/document.xml"]), &document); err != nil {
		return "", err
	}
	var text strings.Builder
	document.writeBlocks(&text)
	return text.String(), nil
}

func (e element) writeBlocks(w io.Writer) {
	switch e.XMLName.Local {
	case "p":
		if text := e.inline(); text != "" {
			fmt.Fprintln(w, e.mark()+text)
		}
	case "tr":
		var cells []string
		for _, cell := range e.all("tc") {
			var texts []string
			for _, p := range cell.all("p") {
				texts = append(texts, p.inline())
			}
			cells = append(cells, strings.TrimSpace(strings.Join(texts, " ")))
		}
		if strings.Join(cells, "") != "" {
			fmt.Fprintln(w, "|", strings.Join(cells, " | "), "|")
		}
	default:
		for _, child := range e.Children {
			child.writeBlocks(w)
		}
	}
}

func (e element) mark() string {
	for _, style := range e.all("pStyle") {
		if level := headingID.FindStringSubmatch(style.Value); level != nil {
			return strings.Repeat("#", int(level[1][0]-'0')) + " "
		}
		if strings.HasPrefix(style.Value, "List") {
			return "- "
		}
	}
	if e.all("numPr") != nil {
		return "- "
	}
	return ""
}

func (e element) inline() string {
	var line strings.Builder
	for _, run := range e.all("r") {
		var text strings.Builder
		for _, child := range run.Children {
			text.WriteString(map[string]string{"t": child.Text, "tab": "\t", "br": "\n"}[child.XMLName.Local])
		}
		if bold := run.all("b"); bold != nil && bold[0].Value != "0" && bold[0].Value != "false" {
			line.WriteString("**" + text.String() + "**")
		} else {
			line.WriteString(text.String())
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(line.String(), "****", ""))
}
