package document

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"testing"
	"time"

	"alcove/internal/document/documentapi"
)

func TestZipKeepsNamesBytesAndTimes(t *testing.T) {
	modified := time.Date(2024, time.March, 5, 6, 7, 8, 0, time.UTC).Unix()
	files := []documentapi.File{
		{Path: "Übung/日本.txt", Data: []byte("a\r\n\x00\xff"), Modified: modified},
		{Path: "empty/", Modified: modified},
		{Path: "nothing", Modified: modified},
		{Path: "undated.png", Data: []byte("\x89PNG\r\n\x1a\nrest")},
	}
	packed, err := documentapi.Zip.Call(t.Context(), Module(), files)
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	files[3].Modified = zipEpoch.Unix()
	for i, want := range files {
		got := archive.File[i]
		data, _ := fs.ReadFile(archive, want.Path)
		if got.Name != want.Path || got.NonUTF8 || got.Modified.Unix() != want.Modified || !bytes.Equal(data, want.Data) || got.Mode().IsDir() != (i == 1) {
			t.Errorf("got %+v holding %q, want %+v", got.FileHeader, data, want)
		}
	}
}
