package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"alcove/internal/document/documenttest"
)

const (
	lineLength = 95
	pageLines  = 58
)

var shownText = regexp.MustCompile(`<([0-9a-f]*)> Tj`)

func writePDF(text string) (string, error) {
	var drawings []string
	for page := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n---\n") {
		for lines := range slices.Chunk(wrap(page), pageLines) {
			var drawing strings.Builder
			for _, line := range lines {
				encoded, err := charmap.Windows1252.NewEncoder().String(line)
				if err != nil {
					return "", fmt.Errorf("%q is not Windows-1252", line)
				}
				fmt.Fprintf(&drawing, "<%x> Tj T*\n", encoded)
			}
			drawings = append(drawings, "BT /F1 10 Tf 12 TL 36 756 Td\n"+drawing.String()+"ET")
		}
	}
	return string(documenttest.DrawnPDF("", drawings...)), nil
}

// pdfText reads what writePDF wrote.
func pdfText(content string) string {
	var text strings.Builder
	for _, shown := range shownText.FindAllStringSubmatch(content, -1) {
		encoded, _ := hex.DecodeString(shown[1])                   // the pattern lets only hex through
		line, _ := charmap.Windows1252.NewDecoder().Bytes(encoded) // every byte decodes
		text.WriteString(string(line) + "\n")
	}
	return text.String()
}

func wrap(text string) (lines []string) {
	for paragraph := range strings.SplitSeq(text, "\n") {
		line := ""
		for word := range strings.SplitAfterSeq(paragraph, " ") {
			if line != "" && utf8.RuneCountInString(line+word) > lineLength {
				lines, line = append(lines, strings.TrimRight(line, " ")), ""
			}
			line += word
		}
		lines = append(lines, line)
	}
	return lines
}

// noise is the same for the same name.
func noise(name string, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8(sha256.Sum256([]byte(name))).Read(data) // it cannot fail
	return data
}

func writeJPEG(name, taken string) (string, error) {
	picture := image.NewGray(image.Rect(0, 0, 32, 24))
	picture.Pix = noise(name, len(picture.Pix))
	var file bytes.Buffer
	if err := jpeg.Encode(&file, picture, nil); err != nil || taken == "" {
		return file.String(), err
	}
	when, err := parseDate(taken)
	// A TIFF header, a directory that points to the EXIF directory, and that one with DateTimeOriginal.
	exif := "Exif\x00\x00" + "MM\x00\x2a\x00\x00\x00\x08" +
		"\x00\x01\x87\x69\x00\x04\x00\x00\x00\x01\x00\x00\x00\x1a\x00\x00\x00\x00" +
		"\x00\x01\x90\x03\x00\x02\x00\x00\x00\x14\x00\x00\x00\x2c\x00\x00\x00\x00" +
		when.Format("2006:01:02 15:04:05") + "\x00"
	start := binary.BigEndian.AppendUint16([]byte("\xff\xd8\xff\xe1"), uint16(len(exif)+2))
	return string(start) + exif + file.String()[2:], err
}

// padded brings a file to a size, and keeps it readable.
func padded(name, content, spelled string) (string, error) {
	unit := 1
	if digits, found := strings.CutSuffix(spelled, "k"); found {
		spelled, unit = digits, 1<<10
	} else if digits, found := strings.CutSuffix(spelled, "M"); found {
		spelled, unit = digits, 1<<20
	}
	count, err := strconv.ParseFloat(spelled, 64)
	lack := int(count*float64(unit)) - len(content)
	switch extension := path.Ext(name); {
	case err != nil:
		return "", err
	case lack < 0, content != "" && (extension == ".docx" || extension == ".xlsx"):
		return "", fmt.Errorf("a file of this kind and %d bytes cannot be padded to that size", len(content))
	case content != "" && extension == ".pdf":
		at := strings.LastIndex(content, "startxref") // readers look for it near the end
		return content[:at] + strings.Repeat("\n", lack) + content[at:], nil
	case content != "" && utf8.ValidString(content):
		return content + strings.Repeat("\n", lack), nil
	}
	return content + string(noise(name, lack)), nil
}
